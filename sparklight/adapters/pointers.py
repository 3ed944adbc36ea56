"""Paths into the plain values of a simulation that is no World."""

import re
from collections.abc import Mapping
from typing import Any

from sparklight.errors import SparklightError
from sparklight.jsonfile import unescaped
from sparklight.words import suggest
from sparklight.world.plain import plain


def value_at(document: Any, path: str) -> Any:
    """A copy of what a JSON Pointer names in nested values, as JSON values. Raises `E_PATH_NOT_FOUND`."""
    if not isinstance(path, str) or path[:1] not in ("", "/"):
        raise SparklightError("E_PATH_NOT_FOUND", f'a path starts with "/", and {path!r} does not')
    value, walked = document, ""
    for part in path.split("/")[1:]:
        key = unescaped(part)
        value = value if isinstance(value, Mapping | list | tuple) else plain(value)
        keys = {str(each): each for each in value} if isinstance(value, Mapping) else {}
        if key in keys:
            value = value[keys[key]]
        elif isinstance(value, list | tuple) and re.fullmatch("0|[1-9][0-9]{0,17}", key) and int(key) < len(value):
            value = value[int(key)]
        else:
            message = f'{path}: there is no "{key}" in {walked or "the state"}{suggest(key, keys)}'
            raise SparklightError("E_PATH_NOT_FOUND", message, path)
        walked += f"/{part}"
    return plain(value)
