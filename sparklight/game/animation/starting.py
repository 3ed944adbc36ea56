"""Starts tweens and timers for game code. Each is made of plain edits, which the journal records."""

from typing import Any

from sparklight._core import Core
from sparklight._state.problems import Invalid, shown
from sparklight.errors import SparklightError
from sparklight.game.animation import _player
from sparklight.game.animation.addresses import address_of, keys_of
from sparklight.game.animation.values import parsed
from sparklight.jsonfile import pointer
from sparklight.world import _routes, paths
from sparklight.world._views import Entity, find_entity, spawn_entity


def tween(core: Core, target: str | Entity, field: str, values: dict[str, Any]) -> Entity:
    holder, path = _holder_and_path(core, target, field)
    values = _checked(core, "Tween", {"path": path, **values})
    whole = path if holder is None else f"{pointer('entities', _label(holder))}/{path}"
    present = _routes.get(core, whole, paths.get)
    try:
        last = parsed(values["to"])
        address_of(core, path).require(last)
        if (shape := parsed(present).shape) is not last.shape:
            raise Invalid(f"it holds {shape.words}, not {last.shape.words}")
    except Invalid as bad:
        raise bad.error(whole) from None
    if holder is None:
        if values["remove"]:
            raise SparklightError("E_BAD_VALUE", f"remove: {path} is not part of an entity")
        for slot in _player.tweeners_of(core, path) if not values["delay"] else ():
            _stop(core, find_entity(core, core.label_at(slot)), path)
        return _spawn(core, "Tween", values | {"remove": values["mode"] == "once"})
    _append(core, holder, "Tween", values, None if values["delay"] else path)
    if core.is_stepping:
        _player.steer(core, core.slot(holder))
    return holder


def timer(core: Core, target: str | Entity | None, values: dict[str, Any]) -> Entity:
    values = _checked(core, "Timer", values)
    if target is None:
        return _spawn(core, "Timer", values | {"remove": not values["repeat"]})
    holder = find_entity(core, target)
    _append(core, holder, "Timer", values)
    return holder


def _holder_and_path(core: Core, target: str | Entity, field: str) -> tuple[Entity | None, str]:
    if not isinstance(field, str) or field.startswith("/"):
        expected = 'a path from the target, such as "Transform/position"'
        raise SparklightError("E_BAD_VALUE", f"field: expected {expected}, not {shown(field)}")
    if not (isinstance(target, str) and target.startswith("/")):
        return find_entity(core, target), field
    path = f"{target.rstrip('/')}/{field}".rstrip("/")
    top, *rest = keys_of(path)
    return (find_entity(core, rest[0]), pointer(*rest[1:])[1:]) if top == "entities" and rest else (None, path)


def _checked(core: Core, name: str, values: dict[str, Any]) -> dict[str, Any]:
    """As JSON. A refusal names the argument, and comes before anything has changed."""
    component = core.built_in[name]
    if core.components[name] is not component:
        raise SparklightError("E_BAD_VALUE", f"this needs the built-in {name}, and this game has a {name} of its own")
    try:
        return dict(component.codec.decode(core, component.stage(core, values, -1)[0]))
    except Invalid as bad:
        raise bad.error() from None


def _label(entity: Entity) -> str:
    return entity.name or f"#{entity.id}"


def _rows(core: Core, entity: Entity, name: str) -> list[dict[str, Any]]:
    rows = core.built_in[name].read(core, core.slot(entity))
    return rows if isinstance(rows, list) else [rows] if rows else []


def _append(core: Core, entity: Entity, name: str, values: dict[str, Any], replaced: str | None = None) -> None:
    entity[name] = [*(row for row in _rows(core, entity, name) if not replaced or row["path"] != replaced), values]


def _spawn(core: Core, name: str, values: dict[str, Any]) -> Entity:
    components = {name: [values]}
    entity: Entity = core.edit("spawn", (None, components), spawn_entity, core, None, components)
    return entity


def _stop(core: Core, entity: Entity, path: str) -> None:
    """An entity that was there only to hold the tween goes with it."""
    slot, others = core.slot(entity), [row for row in _rows(core, entity, "Tween") if row["path"] != path]
    if others:
        entity["Tween"] = others
    elif entity.name is None and sum(each.has(slot) for each in core.components.values()) == 1:
        core.edit("remove", (pointer("entities", _label(entity)),), paths.remove, core, entity)
    else:
        del entity["Tween"]
