"""What game code holds of a tile map."""

import math
from collections.abc import Iterable
from typing import Any

from sparklight._core import Core
from sparklight._state.problems import Invalid, shown
from sparklight._state.values import json_value, to_integer, to_json, to_list, to_number, to_text
from sparklight._state.vectors import Vec2
from sparklight.errors import SparklightError
from sparklight.game.tiles.grid import Grid
from sparklight.game.tiles.layouts import FLIP_DIAGONAL, FLIP_X, FLIP_Y, NUMBER_BITS, TILE_MAP
from sparklight.game.tiles.maps import Map, map_at, map_of, pose_at, with_handle
from sparklight.game.tiles.upkeep import keep_map_whole
from sparklight.jsonfile import pointer
from sparklight.world import arguments
from sparklight.world._edits import commit
from sparklight.world._views import Entity

Cell = tuple[int, int]

_FLIPS = {"x": FLIP_X, "y": FLIP_Y, "d": FLIP_DIAGONAL}
_FARTHEST = 2**53


class Tiles:
    """The live cells of a TileMap. A cell is `(column, row)` from the top left, and a tile a character or a number."""

    def __init__(self, core: Core, entity: Entity) -> None:
        self._core, self._entity = core, entity
        with core:
            self._slot()

    def __repr__(self) -> str:
        return f"<Tiles of {self._entity!r}>"

    @property
    def size(self) -> tuple[int, int]:
        """Its columns and rows."""
        grid = self._map().grid
        return grid.width, grid.height

    def __getitem__(self, cell: Iterable[int]) -> str | int | None:
        """None if the cell is empty, or outside the map."""
        decoded = self._map()
        code = decoded.grid.at(*_cell(cell))
        return None if decoded.palette.is_empty(code) else chr(code) if decoded.grid.is_text else code & NUMBER_BITS

    def __setitem__(self, cell: Iterable[int], tile: str | int | None) -> None:
        self.fill(cell, (1, 1), tile)

    def __iter__(self) -> None:
        raise TypeError("a tile map cannot be iterated; use its `size`, or `find`")

    def flips(self, cell: Iterable[int]) -> str:
        """Those of "x", "y" and "d", the diagonal, in which the cell's tile is flipped."""
        code = self._map().grid.at(*_cell(cell))
        return "".join(letter for letter, bit in _FLIPS.items() if code & bit)

    def properties(self, cell: Iterable[int]) -> dict[str, Any]:
        """A copy of those of the cell's tile."""
        decoded = self._map()
        tile = decoded.palette.tile(decoded.grid.at(*_cell(cell)))
        return to_json(tile["properties"]) if tile else {}

    def is_solid(self, cell: Iterable[int]) -> bool:
        """Whether the cell has a collider that is neither a sensor nor one-way."""
        decoded = self._map()
        return decoded.solids.blocks(decoded.grid.at(*_cell(cell)))

    def find(self, tile: str | int) -> list[Cell]:
        """The cells that hold a tile, however it is flipped, in reading order."""
        grid = self._map().grid
        code = arguments.checked("tile", _code, grid, tile, "")
        variants = [code] if grid.is_text else range(code, 1 << 32, FLIP_DIAGONAL)
        return sorted((cell for each in variants for cell in grid.places_of(each)), key=lambda cell: cell[::-1])

    def cell_at(self, point: Iterable[float]) -> Cell:
        """The cell that has this world point. It may lie outside the map."""
        with self._core:
            x, y = pose_at(self._core, self._slot()).inner(*arguments.checked("point", _pair, point, _coordinate))
            width, height = self._map().palette.cell_size
            return math.floor(x / width), math.floor(-y / height)

    def center(self, cell: Iterable[int]) -> Vec2:
        """The world point in the middle of a cell."""
        with self._core:
            (column, row), (width, height) = _cell(cell), self._map().palette.cell_size
            return Vec2(*pose_at(self._core, self._slot()).outer((column + 0.5) * width, -(row + 0.5) * height))

    def fill(self, cell: Iterable[int], size: Iterable[int], tile: str | int | None, flips: str = "") -> None:
        """Puts a tile, or with None nothing, in `size` columns and rows from this cell, as one edit."""
        core, (left, top), (width, height) = self._core, _cell(cell), _cell(size, "size", 0)
        columns, rows = range(left, left + width), range(top, top + height)
        with core:
            slot, decoded = self._slot(), self._map()
            grid, path = decoded.grid, pointer("entities", core.label_at(slot), TILE_MAP.name, "rows")
            try:
                code = _code(grid, tile, flips)
                decoded.palette.tile(code)
                if min(left, top) < 0 or columns.stop > grid.width or rows.stop > grid.height:
                    corner = (left, top) if min(left, top) < 0 else (columns.stop - 1, rows.stop - 1)
                    raise Invalid(f"the cell {corner} is outside the map, which is {grid.width} by {grid.height}")
                if tile is None and not decoded.palette.is_empty(code):
                    raise Invalid('a space is one of its "tiles", so no cell can be emptied')
            except Invalid as bad:
                raise bad.error(path) from None
            if columns and rows:
                kinds = set(map(decoded.solids.kind, (code, *grid.distinct(columns, rows))))
                self._write(slot, decoded.row, grid.filled(columns, rows, code), path, rows, len(kinds) > 1)

    def _write(self, slot: int, old: bytes, grid: Grid, path: str, rows: range, changes_solids: bool) -> None:
        """Does what the `set` that it gives the journal would, without encoding the other rows again."""
        core, text = self._core, grid.text()
        path, changed = (f"{path}/{rows[0]}", grid.lines[rows[0]]) if len(rows) == 1 else (path, text)

        def apply() -> None:
            row = with_handle(old, "rows", core.store.intern(text))
            map_of(core, slot, row, grid)
            staged = {core.built_in[TILE_MAP.name]: [row]}
            if changes_solids:
                keep_map_whole(core, slot, staged)
            commit(core, slot, staged)

        try:
            core.edit("set", () if core.is_stepping else (path, json_value(changed)), apply)
        except Invalid as bad:
            raise bad.error(pointer("entities", core.label_at(slot))) from None

    def _slot(self) -> int:
        slot, maps = self._core.slot(self._entity), self._core.built_in.get(TILE_MAP.name)
        if maps is None or not maps.has(slot):
            label = self._core.label_at(slot)
            path = pointer("entities", label, TILE_MAP.name)
            raise SparklightError("E_PATH_NOT_FOUND", f"{shown(label)} has no TileMap", path)
        return slot

    def _map(self) -> Map:
        with self._core:
            return map_at(self._core, self._slot())


def _coordinate(value: Any) -> float:
    if abs(number := to_number(value)) > _FARTHEST:
        raise Invalid(f"{number:g} is too far away")
    return number


def _pair(value: Any, convert: Any, *bounds: int) -> Any:
    items = tuple(value) if isinstance(value, Vec2) else to_list(value)
    if len(items) != 2:
        raise Invalid(f"expected two numbers, not {len(items)}")
    return convert(items[0], *bounds), convert(items[1], *bounds)


def _cell(value: Any, name: str = "cell", least: int = -_FARTHEST) -> Cell:
    return arguments.checked(name, _pair, value, to_integer, least, _FARTHEST)  # type: ignore[no-any-return]


def _code(grid: Grid, tile: Any, flips: Any) -> int:
    if to_text(flips).strip("".join(_FLIPS)):
        raise Invalid(f'flips are any of "x", "y" and "d", not {shown(flips)}')
    if not grid.is_text:
        number: int = 0 if tile is None else to_integer(tile, 0, NUMBER_BITS)
        return number and number | sum(bit for letter, bit in _FLIPS.items() if letter in flips)
    if flips:
        raise Invalid("only a map of numbers has flips")
    if tile is not None and not (isinstance(tile, str) and len(tile) == 1):
        raise Invalid(f"the map's rows are strings, so a tile is one character, not {shown(tile)}")
    return ord(to_text(tile or " "))
