"""A match's snapshot as bytes: a line, and then compressed parts, each after its size."""

import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, Self

from sparklight.arena.tables import TABLES
from sparklight.errors import SparklightError
from sparklight.storage.container import inflated

_FIRST_LINE, _NUMBER = b"sparklight-arena 1\n", struct.Struct("<I")


@contextmanager
def parsing() -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, LookupError, SyntaxError, RecursionError, struct.error, zlib.error) as error:
        raise SparklightError("E_SNAPSHOT_FILE", f"the snapshot is damaged: {error}") from None


class Snapshot(NamedTuple):
    tables: list[bytes]
    banked_nanoseconds: int
    memories: dict[int, bytes]  # Of the pilots, by entity. They are saved, and not hashed.

    def __bytes__(self) -> bytes:
        memories = (_NUMBER.pack(entity) + memory for entity, memory in sorted(self.memories.items()))
        parts = [*self.tables, _NUMBER.pack(self.banked_nanoseconds), *memories]
        return _FIRST_LINE + zlib.compress(b"".join(_NUMBER.pack(len(each)) + each for each in parts), 4)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Call it while `parsing`."""
        if not isinstance(data, bytes) or not data.startswith(_FIRST_LINE):
            raise ValueError("it is not a match's")
        content, parts, at = inflated(data[len(_FIRST_LINE) :]), list[bytes](), 0
        while at < len(content) and len(parts) < 1000:
            start = at + _NUMBER.size
            at = start + _NUMBER.unpack_from(content, at)[0]
            parts.append(content[start:at])
        if at != len(content):
            raise ValueError("it is cut short, or goes on after its end")
        banked, *memories = parts[len(TABLES) :]
        by_entity = {_NUMBER.unpack_from(each)[0]: each[_NUMBER.size :] for each in memories}
        return cls(parts[: len(TABLES)], _NUMBER.unpack(banked)[0], by_entity)
