"""Paths: JSON Pointers into the world. This module has the places at the top; callers hold the core."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from sparklight._core import Core
from sparklight._state.layouts import CLOCK
from sparklight._state.problems import Invalid, hint, shown, unknown
from sparklight._state.values import json_value, to_action, to_dict, to_text
from sparklight.errors import SparklightError
from sparklight.game import features
from sparklight.game.feature import named
from sparklight.jsonfile import unescaped
from sparklight.world import resources, settings
from sparklight.world._edits import REMOVED, destroy
from sparklight.world._views import Entity, living_entities
from sparklight.world.dimensions import CAMERA_REGION, SETTING_KEYS
from sparklight.world.entity_places import ComponentPlace, EntityPlace, components_of, patched
from sparklight.world.layouts import BACKDROP, LEVEL
from sparklight.world.levels import transaction
from sparklight.world.places import Place, ReadOnly, merged, not_found


def get(core: Core, path: str) -> Any:
    return locate(core, path).read()


def put(core: Core, path: str, value: Any) -> None:
    place = locate(core, path)
    _edit(place, place.write, value)


def patch(core: Core, path: str, changes: Any) -> None:
    place = locate(core, path)
    _edit(place, place.patch, changes)


def remove(core: Core, what: str | Entity) -> None:
    if isinstance(what, Entity) or (isinstance(what, str) and what and what[0] != "/"):
        destroy(core, core.slot(what))
    else:
        place = locate(core, what)
        _edit(place, place.remove)


def _edit(place: Place, method: Callable[..., None], *arguments: Any) -> None:
    try:
        method(*arguments)
    except Invalid as bad:
        raise bad.error(place.anchor) from None


def locate(core: Core, path: str) -> Place:
    if not isinstance(path, str):
        raise SparklightError("E_BAD_VALUE", f'a path is a string such as "/entities/Hero", not {shown(path)}')
    place: Place = Root(core, ())
    for key in _split(path):
        place = place.child(key)
    return place


@lru_cache(maxsize=1024)
def _split(path: str) -> tuple[str, ...]:
    if path and path[0] != "/":
        raise SparklightError("E_PATH_NOT_FOUND", f'a path starts with "/", and {shown(path)} does not', path)
    try:
        return tuple(unescaped(key) for key in to_text(path).split("/")[1:])
    except Invalid as bad:
        raise bad.error() from None


class Branch(Place):
    """A place whose children are edited one by one. A patch of several is undone if one is refused."""

    def patch(self, changes: Any) -> None:
        changes = to_dict(changes)
        with transaction(self.core):
            for key, change in changes.items():
                place = self.child(to_text(key))
                if change is None:
                    _edit(place, place.remove)
                else:
                    _edit(place, place.patch, change)


class Root(Branch):
    def read(self) -> Any:
        return {key: self.child(key).read() for key in TOP}

    def child(self, key: str) -> Place:
        if key not in TOP:
            not_found((key,), unknown("key", key, TOP))
        return TOP[key](self.core, (key,))


class Entities(Branch):
    def read(self) -> Any:
        core = self.core
        return {each.name or f"#{each.id}": components_of(core, core.slot(each)) for each in living_entities(core)}

    def child(self, key: str) -> Place:
        return EntityPlace(self.core, ("entities", key))


class Resources(Place):
    def read(self) -> Any:
        return {name: resources.read(self.core, name) for name in resources.names(self.core)}

    def write(self, value: Any) -> None:
        defaults = {name: {} if name in self.core.program.resources else REMOVED for name in resources.names(self.core)}
        resources.commit(self.core, resources.stage(self.core, defaults | to_dict(value)))

    def patch(self, changes: Any) -> None:
        core, values = self.core, {}
        for name, change in to_dict(changes).items():
            typed = core.program.resource(core, to_text(name))
            if change is None or not isinstance(change, Mapping):
                values[name] = REMOVED if change is None else change
            else:
                old = resources.read(core, name) if resources.exists(core, name) else None
                values[name] = merged(old, change) if typed is None else patched(typed, old, change)
        resources.commit(core, resources.stage(core, values))

    def child(self, key: str) -> Place:
        typed = self.core.program.resource(self.core, key)
        parts = ("resources", key)
        return PlainResource(self.core, parts) if typed is None else ComponentPlace(self.core, parts, typed)


# Reading one cell of a large grid again and again should not parse the grid each time.
_parsed = lru_cache(maxsize=8)(json_value)


class PlainResource(Place):
    anchor = "/resources"

    def _text(self) -> str:
        text = resources.text_of(self.core, self.parts[1])
        if text is None:
            name = self.parts[1]
            not_found(self.parts, f"there is no resource {shown(name)}{hint(name, resources.names(self.core))}")
        return text

    def read(self) -> Any:
        return json_value(self._text())

    def peek(self) -> Any:
        return _parsed(self._text())

    def write(self, value: Any) -> None:
        resources.commit(self.core, resources.stage(self.core, {self.parts[1]: value}))

    def remove(self) -> None:
        self._text()
        self.write(REMOVED)


class Input(Place):
    def read(self) -> Any:
        """The actions that the scene binds, and any others that are not 0."""
        core = self.core
        held = (core.store.text(key) or "" for key in core.actions.keys())  # noqa: SIM118
        names = {*core.singles[LEVEL.name].read(core)["input"], *filter(core.action, held)}
        return {name: core.action(name) for name in sorted(names) if name}

    def write(self, value: Any) -> None:
        self.patch(dict.fromkeys(self.read()) | to_dict(value))

    def patch(self, changes: Any) -> None:
        values = {name: 0 if value is None else value for name, value in to_dict(changes).items()}
        for name, value in values.items():
            self.core.action(name)
            try:
                to_action(value)
            except Invalid as bad:
                raise bad.error(f"/input/{name}") from None
        for name, value in values.items():
            self.core.set_action(name, value)

    def child(self, key: str) -> Place:
        return Action(self.core, ("input", key))


class Action(Place):
    def read(self) -> Any:
        return self.core.action(self.parts[1])

    def write(self, value: Any) -> None:
        self.core.set_action(self.parts[1], value)

    def remove(self) -> None:
        self.write(0)


class Setting(Place):
    anchor = ""

    def read(self) -> Any:
        return settings.read(self.core)[self.parts[0]]

    def write(self, value: Any) -> None:
        if self.parts[0] in settings.FIXED:
            raise Invalid("it is read-only: a world keeps the value that its first scene gave", self.parts[0])
        settings.write(self.core, settings.read(self.core) | {self.parts[0]: value})


def _field_of(region: str) -> Callable[[Core, tuple[str, ...]], Place]:
    """A field of a region of one row that paths show at the top."""
    return lambda core, parts: ComponentPlace(core, (), core.singles[region]).child(parts[0])


def _read_only(read: Callable[[Core], Any], reason: str) -> Callable[[Core, tuple[str, ...]], Place]:
    return lambda core, parts: ReadOnly(core, parts, read(core), reason)


def _of_feature(place: str) -> Callable[[Core, tuple[str, ...]], Place]:
    return lambda core, parts: named(place)(core, parts)


TOP: dict[str, Callable[[Core, tuple[str, ...]], Place]] = {
    "frame": _read_only(lambda core: core.frame, "only a step, a restore or a reset changes it"),
    "time": _read_only(lambda core: core.time, "it counts the steps that were not paused"),
    "seed": _field_of(CLOCK.name),
    "paused": _field_of(CLOCK.name),
    "scene": _read_only(lambda core: core.singles[LEVEL.name].read(core)["scene"], "use load_scene to change level"),
    "dimensions": _read_only(lambda core: core.dimensions, "a world keeps the value that its first scene gave"),
    **dict.fromkeys(SETTING_KEYS, Setting),
    "camera": lambda core, parts: ComponentPlace(core, parts, core.singles[CAMERA_REGION]),
    "background": _field_of(BACKDROP.name),
    **{name: _of_feature(key.place) for name, key in features.KEYS.items()},
    "input": Input,
    "resources": Resources,
    "entities": Entities,
}
