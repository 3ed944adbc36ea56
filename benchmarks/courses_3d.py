"""The 3D scenes that the benchmarks run."""

import math
from collections.abc import Callable
from itertools import product
from random import Random

from courses import LARGEST_SHIFT, MEAN_HEIGHT, Course, Hinge, Point, Shape, Thing, widest_gap


def block(*size: float, offset: Point = (0, 0, 0)) -> Shape:
    return {"shape": "box", "size": list(size), "offset": list(offset)}


def sphere(radius: float) -> Shape:
    return {"shape": "sphere", "radius": radius}


def rock(dice: Random, radius: float, corners: int) -> Shape:
    """A hull of points spread roughly evenly over an ellipsoid."""
    points = []
    for i in range(corners):
        y, angle = 1 - (2 * i + 1) / corners, 2.4 * i + dice.uniform(-0.3, 0.3)
        ring = radius * math.sqrt(1 - y * y)
        points.append([ring * math.cos(angle), 0.75 * radius * y, ring * math.sin(angle)])
    return {"shape": "hull", "points": points}


def any_solid(dice: Random, radius: float) -> Shape:
    """A sphere, capsule, box or hull that fits in a sphere."""
    capsule = {"shape": "capsule", "radius": radius / 2, "length": radius}
    return dice.choice([sphere(radius), capsule, block(1.3 * radius, radius, 1.1 * radius), rock(dice, radius, 12)])


def ground(side: float) -> Thing:
    return Thing((0, -1, 0), [block(side, 2, side)], "static")


def vat(side: float, height: float) -> list[Thing]:
    things = [ground(side + 4)]
    for far in (-side / 2 - 1, side / 2 + 1):
        things.append(Thing((far, height / 2, 0), [block(2, height, side + 4)], "static"))
        things.append(Thing((0, height / 2, far), [block(side, height, 2)], "static"))
    return things


def lattice(across: int, layers: int, spacing: float, bottom: float) -> list[Point]:
    dice, middle = Random(3), (across - 1) / 2
    cells = [(i - middle, layer, k - middle) for layer, i, k in product(range(layers), range(across), range(across))]
    return [
        ((x + dice.uniform(-0.03, 0.03)) * spacing, bottom + y * spacing, (z + dice.uniform(-0.03, 0.03)) * spacing)
        for x, y, z in cells
    ]


def cube_pyramid(base: int = 15, steps: int = 200) -> Course:
    things = [ground(100)]
    for row in range(base):
        ranks = [i - (base - row - 1) / 2 for i in range(base - row)]
        things += [Thing((x, row + 0.5, z), [block(1, 1, 1)]) for x, z in product(ranks, ranks)]
    return Course(things, steps, LARGEST_SHIFT)


def few_cubes() -> Course:
    return cube_pyramid(3, 3000)


def solid_pile() -> Course:
    dice = Random(1)
    solids = [Thing(place, [any_solid(dice, 0.5)]) for place in lattice(12, 14, 1.1, 1)]
    return Course([*vat(14, 20), *solids], 300, MEAN_HEIGHT)


def rocks() -> Course:
    dice = Random(1)
    hulls = [Thing(place, [rock(dice, 0.5, dice.choice([8, 12, 20, 32]))]) for place in lattice(8, 12, 1.1, 1)]
    return Course([*vat(9, 16), *hulls], 300, MEAN_HEIGHT)


def terrain(cells: int = 128) -> Course:
    """Solids that roll about in a bumpy bowl of 32,768 triangles."""
    dice, ranks = Random(1), [i - cells / 2 for i in range(cells + 1)]
    points = [[x, 0.003 * (x * x + z * z) + math.sin(x / 3) * math.cos(z / 4), z] for z in ranks for x in ranks]
    triangles = []
    for near in (row * (cells + 1) + i for row, i in product(range(cells), repeat=2)):
        far = near + cells + 1
        triangles += [[near, far, near + 1], [near + 1, far, far + 1]]
    bowl = Thing((0, 0, 0), [{"shape": "mesh", "points": points, "triangles": triangles}], "static")
    solids = [Thing(place, [any_solid(dice, 0.6)]) for place in lattice(22, 2, 2.2, 6)]
    return Course([bowl, *solids], 400, MEAN_HEIGHT, warm_up=1)


def hanging_chains(is_ball: bool) -> Course:
    """100 chains of 20 links, let go from level."""
    things, hinges = list[Thing](), list[Hinge]()
    for index in range(100):
        x, z = index % 10 * 25.0, index // 10 * 3.0
        things.append(Thing((x - 0.25, 0, z), [sphere(0.1)], "static"))
        for link in range(20):
            things.append(Thing((x + link * 0.5 + 0.25, 0, z), [block(0.5, 0.15, 0.15)]))
            limits = (-0.8, 0.8) if link and not is_ball else None
            hinges.append(Hinge(len(things) - 2, len(things) - 1, (x + link * 0.5, 0, z), limits, is_ball))

    return Course(things, 200, ("widest gap", widest_gap), hinges)


def ball_chains() -> Course:
    return hanging_chains(True)


def hinge_chains() -> Course:
    return hanging_chains(False)


def tumbler() -> Course:
    """1,000 cubes in a turning box."""
    sides = [block(9, 1, 9, offset=(0, far, 0)) for far in (-4, 4)]
    sides += [block(1, 9, 9, offset=(far, 0, 0)) for far in (-4, 4)]
    sides += [block(9, 9, 1, offset=(0, 0, far)) for far in (-4, 4)]
    grains = [Thing(place, [block(0.4, 0.4, 0.4)]) for place in lattice(10, 10, 0.55, -3)]
    escaped = ("escaped", lambda first, last: sum(math.hypot(*place) > 6.1 for place in last))
    return Course([Thing((0, 0, 0), sides, "kinematic", 0.6), *grains], 300, escaped)


COURSES_3D: list[Callable[[], Course]] = [
    few_cubes,
    cube_pyramid,
    solid_pile,
    rocks,
    terrain,
    tumbler,
    ball_chains,
    hinge_chains,
]
