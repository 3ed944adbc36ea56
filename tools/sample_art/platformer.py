"""Platformer: two green shores on a bright morning, and hills at dusk."""

from random import Random

from PIL import ImageOps

from . import creatures, hud, scenery, tileset
from .canvas import SCREEN, Canvas, arc, box, moved, oval, star, strip
from .levels import outlines
from .palette import (
    BLUE,
    CREAM,
    EARTH,
    GOLD,
    GREEN,
    INK,
    ORANGE,
    PEACH,
    ROSE,
    STEEL,
    TEAL,
    VIOLET,
    WOOD,
    faint,
    lit,
    mix,
    shaded,
)


def sky() -> Canvas:
    canvas = Canvas(*SCREEN)
    canvas.gradient(mix(BLUE, VIOLET, 0.15), lit(BLUE, 0.4), CREAM, CREAM)
    canvas.glow(-1.5, 3.6, 4, CREAM, 0.8)
    canvas.fill(oval(-1.5, 3.6, 0.8), lit(GOLD, 0.75))
    return canvas


def cloud() -> Canvas:
    canvas = Canvas(3, 2)
    scenery.cloud(canvas, 0, -0.4, 1, lit(STEEL, 0.75))
    scenery.cloud(canvas, 0, -0.32, 0.97, "#ffffff")
    return canvas


def _tree(canvas: Canvas, x: float, y: float, size: float) -> None:
    canvas.fill(moved([(-0.22, -0.3), (-0.1, 2), (0.1, 2), (0.22, -0.3)], x, y, size), mix(EARTH, TEAL, 0.25))
    for lift, color in ((0, TEAL), (0.2, mix(TEAL, GREEN, 0.5))):
        for puff in ((-0.65, 1.9, 0.65), (0.65, 1.95, 0.62), (0, 2.5, 0.78), (0, 1.8, 0.6)):
            canvas.fill(moved(oval(puff[0], puff[1] + lift * 0.7, puff[2] - lift * 0.6), x, y, size), color)
    for dx, dy in ((-0.7, 2), (0.1, 2.7), (0.6, 1.9)):
        canvas.fill(moved(oval(dx, dy, 0.1), x, y, size), ROSE)


def land() -> Canvas:
    canvas, dice = Canvas(*SCREEN), Random(5)
    scenery.mountains(canvas, dice, -2, 3.6, lit(mix(BLUE, VIOLET, 0.3), 0.45))
    scenery.hills(canvas, dice, -1.6, lit(mix(BLUE, TEAL, 0.55), 0.4), trees=30)
    scenery.hills(canvas, dice, -3, lit(mix(TEAL, GREEN, 0.3), 0.2), trees=18)
    _tree(canvas, -8.3, -3.6, 1.25)
    for top, color in ((-4.6, lit(BLUE, 0.7)), (-4.68, BLUE), (-5.15, mix(BLUE, VIOLET, 0.25))):
        waves = [point for x in range(-4, 10) for point in arc(0.6 * x + top % 0.6, top, 0.3, 0.12, 180, 360)]
        canvas.fill([*waves, (6, -6), (-3, -6)], color)
    for outline in outlines("platformer", "river", "Ground"):
        scenery.ground(canvas, dice, outline)
    return canvas


def dusk() -> Canvas:
    canvas = Canvas(*SCREEN)
    canvas.gradient(VIOLET, mix(ROSE, VIOLET, 0.35), PEACH, lit(GOLD))
    canvas.fill(oval(4, 0.8, 1.2), lit(GOLD, 0.7))
    for x, y, size in ((-6, 3.2, 1.1), (0.5, 2.4, 0.7), (7, 3.6, 0.9)):
        scenery.cloud(canvas, x, y, size, mix(PEACH, ROSE, 0.35))
    return canvas


def woods() -> Canvas:
    """Its right half mirrors its left, so that it repeats with no seam."""
    canvas, dice = Canvas(*SCREEN), Random(3)
    scenery.mountains(canvas, dice, -1.5, 3, mix(mix(PEACH, ROSE, 0.4), VIOLET, 0.25))
    scenery.hills(canvas, dice, -1.4, mix(ROSE, VIOLET, 0.6), trees=30)
    scenery.hills(canvas, dice, -2.7, shaded(VIOLET, 0.1), trees=24)
    middle = canvas.image.width // 2
    canvas.image.paste(ImageOps.mirror(canvas.image.crop((0, 0, middle, canvas.image.height))), (middle, 0))
    return canvas


def ledge() -> Canvas:
    canvas = Canvas(2.75, 1)
    for x in (-0.9, -0.5, 0.8):
        canvas.line([(x, 0), (x + 0.04, -0.25), (x - 0.02, -0.42)], TEAL)
        canvas.fill(oval(x + 0.09, -0.3, 0.09, 0.05), GREEN)
    slab = box(0, -0.04, 2.5, 0.33, 0.12)
    with canvas.inside(slab):
        canvas.fill(slab, EARTH)
        for tuft in range(-4, 5):
            canvas.fill(oval(0.3 * tuft, 0.07, 0.19, 0.14), GREEN)
        canvas.fill(box(0, 0.12, 3, 0.14), lit(GREEN))
    canvas.line([*slab, slab[0]], INK)
    return canvas


def raft() -> Canvas:
    canvas = Canvas(2.25, 1.5)
    for x in (-0.6, 0.6):
        canvas.solid(box(x, -0.25, 0.14, 0.36), STEEL, 0.04)
        canvas.fill(oval(x, -0.47, 0.42, 0.08), faint(CREAM, 0.7))
        canvas.solid(oval(x, -0.45, 0.08), ROSE, 0.04)
    canvas.solid(box(0, 0, 2, 0.3, 0.08), WOOD)
    canvas.line([(-0.85, 0.07), (0.85, 0.07)], lit(WOOD), 0.05)
    for x in (-0.6, 0.6):
        canvas.solid(box(x, 0, 0.2, 0.32, 0.03), ROSE, 0.04)
    return canvas


def spikes() -> Canvas:
    canvas = Canvas(1.25, 0.5)
    for x in (-0.33, 0, 0.33):
        canvas.solid([(x - 0.17, -0.25), (x, 0.21), (x + 0.17, -0.25)], lit(STEEL, 0.6))
        canvas.fill([(x, -0.22), (x, 0.1), (x + 0.12, -0.22)], shaded(STEEL, 0.15))
    return canvas


def coin() -> Canvas:
    """Eight frames of a turn."""
    frames = []
    for facing in (1, 1, 0.9, 0.7, 0.4, 0.7, 0.9, 1):
        canvas = Canvas(1, 1)
        canvas.glow(0, 0, 0.5, GOLD, 0.9)
        canvas.solid(oval(0, 0, 0.3 * facing, 0.3), GOLD)
        canvas.fill(oval(0, 0, 0.21 * facing, 0.21), mix(GOLD, ORANGE, 0.55))
        canvas.fill([(x * facing, y) for x, y in star(0, 0, 0.18, 0.07)], CREAM)
        frames.append(canvas)
    return strip(frames)


def pictures() -> dict[str, Canvas]:
    scene = {"sky": sky(), "cloud": cloud(), "land": land(), "ledge": ledge(), "raft": raft(), "spikes": spikes()}
    hills = {"dusk": dusk(), "woods": woods(), "tiles": tileset.tiles()}
    return scene | hills | {"coin": coin(), "fox": creatures.fox(), "slime": creatures.slime(ROSE)} | hud.pictures()
