"""Save slots are state, like input: a host puts them in by an edit, and learns of changes by events.

So a replay carries what was read, and a restore takes back what was saved. A system's saves wait for its step to end.
"""

from collections.abc import Mapping
from typing import Any

from sparklight._core import Core
from sparklight._state.fields import Layout
from sparklight._state.problems import Invalid, Problem, gathered, shown
from sparklight._state.values import json_text, to_dict, to_json, to_text
from sparklight.game.saves.layouts import REQUESTS, SAVED_EVENT, SAVES
from sparklight.world import _events

MAX_SLOTS, LONGEST_NAME, MOST_CHARACTERS = 1000, 200, 16 << 20
_DEPTH = 2  # A slot lies this deep in a dump.


def held(core: Core, layout: Layout = SAVES) -> dict[str, Any]:
    """What is in a region. It is shared, and must not be changed."""
    single = core.singles[layout.name]
    rows = single.copy_rows(0)  # They hold the hash of the text.
    known, slots = core.caches.get(layout.name, ([], {}))
    if known != rows:
        slots = single.read(core)["slots"] if rows else {}
        core.caches[layout.name] = rows, slots
    return slots  # type: ignore[no-any-return]


def read(core: Core, slot: str) -> Any:
    """A copy of the value, or None. A system reads what its step has saved so far."""
    requests = held(core, REQUESTS) if core.is_stepping else {}
    return to_json(requests[slot] if slot in requests else held(core).get(slot))


def to_slot(value: object) -> str:
    if not (name := to_text(value)):
        raise Invalid("a slot's name cannot be empty")
    if len(name) > LONGEST_NAME:
        raise Invalid(f"a slot's name is at most {LONGEST_NAME} characters long, unlike {shown(name)}", is_limit=True)
    return name


def checked(values: Mapping[Any, Any]) -> dict[str, Any]:
    """Copies. Raises Invalid, with paths from `/saves`."""
    copies, problems = {}, list[Problem]()
    for slot, value in values.items():
        try:
            copies[to_slot(slot)] = to_json(value, _DEPTH)
        except Invalid as bad:
            problems += bad.under(slot)
    if problems:
        raise gathered(problems)
    return copies


def replace(core: Core, slots: Mapping[str, Any]) -> None:
    """With checked values, of which None is an empty slot. Raises Invalid past a limit."""
    _put(core, SAVES, _filled(slots))


def request(core: Core, slot: str, value: Any) -> None:
    requests = held(core, REQUESTS) | {slot: value}
    _filled(held(core) | requests)  # The call is where a limit can be explained.
    _put(core, REQUESTS, requests)


def _filled(slots: Mapping[str, Any]) -> dict[str, Any]:
    filled = {slot: value for slot, value in slots.items() if value is not None}
    if len(filled) > MAX_SLOTS:
        raise Invalid(f"a game has at most {MAX_SLOTS:,} save slots", is_limit=True)
    if len(json_text(filled)) > MOST_CHARACTERS:
        raise Invalid(f"a game's save slots hold at most {MOST_CHARACTERS:,} characters of JSON", is_limit=True)
    return filled


def _put(core: Core, layout: Layout, slots: dict[str, Any]) -> None:
    single = core.singles[layout.name]
    single.commit(single.stage(core, {"slots": slots}) if slots else [])


def drop_requests(core: Core) -> None:
    """Any that a step begins with are those of one that failed."""
    _put(core, REQUESTS, {})


def grant_requests(core: Core) -> None:
    requests = held(core, REQUESTS)
    try:
        replace(core, held(core) | requests)
    except Invalid as bad:  # An edit has filled `/saves` since the request.
        raise bad.error("/saves") from None
    drop_requests(core)
    for slot, value in requests.items():
        _events.emit(core, SAVED_EVENT, None, {"slot": slot, "value": value})


def audit(core: Core) -> None:
    for layout in (SAVES, REQUESTS):
        slots = checked(to_dict(held(core, layout)))
        if layout is SAVES and _filled(slots) != slots:
            raise Invalid("an empty slot is in it", SAVES.name)
