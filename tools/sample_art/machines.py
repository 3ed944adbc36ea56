"""Machines: three yards at sunset."""

from random import Random

from . import creatures, scenery
from .canvas import SCREEN, Canvas, Point, arc, box, moved, oval, star
from .levels import outlines
from .palette import BLUE, CREAM, GOLD, INDIGO, INK, PEACH, ROSE, SLATE, STEEL, VIOLET, WOOD, faint, lit, mix, shaded


def sunset() -> Canvas:
    canvas, dice = Canvas(*SCREEN), Random(7)
    canvas.gradient(mix(VIOLET, BLUE, 0.25), mix(ROSE, PEACH, 0.55), lit(GOLD, 0.3), PEACH)
    canvas.glow(2.5, 0.6, 5, CREAM, 0.7)
    canvas.fill(oval(2.5, 0.6, 1.3), CREAM)
    for x, y, size in ((-6.5, 3.3, 1.2), (-1.5, 2.2, 0.7), (5.5, 3.8, 1), (8.6, 2, 0.7)):
        scenery.cloud(canvas, x, y, size, lit(PEACH, 0.4))
    scenery.mountains(canvas, dice, -2, 2.8, mix(PEACH, ROSE, 0.35))
    scenery.hills(canvas, dice, -2, mix(mix(PEACH, ROSE, 0.5), VIOLET, 0.4), trees=26)
    scenery.hills(canvas, dice, -3.4, mix(ROSE, VIOLET, 0.8), trees=20)
    return canvas


def _girder(canvas: Canvas, start: Point, end: Point, depth: float = 0.22) -> None:
    (x0, y0), (x1, y1) = start, end
    length = abs(complex(x1 - x0, y1 - y0))
    dx, dy, bays = (y0 - y1) / length * depth, (x1 - x0) / length * depth, round(length / depth / 2)
    shares = [(bay / bays, 1 if bay % 2 else -1) for bay in range(bays + 1)]
    lattice = [(x0 + (x1 - x0) * along + side * dx, y0 + (y1 - y0) * along + side * dy) for along, side in shares]
    frame = [*moved([start, end], dx, dy), *moved([end, start], -dx, -dy), (x0 + dx, y0 + dy)]
    for color, width in ((INK, 0.17), (GOLD, 0.08)):
        canvas.line(lattice, color, width - 0.02)
        canvas.line(frame, color, width)


def _land(canvas: Canvas, scene: str) -> Canvas:
    for outline in outlines("machines", scene, "Ground"):
        scenery.ground(canvas, Random(round(outline[0][0])), outline)
    return canvas


def gorge() -> Canvas:
    canvas = Canvas(*SCREEN)
    canvas.fill(box(0, -5.5, 12, 1.4), mix(BLUE, VIOLET, 0.35))
    for x, y in ((-3, -5), (-0.6, -5.3), (1.2, -4.98), (3, -5.25)):
        canvas.line([(x, y), (x + 0.9, y)], faint(CREAM, 0.5), 0.06)
    for x in (-4.95, 4.95):
        canvas.solid(box(x, -1.2, 0.26, 1.1, 0.1), WOOD)
    canvas.solid(box(8.4, -0.3, 0.1, 2.6, 0.04), CREAM)
    flag = box(9.05, 0.55, 1.2, 0.8)
    canvas.fill(flag, CREAM)
    for column, row in ((c, r) for c in range(6) for r in range(4) if (c + r) % 2):
        canvas.fill(box(8.55 + 0.2 * column, 0.25 + 0.2 * row, 0.2, 0.2), INK)
    canvas.line([*flag, flag[0]], INK)
    return _land(canvas, "bridge")


def crane() -> Canvas:
    canvas = Canvas(*SCREEN)
    _girder(canvas, (-8, -4.2), (-8, 5))
    _girder(canvas, (-9.4, 4.3), (0.3, 4.3))
    canvas.solid(box(-9.1, 3.7, 0.9, 0.9, 0.1), SLATE)
    canvas.solid(oval(0, 4, 0.2), STEEL)
    canvas.solid(box(-7.9, -2.9, 1.7, 2, 0.25), GOLD)
    canvas.solid(box(-7.9, -2.6, 1.3, 1.1, 0.15), lit(BLUE, 0.5))
    creatures.fox_head(canvas, -7.9, -2.76)
    return _land(canvas, "wrecking-ball")


def gantry() -> Canvas:
    canvas = Canvas(*SCREEN)
    for x in (-4, 4):
        _girder(canvas, (x, -4.2), (x, 4.5))
    _girder(canvas, (-4.6, 4.3), (4.6, 4.3))
    canvas.solid(oval(0, 4, 0.16), STEEL)
    creatures.fox_head(canvas, -6.5, -2.05)
    canvas.solid(box(-6.5, -3.2, 2.2, 1.8, 0.2), INDIGO)
    for color, start in ((lit(BLUE), 120), (GOLD, 60), (ROSE, 0)):
        canvas.fill([(-6.5, -3.55), *arc(-6.5, -3.55, 0.9, 0.9, start, start + 60)], color)
    return _land(canvas, "breaking-rope")


def hopper() -> Canvas:
    canvas = Canvas(2.5, 2)
    canvas.solid([(-1.1, 0.7), (1.1, 0.7), (0.75, -0.4), (0.75, -0.8), (-0.75, -0.8), (-0.75, -0.4)], SLATE)
    canvas.solid(box(0, 0.7, 2.35, 0.25, 0.08), STEEL)
    canvas.solid(box(0, -0.75, 1.7, 0.2, 0.06), ROSE)
    return canvas


def car() -> Canvas:
    canvas = Canvas(2.75, 2.75)
    canvas.solid(oval(-0.2, 0.25, 0.24), shaded(GOLD, 0.1))
    creatures.fox_head(canvas, -0.2, 0.66)
    canvas.solid([(0.3, 0.2), (0.34, 0.66), (0.66, 0.2)], faint(lit(BLUE, 0.7), 0.8))
    body = box(0, 0, 2.3, 0.6, 0.24)
    with canvas.inside(body):
        canvas.gradient(lit(BLUE, 1), BLUE, shaded(BLUE, 0.9))
        canvas.fill(box(0, 0.08, 2.4, 0.1), CREAM)
        canvas.solid(oval(1.1, 0.08, 0.13), GOLD, 0.04)
        canvas.solid(oval(-1.13, 0.08, 0.1), ROSE, 0.04)
    canvas.line([*body, body[0]], INK)
    return canvas


def wheel() -> Canvas:
    canvas = Canvas(1, 1)
    canvas.solid(oval(0, 0, 0.37), shaded(SLATE, 0.5))
    canvas.solid(oval(0, 0, 0.21), CREAM, 0.04)
    canvas.fill(star(0, 0, 0.2, 0.08, 5), ROSE)
    return canvas


def plank() -> Canvas:
    canvas = Canvas(1, 0.5)
    canvas.solid(box(0, 0, 0.78, 0.22, 0.06), WOOD)
    canvas.line([(-0.2, 0.04), (0.2, 0.04)], lit(WOOD), 0.04)
    for x in (-0.4, 0.4):
        canvas.solid(oval(x, 0, 0.07), STEEL, 0.035)
    return canvas


def link() -> Canvas:
    canvas, ring = Canvas(1, 0.5), box(0, 0, 0.52, 0.2, 0.1)
    for color, width in ((INK, 0.13), (STEEL, 0.06)):
        canvas.line([*ring, ring[0]], color, width)
        canvas.line([(0.2, 0), (0.42, 0)], color, width + 0.02)
    return canvas


def ball(radius: float, color: str) -> Canvas:
    canvas = Canvas(2.5 * radius, 2.5 * radius)
    outline = oval(0, 0, radius - 0.02)
    with canvas.inside(outline):
        canvas.fill(outline, shaded(color))
        canvas.fill(oval(-0.12 * radius, 0.15 * radius, 0.95 * radius), color)
    canvas.line(outline, INK)
    canvas.line(arc(0, 0, 0.72 * radius, 0.72 * radius, 110, 150), lit(color, 0.7), radius / 8)
    creatures.eyes(canvas, 0, 0, 0.75 * radius, 0.025 + radius / 10)
    canvas.line(arc(0, -0.22 * radius, 0.2 * radius, 0.18 * radius, 200, 340), INK, 0.04)
    return canvas


def crate() -> Canvas:
    canvas = Canvas(1, 1)
    canvas.solid(box(0, 0, 0.77, 0.77, 0.05), lit(WOOD, 0.2))
    canvas.solid(box(0, 0, 0.52, 0.52), shaded(WOOD, 0.2), 0.03)
    for color, width in ((INK, 0.15), (lit(WOOD, 0.2), 0.1)):
        canvas.line([(-0.21, -0.21), (0.21, 0.21)], color, width)
    return canvas


def basket() -> Canvas:
    canvas = Canvas(3, 3)
    canvas.line([(-1.2, 0.45), (0, 1.3), (1.2, 0.45)], INK, 0.06)
    canvas.solid(oval(0, 1.3, 0.1), STEEL)
    canvas.fill(box(0, -0.2, 2.4, 1.4), faint(CREAM, 0.25))
    for color, width in ((INK, 0.26), (WOOD, 0.16)):
        canvas.line([(-1.2, 0.45), (-1.2, -0.9), (1.2, -0.9), (1.2, 0.45)], color, width)
    return canvas


def needle() -> Canvas:
    canvas = Canvas(2, 0.5)
    canvas.solid([(0, 0.08), (-0.82, 0), (0, -0.08)], CREAM, 0.04)
    canvas.solid(oval(0, 0, 0.13), CREAM, 0.04)
    return canvas


def pictures() -> dict[str, Canvas]:
    places = {"sunset": sunset(), "gorge": gorge(), "crane": crane(), "gantry": gantry(), "hopper": hopper()}
    parts = {"car": car(), "wheel": wheel(), "plank": plank(), "link": link(), "crate": crate(), "basket": basket()}
    weights = {"ball": ball(0.8, mix(SLATE, STEEL, 0.5)), "marble": ball(0.3, "#f0f0f0"), "needle": needle()}
    return places | parts | weights
