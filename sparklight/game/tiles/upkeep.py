"""Keeps a TileMap's Collider in step with it. Problems are raised as Invalid, with paths from the entity."""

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


def keep_map_whole(core: Core, slot: int, staged: dict[Component, list[Any]]) -> None:
    """A list of colliders that comes with a TileMap was read from it, as in a dump, and is made again."""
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
        staged.pop(collider, None)
        if not _are_equal(wanted, collider.copy_rows(slot)):  # Else what lies asleep on the map is left in peace.
            staged[collider] = wanted


def _colliders(core: Core, slot: int, row: bytes) -> list[bytes]:
    try:
        decoded = map_of(core, slot, row)
        return decoded.solids.colliders(core, decoded.grid)
    except Invalid as bad:
        raise gathered(bad.under(TILE_MAP.name)) from None


def _are_equal(first: list[bytes], second: list[bytes]) -> bool:
    return len(first) == len(second) and all(a[_HEADER:] == b[_HEADER:] for a, b in zip(first, second, strict=True))


def audit(core: Core) -> None:
    maps = core.built_in[TILE_MAP.name]
    for slot, _ in Column(core, maps).places():
        if not _are_equal(
            _colliders(core, slot, maps.copy_rows(slot)[0]), core.built_in[COLLIDER.name].copy_rows(slot)
        ):
            raise Invalid("its colliders are not those of its tiles", TILE_MAP.name)
