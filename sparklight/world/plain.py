"""Another engine's values as JSON's. A `repr` will not do for them: NumPy's and pygame's round, and skip items."""

import dataclasses
import json
from collections.abc import Mapping, Set
from contextlib import suppress
from enum import Enum
from typing import Any


def plain(value: Any) -> Any:
    """A copy, with text for keys. Only what has no parts to be read becomes its `repr`."""
    if value is None or type(value) in (str, int, float, bool):
        return value
    if isinstance(value, Mapping):
        return {str(key): plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    if isinstance(value, Set):  # Its own order changes from one process to the next.
        members = sorted(map(plain, value), key=json.dumps)
        with suppress(TypeError):
            return sorted(members)
        return members
    if isinstance(value, Enum):
        return plain(value.value)
    if isinstance(value, type | bytes):
        return repr(value)
    if hasattr(value, "tolist") and type(listed := value.tolist()) is not type(value):
        return plain(listed)
    if isinstance(value, str | int | float):
        return value
    if dataclasses.is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
    with suppress(TypeError, LookupError):  # pygame's vectors, rects and colours are of no abstract class.
        return [plain(value[index]) for index in range(len(value))]
    return repr(value)
