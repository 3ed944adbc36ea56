"""Keeps a TileMap's Collider in step with it. Problems are raised as Invalid, with paths from the entity."""

import struct
from collections import Counter
from typing import Any

from sparklight._core import Core
from sparklight._physics.d2.layouts import COLLIDER
from sparklight._state.component import Component
from sparklight._state.problems import Invalid, gathered
from sparklight.game.tiles.layouts import TILE_MAP
from sparklight.game.tiles.maps import map_of
from sparklight.world._columns import Column

OWNS_COLLIDER = (
    'a TileMap makes its entity\'s Collider from its tiles; give shared fields in its "collider", '
    "and put other shapes on another entity"
)

_IN_LIST = COLLIDER.offsets["_in_list"]
_HEADER = COLLIDER.offsets["shape"]
_SIZE = struct.Struct("2f")


def keep_map_whole(core: Core, slot: int, staged: dict[Component, list[Any]]) -> None:
    """A list of colliders that comes with a TileMap was read from it, as in a dump. Only its order counts."""
    maps, collider = core.built_in[TILE_MAP.name], core.built_in[COLLIDER.name]
    rows, given = staged.get(maps), staged.get(collider)
    if rows == []:
        if maps.has(slot) and given is None:
            staged[collider] = []
        return
    if rows is None or (given and given[0] is not None and not given[0][_IN_LIST]):
        raise Invalid(OWNS_COLLIDER, collider.name)
    if given is None and collider.has(slot) and not maps.has(slot):
        raise Invalid(OWNS_COLLIDER, maps.name)
    if rows[0] is not None:
        wanted = _colliders(core, slot, rows[0])
        if given and not wanted and not maps.has(slot):
            raise Invalid(OWNS_COLLIDER, collider.name)
        present = _bodies(collider.copy_rows(slot))
        arranged = _arranged(wanted, _bodies(given) if given and given[0] else present)
        staged.pop(collider, None)
        if arranged != present:  # Else what lies asleep on the map is left in peace.
            staged[collider] = [bytes(_HEADER) + each for each in arranged]


def _colliders(core: Core, slot: int, row: bytes) -> list[bytes]:
    try:
        decoded = map_of(core, slot, row)
        return _bodies(decoded.solids.colliders(core, decoded.grid))
    except Invalid as bad:
        raise gathered(bad.under(TILE_MAP.name)) from None


def _bodies(rows: list[bytes]) -> list[bytes]:
    return [row[_HEADER:] for row in rows]


def _arranged(wanted: list[bytes], earlier: list[bytes]) -> list[bytes]:
    """Contacts know a collider by its index, so each keeps the one it had.

    The last move up when the list shrinks. New ones go in with the smallest last, so that those are seldom a floor.
    """
    left = Counter(wanted)
    kept: list[bytes | None] = [None] * len(wanted)
    for index, row in enumerate(earlier[: len(wanted)]):
        if left[row]:
            left[row] -= 1
            kept[index] = row
    new = sorted(left.elements(), key=lambda row: -sum(_SIZE.unpack_from(row, COLLIDER.offsets["size"] - _HEADER)))
    fillers = iter(new)
    return [row or next(fillers) for row in kept]


def audit(core: Core) -> None:
    maps, collider = core.built_in[TILE_MAP.name], core.built_in[COLLIDER.name]
    for slot, _ in Column(core, maps).places():
        if Counter(_colliders(core, slot, maps.copy_rows(slot)[0])) != Counter(_bodies(collider.copy_rows(slot))):
            raise Invalid("its colliders are not those of its tiles", TILE_MAP.name)
