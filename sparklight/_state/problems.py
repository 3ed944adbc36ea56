"""What is wrong with a value. Checks gather every problem; the entry point that was called gives them a code."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from sparklight.errors import SparklightError
from sparklight.jsonfile import pointer
from sparklight.words import suggest

MOST_LISTED = 500
_MOST_CANDIDATES = 2000  # Finding the nearest of more names takes longer than the mistake is worth.


class Problem(NamedTuple):
    path: str
    message: str
    is_limit: bool = False
    file: str | None = None


class Invalid(Exception):
    """Problems, with paths from the value that was being checked. It never reaches users."""

    def __init__(self, message: str, *parts: object, is_limit: bool = False) -> None:
        self.problems = [Problem(pointer(*parts), message, is_limit)]

    def under(self, *parts: object) -> list[Problem]:
        """The problems, with paths from a value further out."""
        prefix = pointer(*parts)
        return [problem._replace(path=prefix + problem.path) for problem in self.problems]

    def error(self, path: str = "") -> SparklightError:
        """The error of an edit at `path`."""
        return coded("E_BAD_VALUE", [problem._replace(path=path + problem.path) for problem in self.problems])


def gathered(problems: list[Problem]) -> Invalid:
    invalid = Invalid("")
    invalid.problems = problems
    return invalid


def coded(code: str, problems: list[Problem]) -> SparklightError:
    """One error that lists the problems. A value past a limit makes it E_LIMIT."""
    lines = [": ".join(filter(None, (each.file, each.path, each.message))) for each in problems[:MOST_LISTED]]
    if len(problems) > MOST_LISTED:
        lines.append(f"and {len(problems) - MOST_LISTED:,} more")
    message = lines[0] if len(lines) == 1 else "\n  ".join([f"{len(problems):,} problems:", *lines])
    if any(problem.is_limit for problem in problems):
        code = "E_LIMIT"
    return SparklightError(code, message, problems[0].path or None)


def shown(value: Any) -> str:
    """A value as a message quotes it: short, and in JSON's words where it is JSON."""
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, str):
        return '"' + value[:60].encode(errors="backslashreplace").decode() + "..." * (len(value) > 60) + '"'
    if isinstance(value, int) and value.bit_length() > 128:
        return "a huge integer"
    if isinstance(value, int | float):
        return str(value)
    if isinstance(value, list | tuple):
        return f"a list of {len(value)}"
    return "an object" if isinstance(value, dict) else f"a value of type {type(value).__name__}"


def respellings(name: str) -> tuple[str, str]:
    """The name with its accents joined to their letters, and apart from them. Editors save either."""
    return unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name)


def hint(word: object, known: Iterable[str]) -> str:
    """` (did you mean "x"?)`, or nothing."""
    candidates = tuple(known)
    return _nearest(word, candidates) if isinstance(word, str) and len(candidates) <= _MOST_CANDIDATES else ""


def unknown(what: str, word: object, known: Iterable[str]) -> str:
    """Says that there is no such key, field or component, and gives the nearest one, or else all of them."""
    names = tuple(known)
    listing = f" (known: {', '.join(names)})" if 0 < len(names) <= 24 else ""
    return f"unknown {what} {shown(word)}{hint(word, names) or listing}"


# A generated scene repeats one mistake many times.
_nearest = lru_cache(maxsize=64)(suggest)
