"""Car crash: a desert road in the evening."""

from random import Random

from . import outdoors, scenery
from .canvas import Canvas, box, oval, star
from .outdoors import SKY_WIDTH
from .palette import BLUE, CREAM, EARTH, GOLD, INDIGO, INK, PEACH, ROSE, SLATE, VIOLET, faint, lit, mix, shaded


def _mesas(canvas: Canvas, dice: Random, count: int, tallest: float, color: str) -> None:
    for i in range(count):
        x = SKY_WIDTH * ((i + dice.uniform(0.35, 0.65)) / count - 0.5)
        half, top = dice.uniform(0.15, 0.7), tallest * dice.uniform(0.6, 1)
        flank = [(half + 0.9, 0), (half + 0.15, top * 0.6), (half, top)]
        canvas.fill([*((x - dx, y) for dx, y in flank), *((x + dx, y) for dx, y in reversed(flank))], color)
        canvas.fill([*((x + dx, y) for dx, y in flank), (x + half / 2, top), (x + half, 0)], shaded(color, 0.1))


def sky() -> Canvas:
    canvas, dice, haze = Canvas(SKY_WIDTH, SKY_WIDTH / 2), Random(4), lit(mix(PEACH, GOLD, 0.3), 0.3)
    deep = mix(BLUE, INDIGO, 0.45)
    canvas.gradient(
        *[deep] * 9, mix(BLUE, VIOLET, 0.35), lit(mix(BLUE, VIOLET, 0.3), 0.25), lit(PEACH, 0.1), *[haze] * 13
    )
    for i in range(14):
        x = SKY_WIDTH * ((i + dice.uniform(0.3, 0.7)) / 14 - 0.5)
        scenery.cloud(canvas, x, dice.uniform(2.2, 4.6), dice.uniform(0.4, 0.8), lit(PEACH, 0.7))
    _mesas(canvas, dice, 23, 1.5, mix(haze, mix(ROSE, VIOLET, 0.5), 0.35))
    _mesas(canvas, dice, 13, 2, mix(haze, mix(ROSE, EARTH, 0.5), 0.65))
    return canvas


def _speckled(width: float, height: float, color: str) -> Canvas:
    canvas, dice = Canvas(width, height), Random(6)
    canvas.gradient(color, color)
    for _ in range(round(4 * width * height)):
        x, y = dice.uniform(-0.49, 0.49) * width, dice.uniform(-0.49, 0.49) * height
        canvas.fill(oval(x, y, dice.uniform(0.02, 0.07)), faint(dice.choice((CREAM, INK)), 0.12))
    return canvas


def road() -> Canvas:
    canvas = _speckled(16, 16, mix(SLATE, EARTH, 0.15))
    for y in (-7.3, 7.3):
        canvas.fill(box(0, y, 16, 0.3), CREAM)
    for x in (-4, 4):
        canvas.fill(box(x, 0, 4, 0.3), GOLD)
    return canvas


def ramp() -> Canvas:
    canvas = Canvas(4, 8)
    canvas.gradient(GOLD, GOLD)
    canvas.fill([(-2, -4), (0, 0), (-2, 4), (0, 4), (2, 0), (0, -4)], INDIGO)
    return canvas


def rim() -> Canvas:
    canvas = Canvas(2, 2)
    canvas.gradient(CREAM, CREAM)
    canvas.fill(oval(0, 0, 0.82), SLATE)
    canvas.fill(star(0, 0, 1, 0.36, 5), CREAM)
    canvas.fill(oval(0, 0, 0.18), ROSE)
    return canvas


def pictures() -> dict[str, Canvas]:
    land = {"sky": sky(), "sand": _speckled(8, 8, lit(mix(PEACH, GOLD, 0.35), 0.25)), "road": road()}
    return land | {"ramp": ramp(), "rim": rim(), "crate": outdoors.crate()}
