"""Describes little-endian structs. The kernel's rows, the bots' header, the Rust SDK and the docs follow from these."""

import struct
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

_CODES = {"u32": "I", "i32": "i", "f32": "f", "u64": "Q", "i64": "q", "f64": "d"}
LARGE = 1e15  # No product of a few such numbers overflows.


class Field(NamedTuple):
    """A stored state is refused unless each element is within `bounds`, or is a row of the table that it names."""

    name: str
    type: "str | Struct"
    doc: str = ""
    length: int = 1
    bounds: tuple[float, float] | str = (-LARGE, LARGE)

    @property
    def size(self) -> int:
        return self.length * (self.type.size if isinstance(self.type, Struct) else int(self.type[1:]) // 8)


class Struct:
    """All of its words have one width, so it has no padding, and another byte order is one loop away."""

    def __init__(self, name: str, doc: str, *fields: Field) -> None:
        self.name, self.doc, self.fields = name, doc, fields
        self.offsets: dict[str, int] = {}
        self.size = 0
        for field in fields:
            self.offsets[field.name] = self.size
            self.size += field.size

    @cached_property
    def words(self) -> list[Field]:
        """The field of each word."""
        each_once = (field.type.words if isinstance(field.type, Struct) else [field] for field in self.fields)
        return [word for field, words in zip(self.fields, each_once, strict=True) for word in words * field.length]

    @cached_property
    def _format(self) -> struct.Struct:
        return struct.Struct("<" + "".join(_CODES[str(word.type)] for word in self.words))

    def rows(self, data: bytes) -> list[dict[str, Any]]:
        return [self._read(iter(words)) for words in self._format.iter_unpack(data)]

    def _read(self, words: Iterator[Any]) -> dict[str, Any]:
        row = {}
        for name, kind, _, length, _ in self.fields:
            values = [kind._read(words) if isinstance(kind, Struct) else next(words) for _ in range(length)]
            row[name] = values if length > 1 else values[0]
        return row

    def pack(self, row: Mapping[str, Any]) -> bytes:
        """What is left out, of the fields or of a list, is zero."""
        return self._format.pack(*self._flat(row))

    def _flat(self, row: Mapping[str, Any]) -> Iterator[Any]:
        for name, kind, _, length, _ in self.fields:
            given = [] if name not in row else list(row[name]) if length > 1 else [row[name]]
            if isinstance(kind, Struct):
                for each in given:
                    yield from kind._flat(each)
                yield from [0] * (len(kind.words) * (length - len(given)))
            else:
                yield from given + [0] * (length - len(given))
