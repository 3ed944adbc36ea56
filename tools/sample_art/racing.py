"""Racing: a circuit in a park, seen from above."""

import math
from collections.abc import Iterator
from itertools import pairwise
from random import Random

from . import hud
from .canvas import Canvas, Point, box, moved, oval
from .levels import outlines
from .palette import (
    BLUE,
    CREAM,
    GOLD,
    GREEN,
    INDIGO,
    INK,
    NIGHT,
    ORANGE,
    PEACH,
    ROSE,
    SLATE,
    STEEL,
    TEAL,
    faint,
    lit,
    mix,
    shaded,
)

_VIEW = (30, 16.875)
_ROAD_WIDTH = 2.8
_GRASS = mix(GREEN, TEAL, 0.35)
_TARMAC = mix(SLATE, INDIGO, 0.2)
_LINE_X, _LINE_Y = 0.0, -5.7  # The middle of the finish line.


def _loop(name: str) -> list[Point]:
    (points,) = outlines("racing", "main", name)
    return [*points, points[0]]


def _along(loop: list[Point], spacing: float) -> Iterator[tuple[Point, float]]:
    """An even number of evenly spaced points, each with the loop's heading there."""
    length = sum(math.dist(*side) for side in pairwise(loop))
    spacing = length / (2 * round(length / spacing / 2))
    at = spacing / 2
    for (x, y), end in pairwise(loop):
        side, heading = math.dist((x, y), end), math.atan2(end[1] - y, end[0] - x)
        while at < side:
            yield (x + at * math.cos(heading), y + at * math.sin(heading)), heading
            at += spacing
        at -= side


def _placed(outline: list[Point], at: Point, heading: float) -> list[Point]:
    cos, sin = math.cos(heading), math.sin(heading)
    return moved([(x * cos - y * sin, x * sin + y * cos) for x, y in outline], *at)


def _lawn(canvas: Canvas, dice: Random) -> None:
    canvas.gradient(shaded(_GRASS, 0.4), shaded(_GRASS, 0.4))
    with canvas.inside(fence := _loop("Fence")):
        canvas.fill(fence, _GRASS)
        for x in range(-24, 16, 3):
            canvas.fill([(x, -9), (x + 1.5, -9), (x + 10.5, 9), (x + 9, 9)], faint(CREAM, 0.07))
        for _ in range(260):
            tuft = moved([(-0.07, 0.1), (0, 0), (0.07, 0.12)], dice.uniform(-15, 15), dice.uniform(-8, 7))
            canvas.line(tuft, shaded(_GRASS, 0.18), 0.04)
    canvas.fill(_loop("Island"), shaded(_GRASS, 0.22))


def _road(canvas: Canvas, dice: Random) -> None:
    road = _loop("Road")
    canvas.line(road, shaded(_GRASS, 0.15), _ROAD_WIDTH + 0.25)
    marks = list(_along(road, 0.4))
    for index, (at, heading) in enumerate(marks):
        bend = math.remainder(marks[(index + 2) % len(marks)][1] - marks[index - 2][1], math.tau)
        if abs(bend) > 0.15:
            for side in (-1, 1):
                kerb = box(0, side * (_ROAD_WIDTH / 2 + 0.08), 0.4 * (1.15 - side * bend), 0.4)
                canvas.fill(_placed(kerb, at, heading), CREAM if index % 2 else ROSE)
    canvas.line(road, lit(STEEL, 0.5), _ROAD_WIDTH)
    canvas.line(road, _TARMAC, _ROAD_WIDTH - 0.16)
    for width in (1.9, 1.3):
        canvas.line(road, faint(NIGHT, 0.05), width)
    for at, heading in _along(road, 0.08):
        grit = oval(0, dice.uniform(-1.25, 1.25), 0.03)
        canvas.fill(_placed(grit, at, heading), faint(dice.choice([CREAM, NIGHT]), 0.16))
    for at, heading in _along(road, 1.6):
        if math.dist(at, (_LINE_X - 1, _LINE_Y)) > 2:
            canvas.fill(_placed(box(0, 0, 0.55, 0.07), at, heading), faint(CREAM, 0.4))
    for column in range(3):
        for row in range(10):
            square = box(_LINE_X + 0.28 * (column - 1), _LINE_Y + 0.28 * (row - 4.5), 0.28, 0.28)
            canvas.fill(square, INK if (column + row) % 2 else CREAM)
    for lane in (-0.65, 0.65):
        slot = [(-1.5, 0.45), (-0.85, 0.45), (-0.85, -0.45), (-1.5, -0.45)]
        canvas.line(moved(slot, _LINE_X, _LINE_Y + lane), faint(CREAM, 0.8), 0.06)


def _barrier(canvas: Canvas, loop: list[Point], outward: float) -> None:
    """It is drawn behind the collider's line, as the cars see it."""
    blocks = [_placed(box(0, 0.13 * outward, 0.66, 0.26, 0.05), *mark) for mark in _along(loop, 0.62)]
    for block in blocks:
        canvas.fill(moved(block, 0.08, -0.1), faint(NIGHT, 0.3))
    for index, block in enumerate(blocks):
        canvas.solid(block, CREAM if index % 2 else GOLD if outward > 0 else STEEL, 0.04)


def _tree(canvas: Canvas, dice: Random, x: float, y: float, size: float) -> None:
    leaves = dice.choice([TEAL, TEAL, mix(GREEN, GOLD, 0.25), mix(PEACH, ROSE, 0.4)])
    lobes = [(x + 0.55 * size * math.cos(turn), y + 0.55 * size * math.sin(turn)) for turn in range(0, 19, 2)]
    canvas.fill(oval(x + 0.15, y - 0.2, 1.05 * size), faint(NIGHT, 0.3))
    for color, reach in ((INK, 0.45 * size + 0.04), (shaded(leaves, 0.2), 0.45 * size)):
        for lobe in lobes:
            canvas.fill(oval(*lobe, reach), color)
    canvas.fill(oval(x - 0.08 * size, y + 0.1 * size, 0.68 * size), leaves)
    canvas.fill(oval(x - 0.25 * size, y + 0.28 * size, 0.28 * size), lit(leaves, 0.25))


def _grandstand(canvas: Canvas, dice: Random) -> None:
    canvas.solid(box(0, 7.75, 10.4, 1.9, 0.15), shaded(STEEL, 0.35))
    for y in (8.2, 7.7, 7.2):
        canvas.fill(box(0, y - 0.08, 10.2, 0.3), shaded(STEEL, 0.1))
        for seat in range(-11, 12):
            if dice.random() < 0.85:
                x, shirt = 0.43 * seat + dice.uniform(-0.04, 0.04), ROSE if seat < dice.gauss(0, 5) else BLUE
                canvas.solid(oval(x, y, 0.18, 0.13), shirt, 0.03)
                canvas.solid(oval(x, y + 0.03, 0.09), dice.choice([PEACH, GOLD, shaded(ORANGE, 0.5)]), 0.03)


def circuit() -> Canvas:
    canvas, dice = Canvas(*_VIEW), Random(4)
    _lawn(canvas, dice)
    _road(canvas, dice)
    _barrier(canvas, _loop("Fence"), -1)
    _barrier(canvas, _loop("Island"), 1)
    canvas.solid(pond := box(8.4, -1.2, 2.4, 3, 1.1), BLUE)
    canvas.line(moved(moved(pond, -8.4, 1.2), 8.4, -1.2, 0.88), lit(BLUE), 0.07)
    for x, y in ((8, -0.7), (8.8, -1.3), (8.2, -1.9)):
        canvas.line([(x - 0.2, y), (x + 0.2, y)], lit(BLUE, 0.6), 0.05)
    corners = [(side * x, y, size) for side in (-1, 1) for x, y, size in ((14.7, -8, 0.8), (14.8, 6.4, 0.7))]
    for tree in [(8.5, 1.15, 0.55), (-8.7, 0.8, 0.8), (-7.7, -1.1, 0.65), (-8.9, -2.3, 0.7), *corners]:
        _tree(canvas, dice, *tree)
    _grandstand(canvas, dice)
    return canvas


def car(color: str) -> Canvas:
    """Its nose is to the right."""
    canvas = Canvas(1.5, 1)
    canvas.fill(box(0, 0, 1.36, 0.84, 0.3), faint(NIGHT, 0.22))
    for x in (-0.34, 0.34):
        canvas.fill(box(x, 0, 0.3, 0.76, 0.07), INK)
    canvas.solid(box(0, 0, 1.18, 0.58, 0.2), color)
    canvas.fill(box(0, 0, 1.1, 0.13), CREAM)
    canvas.fill(box(-0.04, 0, 0.56, 0.44, 0.14), INDIGO)
    canvas.fill(box(-0.09, 0, 0.28, 0.42, 0.06), lit(color, 0.3))
    canvas.line([(0.14, 0.12), (0.16, 0)], lit(BLUE, 0.6), 0.04)
    for y in (-0.18, 0.18):
        canvas.fill(oval(0.49, y, 0.05, 0.06), lit(GOLD))
    canvas.solid(box(-0.54, 0, 0.14, 0.66, 0.03), shaded(color, 0.2), 0.04)
    return canvas


def cone() -> Canvas:
    canvas = Canvas(0.5, 0.5)
    canvas.solid(box(0, 0, 0.4, 0.4, 0.07), shaded(ORANGE, 0.12), 0.04)
    for radius, color in ((0.15, ORANGE), (0.11, CREAM), (0.06, ORANGE)):
        canvas.fill(oval(0, 0, radius), color)
    return canvas


def tyre() -> Canvas:
    canvas = Canvas(0.75, 0.75)
    canvas.solid(oval(0, 0, 0.31), mix(INK, SLATE, 0.3))
    canvas.line(oval(0, 0, 0.2), CREAM, 0.04)
    canvas.fill(oval(0, 0, 0.13), NIGHT)
    return canvas


def arrow() -> Canvas:
    """White, for the sprite's colour to tint."""
    canvas = Canvas(1.5, 1.5)
    canvas.solid([(-0.5, 0.6), (0.05, 0.6), (0.6, 0), (0.05, -0.6), (-0.5, -0.6), (0.05, 0)], "#ffffff", 0.07)
    return canvas


def pictures() -> dict[str, Canvas]:
    cars = {"red": car(ROSE), "blue": car(BLUE)}
    return cars | {"circuit": circuit(), "cone": cone(), "tyre": tyre(), "arrow": arrow(), "spark": hud.spark()}
