"""What a map's cells stand for: its `tiles` and `tilesets`, checked, and the looks that follow from them."""

import struct
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import accumulate
from typing import Any, NamedTuple

from sparklight._core import Core
from sparklight._state.codec import Codec
from sparklight._state.problems import Invalid, Problem, gathered, shown
from sparklight._state.values import to_dict, to_integer, to_list, to_number
from sparklight.game.tiles.layouts import FLIP_DIAGONAL, FLIP_X, FLIP_Y, NUMBER_BITS, TILE, TILESET

LOOK = struct.Struct("4dI4iI")  # Its C struct is in _cells.pyx.
BLANKS = (0, ord(" "), ord("."))  # The characters that are empty unless `tiles` says otherwise.

_TILE, _TILESET = Codec(TILE), Codec(TILESET)
_SPRITE_FLAGS = {FLIP_X: 2, FLIP_Y: 4, FLIP_DIAGONAL: 16}
_TICKS = 1_000_000  # A second's. Frames are timed in whole numbers, so that they change on the same step each cycle.
_LONGEST_FRAME = 1e6
_LAST_TEXEL = 2**31 - 1

Tile = dict[str, Any]  # The fields of TILE.
Look = tuple[str | None, bytes]  # A texture, and the rest as LOOK packs it.


class Picture(NamedTuple):
    texture: str | None
    region: tuple[int, ...] | None
    size: tuple[float, ...] | None
    offset: tuple[float, ...]


@contextmanager
def noting(problems: list[Problem], *parts: object) -> Iterator[None]:
    try:
        yield
    except Invalid as bad:
        problems += bad.under(*parts)


class Palette:
    """Raises Invalid, with paths from the TileMap."""

    def __init__(self, core: Core, values: Mapping[str, Any], is_text: bool) -> None:
        self.is_text, self.cell_size = is_text, tuple(values["cell_size"])
        self.tilesets: list[dict[str, Any]] = []
        self.tiles: dict[int, Tile] = {}
        self.plain = _tile_from(core, {})
        self.looks: dict[int, tuple[list[int], list[Look | None]]] = {}  # When each frame ends, and the frames.
        problems: list[Problem] = []
        with noting(problems, "tilesets"):
            for index, given in enumerate(to_list(values["tilesets"])):
                with noting(problems, "tilesets", index):
                    self._add_tileset(_TILESET.decode(core, _TILESET.encode(core, to_dict(given), None)))
        with noting(problems, "tiles"):
            for key, given in to_dict(values["tiles"]).items():
                with noting(problems, "tiles", key):
                    self.tiles[self._code_of(key)] = _tile_from(core, given)
        for code, tile in self.tiles.items() if not problems else ():
            with noting(problems, "tiles", self.key_of(code)):
                self._check_pictures(tile)
        if problems:
            raise gathered(problems)
        longest = max(map(self._overhang, (*self.tilesets, *self.tiles.values())), default=0)
        self.reach = [2 * longest / side for side in self.cell_size]  # A tile's size and its tileset's offset can add.

    def _add_tileset(self, tileset: dict[str, Any]) -> None:
        if self.tilesets and tileset["first"] <= self.tilesets[-1]["first"]:
            raise Invalid(f"it must be above the previous tileset's, which is {self.tilesets[-1]['first']}", "first")
        self.tilesets.append(tileset)

    def _code_of(self, key: str) -> int:
        if self.is_text:
            if len(key) != 1 or key == "\0":
                raise Invalid("the rows are strings, so a tile's key is one character")
            return ord(key)
        if not (key.isascii() and key.isdigit() and key[0] != "0" and len(key) < 10 and int(key) <= NUMBER_BITS):
            raise Invalid(f'the rows are lists of numbers, so a tile\'s key is one from "1" to "{NUMBER_BITS}"')
        return int(key)

    def key_of(self, code: int) -> str:
        return chr(code) if self.is_text else str(code)

    def _check_pictures(self, tile: Tile) -> None:
        numbers = {("frames", index): number for index, number in enumerate(tile["frames"])}
        for path, number in ({("tile",): tile["tile"]} | numbers).items():
            if number is not None and self._numbered(number) is None:
                raise Invalid(f"no tileset has a picture {number}", *path)

    def _overhang(self, drawn: Mapping[str, Any]) -> float:
        """How far a picture can stick out of its cell, whichever way it is flipped."""
        return float(max(drawn["size"] or self.cell_size) + max(map(abs, drawn["offset"] or (0,))))

    def is_empty(self, cell: int) -> bool:
        return cell in BLANKS and cell not in self.tiles if self.is_text else not cell & NUMBER_BITS

    def tile(self, cell: int) -> Tile | None:
        """None for an empty cell. Raises Invalid for one that stands for nothing."""
        if self.is_empty(cell):
            return None
        code = cell & NUMBER_BITS
        if code in self.tiles or (not self.is_text and self._numbered(code)):
            return self.tiles.get(code, self.plain)
        if self.is_text:
            raise Invalid(f'{shown(chr(code))} is not among the "tiles"; a space or a dot is an empty cell')
        raise Invalid(f'the tile {code} is in none of the "tilesets", and not among the "tiles"')

    def _numbered(self, number: int) -> Picture | None:
        own = None if self.is_text else self.tiles.get(number)
        if own and own["texture"]:
            return Picture(own["texture"], own["region"], own["size"], own["offset"] or (0, 0))
        index = bisect_right(self.tilesets, number, key=lambda each: each["first"]) - 1
        if index < 0:
            return None
        tileset = self.tilesets[index]
        place, (width, height) = number - tileset["first"], tileset["tile_size"]
        row, column = divmod(place, tileset["columns"])
        x, y = (tileset["margin"] + n * (side + tileset["spacing"]) for n, side in ((column, width), (row, height)))
        if (tileset["count"] is not None and place >= tileset["count"]) or max(x, y) > _LAST_TEXEL:
            return None
        return Picture(tileset["texture"], (x, y, width, height), tileset["size"], tileset["offset"])

    def picture(self, cell: int, tile: Tile, frame: int | None = None) -> Picture:
        """A tile's own size and offset take the place of its tileset's."""
        number = frame or tile["tile"] or (0 if self.is_text else cell & NUMBER_BITS)
        found = Picture(tile["texture"], tile["region"], None, (0, 0))
        if frame or not tile["texture"]:
            found = self._numbered(number) or found
        size = tile["size"] or found.size or self.cell_size
        return found._replace(size=size[::-1] if cell & FLIP_DIAGONAL else size, offset=tile["offset"] or found.offset)

    def look(self, cell: int, ticks: int) -> Look | None:
        ends, frames = self.looks.get(cell) or self.looks.setdefault(cell, self._frames(cell))
        return frames[bisect_right(ends, ticks % ends[-1])] if ends else frames[0]

    def _frames(self, cell: int) -> tuple[list[int], list[Look | None]]:
        tile = self.tile(cell)
        if tile is None:
            return [], [None]
        ends = list(accumulate(map(ticks_in, tile["durations"])))
        frames = [self._packed(cell, tile, frame) for frame in tile["frames"] or [None]]
        return ends if any(ends) else [], frames

    def _packed(self, cell: int, tile: Tile, frame: int | None) -> Look | None:
        texture, region, size, offset = self.picture(cell, tile, frame)
        if not (texture or tile["color"]):
            return None
        box = (length / side for length, side in zip((*offset, *(size or ())), self.cell_size * 2, strict=True))
        color = int((tile["color"] or "#")[1:].ljust(8, "f"), 16)
        flags = sum(flag for bit, flag in _SPRITE_FLAGS.items() if cell & bit)
        return texture, LOOK.pack(*box, color, *(region or (0, 0, 0, 0)), flags)


def ticks_in(seconds: float) -> int:
    return round(seconds * _TICKS)


def _tile_from(core: Core, given: Any) -> Tile:
    """With every field checked, and `durations` as a list."""
    tile: Tile = _TILE.decode(core, _TILE.encode(core, to_dict(given), None))
    problems: list[Problem] = []
    with noting(problems, "properties"):
        to_dict(tile["properties"])
    with noting(problems, "frames"):
        tile["frames"] = [to_integer(number, 1, NUMBER_BITS) for number in to_list(tile["frames"])]
    with noting(problems, "durations"):
        timing = tile["durations"]
        seconds = [to_number(each) for each in (timing if type(timing) is list else [timing])]
        if not all(0 <= each <= _LONGEST_FRAME for each in seconds):
            raise Invalid(f"a frame lasts from 0 to {_LONGEST_FRAME:,.0f} seconds")
        if not problems:
            tile["durations"] = seconds if type(timing) is list else seconds * len(tile["frames"])
            if len(tile["durations"]) != len(tile["frames"]):
                raise Invalid(f"expected one for each of the {len(tile['frames'])} frames, not {len(seconds)}")
    if tile["texture"] and tile["tile"]:
        problems += Invalid('give a "tile" or a "texture", not both', "tile").problems
    if tile["region"] and not tile["texture"]:
        problems += Invalid('a "region" needs a "texture"', "region").problems
    if problems:
        raise gathered(problems)
    return tile
