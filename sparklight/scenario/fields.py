"""The base of every object in a scenario file, and the field types that several of them share."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from sparklight.world.commands import PATH_PATTERN

# Editors read these patterns as JavaScript, whose \w is ASCII only. So a name's pattern lists what it cannot hold:
# ASCII and Latin-1 punctuation, the symbol blocks, emoji and wide spaces. Python's $ allows a last newline.
NAME_PATTERN = r"^(?!\.+$)[^\x00-,/:-@\[-^`{-\xbf\u2000-\u2bff\u3000\ufeff" + "\U0001f000-\U0001faff" + r"]+$(?!\n)"
HASH_PATTERN = r"^[0-9a-fA-F]{16}$(?!\n)"

PATTERN_MEANINGS = {
    NAME_PATTERN: 'a name of letters, digits, "_", "-" and ".", and not of dots alone',
    HASH_PATTERN: "16 hex digits",
    PATH_PATTERN: 'a path that starts with "/", such as "/resources/score"',
}

Name = Annotated[str, Meta(pattern=NAME_PATTERN, max_length=200)]
WorldPath = Annotated[str, Meta(pattern=PATH_PATTERN, description="A JSON Pointer into the world.")]
Count = Annotated[int, Meta(ge=0)]
PositiveCount = Annotated[int, Meta(ge=1)]
NotNegative = Annotated[float, Meta(ge=0)]
Number = int | float  # an integer stays one, so that it can be written to an integer field

# Under these keys are the game's own values, which reach it as they were written.
_FREE_FORM_KEYS = frozenset(
    {"scene", "value", "values", "point", "points", "components", "fields", "message", "arguments"}
)


class Model(Struct, forbid_unknown_fields=True):
    """A `__post_init__` checks what involves several fields, and raises ValueError."""


def with_whole_numbers(value: Any) -> Any:
    """15.0 as 15. Past 2^53 a float has lost digits, so it stays one, and is refused as a seed."""
    if isinstance(value, dict):
        return {key: each if key in _FREE_FORM_KEYS else with_whole_numbers(each) for key, each in value.items()}
    if isinstance(value, list):
        return [with_whole_numbers(each) for each in value]
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**53 else value
