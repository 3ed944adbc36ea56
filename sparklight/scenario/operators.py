"""The comparisons of assertions. Each is built once, into a function of the actual value."""

import fnmatch
import operator
import re
from collections.abc import Callable
from typing import Any, Literal

from sparklight.scenario.report import show

NumberOp = Literal["eq", "ne", "gt", "ge", "lt", "le", "approx"]
Op = Literal["eq", "ne", "gt", "ge", "lt", "le", "approx", "exists", "missing", "contains"]

DEFAULT_TOLERANCE = 1e-6
ORDERINGS = {"gt": operator.gt, "ge": operator.ge, "lt": operator.lt, "le": operator.le}

_WORDS = {
    "eq": "be",
    "ne": "differ from",
    "gt": "be greater than",
    "ge": "be at least",
    "lt": "be less than",
    "le": "be at most",
    "contains": "contain",
}


def is_number(value: Any) -> bool:
    return type(value) is float or (isinstance(value, (int, float)) and type(value) is not bool)


def alike(actual: Any, expected: Any, tolerance: float = 0) -> bool:
    """Equality of JSON values: numbers by value, to within `tolerance`, and `true` is not 1."""
    if is_number(expected):
        return is_number(actual) and (actual == expected or (tolerance > 0 and abs(actual - expected) <= tolerance))
    if isinstance(expected, list):
        return (
            isinstance(actual, (list, tuple))
            and len(actual) == len(expected)
            and all(alike(ours, theirs, tolerance) for ours, theirs in zip(actual, expected, strict=True))
        )
    if isinstance(expected, dict):
        return (
            isinstance(actual, dict)
            and actual.keys() == expected.keys()
            and all(alike(actual[key], value, tolerance) for key, value in expected.items())
        )
    return bool(actual == expected) and not is_number(actual)


def comparison(op: str, expected: Any, tolerance: float) -> Callable[[Any], bool]:
    """The test for any op but `exists` and `missing`, which are about the path."""
    if op in ORDERINGS:
        in_order = ORDERINGS[op]
        return lambda actual: is_number(actual) and in_order(actual, expected)
    if op == "contains":
        return lambda actual: _contains(actual, expected)
    if op == "approx":
        return lambda actual: alike(actual, expected, tolerance)
    if op == "ne":
        return lambda actual: not alike(actual, expected)
    return lambda actual: alike(actual, expected)


def describe(op: str, expected: Any, tolerance: float) -> str:
    """The comparison in words, to follow "expected x to"."""
    if op == "approx":
        return f"be within {tolerance:g} of {show(expected)}"
    return f"{_WORDS[op]} {show(expected)}"


def _contains(actual: Any, expected: Any) -> bool:
    if isinstance(actual, (list, tuple)):
        return any(alike(element, expected) for element in actual)
    return isinstance(actual, (str, dict)) and isinstance(expected, str) and expected in actual


def name_test(pattern: str) -> Callable[[str], object]:
    """Only `*` is a wildcard."""
    return re.compile(fnmatch.translate(re.sub(r"[\[?]", r"[\g<0>]", pattern))).match
