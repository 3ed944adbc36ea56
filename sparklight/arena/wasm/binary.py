"""Reads and writes the parts of WebAssembly's binary format that the host needs. Bad input raises ValueError."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

HEADER = b"\0asm\1\0\0\0"
CUSTOM, TYPES, IMPORTS, FUNCTIONS, TABLES, MEMORIES, GLOBALS, EXPORTS, CODE = 0, 1, 2, 3, 4, 5, 6, 7, 10
SECTION_ORDER = (1, 2, 3, 4, 5, 13, 6, 7, 8, 9, 12, 10, 11, CUSTOM)
FUNCTION, TABLE, MEMORY, GLOBAL = range(4)
I32, END, CALL, CALL_INDIRECT = 0x7F, 0x0B, 0x10, 0x11
NUMBER_TYPES = {I32: ("i32", 4), 0x7E: ("i64", 8), 0x7D: ("f32", 4), 0x7C: ("f64", 8), 0x7B: ("v128", 16)}
BLOCKS = (0x02, 0x03, 0x04)
MISC, SIMD, ATOMIC = 0xFC << 16, 0xFD << 16, 0xFE << 16

_Item = TypeVar("_Item")


def _span(first: int, last: int, value: tuple[int, int]) -> dict[int, tuple[int, int]]:
    return dict.fromkeys(range(first, last + 1), value)


# What follows each opcode: so many variable-length numbers, and then so many bytes.
_OPERANDS = {
    **dict.fromkeys((0x00, 0x01, 0x05, END, 0x0F, 0x1A, 0x1B, 0xD1), (0, 0)),
    **dict.fromkeys((*BLOCKS, 0x0C, 0x0D, CALL, 0x12, 0xD0, 0xD2), (1, 0)),
    **{CALL_INDIRECT: (2, 0), 0x13: (2, 0), 0x1C: (2, 0), 0x43: (0, 4), 0x44: (0, 8)},
    **_span(0x20, 0x26, (1, 0)),
    **_span(0x28, 0x3E, (2, 0)),
    **_span(0x3F, 0x42, (1, 0)),
    **_span(0x45, 0xC4, (0, 0)),
    **_span(MISC, MISC + 7, (0, 0)),
    **_span(MISC + 8, MISC + 17, (1, 0)),
    **dict.fromkeys((MISC + 8, MISC + 10, MISC + 12, MISC + 14), (2, 0)),
    **_span(SIMD, SIMD + 0x113, (0, 0)),
    **_span(SIMD, SIMD + 11, (2, 0)),
    **_span(SIMD + 12, SIMD + 13, (0, 16)),
    **_span(SIMD + 21, SIMD + 34, (0, 1)),
    **_span(SIMD + 84, SIMD + 91, (2, 1)),
    **_span(SIMD + 92, SIMD + 93, (2, 0)),
    **_span(ATOMIC, ATOMIC + 0x4E, (2, 0)),
    ATOMIC + 3: (0, 1),
}


class Signature(NamedTuple):
    parameters: list[int]
    results: list[int]


class Export(NamedTuple):
    name: str
    kind: int
    number: int


class Reader:
    def __init__(self, data: bytes) -> None:
        self.data, self.at = data, 0

    def take(self, size: int) -> bytes:
        self.at += size
        if self.at > len(self.data):
            raise ValueError("it is cut short")
        return self.data[self.at - size : self.at]

    def byte(self) -> int:
        return self.take(1)[0]

    def number(self) -> int:
        value = 0
        for shift in range(0, 70, 7):
            value |= ((byte := self.byte()) & 0x7F) << shift
            if byte < 0x80:
                return value
        raise ValueError("a number is too long")

    def sized(self) -> bytes:
        return self.take(self.number())

    def name(self) -> str:
        return self.sized().decode(errors="replace")

    def many(self, read: Callable[["Reader"], _Item]) -> list[_Item]:
        return [read(self) for _ in range(self.number())]

    def value_type(self) -> int:
        if (code := self.byte()) in (0x63, 0x64):
            self.number()
        return code

    def least_size(self) -> int:
        flags, least = self.byte(), self.number()
        for _ in range((flags & 1) + (flags >> 3 & 1)):
            self.number()
        return least

    def table(self) -> int:
        self.value_type()
        return self.least_size()

    def signature(self) -> Signature:
        if self.byte() != 0x60:
            raise ValueError("a type is no function's")
        return Signature(self.many(Reader.value_type), self.many(Reader.value_type))

    def imported(self) -> tuple[str, int]:
        """Its name and its kind."""
        name, kind = f"{self.name()}.{self.name()}", self.byte()
        if kind in (TABLE, GLOBAL):
            self.value_type()
        if kind > GLOBAL:
            self.byte()
        self.least_size() if kind in (TABLE, MEMORY) else self.number()
        return name, kind

    def export(self) -> Export:
        return Export(self.name(), self.byte(), self.number())

    def global_type(self) -> tuple[int, bool]:
        """And whether it is mutable."""
        kind, is_mutable = self.value_type(), bool(self.byte() & 1)
        while self.instruction() != END:
            pass
        return kind, is_mutable

    def instruction(self) -> int:
        opcode = self.byte()
        if opcode in (0xFC, 0xFD, 0xFE):
            opcode = opcode << 16 | self.number()
        if opcode != 0x0E and opcode not in _OPERANDS:
            raise ValueError(f"it has the unknown instruction {opcode:#x}")
        numbers, size = (self.number() + 1, 0) if opcode == 0x0E else _OPERANDS[opcode]
        for _ in range(numbers):
            self.number()
        self.take(size)
        return opcode


def sections(binary: bytes) -> Iterator[tuple[int, bytes]]:
    reader = Reader(binary)
    reader.take(len(HEADER))
    while reader.at < len(binary):
        yield reader.byte(), reader.sized()


def unsigned(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + unsigned(value >> 7)


def signed(value: int) -> bytes:
    return bytes([value & 0x7F]) if -0x40 <= value < 0x40 else bytes([value & 0x7F | 0x80]) + signed(value >> 7)


def sized(data: bytes) -> bytes:
    return unsigned(len(data)) + data
