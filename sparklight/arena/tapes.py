"""A match's decisions, compressed. Each word of an entity's programs is a column of differences, in planes of bytes."""

import struct
import zlib
from collections.abc import Iterator
from itertools import accumulate, pairwise

from sparklight.arena.abi import MOST_COMMANDS
from sparklight.arena.tables import MOST_ENTITIES, PROGRAM, STEP
from sparklight.storage.container import inflated

Tape = list[list[bytes]]
MOST_BYTES = 1 << 28
_HEAD_WORDS, _STEP_WORDS, _WORD = PROGRAM.offsets["steps"] // 4, len(STEP.words), 0xFFFFFFFF
_NUMBER = struct.Struct("<I")


def _planes(column: list[int]) -> Iterator[bytes]:
    """A small difference of either sign is a small number."""
    differences = ((after - before) & _WORD for before, after in pairwise([0, *column]))
    data = struct.pack(f"<{len(column)}I", *((each << 1 ^ -(each >> 31)) & _WORD for each in differences))
    return (data[plane::4] for plane in range(4))


def packed(tape: Tape) -> bytes:
    packer, parts = zlib.compressobj(9), []
    for programs in tape:
        rows = [struct.unpack(f"<{len(each) // 4}I", each) for each in programs]
        parts.append(packer.compress(_NUMBER.pack(len(rows))))
        for word in range(max(map(len, rows), default=0)):
            for plane in _planes([row[word] for row in rows if word < len(row)]):
                is_worth_own_code = len(plane) - plane.count(0) > 100
                parts += [packer.compress(plane), packer.flush(zlib.Z_BLOCK) if is_worth_own_code else b""]
    return b"".join(parts) + packer.flush()


class _Columns:
    def __init__(self, data: bytes) -> None:
        self.data, self.at = data, 0

    def take(self, size: int) -> bytes:
        self.at += size
        if self.at > len(self.data):
            raise ValueError("its decisions are cut short")
        return self.data[self.at - size : self.at]

    def column(self, length: int) -> list[int]:
        planes, data = self.take(4 * length), bytearray(4 * length)
        for plane in range(4):
            data[plane::4] = planes[plane * length : (plane + 1) * length]
        differences = (each >> 1 ^ -(each & 1) for each in struct.unpack(f"<{length}I", data))
        return [each & _WORD for each in accumulate(differences)]


def unpacked(data: bytes) -> Tape:
    """Raises ValueError or zlib.error. The kernel checks each program as it takes it."""
    columns, tape = _Columns(inflated(data, most=MOST_BYTES)), Tape()
    while columns.at < len(columns.data):
        counts = columns.column(_NUMBER.unpack(columns.take(_NUMBER.size))[0])
        if max(counts, default=0) > MOST_COMMANDS or len(tape) == MOST_ENTITIES:
            raise ValueError("it has too many commands in a decision, or too many entities")
        rows = [[count] for count in counts]
        for step in range(max(counts, default=0) + 1):
            having = [row for row in rows if row[0] >= step]
            words = [columns.column(len(having)) for _ in range(_STEP_WORDS if step else _HEAD_WORDS - 1)]
            for row, more in zip(having, zip(*words, strict=True), strict=True):
                row += more
        tape.append([struct.pack(f"<{len(row)}I", *row) for row in rows])
    return tape
