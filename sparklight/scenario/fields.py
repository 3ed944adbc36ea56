"""The base of every object in a scenario file, and the field types that several of them share."""

from typing import Annotated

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


class Model(Struct, forbid_unknown_fields=True):
    """A `__post_init__` checks what involves several fields, and raises ValueError."""
