"""The form of a benchmark's scene, which every engine can build, and the 2D ones."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, Literal

Point = tuple[float, ...]
Shape = dict[str, Any]  # A Sparklight collider.


@dataclass(frozen=True)
class Thing:
    position: Point
    shapes: Sequence[Shape]
    kind: Literal["dynamic", "kinematic", "static"] = "dynamic"
    spin: float = 0  # About z.


@dataclass(frozen=True)
class Hinge:
    a: int  # Indices of things.
    b: int
    anchor: Point
    limits: Point | None = None
    is_ball: bool = False  # Otherwise it turns about z.


@dataclass(frozen=True)
class Course:
    things: Sequence[Thing]
    steps: int
    # What the figure is called, and how it follows from the dynamic things' first and last positions.
    quality: tuple[str, Callable[[Sequence[Point], Sequence[Point]], float]]
    hinges: Sequence[Hinge] = ()
    sleep: bool = False
    warm_up: int = 0
    # For each step, things to add. As many of the oldest added go, once there are `population` of them.
    arrivals: Sequence[Sequence[Thing]] = field(default=())
    population: int = 0

    @property
    def dimensions(self) -> int:
        return len(self.things[0].position)


def box(width: float, height: float, offset: Point = (0, 0)) -> Shape:
    return {"shape": "box", "size": [width, height], "offset": list(offset)}


def circle(radius: float) -> Shape:
    return {"shape": "circle", "radius": radius}


def any_shape(dice: Random, radius: float) -> Shape:
    """A circle, box, capsule or polygon that fits in a circle."""
    sides = dice.randrange(1, 9)
    if sides == 1:
        return circle(radius)
    if sides == 2:
        return {"shape": "capsule", "radius": radius / 2, "length": radius}
    if sides == 4:
        return box(1.6 * radius, 1.2 * radius)
    angles = [math.tau * i / sides for i in range(sides)]
    return {"shape": "polygon", "points": [[radius * math.cos(a), radius * math.sin(a)] for a in angles]}


def tub(width: float, height: float) -> list[Thing]:
    walls = [Thing((side * (width + 2) / 2, height / 2), [box(2, height)], "static") for side in (-1, 1)]
    return [Thing((0, -1), [box(width + 4, 2)], "static"), *walls]


def stacked(rows: int, x: float = 0) -> list[Thing]:
    places = [(x + i + (row + 1 - rows) / 2, row + 0.5) for row in range(rows) for i in range(rows - row)]
    return [Thing(place, [box(1, 1)]) for place in places]


LARGEST_SHIFT = ("largest shift", lambda first, last: max(map(math.dist, first, last)))
MEAN_HEIGHT = ("mean height", lambda first, last: sum(place[1] for place in last) / len(last))


def pyramid(rows: int = 100, steps: int = 200) -> Course:
    return Course([*tub(rows + 20, 1), *stacked(rows)], steps, LARGEST_SHIFT)


def small_pyramid() -> Course:
    return pyramid(5, 3000)


def pyramids(count: int = 100) -> Course:
    """Each has 55 boxes, and stands on a slab of its own."""
    things = []
    for index in range(count):
        things += [Thing((index * 12, -0.5), [box(11.5, 1)], "static"), *stacked(10, index * 12)]
    return Course(things, 100, LARGEST_SHIFT)


def heap(count: int) -> Course:
    """Circles and boxes, 25 deep, which have just fallen on each other."""
    dice, across = Random(1), count // 25
    places = [
        ((i % across - across / 2 + dice.uniform(0.48, 0.52)) * 1.05, 0.55 + i // across * 1.05) for i in range(count)
    ]
    things = [Thing(place, [dice.choice([circle(0.5), box(1, 1)])]) for place in places]
    return Course([*tub(across * 1.05 + 1, 40), *things], 100, MEAN_HEIGHT, warm_up=60)


def mixed_pile() -> Course:
    """Polygons, capsules and circles, the largest ten times the smallest."""
    dice, things, y = Random(1), tub(60, 120), 0.0
    for radius in [0.2, 0.5, 0.2, 1, 0.3, 0.2, 2] * 3:
        count = int(58 / (2.1 * radius))
        things += [
            Thing(((i + 0.5) * 58 / count - 29, y + 1.1 * radius), [any_shape(dice, radius)]) for i in range(count)
        ]
        y += 2.2 * radius
    return Course(things, 500, MEAN_HEIGHT)


def drum() -> Course:
    sides = [box(21, 1, (0, -10)), box(21, 1, (0, 10)), box(1, 21, (-10, 0)), box(1, 21, (10, 0))]
    grains = [Thing((i % 45 * 0.4 - 8.8, i // 45 * 0.4 - 8.8), [box(0.3, 0.3)]) for i in range(2000)]
    escaped = ("escaped", lambda first, last: sum(math.hypot(*place) > 14.2 for place in last))
    return Course([Thing((0, 0), sides, "kinematic", 0.6), *grains], 400, escaped)


def fountain() -> Course:
    """Ten bodies come and ten go in every step."""
    dice = Random(2)
    arrivals = [
        [Thing((i * 6 - 29.5 + step % 5 * 1.2, 14 + step // 5 % 3 * 1.3), [any_shape(dice, 0.4)]) for i in range(10)]
        for step in range(500)
    ]
    return Course(tub(64, 40), 500, MEAN_HEIGHT, arrivals=arrivals, population=1500)


def sleepy_level() -> Course:
    """20,000 tiles, 8,000 crates asleep on them, and 100 balls that a paddle keeps stirring."""
    tiles = [Thing((x + 40.0, y * 8 - 0.5), [box(1, 1)], "static") for y in range(20) for x in range(1000)]
    crates = [
        Thing((x * 5 + 40.0, y * 8 + h + 0.5), [box(1, 1)]) for y in range(20) for x in range(200) for h in (0, 1)
    ]
    balls = [Thing((i % 10 - 4.5, 7 + i // 10), [circle(0.4)]) for i in range(100)]
    paddle = Thing((0, 3.2), [box(6, 0.5)], "kinematic", 1.5)
    return Course([*tub(11, 30), *tiles, *crates, *balls, paddle], 600, MEAN_HEIGHT, sleep=True, warm_up=90)


def widest_gap(first: Sequence[Point], last: Sequence[Point]) -> float:
    """Between the links of chains of 20."""
    return max(math.dist(last[i], last[i + 1]) - 0.5 for i in range(len(last) - 1) if i % 20 != 19)


def chains() -> Course:
    """100 chains of 20 limited hinges, let go from level."""
    things, hinges = list[Thing](), list[Hinge]()
    for index in range(100):
        x, y = index % 10 * 25.0, index // 10 * 14.0
        things.append(Thing((x - 0.25, y), [circle(0.1)], "static"))
        for link in range(20):
            things.append(Thing((x + link * 0.5 + 0.25, y), [box(0.5, 0.15)]))
            hinges.append(Hinge(len(things) - 2, len(things) - 1, (x + link * 0.5, y), (-0.8, 0.8) if link else None))

    return Course(things, 300, ("widest gap", widest_gap), hinges)


COURSES: list[Callable[[], Course]] = [
    small_pyramid,
    pyramid,
    pyramids,
    mixed_pile,
    drum,
    fountain,
    sleepy_level,
    chains,
]
