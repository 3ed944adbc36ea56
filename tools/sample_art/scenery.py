"""Skies, hills, trees and ground."""

import math
from itertools import pairwise
from random import Random

from .canvas import Canvas, Outline, Point, box, moved, oval
from .levels import bounds
from .palette import CREAM, EARTH, GOLD, GREEN, INK, ROSE, TEAL, faint, lit, mix, shaded


def mountains(canvas: Canvas, dice: Random, base: float, height: float, color: str) -> None:
    x = -11.0
    while x < 12:
        peak, reach = base + height * dice.uniform(0.55, 1), height * dice.uniform(0.95, 1.2)
        foot = reach * (peak + 6) / height
        canvas.fill([(x - foot, -6), (x, peak), (x + foot, -6)], color)
        crease = [(x + 0.1, peak - 0.7), (x - 0.25, peak - 1.2), (x + 0.3, peak - 2.2), (x, -6)]
        canvas.fill([(x, peak), *crease, (x + foot, -6)], shaded(color, 0.08))
        x += dice.uniform(2.2, 3.8)


def hills(canvas: Canvas, dice: Random, base: float, color: str, trees: int = 0) -> None:
    phase = dice.uniform(0, math.tau)

    def top(x: float) -> float:
        return base + 0.45 * math.sin(0.5 * x + phase) + 0.18 * math.sin(1.3 * x + 2 * phase)

    for _ in range(trees):
        x, size = dice.uniform(-10, 10), dice.uniform(0.6, 1.2)
        for tier in range(3):
            cone = [(-0.42 + 0.09 * tier, 0.3 * tier), (0, 0.65 + 0.3 * tier), (0.42 - 0.09 * tier, 0.3 * tier)]
            canvas.fill(moved(cone, x, top(x) - 0.15, size), shaded(color, 0.07))
    canvas.fill([(-10, -6), *((step / 5, top(step / 5)) for step in range(-50, 51)), (10, -6)], color)


def cloud(canvas: Canvas, x: float, y: float, size: float, color: str) -> None:
    for puff in (box(0, 0, 2.6, 0.5, 0.25), oval(-0.45, 0.22, 0.45), oval(0.25, 0.33, 0.56), oval(0.8, 0.12, 0.33)):
        canvas.fill(moved(puff, x, y, size), color)


def ground(canvas: Canvas, dice: Random, outline: list[Point]) -> None:
    """Earth, with turf on each edge that faces up. The outline runs clockwise."""
    left, bottom, right, top = bounds(outline)
    lawns = [(start, end) for start, end in pairwise(outline) if end[0] - start[0] > abs(end[1] - start[1])]
    for start, end in lawns:
        plants(canvas, dice, start, end)
    with canvas.inside(outline):
        canvas.fill(outline, EARTH)
        for depth in (1.1, 1.9, 2.7, 3.5):
            seam = [(x / 2, top - depth + 0.14 * math.sin(x * 0.8 + 3 * depth)) for x in range(-21, 22)]
            canvas.fill([*seam, (11, -7), (-11, -7)], faint(INK, 0.13))
        for _ in range(round(1.6 * (right - left) * (top - bottom))):
            x, y, size = dice.uniform(left, right), dice.uniform(bottom, top), dice.uniform(0.06, 0.17)
            canvas.fill(oval(x, y, 1.4 * size, size), faint(dice.choice([CREAM, INK]), 0.13))
        for drop, color in ((0.36, shaded(EARTH)), (0.26, mix(GREEN, TEAL, 0.55)), (0.1, GREEN)):
            for lawn in lawns:
                canvas.fill([*lawn, *moved(lawn[::-1], 0, -drop)], color)
                for x, y in _along(lawn, 0.3):
                    canvas.fill(oval(x, y - drop, 0.17, 0.12), color)
        for lawn in lawns:
            canvas.line(lawn, lit(GREEN), 0.16)
    canvas.line([*outline, outline[0]], INK)


def _along(edge: Outline, spacing: float) -> list[Point]:
    (x0, y0), (x1, y1) = edge
    count = max(1, round((x1 - x0) / spacing))
    return [(x0 + (x1 - x0) * (step + 0.5) / count, y0 + (y1 - y0) * (step + 0.5) / count) for step in range(count)]


def plants(canvas: Canvas, dice: Random, start: Point, end: Point) -> None:
    for x, y in _along((start, end), 0.45):
        kind = dice.random()
        if kind < 0.2:
            canvas.line([(x, y), (x + 0.03, y + 0.3)], TEAL, 0.04)
            canvas.fill(oval(x + 0.03, y + 0.33, 0.1), dice.choice([ROSE, CREAM]))
            canvas.fill(oval(x + 0.03, y + 0.33, 0.04), GOLD)
        elif kind < 0.55:
            for lean in (-0.11, 0, 0.11):
                canvas.line([(x + lean / 3, y), (x + lean, y + 0.22 - abs(lean) / 2)], GREEN)
