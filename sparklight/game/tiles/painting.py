"""Adds the tiles that are in sight to a drawing."""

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
    ticks = ticks_in(core.time)
    for slot, _ in Column(core, core.built_in[TILE_MAP.name]).places():
        decoded = map_at(core, slot)
        if decoded.values["visible"]:
            sheet.sprites.append(_rows(decoded, _view(decoded, pose_at(core, slot), sheet, slot), sheet, ticks))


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
