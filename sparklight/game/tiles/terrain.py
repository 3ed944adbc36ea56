"""A tile map as paths see it."""

from typing import NamedTuple

from sparklight._core import Core
from sparklight.game.tiles import _cells
from sparklight.game.tiles.maps import map_at, pose_at


class Terrain(NamedTuple):
    width: int
    height: int
    origin: tuple[float, float]  # Its top left corner.
    rotation: float
    cell_size: tuple[float, ...]
    costs: bytes  # From the top row down; 0 is blocked. It is the same object until the map changes.


def terrain_of(core: Core, slot: int) -> Terrain:
    decoded, pose = map_at(core, slot), pose_at(core, slot)
    grid, solids = decoded.grid, decoded.solids

    def cost_of(cell: int) -> int:
        tile = solids.palette.tile(cell)
        return int(not solids.blocks(cell)) if tile is None or tile["cost"] is None else int(tile["cost"])

    if "costs" not in decoded.derived:
        decoded.derived["costs"] = _cells.translated(grid.cells, grid.width, cost_of)
    cell_size = solids.palette.cell_size
    return Terrain(grid.width, grid.height, (pose.x, pose.y), pose.rotation, cell_size, decoded.derived["costs"])
