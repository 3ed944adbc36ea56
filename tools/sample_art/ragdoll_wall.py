"""Ragdoll wall: a fairground."""

from random import Random

from . import outdoors
from .canvas import Canvas, box, oval, star
from .palette import CREAM, GOLD, INK, PEACH, ROSE, faint, mix


def brick() -> Canvas:
    """Pale, so that a tint gives it any colour."""
    canvas, dice = Canvas(2, 2), Random(2)
    canvas.gradient("#a89a9c", "#a89a9c")
    canvas.fill(box(0, 0, 1.9, 1.84, 0.12), "#ffffff")
    for _ in range(14):
        canvas.fill(oval(dice.uniform(-0.8, 0.8), dice.uniform(-0.75, 0.75), dice.uniform(0.04, 0.1)), faint(INK, 0.07))
    return canvas


def stripes() -> Canvas:
    """They join up into a spiral round a cylinder."""
    canvas = Canvas(4, 4)
    canvas.gradient(CREAM, CREAM)
    for y in (-4, 0, 4):
        canvas.fill([(-2, y - 3), (2, y + 1), (2, y + 3), (-2, y - 1)], ROSE)
    return canvas


def ring() -> Canvas:
    canvas, sawdust = Canvas(24, 24), mix(mix(CREAM, PEACH, 0.45), GOLD, 0.2)
    canvas.gradient(ROSE, ROSE)
    for radius, color in ((11.3, CREAM), (10.9, sawdust)):
        canvas.fill(oval(0, 0, radius), color)
    canvas.fill(star(0, 0, 10.4, 5, 8), mix(sawdust, CREAM, 0.55))
    return canvas


def pictures() -> dict[str, Canvas]:
    land = {"sky": outdoors.sky(), "lawn": outdoors.lawn(), "ring": ring()}
    return land | {"brick": brick(), "stripes": stripes()}
