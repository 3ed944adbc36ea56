"""Pyramid: a cannon and crates on a lawn."""

from . import outdoors
from .canvas import Canvas, box, oval, star
from .palette import CREAM, GOLD, INDIGO, INK, ROSE, WOOD, lit, shaded


def ball() -> Canvas:
    canvas = Canvas(8, 4)
    canvas.gradient(ROSE, ROSE)
    canvas.fill(box(0, 0, 8, 1.3), CREAM)
    for x in (-3, -1, 1, 3):
        canvas.fill(star(x, 0, 0.5, 0.22, 5), INDIGO)
    return canvas


def wheel() -> Canvas:
    """A cylinder's ends show the circle that fills the texture."""
    canvas = Canvas(4, 4)
    canvas.gradient(INK, INK)
    canvas.fill(oval(0, 0, 1.8), lit(WOOD, 0.2))
    canvas.fill(oval(0, 0, 1.4), shaded(WOOD, 0.6))
    for tip in star(0, 0, 1.45, 1.45, 4):
        canvas.line([(0, 0), tip], lit(WOOD, 0.2), 0.28)
    canvas.solid(oval(0, 0, 0.45), GOLD, 0.1)
    return canvas


def pictures() -> dict[str, Canvas]:
    land = {"sky": outdoors.sky(), "lawn": outdoors.lawn(), "paving": outdoors.paving()}
    return land | {"crate": outdoors.crate(), "ball": ball(), "wheel": wheel()}
