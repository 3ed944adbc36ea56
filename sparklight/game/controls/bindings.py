"""Checks an entry of a scene's `input`."""

from collections.abc import Callable
from string import digits
from typing import Any

from sparklight._state.problems import Invalid, Problem, gathered, shown, unknown
from sparklight._state.values import to_dict, to_integer, to_list, to_text
from sparklight.game.controls.names import AXES, BUTTONS, MOST_PADS

# What other engines call them, where that is too far from ours for a spelling hint.
_OTHER_NAMES = {
    "return": "Enter",
    "esc": "Escape",
    "ctrl": "LeftControl",
    "control": "LeftControl",
    "shift": "LeftShift",
    "alt": "LeftAlt",
    "select": "Back",
    " ": "Space",
    **{digit: f"Num{digit}" for digit in digits},
    **{f"arrow{way.lower()}": way for way in ("Up", "Down", "Left", "Right")},
}
_BUTTONS = frozenset(BUTTONS)


def checked_binding(value: Any) -> dict[str, Any]:
    """Raises Invalid, with every problem."""
    if isinstance(value, str | list):
        raise Invalid(f'expected an object such as {{"positive": ["Space"]}}, not {shown(value)}')
    binding, problems = {}, list[Problem]()
    for key, given in to_dict(value).items():
        try:
            if key not in _FIELDS:
                raise Invalid(unknown("key", key, _FIELDS))
            binding[key] = _FIELDS[key](given)
        except Invalid as bad:
            problems += bad.under(key)
    if problems:
        raise gathered(problems)
    return binding


def schema() -> dict[str, Any]:
    buttons = {"type": "array", "items": {"enum": list(BUTTONS)}}
    pad = {"type": "integer", "minimum": 0, "maximum": MOST_PADS - 1}
    fields = {"positive": buttons, "negative": buttons, "axis": {"enum": list(AXES)}, "pad": pad}
    return {"type": "object", "properties": fields, "additionalProperties": False}


def _buttons(value: Any) -> list[str]:
    names, problems = [], list[Problem]()
    for index, each in enumerate(to_list(value)):
        try:
            names.append(_button(to_text(each)))
        except Invalid as bad:
            problems += bad.under(index)
    if problems:
        raise gathered(problems)
    return names


def _button(name: str) -> str:
    if name in _BUTTONS:
        return name
    if name in AXES:
        raise Invalid(f'{shown(name)} is an axis, so it goes in "axis"')
    if ours := _OTHER_NAMES.get(name.lower()):
        raise Invalid(f'unknown key or button {shown(name)} (did you mean "{ours}"?)')
    raise Invalid(unknown("key or button", name, BUTTONS))


def _axis(value: Any) -> str:
    if (name := to_text(value)) not in AXES:
        raise Invalid(unknown("axis", name, AXES))
    return name


_FIELDS: dict[str, Callable[[Any], Any]] = {
    "positive": _buttons,
    "negative": _buttons,
    "axis": _axis,
    "pad": lambda value: to_integer(value, 0, MOST_PADS - 1),
}
