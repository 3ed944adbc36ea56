"""The neighbours of entities, by their positions alone."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from math import inf
from numbers import Integral
from typing import TYPE_CHECKING, Any

from sparklight._core import Core
from sparklight.game.crowds._neighbours import Points
from sparklight.game.crowds.points import Point, distance, packed_points, point
from sparklight.world._columns import Column, entities_of, packed_ids
from sparklight.world._views import Entity

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from sparklight.world.columns import Entities

_MOST_KEPT = 4


class SpatialGrid:
    """Some entities, where they were when `world.spatial_grid` made it. None is its own neighbour."""

    def __init__(self, core: Core, entities: Entities) -> None:
        self._core = core
        with core:
            self._points = _points_of(core, packed_ids(core, entities))

    def __len__(self) -> int:
        return len(self._points.ids) // 8

    def __repr__(self) -> str:
        return f"<SpatialGrid of {len(self)} entities>"

    @property
    def ids(self) -> NDArray[np.int64]:
        """The id in each of its rows."""
        return _array(bytearray(self._points.ids))

    @property
    def positions(self) -> NDArray[np.float32]:
        """The position in each."""
        return _array(bytearray(self._points.positions), "float32").reshape(len(self), self._core.dimensions)

    def within(self, center: Entity | str | Point, radius: float) -> list[Entity]:
        """Those no farther than `radius`, nearest first, less any that have been removed since."""
        with self._core:
            rows = self._points.within(*self._center(center), distance("radius", radius))
            return entities_of(self._core, self._points.ids, rows)

    def nearest(self, center: Entity | str | Point, radius: float = inf) -> Entity | None:
        """The first that `within` would give, or None."""
        with self._core:
            (row,) = struct.unpack("q", self._points.nearest(*self._center(center), distance("radius", radius)))
            if row < 0:
                return None
            found = entities_of(self._core, self._points.ids, [row]) or self.within(center, radius)
            return found[0] if found else None

    def counts(self, radius: float, around: Entities | ArrayLike | None = None) -> NDArray[np.int64]:
        """How many are within `radius` of each of some entities or points; by default, of each of its own."""
        with self._core:
            return _array(self._points.counts(*self._centers(around), distance("radius", radius)))

    def nearest_rows(self, radius: float = inf, around: Entities | ArrayLike | None = None) -> NDArray[np.int64]:
        """The row of the nearest to each, or −1 if none is within `radius`."""
        with self._core:
            return _array(self._points.nearest(*self._centers(around), distance("radius", radius)))

    def pairs(
        self, radius: float, around: Entities | ArrayLike | None = None
    ) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """For every neighbour of each: the index in `around`, and its row. They are sorted by these, in turn."""
        with self._core:
            both = _array(self._points.pairs(*self._centers(around), distance("radius", radius)))
        return both >> 32, both & 0xFFFFFFFF

    def _center(self, center: Any) -> tuple[bytes, bytes | None]:
        if isinstance(center, Entity | str):
            return self._centers([center])
        parts = point("center", center, self._core.dimensions)
        return struct.pack(f"{len(parts)}f", *parts), None

    def _centers(self, around: Any) -> tuple[bytes, bytes | None]:
        """Packed positions, and the ids that go with them if they are entities'."""
        if around is None:
            return self._points.positions, self._points.ids
        if _are_points(around):
            return packed_points("around", around, self._core.dimensions, "float32"), None
        ids = packed_ids(self._core, around)
        return _positions(Column(self._core, self._core.transform, ids), self._core), ids


def _are_points(values: Any) -> bool:
    if isinstance(values, Sequence):
        return len(values) > 0 and not isinstance(values[0], Entity | str | Integral)
    return getattr(values, "ndim", 1) != 1


def _positions(transforms: Column, core: Core) -> bytes:
    return bytes(transforms.gather(core.transform.codec.cells["position"]))


def _points_of(core: Core, ids: bytes) -> Points:
    """The same entities at the same places get the bins that were sorted for them before."""
    transforms = Column(core, core.transform, ids)
    positions = _positions(transforms, core)
    kept: list[Points] = core.caches.setdefault("crowds", [])
    for points in kept:
        if points.ids == ids and points.positions == positions:
            kept.remove(points)
            break
    else:
        transforms.refuse_repeats()
        points = Points(ids, positions, core.dimensions)
    kept[:] = [points, *(each for each in kept if each.ids != ids)][:_MOST_KEPT]
    return points


def _array(packed: bytes | bytearray, dtype: str = "int64") -> NDArray[Any]:
    import numpy as np

    return np.frombuffer(packed, dtype)
