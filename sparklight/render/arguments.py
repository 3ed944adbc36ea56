"""Checks of the values that callers hand to the picture functions."""

import os
import reprlib
from collections.abc import Collection, Iterable, Mapping
from numbers import Real
from pathlib import Path

from sparklight._raster.canvas import MAX_SIDE
from sparklight.errors import SparklightError
from sparklight.words import suggest


def bad_value(name: str, expected: str, found: object) -> SparklightError:
    return SparklightError("E_BAD_VALUE", f"{name} must be {expected}, not {reprlib.repr(found)}")


def number(name: str, value: object, low: float, high: float, expected: str) -> float:
    if isinstance(value, Real) and not isinstance(value, bool):
        try:
            if low <= float(value) <= high:
                return float(value)
        except OverflowError:
            pass
    raise bad_value(name, expected, value)


def whole_number(name: str, value: object, low: int, high: int) -> int:
    expected = f"a whole number from {low} to {high}"
    result = number(name, value, low, high, expected)
    if not result.is_integer():
        raise bad_value(name, expected, value)
    return int(result)


def picture_size(width: object, height: object) -> tuple[int, int]:
    return whole_number("width", width, 1, MAX_SIDE), whole_number("height", height, 1, MAX_SIDE)


def items(name: str, value: object, expected: str, count: int | None = None) -> list[object]:
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping):
        result = list(value)
        if count is None or len(result) == count:
            return result
    raise bad_value(name, expected, value)


def file_path(value: object) -> Path:
    if isinstance(value, str | os.PathLike):
        return Path(value).absolute()
    raise bad_value("path", "a str or a Path", value)


def refuse_unknown_keys(name: str, given: Iterable[object], known: Collection[str]) -> None:
    for key in given:
        if key not in known:
            hint = suggest(str(key), known) or f"; it takes {', '.join(known)}"
            raise SparklightError("E_BAD_VALUE", f"{name} has no key {key!r}{hint}")
