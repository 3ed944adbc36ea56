"""The built-in font: its metrics, and atlases at several sizes. `tools/font_atlas` draws them."""

from array import array
from functools import cache
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).resolve().parent
EM, X_HEIGHT, CAP_HEIGHT = 2048, 1120, 1493
SIZES = (8, 10, 12, 14, 16, 18, 20, 24, 32, 48, 72, 144)  # Pixels an em.
LARGEST_SMALL = 24  # Up to here, an atlas has two texels across each pixel.
_NEAR_ENOUGH = 0.09  # Small text keeps an atlas's own height, and so its sharp rows, if that is within this share.


class Glyph(NamedTuple):
    advance: int
    top: int
    parts: tuple[tuple[int, int], ...]  # A shape's number, and how far right it goes.
    kerning: dict[str, int]  # By the character that follows.


class Atlas(NamedTuple):
    size: int
    file: str
    width: int
    height: int
    boxes: bytes  # For each shape, the int32 x, y, width, height, left and top, in texels.
    disc: tuple[int, int]  # The top left of a disc that is `size` across.


def margin_of(size: int) -> int:
    """The clear texels around a shape. The larger atlases serve in 3D, where mipmaps reach further."""
    return 1 if size <= LARGEST_SMALL else 3


@cache
def _lines() -> list[str]:
    return (FOLDER / "metrics.txt").read_text("ascii").splitlines()


def _numbers(start: str) -> list[list[int]]:
    return [list(map(int, line.split()[1:])) for line in _lines() if line.startswith(start)]


@cache
def glyphs() -> dict[str, Glyph]:
    """By character. That of U+0000 stands for all that are missing."""
    kerning = {code: dict(zip(map(chr, rest[::2]), rest[1::2], strict=True)) for code, *rest in _numbers("kern ")}
    return {
        chr(code): Glyph(advance, top, tuple(zip(rest[::2], rest[1::2], strict=True)), kerning.get(code, {}))
        for code, advance, top, *rest in _numbers("glyph ")
    }


@cache
def atlas(size: int) -> Atlas:
    [(_, width, height, *boxes)] = _numbers(f"atlas {size} ")
    disc = (boxes[-6] + margin_of(size), boxes[-5] + margin_of(size))
    return Atlas(size, str(FOLDER / f"{size}.png"), width, height, array("i", boxes).tobytes(), disc)


def at_least(pixels: float) -> Atlas:
    """The smallest atlas that need not be magnified, or else the largest."""
    return atlas(next((size for size in SIZES if size >= pixels - 0.01), SIZES[-1]))


def fitting(pixels: float) -> tuple[Atlas, float, float]:
    """The atlas for text of this many pixels an em, and the pixels across and down one of its texels."""
    nearest = min(SIZES, key=lambda size: (abs(size - pixels), -size))
    is_near = nearest <= LARGEST_SMALL and abs(pixels / nearest - 1) <= _NEAR_ENOUGH
    chosen = atlas(nearest) if is_near else at_least(pixels)
    scale = pixels / chosen.size
    return chosen, scale / 2 if chosen.size <= LARGEST_SMALL else scale, 1 if is_near else scale
