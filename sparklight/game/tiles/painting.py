"""Adds the tiles that are in sight to a drawing."""

from bisect import bisect_right
from math import inf
from typing import Any

from sparklight._core import Core
from sparklight.game.tiles import _cells
from sparklight.game.tiles.layouts import TILE_MAP
from sparklight.game.tiles.maps import Map, Pose, map_at, pose_at
from sparklight.game.tiles.palette import ticks_in
from sparklight.world._columns import Column
from sparklight.world.drawing import Sheet


def paint(core: Core, sheet: Sheet) -> None:
    """A map of one cell takes its turn among the sprites, since Tiled's animated objects are such maps."""
    ticks, sprites, done = ticks_in(core.time), memoryview(sheet.sprites[0]), 0
    owners, among, after = sprites.cast("I")[_cells.ENTITY_WORD :: _cells.SPRITE_BYTES // 4], [], []
    for slot, _ in Column(core, core.built_in[TILE_MAP.name]).places():
        decoded = map_at(core, slot)
        if not decoded.values["visible"]:
            continue
        rows = _rows(decoded, _view(decoded, pose_at(core, slot), sheet, slot), sheet, ticks)
        if decoded.grid.width == decoded.grid.height == 1:
            start, done = done, bisect_right(owners, slot) * _cells.SPRITE_BYTES
            among += [sprites[start:done], memoryview(rows)]
        else:
            after.append(rows)
    sheet.sprites[:1] = [*among, sprites[done:], *after]


def _rows(decoded: Map, view: dict[str, Any], sheet: Sheet, ticks: int) -> bytes:
    look = decoded.palette.look

    def look_of(cell: int) -> tuple[int, bytes] | None:
        found = look(cell, ticks)
        return found and (sheet.texture(found[0]) if found[0] else -1, found[1])

    return _cells.sprite_rows(decoded.grid.cells, decoded.grid.width, look_of, view)


def _view(decoded: Map, pose: Pose, sheet: Sheet, slot: int) -> dict[str, Any]:
    """The kernel's `View`."""
    values, bounds = decoded.values, sheet.sight.bounds
    scrolls = zip(pose, sheet.sight.camera["position"], values["parallax_origin"], values["parallax"], strict=False)
    x, y = (at + (eye - origin) * (1 - factor) for at, eye, origin, factor in scrolls)
    (width, height), (sideways, _, upright) = values["cell_size"], values["order"].partition("-")
    columns = rows = [-inf, inf]
    if bounds:
        corners = [Pose(x, y, pose.rotation).inner(bounds[i], bounds[j]) for i in (0, 2) for j in (1, 3)]
        columns, rows = [corner[0] / width for corner in corners], [-corner[1] / height for corner in corners]
    across = {"cell_size": width, "reach": decoded.palette.reach[0], "is_reversed": sideways == "left"}
    down = {"cell_size": height, "reach": decoded.palette.reach[1], "is_reversed": upright == "up"}
    return {
        "across": across | {"low": min(columns), "high": max(columns), "repeats": bounds and values["repeat_x"]},
        "down": down | {"low": min(rows), "high": max(rows), "repeats": bounds and values["repeat_y"]},
        "x": x,
        "y": y,
        "rotation": pose.rotation,
        "color": int(values["color"][1:].ljust(8, "f"), 16),
        "layer": values["layer"],
        "entity": slot,
        "is_linear": values["filter"] == "linear",
    }
