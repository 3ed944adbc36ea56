"""Checks of the arguments of World's methods. Each refusal is E_BAD_VALUE, and names the argument."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from sparklight._state.problems import Invalid, shown
from sparklight._state.values import to_number
from sparklight.errors import SparklightError
from sparklight.files import resolve
from sparklight.world._views import Entity

_T = TypeVar("_T")


def checked(name: str, convert: Callable[..., _T], *arguments: Any) -> _T:
    """The result of one of the `to_...` conversions."""
    try:
        return convert(*arguments)
    except Invalid as bad:
        code = "E_LIMIT" if bad.problems[0].is_limit else "E_BAD_VALUE"
        raise SparklightError(code, f"{name}: {bad.problems[0].message}") from None


def path_text(path: object) -> str:
    text = os.fspath(path) if isinstance(path, os.PathLike) else path
    if not isinstance(text, str):
        raise SparklightError("E_BAD_VALUE", f"a file's path is a str or a Path, not {shown(path)}")
    return text


def function(value: _T, name: str) -> _T:
    if not callable(value):
        raise SparklightError("E_BAD_VALUE", f"{name} must be a function, not {shown(value)}")
    return value


def absolute(path: object) -> Path:
    return resolve(Path(), path_text(path))


def sequence(values: object, name: str) -> tuple[Any, ...]:
    if not isinstance(values, Iterable) or isinstance(values, str | Entity):
        raise SparklightError("E_BAD_VALUE", f"{name} must be a list, not {shown(values)}")
    return tuple(values)


def vector(values: object, dimensions: int, name: str) -> list[float]:
    if len(parts := sequence(values, name)) != dimensions:
        raise SparklightError("E_BAD_VALUE", f"{name}: expected {dimensions} numbers in a {dimensions}D world")
    return [checked(name, to_number, each) for each in parts]


def entities(values: object, name: str) -> tuple[Any, ...]:
    """Entities or their names. One alone need not be in a list."""
    return (values,) if isinstance(values, str | Entity) else sequence(values, name)
