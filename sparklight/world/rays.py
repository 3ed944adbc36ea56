"""Ray casts, with their arguments checked and their results as users see them."""

from dataclasses import dataclass
from math import inf
from typing import Any

from sparklight._core import Core
from sparklight._state.floats import as_float32
from sparklight._state.values import to_integer, to_number
from sparklight._state.vectors import Vec2
from sparklight.errors import SparklightError
from sparklight.world import arguments
from sparklight.world._views import Entity, entity_at_slot
from sparklight.world.field_types import VEC2

_ALL_LAYERS = 0xFFFFFFFF


@dataclass(frozen=True, slots=True)
class Hit:
    """Where a ray met a collider. `collider` is its index in the entity's compound."""

    entity: Entity
    point: Vec2
    normal: Vec2
    distance: float
    collider: int


def raycast(core: Core, origin: Any, direction: Any, max_distance: float, mask: int | None, ignore: Any) -> Hit | None:
    x, y = arguments.checked("origin", VEC2.store, origin, core, 0)
    dx, dy = arguments.checked("direction", VEC2.store, direction, core, 0)
    is_endless = isinstance(max_distance, float) and max_distance == inf
    distance = inf if is_endless else arguments.checked("max_distance", to_number, max_distance)
    layers = _ALL_LAYERS if mask is None else arguments.checked("mask", to_integer, mask, 0, _ALL_LAYERS)
    if max(abs(x), abs(y)) > core.limit:
        raise SparklightError("E_LIMIT", f"origin: {[x, y]} is past the limit of ±{core.limit:,.9g}")
    size = max(abs(dx), abs(dy))  # Dividing by it lets float32 hold any direction.
    if size == 0:
        raise SparklightError("E_BAD_VALUE", "direction: a ray's direction cannot be zero")
    if distance < 0:
        raise SparklightError("E_BAD_VALUE", f"max_distance: it must be 0 or more, not {distance:g}")
    ignored = arguments.entities(ignore, "ignore") if ignore is not None else ()
    slots = [core.slot(who) for who in ignored if not isinstance(who, Entity) or core.find(who) >= 0]
    # No two points in range are as far apart as eight times the limit.
    found = core.physics.raycast((x, y), (dx / size, dy / size), min(distance, 8 * core.limit), layers, slots)
    if found is None:
        return None
    slot, collider, point, normal, distance = found
    return Hit(entity_at_slot(core, slot), _vector(*point), _vector(*normal), as_float32(distance), collider)


def _vector(x: float, y: float) -> Vec2:
    return Vec2(as_float32(x), as_float32(y))
