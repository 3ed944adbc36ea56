"""Breakout: sweets under a night sky."""

from random import Random

from . import hud, scenery
from .canvas import SCREEN, Canvas, arc, box, oval, star, strip
from .creatures import eyes
from .levels import outlines
from .palette import BLUE, CREAM, GOLD, INDIGO, INK, NIGHT, ORANGE, PEACH, ROSE, VIOLET, faint, lit, mix, shaded


def backdrop() -> Canvas:
    canvas, dice = Canvas(*SCREEN), Random(4)
    canvas.gradient(NIGHT, INDIGO, VIOLET, mix(ROSE, PEACH, 0.4), PEACH)
    for _ in range(130):
        x, y = dice.uniform(-10, 10), dice.uniform(-0.5, 5.6)
        canvas.fill(star(x, y, dice.choice([0.05, 0.05, 0.07, 0.13]), 0.03), faint(CREAM, dice.uniform(0.2, 0.8)))
    canvas.glow(3.4, -1.2, 4, PEACH, 0.6)
    canvas.fill(oval(3.4, -1.2, 1.15), lit(PEACH, 0.7))
    for x, y, size in ((3, -0.8, 0.24), (3.9, -1.1, 0.17), (3.4, -1.6, 0.13)):
        canvas.fill(oval(x, y, size), lit(PEACH, 0.45))
    scenery.mountains(canvas, dice, -3.8, 2.8, mix(VIOLET, ROSE, 0.25))
    scenery.hills(canvas, dice, -3.7, mix(VIOLET, INDIGO, 0.5), trees=30)
    scenery.hills(canvas, dice, -4.8, mix(INDIGO, NIGHT, 0.4), trees=16)
    for side in (-1, 1):
        canvas.fill(box(8.5 * side, 0, 3, 12), faint(NIGHT, 0.72))
    frame = box(0, -1, 14.25, 12.75, 0.3)
    for color, width in ((INK, 0.34), (VIOLET, 0.22), (lit(VIOLET, 0.5), 0.06)):
        canvas.line([*frame, frame[0]], color, width)
    return canvas


def brick() -> Canvas:
    """Pale, for the sprite's colour to tint."""
    canvas = Canvas(1.25, 0.5625)
    canvas.solid(box(0, 0, 1.18, 0.5, 0.13), "#b4a8c0")
    canvas.fill(box(0, 0.04, 1.12, 0.36, 0.1), "#ebebeb")
    canvas.line([(-0.44, 0.13), (0.1, 0.13)], "#ffffff", 0.08)
    canvas.line([(0.25, 0.13), (0.3, 0.13)], "#ffffff", 0.08)
    return canvas


def paddle() -> Canvas:
    """Watchful, then glad."""
    (outline,) = outlines("breakout", "main", "Paddle")
    base = min(y for _, y in outline)
    shape = [(x, y - base - 0.3) for x, y in outline]
    frames = [Canvas(2.75, 0.875), Canvas(2.75, 0.875)]
    for glad, canvas in enumerate(frames):
        with canvas.inside(shape):
            canvas.gradient(lit(BLUE, 0.7), BLUE, shaded(BLUE))
            for side in (-1, 1):
                canvas.fill(box(1.2 * side, 0, 0.5, 1), ROSE)
                canvas.fill(box(0.93 * side, 0, 0.07, 1), CREAM)
                canvas.fill(oval(0.47 * side, -0.08, 0.1, 0.06), faint(ROSE, 0.6))
        canvas.line([*shape, shape[0]], INK, 0.06)
        eyes(canvas, 0, 0.05, 0.52, 0.07, shut=bool(glad))
        canvas.line(arc(0, -0.05, 0.11, 0.1, 200, 340), INK)
    return strip(frames)


def comet() -> Canvas:
    """It flies to the right, and its head is 0.5 from the centre."""
    canvas = Canvas(2, 1)
    for length, color in ((1.4, faint(ROSE, 0.35)), (1, faint(ORANGE, 0.55)), (0.6, faint(GOLD, 0.8))):
        canvas.fill([(0.5, 0.19), (0.5 - length, 0), (0.5, -0.19)], color)
    canvas.glow(0.5, 0, 0.5, GOLD, 1)
    canvas.fill(oval(0.5, 0, 0.2), GOLD)
    canvas.fill(oval(0.52, 0, 0.15), CREAM)
    return canvas


def pictures() -> dict[str, Canvas]:
    own = {"backdrop": backdrop(), "brick": brick(), "paddle": paddle(), "comet": comet()}
    return own | hud.pictures()
