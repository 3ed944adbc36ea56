"""The tiles of the platformer's hills, in the order that `hills.tsx` expects. The map flips them to face right."""

import math
from random import Random

from . import scenery
from .canvas import Canvas, Point, box, moved, oval, strip
from .palette import BLUE, CREAM, EARTH, GREEN, INK, TEAL, VIOLET, faint, lit, mix

_WATER = mix(BLUE, VIOLET, 0.35)
_FLAT = [(-1.0, 0.5), (1.0, 0.5)]


def _earth(surface: list[Point] | None, *, cliff: bool = False) -> Canvas:
    """`surface` is the turf's top, which may lie in the cell above."""
    canvas = Canvas(1, 1)
    top = surface or _FLAT
    with canvas.inside([*top, (1, -2), (-1, -2)]):
        canvas.fill(box(0, 0, 2, 2), EARTH)
        for x, y, size, color in ((-0.25, -0.3, 0.08, CREAM), (0.22, -0.12, 0.06, INK), (-0.1, 0.25, 0.05, INK)):
            canvas.fill(oval(x, y, 1.4 * size, size), faint(color, 0.13))
        if surface:
            _turf(canvas, surface)
    if cliff:
        canvas.line([(-0.5, -1), (-0.5, 1)], INK, 0.1)
    return canvas


def _turf(canvas: Canvas, surface: list[Point]) -> None:
    for drop, color in ((0.3, mix(GREEN, TEAL, 0.55)), (0.14, GREEN)):
        canvas.fill([*surface, *moved(surface[::-1], 0, -drop)], color)
    canvas.line(surface, lit(GREEN), 0.18)
    canvas.line(surface, INK, 0.08)


def _ledge(left: float) -> Canvas:
    canvas, slab = Canvas(1, 1), box(left + 1, 0.33, 2, 0.32, 0.12)
    with canvas.inside(slab):
        canvas.fill(slab, EARTH)
        canvas.fill(box(0, 0.45, 3, 0.26), GREEN)
    canvas.line([*slab, slab[0]], INK)
    return canvas


def _flowers() -> Canvas:
    canvas = Canvas(1, 1)
    scenery.plants(canvas, Random(1), (-0.45, -0.5), (0.45, -0.5))
    scenery.plants(canvas, Random(3), (-0.2, -0.5), (0.3, -0.5))
    return canvas


def _water(level: float, phase: float) -> Canvas:
    canvas = Canvas(1, 1)
    crest = [(step / 16, level + 0.06 * math.sin(math.tau * (step / 16 + phase))) for step in range(-9, 10)]
    canvas.fill([*crest, (1, -1), (-1, -1)], _WATER)
    canvas.line(crest, lit(BLUE, 0.7), 0.07)
    return canvas


def tiles() -> Canvas:
    level = [_earth(surface, cliff=cliff) for surface in (_FLAT, None) for cliff in (False, True)]
    slope = [_earth([(-1, -1), (1, 1)]), _earth([(-1, 0.5), (-0.5, 0.5), (1, 2)])]
    water = [_water(1, 0), *(_water(0.3, frame / 4) for frame in range(4))]
    return strip([*level, *slope, _ledge(-1), _ledge(-0.47), _flowers(), *water])
