import sparklight as sl


def world_of(entities, dimensions=2, systems=(), components=(), **keys):
    listed = [{"name": name, "components": each} for name, each in entities.items()]
    scene = {"version": 1, "dimensions": dimensions, "entities": listed, **keys}
    return sl.World(scene, systems=systems, components=components)


def trace(world, path, steps):
    """What the path holds after each step."""
    return [(world.step(), world.get(path))[1] for _ in range(steps)]


def heard(world, steps, kind=None):
    """The step, counted from 1, and the event, for each that is not a spawn."""
    found = []
    for step in range(1, steps + 1):
        world.step()
        found += [(step, event) for event in world.events(kind) if event.kind != "spawn"]
    return found


def steps_of(world, steps, kind):
    return [step for step, _ in heard(world, steps, kind)]
