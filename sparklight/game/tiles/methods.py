from typing import TYPE_CHECKING

from sparklight._core import Core
from sparklight.world._views import Entity, find_entity

if TYPE_CHECKING:
    from sparklight.game.tiles.access import Tiles


class TileMethods:
    _core: Core

    def tile_map(self, entity: str | Entity) -> "Tiles":
        """The live cells of the entity's TileMap, by `(column, row)` from the top left."""
        from sparklight.game.tiles.access import Tiles

        return Tiles(self._core, find_entity(self._core, entity))
