"""Draws typeset text as sprites, with its outline and shadow. The UI and the world's text share it."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from sparklight.dmath import cos, sin
from sparklight.game.ui import font
from sparklight.game.ui._kernels import glyph_rows
from sparklight.game.ui.typesetting import Lines, pieces_of, warning_about
from sparklight.world.drawing import Sheet

NO_ENTITY = 0xFFFFFFFF
SMALLEST = 0.5  # Text of fewer pixels an em is not drawn.
EDGE = 1 / 16  # An outline's width, in ems.

Pass = tuple[float, float, int]  # A shift right and down, and a colour.

_AROUND = [(cos(step * math.tau / 32), sin(step * math.tau / 32)) for step in range(32)]


class Lettering(NamedTuple):
    sprites: bytes
    atlas: str


def rgba(color: str, opacity: float = 1) -> int:
    value = int(color[1:].ljust(8, "f"), 16)
    return value & ~255 | round((value & 255) * opacity)


def passes_of(style: Mapping[str, Any], opacity: float, edge: float, ways: int) -> list[Pass]:
    """An outline is the text again, `edge` away in 8, 16 or 32 `ways`."""
    color, passes = rgba(style["color"], opacity), list[Pass]()
    opacity = (color & 255) / 255
    if style["shadow"]:
        reach = 2 * edge if style["outline"] else edge
        passes.append((reach, reach, rgba(style["shadow"], opacity)))
    if style["outline"]:
        outline = rgba(style["outline"], opacity)
        clear = 1 - (outline & 255) / 255
        for _ in range(ways.bit_length() - 2):  # About half of the copies overlap at any point.
            clear = math.sqrt(clear)
        outline = outline & ~255 | round(255 * (1 - clear))
        passes += [(x * edge, y * edge, outline) for x, y in _AROUND[:: len(_AROUND) // ways]]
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
    passes = passes_of(style, opacity, edge, 8 if edge <= 2 else 16 if edge <= 7 else 32)
    snaps_x = atlas.size > font.LARGEST_SMALL
    return Lettering(glyph_rows(pieces, atlas.boxes, origin, (em, across, down, scale), passes, snaps_x), atlas.file)


def warn_of_missing(sheet: Sheet, lines: Lines) -> None:
    if (warning := warning_about(lines)) and warning not in sheet.warnings:
        sheet.warnings.append(warning)
