"""Topdown: a torchlit vault."""

from random import Random

from . import creatures, hud
from .canvas import SCREEN, Canvas, Point, box, moved, oval, star, strip
from .levels import bounds, outlines
from .palette import CREAM, GOLD, GREEN, INDIGO, INK, NIGHT, ORANGE, ROSE, SLATE, STEEL, TEAL, faint, lit, mix, shaded

_WALL_FACE = 0.75  # How much of a wall's south side shows.
_TORCHES = [(-4.5, 4.45), (0, 4.45), (4.5, -1.6)]


def _floor(canvas: Canvas, dice: Random) -> None:
    canvas.gradient(INDIGO, INDIGO)
    for column in range(-10, 10):
        for row in range(-6, 5):
            x, y = column + 0.5, row + 0.5
            color = mix(SLATE, INDIGO, 0.3 + 0.14 * ((column + row) % 2) + dice.uniform(0, 0.12))
            canvas.fill(box(x, y, 0.94, 0.94, 0.1), color)
            canvas.line([(x - 0.36, y + 0.43), (x + 0.36, y + 0.43)], faint(CREAM, 0.07))
            wear = dice.random()
            if wear < 0.08:
                canvas.line(moved([(-0.1, 0.45), (0, 0.2), (-0.12, 0.05), (0.08, -0.15)], x, y), INDIGO, 0.04)
            elif wear < 0.2:
                for _ in range(5):
                    tuft = oval(column + dice.uniform(-0.25, 0.25), row + dice.uniform(-0.12, 0.12), 0.11, 0.07)
                    canvas.fill(tuft, faint(TEAL, 0.5))


def _lava(canvas: Canvas, dice: Random, outline: list[Point]) -> None:
    left, bottom, right, top = bounds(outline)
    x, y, width, height = (left + right) / 2, (bottom + top) / 2, right - left, top - bottom
    canvas.glow(x, y, 4.6, ORANGE, 0.75)
    canvas.solid(box(x, y, width + 0.5, height + 0.5, 0.45), mix(STEEL, ORANGE, 0.3))
    pool = box(x, y, width + 0.1, height + 0.1, 0.3)
    with canvas.inside(pool):
        canvas.fill(pool, mix(ROSE, ORANGE, 0.45))
        canvas.glow(x, y, 2.2, GOLD, 1)
        for _ in range(16):
            size = dice.uniform(0.07, 0.2)
            bubble = oval(dice.uniform(left, right), dice.uniform(bottom, top), 1.4 * size, size)
            canvas.line(bubble, faint(lit(GOLD), 0.7))
        canvas.fill(box(x, top, width + 1, 0.5), shaded(ROSE, 0.45))
    canvas.line([*pool, pool[0]], INK)


def _wall(canvas: Canvas, dice: Random, outline: list[Point]) -> None:
    left, bottom, right, top = bounds(outline)
    canvas.fill(moved(outline, 0.18, -0.22), faint(NIGHT, 0.4))
    with canvas.inside(outline):
        canvas.fill(outline, shaded(SLATE, 0.5))
        for row in range(round((top - bottom) / 0.375) + 1):
            y = bottom + 0.375 * (row + 0.5)
            stone = shaded(SLATE, 0.15) if y < bottom + _WALL_FACE else mix(SLATE, STEEL, 0.5)
            for column in range(round(right - left) + 2):
                block = box(left + column - 0.5 * (row % 2), y, 0.95, 0.33, 0.06)
                canvas.fill(block, shaded(stone, dice.uniform(0, 0.18)))
        canvas.line([(left, bottom + _WALL_FACE), (right, bottom + _WALL_FACE)], lit(STEEL, 0.2), 0.07)
    canvas.line([*outline, outline[0]], INK, 0.07)


def vault() -> Canvas:
    canvas, dice = Canvas(*SCREEN), Random(2)
    _floor(canvas, dice)
    for outline in outlines("topdown", "main", "Lava"):
        _lava(canvas, dice, outline)
    for outline in outlines("topdown", "main", "Wall"):
        _wall(canvas, dice, outline)
    for x, y in _TORCHES:
        canvas.glow(x, y, 3, ORANGE, 0.5)
        canvas.solid(moved([(-0.14, 0), (0.14, 0), (0.04, -0.35), (-0.04, -0.35)], x, y), shaded(ORANGE, 0.5))
        flame = [(0, 0.55), (0.12, 0.32), (0.19, 0.16), (0.11, 0.02), (-0.11, 0.02), (-0.19, 0.16), (-0.07, 0.35)]
        canvas.fill(moved(flame, x, y), ORANGE)
        canvas.fill(moved(flame, x, y, 0.62), lit(GOLD))
    return canvas


def gem() -> Canvas:
    """Pale, for the sprite's colour to tint. A glint crosses it in four frames."""
    outline = [(-0.32, 0.1), (-0.17, 0.3), (0.17, 0.3), (0.32, 0.1), (0, -0.32)]
    frames = []
    for glint in (0, 0.12, 0.22, 0.12):
        canvas = Canvas(1.25, 1.25)
        canvas.glow(0, 0, 0.62, "#ffffff", 0.9)
        canvas.fill(outline, "#e4e4e4")
        canvas.fill([(0.32, 0.1), (0.11, 0.1), (0, -0.32)], "#9d94b0")
        canvas.fill([(-0.32, 0.1), (-0.11, 0.1), (0, -0.32)], "#c6c0d2")
        canvas.fill([(-0.11, 0.1), (0, 0.3), (0.11, 0.1)], "#ffffff")
        canvas.line([*outline, outline[0]], INK)
        canvas.fill(star(0.22, 0.27, glint, glint / 3.5), "#ffffff")
        frames.append(canvas)
    return strip(frames)


def trap() -> Canvas:
    """Lowered, then raised."""
    frames = [Canvas(1, 1), Canvas(1, 1)]
    for raised, canvas in enumerate(frames):
        canvas.solid(box(0, 0, 0.92, 0.92, 0.1), mix(SLATE, ROSE, 0.3))
        for x, y in ((-0.21, 0.1), (0.21, 0.1), (-0.21, -0.28), (0.21, -0.28)):
            canvas.fill(oval(x, y, 0.12, 0.08), INK)
            if raised:
                canvas.solid([(x - 0.11, y), (x, y + 0.36), (x + 0.11, y)], lit(STEEL, 0.7), 0.035)
    return strip(frames)


def pictures() -> dict[str, Canvas]:
    own = {"vault": vault(), "gem": gem(), "trap": trap(), "fox": creatures.fox(), "slime": creatures.slime(GREEN)}
    return own | hud.pictures()
