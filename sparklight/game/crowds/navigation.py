"""Paths and flow fields on a grid of costs. A grid never changes, so what it has found is remembered."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from sparklight._core import Core
from sparklight._state.problems import Invalid, shown
from sparklight._state.values import to_bool, to_integer, to_list, to_number
from sparklight.errors import SparklightError
from sparklight.game.crowds._navigation import Lattice, flood, overlay, search
from sparklight.game.crowds.costs import HIGHEST_COST, packed_costs
from sparklight.game.crowds.memo import Memo
from sparklight.game.crowds.points import FARTHEST, Point, one_or_more, packed_points
from sparklight.game.crowds.points import point as to_point
from sparklight.world._views import Entity, find_entity
from sparklight.world.arguments import checked

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

Cell = tuple[int, int]

# Each kind has its own, so that many cheap routes never push out a costly field.
_FIELDS, _ROUTES, _OVERLAYS = Memo(128 << 20), Memo(32 << 20), Memo(64 << 20)
_ENTRY_BYTES, _INDEX_BYTES = 512, 40


class Route(NamedTuple):
    """A cheapest way, from the start's cell to a goal's."""

    points: list[Any]  # The centre of each cell, as a Vec2 or a Vec3.
    cells: list[Cell]
    cost: int


class NavGrid:
    """Rows of cells, the first on top, each with the cost of entering it: 1 to 255, or 0 where it is blocked."""

    def __init__(
        self,
        costs: Sequence[str | Sequence[int]] | NDArray[Any],
        *,
        origin: Point = (0, 0),
        cell_size: float | Point = 1,
        rotation: float = 0,
        diagonal: bool = True,
    ) -> None:
        """`origin` is the top left corner. With three numbers, the grid lies flat, and its rows run along z."""
        packed, width = checked("costs", packed_costs, costs)
        place = to_point("origin", origin), checked("cell_size", _to_size, cell_size)
        turn = checked("rotation", to_number, rotation)
        if len(place[0]) == 3:
            turn = -turn  # About y, by the right-hand rule.
        self.__setstate__((packed, width, (*place, turn), checked("diagonal", to_bool, diagonal)))

    @classmethod
    def _of(cls, costs: bytes, width: int, place: tuple[Any, ...], diagonal: bool) -> Self:
        grid = cls.__new__(cls)
        grid.__setstate__((costs, width, place, diagonal))
        return grid

    def __getstate__(self) -> tuple[Any, ...]:
        return self._costs, self.width, self._place, self._diagonal

    def __setstate__(self, state: tuple[bytes, int, tuple[Any, ...], bool]) -> None:
        self._costs, width, self._place, self._diagonal = state
        self._lattice = Lattice(width, len(self._costs) // width, *self._place)

    def __repr__(self) -> str:
        return f"<NavGrid of {self.width} × {self.height}>"

    @property
    def width(self) -> int:
        return self._lattice.width

    @property
    def height(self) -> int:
        return self._lattice.height

    @property
    def costs(self) -> NDArray[np.uint8]:
        """A copy of them all, by row and column."""
        import numpy as np

        return np.frombuffer(bytearray(self._costs), np.uint8).reshape(self.height, self.width)

    def cell_at(self, point: Point) -> Cell | None:
        """The (column, row) that holds a point, or None outside."""
        index = self._index_at("point", point)
        return None if index < 0 else self._cell(index)

    def center(self, cell: Cell) -> Any:
        """The middle of a cell, as a Vec2 or a Vec3."""
        return self._lattice.center(checked("cell", self._index_of, cell))

    def cost_at(self, point: Point) -> int:
        """The cost of the cell that holds a point: 0 where it is blocked, and outside."""
        index = self._index_at("point", point)
        return 0 if index < 0 else self._costs[index]

    def costs_at(self, points: ArrayLike) -> NDArray[np.int64]:
        """The same for a column of points."""
        import numpy as np

        indices = self._indices_at(points)
        return np.where(indices < 0, 0, np.frombuffer(self._costs, np.uint8).take(indices)).astype(np.int64)

    def with_costs(self, changes: Mapping[Cell, int]) -> Self:
        """A grid like this one, with other costs in some cells."""
        if not isinstance(changes, Mapping):
            raise SparklightError("E_BAD_VALUE", f"changes: expected a cost for each cell, not {shown(changes)}")
        costs = bytearray(self._costs)
        for cell, cost in changes.items():
            costs[checked("changes", self._index_of, cell)] = checked("changes", to_integer, cost, 0, HIGHEST_COST)
        return self._of(bytes(costs), self.width, self._place, self._diagonal)

    def route(self, start: Point, goals: Point | Iterable[Point]) -> Route | None:
        """A cheapest way to a goal, or to whichever of several costs least; None if there is none."""
        first, ends = self._index_at("start", start), self._open_cells(goals)
        if first < 0 or not self._costs[first] or not ends:
            return None
        weight = _ENTRY_BYTES + len(self._costs) + _INDEX_BYTES * len(ends)
        arguments = (self._costs, self.width, self._diagonal, first, ends)
        found = _ROUTES.call(search, arguments, lambda way: weight + (_INDEX_BYTES * len(way[1]) if way else 0))
        if found is None:
            return None
        cost, indices = found
        return Route(list(map(self._lattice.center, indices)), list(map(self._cell, indices)), cost)

    def flow_field(self, goals: Point | Iterable[Point]) -> FlowField:
        """The way from every cell to the goal that costs least from there."""
        ends = self._open_cells(goals)
        weight = _ENTRY_BYTES + 10 * len(self._costs) + _INDEX_BYTES * len(ends)
        return FlowField(self, *_FIELDS.call(flood, (self._costs, self.width, self._diagonal, ends), lambda _: weight))

    def _cell(self, index: int) -> Cell:
        row, column = divmod(index, self._lattice.width)
        return column, row

    def _index_of(self, cell: Any) -> int:
        parts = to_list(cell)
        if len(parts) != 2:
            raise Invalid(f"expected a cell's column and row, not {shown(cell)}")
        return to_integer(parts[0], 0, self.width - 1) + self.width * to_integer(parts[1], 0, self.height - 1)

    def _index_at(self, name: str, point: Point) -> int:
        return self._lattice.cell_at(to_point(name, point, self._lattice.dimensions))

    def _indices_at(self, points: ArrayLike) -> NDArray[np.intp]:
        import numpy as np

        packed = packed_points("points", points, self._lattice.dimensions, "float64")
        return np.frombuffer(self._lattice.cells_at(packed), np.intp)

    def _open_cells(self, goals: Any) -> tuple[int, ...]:
        indices = map(self._lattice.cell_at, one_or_more("goals", goals, self._lattice.dimensions))
        return tuple(sorted({index for index in indices if index >= 0 and self._costs[index]}))


class FlowField:
    """For each cell of a grid, the cost of reaching a goal and the first step there. `NavGrid.flow_field` makes it."""

    def __init__(self, grid: NavGrid, distances: bytes, steps: bytes) -> None:
        self._grid, self._distances, self._steps = grid, distances, steps  # An index of −1 finds "no way" in both.

    @cached_property
    def _directions(self) -> tuple[Any, ...]:
        return self._grid._lattice.directions()

    def direction(self, point: Point) -> Any:
        """A unit vector to walk along. It is zero in a goal's cell, and where no goal can be reached."""
        return self._directions[self._steps[self._grid._index_at("point", point)]]

    def directions(self, points: ArrayLike) -> NDArray[np.float64]:
        """The same for a column of points."""
        import numpy as np

        steps = np.frombuffer(self._steps, np.uint8).take(self._grid._indices_at(points))
        return np.array([tuple(each) for each in self._directions]).take(steps, axis=0)

    def distance(self, point: Point) -> int | None:
        """What the rest of the way costs, or None if there is none."""
        cost = memoryview(self._distances).cast("q")[self._grid._index_at("point", point)]
        return None if cost < 0 else cost

    def distances(self, points: ArrayLike) -> NDArray[np.int64]:
        """The same for a column of points, with −1 for None."""
        import numpy as np

        return np.frombuffer(self._distances, np.int64).take(self._grid._indices_at(points))


def grid_of(core: Core, tile_maps: Sequence[Entity | str], diagonal: bool) -> NavGrid:
    costs, width, place = _layer(core, tile_maps[0])
    for tile_map in tile_maps[1:]:
        above, *layout = _layer(core, tile_map)
        if len(above) != len(costs) or layout != [width, place]:
            both = f"{shown(tile_maps[0])} and {shown(tile_map)}"
            raise SparklightError("E_BAD_VALUE", f"the TileMaps of {both} differ in their size, cell size or place")
        costs = _OVERLAYS.call(overlay, (costs, above), lambda result: _ENTRY_BYTES + 3 * len(result))
    return NavGrid._of(costs, width, place, checked("diagonal", to_bool, diagonal))


def _layer(core: Core, tile_map: Entity | str) -> tuple[bytes, int, tuple[Any, ...]]:
    """A tile map's costs, its width and its place."""
    from sparklight.game.tiles.access import Tiles
    from sparklight.game.tiles.terrain import terrain_of

    with core:
        entity = find_entity(core, tile_map)
        if 0 in Tiles(core, entity).size:
            raise SparklightError("E_BAD_VALUE", f"the TileMap of {shown(tile_map)} has no cells")
        terrain = terrain_of(core, core.slot(entity))
    return terrain.costs, terrain.width, (terrain.origin, terrain.cell_size, terrain.rotation)


def _to_size(value: Any) -> tuple[float, ...]:
    sides = tuple(map(to_number, to_list(value) if isinstance(value, Iterable) else (value, value)))
    if len(sides) != 2 or not all(1 / FARTHEST <= side <= FARTHEST for side in sides):
        raise Invalid("expected a positive number, or a positive width and height")
    return sides
