"""Reads JSON as people save it, and refuses the rest with the file, line, column and cause.

A clean file costs one pass of the standard library's parser and one scan of its bytes. The slower,
explaining passes run only on a file that has given cause.
"""

import codecs
import gc
import json
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NoReturn

from sparklight._jsonscan import Survey
from sparklight.errors import SparklightError
from sparklight.reading import read_bytes

MAX_DEPTH = 64


_STRING = r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"'
_COMMENT = rf"{_STRING}|(//[^\n]*|/\*[\s\S]*?(?:\*/|\Z))"
_TRAILING_COMMA = rf"{_STRING}|[\[{{]\s*+,|(,)(?=\s*+[\]}}])"
_TOKEN = rf"({_STRING})(\s*+:)?|[{{}}]|NaN|-?Infinity|-?\d[\d.eE+-]*"

# What the text at a syntax error starts with, and what its author most likely meant.
_HINTS = (
    (r"\s*\Z", "the file ends too soon; is it cut short?"),
    (r"```", "this is a Markdown code fence; delete its line"),
    (r"['`]", "strings need double quotes"),
    (r"[“”„‘’«»]", 'this is a typographic quote; use a plain "'),
    (r"[−–—]", "this is a typographic dash; use a plain -"),
    (r"(True|False|None|TRUE|FALSE|NULL)\b", "JSON spells these true, false and null"),
    (r"#", "a comment starts with //, not #"),
    (r"\\", "write a backslash as \\\\, or use / in paths"),
    (r"[.+]\d", "a number starts with a digit or a minus sign"),
    (r"(<<<<<<<|=======|>>>>>>>)", "this is a merge conflict marker"),
    (r"\n", "a string is not closed on its line"),
)


def read_json(path: Path, io_code: str, schema_code: str) -> Any:
    """The file's value. An unreadable file raises `io_code`, bad text `schema_code`, and too much `E_LIMIT`."""
    data = read_bytes(path, io_code)
    try:
        with collector_paused():
            return _parse(decode(data))
    except RecursionError:
        raise SparklightError("E_LIMIT", f"{path} is nested more than {MAX_DEPTH} levels deep") from None
    except json.JSONDecodeError as error:
        raise SparklightError(schema_code, f"{path}, line {error.lineno}, column {error.colno}: {error.msg}") from None


def parse_line(data: bytes, code: str) -> Any:
    """One value in strict JSON and UTF-8, as a program writes it."""
    try:
        return _parse_strict(data.decode().removeprefix("\ufeff"))
    except RecursionError:
        raise SparklightError("E_LIMIT", f"the line is nested more than {MAX_DEPTH} levels deep") from None
    except UnicodeDecodeError as error:
        raise SparklightError(code, f"byte 0x{data[error.start]:02X}, at {error.start}, is not valid UTF-8") from None
    except json.JSONDecodeError as error:
        raise SparklightError(code, f"column {error.pos + 1}: {_with_hint(error)}".replace("the file", "it")) from None


def pointer(*parts: object) -> str:
    """The JSON Pointer with these keys and indices."""
    return "".join("/" + str(part).replace("~", "~0").replace("/", "~1") for part in parts)


def unescaped(part: str) -> str:
    """The key that one part of a JSON Pointer names."""
    return part.replace("~1", "/").replace("~0", "~")


@contextmanager
def collector_paused() -> Iterator[None]:
    """A large file's many small objects form no cycles, yet searching for them would take most of the time."""
    if was_enabled := gc.isenabled():  # Else another thread's pause could end just here, and this one never would.
        gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def decode(data: bytes) -> str:
    encoding = json.detect_encoding(data)
    if encoding == "utf-8-sig":
        data, encoding = data.removeprefix(codecs.BOM_UTF8), "utf-8"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        before = data[: error.start].decode(encoding, "replace")
        cause = f"byte 0x{data[error.start]:02X} is not valid {encoding.upper()}"
        advice = "the file is binary, or in a legacy code page such as Windows-1252; save it as UTF-8"
        raise json.JSONDecodeError(f"{cause}: {advice}", before, len(before)) from None
    # Some tools add a second byte-order mark, or pad the end.
    text = text.lstrip("\ufeff").rstrip("\0\x1a")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _parse(text: str) -> Any:
    if not text or text.isspace():
        raise json.JSONDecodeError("the file is empty", text, 0)
    try:
        return _parse_strict(text)
    except (json.JSONDecodeError, RecursionError) as error:
        if isinstance(error, RecursionError) and "/" not in text:  # No comment holds the brackets.
            raise
        for pattern in (_COMMENT, _TRAILING_COMMA):
            text = re.sub(pattern, _blank, text)
    try:
        return _parse_strict(text)
    except json.JSONDecodeError as error:
        raise json.JSONDecodeError(_with_hint(error), text, error.pos) from None


def _blank(match: re.Match[str]) -> str:
    """Spaces in place of a comment or comma, so that lines and columns stay true."""
    found = match[1]
    if found is None:
        return match[0]
    if found.startswith("/*") and not found[2:].endswith("*/"):
        raise json.JSONDecodeError("this comment is never closed", match.string, match.start())
    return re.sub(r"[^\n]", " ", found)


def _parse_strict(text: str) -> Any:
    survey = Survey(text)
    if survey.depth > MAX_DEPTH:
        raise RecursionError
    try:
        value = _loads(text, survey)
    except json.JSONDecodeError:
        raise
    except ValueError as error:  # from a hook, or an integer of thousands of digits: neither knows its place
        _check_tokens(text)
        raise json.JSONDecodeError(str(error), text, 0) from None
    if survey.is_doubtful:
        _check_tokens(text)
    return value


def _loads(text: str, survey: Survey) -> Any:
    """A duplicate key leaves the objects with fewer keys than the text. Counting is quicker than seeing each pair."""
    with suppress(ValueError):
        value = json.loads(text, object_hook=survey.note, parse_constant=_refuse)
        if not survey.missing_keys:
            return value
    return json.loads(text, object_pairs_hook=_object, parse_constant=_refuse)  # It stops at the first fault.


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) != len(pairs):
        raise ValueError("duplicate key")
    return result


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not allowed")


def _check_tokens(text: str) -> None:
    """Raises at the first duplicate key, number that is not finite, or half of a surrogate pair."""
    open_objects: list[set[str]] = []
    for match in re.finditer(_TOKEN, text):
        token, fault = match[0], None
        if token == "{":
            open_objects.append(set())
        elif token == "}":
            open_objects.pop()
        elif match[1]:
            string = json.loads(match[1])
            if re.search("[\ud800-\udfff]", string):
                fault = "this string has half of a surrogate pair, which is no character"
            elif match[2] and string in open_objects[-1]:
                fault = f"duplicate key {match[1]}"
            elif match[2]:
                open_objects[-1].add(string)
        elif token in ("NaN", "Infinity", "-Infinity"):
            fault = f"{token} is not allowed; numbers must be finite"
        elif _overflows(token):
            fault = f"the number {token[:20]}{'...' * (len(token) > 20)} is too large; numbers must be finite"
        if fault:
            raise json.JSONDecodeError(fault, text, match.start())


def _overflows(number: str) -> bool:
    try:
        return math.isinf(float(number))
    except ValueError:  # thousands of digits, and then a typo
        return True


def _with_hint(error: json.JSONDecodeError) -> str:
    if not error.msg[0].isupper() or error.msg.startswith(("NaN", "Infinity")):  # one of ours, complete already
        return error.msg
    message = error.msg[0].lower() + error.msg[1:].removesuffix(" at").removesuffix(" starting")
    for pattern, hint in _HINTS:
        if re.compile(pattern).match(error.doc, error.pos):
            return f"{message}: {hint}"
    character = error.doc[error.pos]
    if not character.isprintable():
        return f"{message}: found the invisible character U+{ord(character):04X}"
    found = error.doc[error.pos : error.pos + 20].partition("\n")[0]
    return f"{message}, at {found!r}"
