"""Reads the characters out of the font, as shapes that they share: é is an e and an accent, and Cyrillic А is A."""

from typing import NamedTuple

import numpy as np
from fontTools.pens.basePen import BasePen
from fontTools.ttLib import TTFont

RANGES = [
    (0x0020, 0x007E),
    (0x00A0, 0x017F),  # Latin-1 and Latin Extended-A
    (0x0218, 0x021B),  # Romanian
    (0x0384, 0x03CE),  # Greek
    (0x0400, 0x045F),  # Cyrillic
    (0x0490, 0x0493),
    (0x1E80, 0x1E85),  # Welsh
    (0x1EF2, 0x1EF3),
    (0x2002, 0x200A),  # Spaces
]
OTHERS = "ƏəƒǤǥǦǧǨǩƷʒǮǯẞʻʼҚқҢңҮүҰұҺһӘәӨө‐‑‒–—―‘’‚“”„†‡•…\u202f‰′″‹›№™€₴₸₹₺₽←↑→↓↔↕−∞≈≠≤≥■□▲▶►▼◀◄◆○●★☆♠♡♣♥♦♪✓✗❤"
MARKS = [*range(0x0300, 0x030D), 0x0323, 0x0326, 0x0327, 0x0328]
MISSING = 0  # The code that stands for every character that the font lacks.
_CURVE_STEPS = 10


class Glyph(NamedTuple):
    advance: int
    top: int
    parts: list[tuple[int, int]]  # A shape's number, and how far right it goes.


class _EdgePen(BasePen):
    def __init__(self) -> None:
        super().__init__()
        self.edges, self.start = [], None

    def _moveTo(self, point):
        self.start = point

    def _lineTo(self, point):
        self.edges.append((*self._getCurrentPoint(), *point))

    def _qCurveToOne(self, control, end):
        t = np.linspace(0, 1, _CURVE_STEPS + 1)[:, None]
        points = (1 - t) ** 2 * self._getCurrentPoint() + 2 * t * (1 - t) * control + t**2 * end
        self.edges += np.hstack([points[:-1], points[1:]]).tolist()

    def _closePath(self):
        self._lineTo(self.start)


class Typeface:
    def __init__(self, path: str) -> None:
        self.font = TTFont(path)
        self.shapes: list[np.ndarray] = []  # Straight edges, as rows of x0, y0, x1, y1 in the font's units.
        self._numbers: dict[bytes, int] = {}
        known = self.font.getBestCmap() | {MISSING: ".notdef"}
        wanted = [MISSING, *MARKS, *map(ord, OTHERS), *(code for low, high in RANGES for code in range(low, high + 1))]
        self.names = {code: known[code] for code in sorted(wanted) if code in known}
        self.glyphs = {code: self._glyph(name, code in MARKS) for code, name in self.names.items()}

    def kerning(self) -> dict[tuple[int, int], int]:
        codes = {name: code for code, name in self.names.items()}
        pairs = self.font["kern"].kernTables[0].kernTable.items()
        return {(codes[a], codes[b]): amount for (a, b), amount in pairs if a in codes and b in codes}

    def _glyph(self, name: str, is_mark: bool) -> Glyph:
        """A mark is centred on its origin, so that it can go over a letter of any width."""
        outline = self.font["glyf"][name]
        if not outline.numberOfContours:
            return Glyph(self.font["hmtx"][name][0], 0, [])
        shift = -(outline.xMin + outline.xMax) // 2 if is_mark else 0
        return Glyph(self.font["hmtx"][name][0], outline.yMax, self._parts(name, shift, 0))

    def _parts(self, name: str, x: int, y: int) -> list[tuple[int, int]]:
        outline = self.font["glyf"][name]
        if outline.isComposite():
            return [part for each in outline.components for part in self._parts(each.glyphName, x + each.x, y + each.y)]
        if not outline.numberOfContours:
            return []
        pen = _EdgePen()
        outline.draw(pen, self.font["glyf"])
        edges = np.array(pen.edges, float) + np.tile((-outline.xMin, y), 2)
        number = self._numbers.setdefault(edges.round(3).tobytes(), len(self.shapes))
        if number == len(self.shapes):
            self.shapes.append(edges)
        return [(number, x + outline.xMin)]
