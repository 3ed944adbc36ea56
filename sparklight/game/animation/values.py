"""What can be animated: a number, up to four of them, a colour, or true and false."""

import re
from enum import IntEnum
from typing import Any, NamedTuple

from sparklight._state.problems import Invalid, shown

_LARGEST = 1e30  # No curve overshoots from here to the end of float32.
_COLOR = re.compile(r"#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})")


class Shape(IntEnum):
    """Up to FOUR, it is how many numbers there are. values.pxi has the same."""

    ONE = 1
    TWO = 2
    THREE = 3
    FOUR = 4
    COLOR = 5
    SWITCH = 6

    @property
    def words(self) -> str:
        names = {Shape.ONE: "a number", Shape.COLOR: "a colour", Shape.SWITCH: "true or false"}
        return names.get(self, f"a list of {self.value} numbers")


class Parsed(NamedTuple):
    shape: Shape
    parts: tuple[float, ...]  # A colour's are its four bytes.


def parsed(value: Any) -> Parsed:
    """From a JSON value. Raises Invalid."""
    if type(value) is bool:
        return Parsed(Shape.SWITCH, (value,))
    if type(value) is str and _COLOR.fullmatch(value):
        digits = value[1:] if len(value) > 5 else "".join(digit * 2 for digit in value[1:])
        return Parsed(Shape.COLOR, tuple(bytes.fromhex(digits.ljust(8, "f"))))
    parts = tuple(value) if type(value) is list and 2 <= len(value) <= 4 else (value,)
    for part in parts:
        if type(part) not in (int, float):
            expected = 'a number, a list of 2 to 4 numbers, a colour such as "#ff8800", or true or false'
            raise Invalid(f"expected {expected}, not {shown(value)}")
        if not -_LARGEST <= part <= _LARGEST:
            raise Invalid(f"an animated number lies within ±{_LARGEST:g}", is_limit=True)
    return Parsed(Shape(len(parts)), parts)
