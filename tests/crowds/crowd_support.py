import sparklight as sl


@sl.component
class Ant:
    food: int = 0
    speed: float = 1.0
    note: str = ""


def crowd(points, dimensions=2, systems=(), seed=0):
    """A world with an ant at each point, and after every third a stone."""
    world = sl.World({"version": 1, "dimensions": dimensions}, components=[Ant], systems=systems, seed=seed)
    for index, point in enumerate(points):
        world.spawn(f"Ant{index}", [sl.Transform(position=point), Ant(index)])
        if index % 3 == 2:
            world.spawn(None, [sl.Transform(position=point)])
    return world


def line(count, **options):
    return crowd([(x, 0) for x in range(count)], **options)


def numbers(rows):
    return [row[0][Ant].food for row in rows]
