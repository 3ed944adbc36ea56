"""Draws typeset text as sprites, with its outline and shadow. The UI and the world's text share it."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from sparklight.game.ui import font
from sparklight.game.ui._kernels import glyph_rows
from sparklight.game.ui.typesetting import Lines, pieces_of, warning_about
from sparklight.world.drawing import Sheet

NO_ENTITY = 0xFFFFFFFF
SMALLEST = 0.5  # Text of fewer pixels an em is not drawn.
EDGE = 1 / 16  # An outline's width, in ems.

Pass = tuple[float, float, int]  # A shift right and down, and a colour.

_QUARTER = [(1, 0), (0.92388, 0.38268), (0.70711, 0.70711), (0.38268, 0.92388)]
_AROUND = [each for sign in (1, -1) for x, y in _QUARTER for each in ((sign * x, sign * y), (-sign * y, sign * x))]
_EIGHT_WAYS = [*_AROUND[0:2], *_AROUND[4:6], *_AROUND[8:10], *_AROUND[12:14]]


class Lettering(NamedTuple):
    sprites: bytes
    atlas: str


def rgba(color: str, opacity: float = 1) -> int:
    value = int(color[1:].ljust(8, "f"), 16)
    return value & ~255 | round((value & 255) * opacity)


def passes_of(style: Mapping[str, Any], opacity: float, edge: float, is_fine: bool) -> list[Pass]:
    """An outline is the text again, `edge` away in 8 directions, or in 16 if it `is_fine`."""
    color, passes = rgba(style["color"], opacity), list[Pass]()
    opacity = (color & 255) / 255
    if style["shadow"]:
        reach = 2 * edge if style["outline"] else edge
        passes.append((reach, reach, rgba(style["shadow"], opacity)))
    if style["outline"]:
        outline = rgba(style["outline"], opacity)
        clear = math.sqrt(math.sqrt(1 - (outline & 255) / 255))  # About half of the copies overlap at any point.
        outline = outline & ~255 | round(255 * (1 - (math.sqrt(clear) if is_fine else clear)))
        passes += [(x * edge, y * edge, outline) for x, y in (_AROUND if is_fine else _EIGHT_WAYS)]
    return [*passes, (0, 0, color)]


def letter(
    lines: Lines, style: Mapping[str, Any], opacity: float, origin: tuple[float, float], scale: float
) -> Lettering:
    """`scale` is the pixels in a unit of the style's `size`, and of the sprites. `origin` is in pixels, with y down."""
    em = style["size"] * scale
    atlas, across, down = font.fitting(em)
    if em < SMALLEST:
        return Lettering(b"", atlas.file)
    edge = max(1, round(em * EDGE)) if em >= font.SIZES[0] else em / font.SIZES[0]
    pieces = pieces_of(lines, style["text_align"], style["line_height"])
    passes, snaps_x = passes_of(style, opacity, edge, edge > 2), atlas.size > font.LARGEST_SMALL
    return Lettering(glyph_rows(pieces, atlas.boxes, origin, (em, across, down, scale), passes, snaps_x), atlas.file)


def warn_of_missing(sheet: Sheet, lines: Lines) -> None:
    if (warning := warning_about(lines)) and warning not in sheet.warnings:
        sheet.warnings.append(warning)
