"""A meadow from above, and what crawls on it. The creatures face right."""

import json
import random

from PIL import Image, ImageFilter

from .canvas import Canvas, arc, oval, strip
from .levels import SAMPLES
from .palette import BLUE, CREAM, EARTH, GOLD, GREEN, INK, ROSE, STEEL, TEAL, VIOLET, WOOD, faint, lit, mix, shaded

_GRASS = mix(lit(GREEN, 0.55), GOLD, 0.18)
_CELL = 0.5  # The ground is drawn at half the usual scale.


def _rows() -> list[str]:
    scene = json.loads((SAMPLES / "colony" / "scenes" / "main.scene.json").read_text("utf-8"))
    return next(each for each in scene["entities"] if each["name"] == "Meadow")["components"]["TileMap"]["rows"]


def _pour(canvas: Canvas, rows: list[str], tiles: str, color: str, level: int) -> None:
    """Covers the cells of these tiles with one smooth shape, which a lower `level` makes wider."""
    cells = Image.frombytes("L", (len(rows[0]), len(rows)), bytes(255 * (tile in tiles) for tile in "".join(rows)))
    blurred = cells.resize(canvas.image.size, Image.Resampling.BILINEAR).filter(ImageFilter.GaussianBlur(45))
    canvas.image.paste(color, mask=blurred.point(lambda value: 255 * (value > level)))


def _ground() -> Canvas:
    rows, dice = _rows(), random.Random(1)
    width, height = len(rows[0]) * _CELL, len(rows) * _CELL
    canvas = Canvas(width, height)
    canvas.gradient(_GRASS, _GRASS)
    for _ in range(40):
        x, y = dice.uniform(-width, width) / 2, dice.uniform(-height, height) / 2
        canvas.fill(oval(x, y, dice.uniform(1, 3), dice.uniform(0.7, 1.6)), faint(dice.choice([GREEN, CREAM]), 0.14))
    for _ in range(420):
        x, y = dice.uniform(-width, width) / 2, dice.uniform(-height, height) / 2
        for lean in (-0.12, 0, 0.12):
            canvas.line([(x + lean / 2, y), (x + lean, y + 0.18)], faint(TEAL, 0.3), 0.04)
    canvas.fill(oval(0, 0, 3, 2.7), faint(WOOD, 0.3))
    _pour(canvas, rows, ",~", lit(WOOD, 0.45), 128)
    for color, level in [(lit(WOOD, 0.15), 50), (CREAM, 105), (BLUE, 135), (shaded(BLUE, 0.12), 250)]:
        _pour(canvas, rows, "~", color, level)
    return canvas


def _legs(canvas: Canvas, length: float, apart: float, width: float) -> None:
    for side in (-1, 1):
        for x in (-apart, 0, apart):
            canvas.line([(x / 3, 0), (x, side * length * 0.7), (x * 1.5, side * length)], INK, width)


def _ant(*, laden: bool = False) -> Canvas:
    canvas = Canvas(1, 0.625)
    _legs(canvas, 0.26, 0.14, 0.045)
    for x, rx, ry in [(-0.27, 0.2, 0.16), (0, 0.12, 0.1), (0.21, 0.12, 0.12)]:
        canvas.solid(oval(x, 0, rx, ry), INK, 0.03)
    if laden:
        canvas.fill(oval(0.22, 0, 0.27), mix(ROSE, "#ff0030", 0.5))
        canvas.fill(oval(0.16, 0.09, 0.07), lit(ROSE, 0.6))
    return canvas


def _scout() -> Canvas:
    canvas = Canvas(2, 1.25)
    _legs(canvas, 0.55, 0.3, 0.08)
    for x, rx, ry in [(-0.52, 0.4, 0.31), (0.02, 0.24, 0.2), (0.45, 0.26, 0.26)]:
        canvas.solid(oval(x, 0, rx, ry), GOLD, 0.08)
    for side in (-1, 1):
        canvas.line([(0.65, 0.12 * side), (0.92, 0.34 * side)], INK, 0.06)
        canvas.fill(oval(0.53, 0.11 * side, 0.055), INK)
    return canvas


def _beetle() -> Canvas:
    canvas = Canvas(2.5, 2)
    _legs(canvas, 0.92, 0.5, 0.11)
    for side in (-1, 1):
        canvas.line([(0.8, 0.2 * side), (1.05, 0.3 * side), (1.18, 0.1 * side)], INK, 0.1)
    canvas.solid(oval(0.62, 0, 0.32, 0.36), shaded(VIOLET), 0.08)
    canvas.solid(oval(-0.2, 0, 0.82, 0.64), VIOLET, 0.09)
    canvas.line([(-1, 0), (0.6, 0)], INK, 0.07)
    canvas.fill(oval(-0.25, 0.32, 0.38, 0.11), lit(VIOLET))
    return canvas


def _berries() -> Canvas:
    canvas = Canvas(4, 4)
    for x, y in [(-1.1, 0.8), (1.15, 0.7), (0.1, -1.3)]:
        canvas.solid(oval(x, y, 0.75, 0.55), TEAL, 0.1)
    for x, y in [(0, 0.85), (-0.85, 0.2), (0.85, 0.2), (-0.55, -0.7), (0.55, -0.7), (0, 0)]:
        canvas.solid(oval(x, y, 0.58), ROSE, 0.1)
        canvas.fill(oval(x - 0.18, y + 0.2, 0.14), lit(ROSE, 0.7))
    return canvas


def _nest() -> Canvas:
    canvas = Canvas(7, 7)
    canvas.solid(oval(0, 0, 2.9, 2.7), mix(WOOD, EARTH, 0.5), 0.14)
    for radius, rise, color in [(2.3, 0.2, WOOD), (1.5, 0.4, lit(WOOD, 0.25)), (0.8, 0.55, EARTH), (0.6, 0.5, INK)]:
        canvas.fill(oval(0, rise, radius, radius * 0.9), color)
    for start in range(10, 360, 45):
        canvas.line(arc(0, 0.25, 1.9, 1.7, start, start + 16), faint(EARTH, 0.7), 0.1)
    return canvas


def _rock() -> Canvas:
    canvas = Canvas(1.25, 1.25)
    outline = [(-0.56, -0.3), (-0.5, 0.3), (-0.15, 0.56), (0.4, 0.48), (0.57, 0), (0.45, -0.5), (-0.25, -0.56)]
    canvas.solid(outline, shaded(STEEL, 0.15), 0.08)
    canvas.fill([(-0.42, -0.05), (-0.4, 0.26), (-0.12, 0.46), (0.33, 0.4), (0.25, 0)], lit(STEEL))
    return canvas


def _cursor() -> Canvas:
    canvas = Canvas(3, 3)
    for color, width in [(INK, 0.42), (CREAM, 0.2)]:
        for start in range(20, 360, 90):
            canvas.line(arc(0, 0, 1.2, 1.2, start, start + 50), color, width)
    return canvas


def pictures() -> dict[str, Canvas]:
    return {
        "ground": _ground(),
        "ant": strip([_ant(), _ant(laden=True)]),
        "scout": _scout(),
        "beetle": _beetle(),
        "berries": _berries(),
        "nest": _nest(),
        "rock": _rock(),
        "cursor": _cursor(),
    }
