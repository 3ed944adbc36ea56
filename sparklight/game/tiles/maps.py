"""The cache of decoded TileMaps. An entry is known by its row's bytes, so a restore needs no repair."""

import sys
from typing import Any, NamedTuple

from sparklight._core import Core
from sparklight._state.problems import Invalid, gathered
from sparklight._state.values import json_value
from sparklight.dmath import cos, sin
from sparklight.game.tiles.grid import Grid
from sparklight.game.tiles.layouts import TILE_MAP
from sparklight.game.tiles.palette import Palette
from sparklight.game.tiles.solids import Solids

_JSON_KEYS = ("rows", "tiles", "tilesets", "collider")
_HEADER = 4
_SPARE_ENTRIES = 16


class Map(NamedTuple):
    row: bytes
    values: dict[str, Any]  # The fields that are not JSON.
    grid: Grid
    solids: Solids
    derived: dict[str, Any]  # For what others work out from the grid and the solids.

    @property
    def palette(self) -> Palette:
        return self.solids.palette


class Pose(NamedTuple):
    x: float
    y: float
    rotation: float

    def outer(self, x: float, y: float) -> tuple[float, float]:
        sine, cosine = sin(self.rotation), cos(self.rotation)
        return self.x + (cosine * x - sine * y), self.y + (sine * x + cosine * y)

    def inner(self, x: float, y: float) -> tuple[float, float]:
        return Pose(0, 0, -self.rotation).outer(x - self.x, y - self.y)


def pose_at(core: Core, slot: int) -> Pose:
    values = core.built_in["Transform"].read(core, slot)
    return Pose(values["position"][0], values["position"][1], values["rotation"])


def handle_in(row: bytes, key: str) -> int:
    offset = TILE_MAP.offsets[key]
    return int.from_bytes(row[offset : offset + 8], sys.byteorder)


def with_handle(row: bytes, key: str, handle: int) -> bytes:
    offset = TILE_MAP.offsets[key]
    return row[:offset] + handle.to_bytes(8, sys.byteorder) + row[offset + 8 :]


def map_at(core: Core, slot: int) -> Map:
    return map_of(core, slot, core.built_in[TILE_MAP.name].copy_rows(slot)[0])


def map_of(core: Core, slot: int, row: bytes, grid: Grid | None = None) -> Map:
    """A row that the entity has, or is about to have; with its `grid`, if that is at hand. Raises Invalid."""
    maps: dict[int, Map] = _cache(core, "tile maps")
    last = maps.get(slot)
    if last and last.row[_HEADER:] == row[_HEADER:]:
        return last
    bare = row
    for key in _JSON_KEYS:
        bare = with_handle(bare, key, 0)
    values = core.built_in[TILE_MAP.name].codec.decode(core, bare)
    grid = grid or _grid(core, handle_in(row, "rows"), last, maps.get(-1))
    solids = _solids(core, row, values, grid.is_text)
    if max(grid.width * values["cell_size"][0], grid.height * values["cell_size"][1]) > core.limit:
        raise Invalid(f"the map would be more than {core.limit:g} units long", "cell_size", is_limit=True)
    derived = last.derived if last and last.grid is grid and last.solids is solids else {}
    maps[slot] = Map(row, values, grid, solids, derived)
    return maps[slot]


def _cache(core: Core, name: str) -> dict[Any, Any]:
    """It starts afresh once most of its entries are of maps that are gone."""
    cache: dict[Any, Any] = core.caches.setdefault(name, {})
    if len(cache) > 2 * len(core.built_in[TILE_MAP.name].region) + _SPARE_ENTRIES:
        cache.clear()
    return cache


def _grid(core: Core, handle: int, last: Map | None, last_spawned: Map | None) -> Grid:
    for known in (last, last_spawned):
        if known and handle_in(known.row, "rows") == handle:
            return known.grid
    try:
        return Grid.from_text(core.store.text(handle) or "", last.grid if last else None)
    except Invalid as bad:
        raise gathered(bad.under("rows")) from None


def _solids(core: Core, row: bytes, values: dict[str, Any], is_text: bool) -> Solids:
    """The layers of one level share a palette, and mostly their solids too."""

    def with_json(*keys: str) -> dict[str, Any]:
        return values | {key: json_value(core.store.text(handle_in(row, key)) or "") for key in keys}

    palettes, solids = _cache(core, "tile palettes"), _cache(core, "tile solids")
    of_palette = (handle_in(row, "tiles"), handle_in(row, "tilesets"), *values["cell_size"], is_text, core.limit)
    if (key := (of_palette, handle_in(row, "collider"), values["solid"])) not in solids:
        if of_palette not in palettes:
            palettes[of_palette] = Palette(core, with_json("tiles", "tilesets"), is_text)
        solids[key] = Solids(core, palettes[of_palette], with_json("collider"))
    return solids[key]  # type: ignore[no-any-return]
