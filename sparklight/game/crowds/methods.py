from __future__ import annotations

from typing import TYPE_CHECKING

from sparklight._core import Core

if TYPE_CHECKING:
    from sparklight.game.crowds.navigation import NavGrid
    from sparklight.game.crowds.neighbours import SpatialGrid
    from sparklight.world._views import Entity
    from sparklight.world.columns import Entities


class CrowdMethods:
    _core: Core

    def entities(self, ids: Entities) -> list[Entity]:
        """The entities that have these ids."""
        from sparklight.world._columns import entities_of, packed_ids

        with self._core:
            return entities_of(self._core, packed_ids(self._core, ids))

    def nav_grid(self, tile_map: Entity | str, *layers: Entity | str, diagonal: bool = True) -> NavGrid:
        """The costs of an entity's TileMap, with any others laid over it, as they are now."""
        from sparklight.game.crowds.navigation import grid_of

        return grid_of(self._core, (tile_map, *layers), diagonal)

    def spatial_grid(self, entities: Entities) -> SpatialGrid:
        """Finds neighbours among the entities of a component, a query or an array of ids, as they are placed now."""
        from sparklight.game.crowds.neighbours import SpatialGrid

        return SpatialGrid(self._core, entities)
