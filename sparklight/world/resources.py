"""Named values that belong to no entity: plain JSON in one region, and typed resources in a region each."""

from collections.abc import Mapping
from typing import Any, cast

from sparklight._core import Core
from sparklight._state.keyed import Texts
from sparklight._state.layouts import RESOURCES
from sparklight._state.problems import Invalid, Problem, gathered, shown
from sparklight._state.store import handle_of
from sparklight._state.values import json_text, json_value, to_json, to_text
from sparklight.world._edits import REMOVED

_DEPTH = 2  # A resource lies this deep in a scene.


def _table(core: Core) -> Texts:
    return cast("Texts", core.store.regions[RESOURCES.name])


def names(core: Core) -> list[str]:
    table = _table(core)
    return sorted([*core.program.resources, *(core.store.text(key) or "" for key in table.keys())])  # noqa: SIM118


def text_of(core: Core, name: str) -> str | None:
    """The JSON of a plain resource, or None if there is none of this name."""
    return core.store.text(_table(core).get(handle_of(name)))


def read(core: Core, name: str) -> Any:
    """A resource that exists."""
    typed = core.program.resource(core, name)
    return json_value(text_of(core, name) or "") if typed is None else typed.read(core)


def exists(core: Core, name: str) -> bool:
    typed = core.program.resource(core, name)
    return text_of(core, name) is not None if typed is None else bool(typed.has(0))


def stage(core: Core, values: Mapping[str, Any]) -> dict[str, Any]:
    """Checks new values, any of which may be REMOVED. Raises Invalid, with paths from `/resources`."""
    staged, problems = {}, list[Problem]()
    for name, value in values.items():
        try:
            if not isinstance(name, str):
                raise Invalid(f"a resource's name must be a string, not {shown(name)}")
            typed = core.program.resource(core, to_text(name))
            if typed is None:
                staged[to_text(name)] = value if value is REMOVED else json_text(to_json(value, _DEPTH))
            elif value is REMOVED:
                raise Invalid("a resource that a class declares cannot be removed")
            else:
                staged[name] = typed.stage(core, value)
        except Invalid as bad:
            problems += bad.under(name)
    if problems:
        raise gathered(problems)
    return staged


def commit(core: Core, staged: Mapping[str, Any]) -> None:
    for name, value in staged.items():
        if value is REMOVED:
            _table(core).drop(handle_of(name))
        elif type(value) is str:
            _table(core).put(core.store.intern(name), core.store.intern(value))
        else:
            core.program.resource(core, name).commit(value)
