"""Checks a control or a sensor against a world, and says how a batch reaches it."""

import math
from typing import Any, NamedTuple

from sparklight._state.fields import Kind
from sparklight._state.layouts import EVENT_KINDS
from sparklight._state.problems import shown, unknown
from sparklight.errors import SparklightError
from sparklight.gym import _taps
from sparklight.gym.task import Events, Ray, Thrust, Touching
from sparklight.jsonfile import unescaped
from sparklight.world.world import World

ALL_LAYERS = 0xFFFFFFFF


class Plan(NamedTuple):
    """Its `way` is one of `_taps.WAYS`, or "path" for what only `World.get` and `World.set` reach."""

    way: str
    width: int = 1
    is_vector: bool = False
    path: str = ""
    kind: type = float  # Of the numbers at `path`.
    entity: str | None = None
    other: str | None = None
    component: str | None = None
    name: str = ""  # Of a field, an action or a kind of event.
    element: int = 0
    direction: tuple[float, ...] = ()
    point: tuple[float, ...] = ()
    turns: bool = True
    distance: float = 0
    mask: int = ALL_LAYERS


def refusal(message: str, path: str | None = None) -> SparklightError:
    return SparklightError("E_BAD_VALUE", message, path)


def control_plan(world: World, control: object) -> Plan:
    if isinstance(control, Thrust):
        entity = _label(world, control.entity)
        if world.get(f"/entities/#{world.entity(entity).id}/Body/type") != "dynamic":
            raise refusal(f"a Thrust needs a dynamic Body, and that of {shown(entity)} is not")
        world.apply_force(entity, control.force, control.point)
        point = () if control.point is None else _floats(control.point)
        return Plan("thrust", entity=entity, direction=_floats(control.force), point=point)
    if not isinstance(control, str):
        raise refusal(f"a control is an action's name, a path or a Thrust, not {shown(control)}")
    if not control.startswith("/") or control.startswith("/input/"):
        name = unescaped(control.removeprefix("/input/")) if control.startswith("/") else control
        world.action(name)
        return Plan("action", name=name)
    plan = _path_plan(world, control)
    if plan.component is None or not _taps.is_drive(world._core.components[plan.component], plan.name):
        return plan._replace(way="path", kind=int if _takes_only_integers(world, control) else plan.kind)
    return plan


def _takes_only_integers(world: World, path: str) -> bool:
    """A plain resource that holds 0 takes 0.5, and a typed one's int does not."""
    value = world.get(path)
    try:
        if type(value) is int:
            world.clone().set(path, value + 0.5)
        elif isinstance(value, list) and type(value[0]) is int:
            world.clone().set(path, [value[0] + 0.5, *value[1:]])
    except SparklightError:
        return True
    return False


def sensor_plan(world: World, sensor: object) -> Plan:
    if isinstance(sensor, Touching):
        other = None if sensor.other is None else _label(world, sensor.other)
        return Plan("touching", entity=_placed(world, sensor.entity), other=other)
    if isinstance(sensor, Ray):
        return _ray_plan(world, sensor)
    if isinstance(sensor, Events):
        return _events_plan(world, sensor)
    if not isinstance(sensor, str):
        raise refusal(f"a sensor is a path, a Touching, a Ray or an Events, not {shown(sensor)}")
    if sensor.startswith("/entities/") and sensor.count("/") == 2:
        return Plan("presence", entity=_label(world, unescaped(sensor.removeprefix("/entities/"))))
    return _path_plan(world, sensor)


def _ray_plan(world: World, ray: Ray) -> Plan:
    entity, meter = _placed(world, ray.entity), world._core.units_per_meter
    world.raycast((0,) * world._core.dimensions, ray.direction, ray.distance, mask=ray.mask)
    if ray.distance > 1e6 * meter:
        raise SparklightError("E_LIMIT", f"a Ray's distance is at most {1e6 * meter:g}, not {ray.distance}")
    largest = max(map(abs, _floats(ray.direction)))
    parts = [part / largest for part in _floats(ray.direction)]
    length = math.sqrt(math.fsum(part * part for part in parts))
    unit, mask = tuple(part / length for part in parts), ALL_LAYERS if ray.mask is None else int(ray.mask)
    return Plan("ray", entity=entity, direction=unit, turns=bool(ray.turns), distance=float(ray.distance), mask=mask)


def _events_plan(world: World, events: Events) -> Plan:
    if not isinstance(events.kind, str):
        raise refusal(f"an event's kind must be a string, not {shown(events.kind)}")
    world.events(events.kind, events.target)
    if world._core.need_for_python() is not None:  # The game may yet make any kind, and any entity.
        return Plan("events", name=events.kind, entity=events.target)
    if events.kind not in EVENT_KINDS[1:]:
        raise refusal(unknown("kind of event", events.kind, EVENT_KINDS[1:]))
    return Plan("events", name=events.kind, entity=None if events.target is None else _label(world, events.target))


def _path_plan(world: World, path: str) -> Plan:
    value = world.get(path)
    numbers = value if isinstance(value, list) else [value]
    if not numbers or not all(isinstance(number, int | float) for number in numbers):
        raise refusal(f"{path} holds {shown(value)}, which is not a number, a bool or a list of them", path)
    kind: type = bool if isinstance(numbers[0], bool) else float
    plan = Plan("path", len(numbers), isinstance(value, list), path, kind)
    root, *parts = (unescaped(part) for part in path.split("/")[1:])
    component = world._core.components.get(parts[1]) if root == "entities" and len(parts) > 2 else None
    if component is None:
        return plan
    names, element = parts[2:], 0
    if names[-1].isdigit():
        element = int(names.pop())
    cell = component.codec.cells.get("/".join(names))
    if cell is None or cell.field.kind > Kind.F64:
        return plan
    kind = kind if cell.field.kind in (Kind.BOOL, Kind.F32, Kind.F64) else int
    entity, field = _label(world, parts[0]), cell.field.name
    return plan._replace(way="field", kind=kind, entity=entity, component=parts[1], name=field, element=element)


def _label(world: World, name: str) -> str:
    entity = world.entity(name)
    return entity.name or f"#{entity.id}"


def _placed(world: World, name: str) -> str:
    world.get(f"/entities/#{world.entity(name).id}/Transform")
    return _label(world, name)


def _floats(vector: Any) -> tuple[float, ...]:
    return tuple(map(float, vector))
