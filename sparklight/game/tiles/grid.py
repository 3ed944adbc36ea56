"""A TileMap's `rows`, decoded. The state holds only their text, so hashes and snapshots never visit the cells."""

import json
import sys
from array import array
from collections.abc import Mapping
from typing import Any, NoReturn

from sparklight._state.problems import Invalid, gathered, shown
from sparklight._state.values import json_text, json_value, to_integer, to_list
from sparklight.game.tiles.layouts import MOST_CELLS, MOST_ROWS

_NATIVE_UTF_32 = f"utf-32-{sys.byteorder[0]}e"


class Grid:
    """It never changes. A cell is a character's code or a number; short rows are filled up with empty ones.

    `lines` has each row's JSON. Rows that `known` has are not decoded again.
    """

    def __init__(self, lines: list[str], is_text: bool, known: "Grid | None" = None) -> None:
        if len(lines) > MOST_ROWS:
            raise Invalid(f"a map has at most {MOST_ROWS:,} rows, and this one has {len(lines):,}", is_limit=True)
        self.lines, self.is_text = lines, is_text
        old: Mapping[str, bytes] = known.decoded if known and known.is_text == is_text else {}
        self.decoded: dict[str, bytes] = {line: old.get(line) or self._decode(line) for line in lines}
        self.width, self.height = max(map(len, self.decoded.values()), default=0) // 4, len(lines)
        if max(self.width, 1) * self.height > MOST_CELLS:
            message = f"a map has at most {MOST_CELLS:,} cells, and this one is {self.width:,} by {self.height:,}"
            raise Invalid(message, is_limit=True)
        self.cells = [self.decoded[line].ljust(4 * self.width, b"\0") for line in lines]

    @classmethod
    def from_text(cls, text: str, known: "Grid | None" = None) -> "Grid":
        """Raises Invalid, with paths from the rows."""
        try:
            if text.startswith("[[") and text.endswith("]]"):
                return cls([f"[{line}]" for line in text[2:-2].split("],[")], False, known)
            rows = json_value(text)
            if type(rows) is list and all(type(row) is str for row in rows):
                return cls(list(map(json_text, rows)), True, known)
        except (ValueError, TypeError, OverflowError):
            pass
        _explain(json_value(text))

    def _decode(self, line: str) -> bytes:
        if self.is_text:
            return str(json_value(line)).encode(_NATIVE_UTF_32)
        if "e" in line:  # An array would take true and false.
            raise TypeError
        return array("I", json.loads(line)).tobytes()

    def text(self) -> str:
        return f"[{','.join(self.lines)}]"

    def at(self, column: int, row: int) -> int:
        """0 outside the map."""
        if 0 <= column < self.width and 0 <= row < self.height:
            return int.from_bytes(self.cells[row][4 * column : 4 * column + 4], sys.byteorder)
        return 0

    def filled(self, columns: range, rows: range, cell: int) -> "Grid":
        lines = self.lines.copy()
        for row in rows:
            new, empty = (chr(cell), " ") if self.is_text else ([cell], [0])
            old = json_value(lines[row])
            start = old[: columns.start] + empty * (columns.start - len(old))
            lines[row] = json_text(start + new * len(columns) + old[columns.stop :])
        return Grid(lines, self.is_text, self)

    def distinct(self, columns: range, rows: range) -> set[int]:
        parts = (self.cells[row][4 * columns.start : 4 * columns.stop] for row in rows)
        return set(memoryview(b"".join(parts)).cast("I"))

    def places_of(self, cell: int) -> list[tuple[int, int]]:
        """In reading order."""
        wanted, found = cell.to_bytes(4, sys.byteorder), []
        for row, line in enumerate(self.cells):
            start = line.find(wanted)
            while start >= 0:
                if start % 4 == 0:
                    found.append((start // 4, row))
                start = line.find(wanted, start + 1)
        return found


def _explain(rows: Any) -> NoReturn:
    """Finds what made the quick way fail."""
    for index, row in enumerate(to_list(rows)):
        if type(row) not in (str, list):
            raise Invalid(f"a row is a string or a list of numbers, not {shown(row)}", index)
        if type(row) is not type(rows[0]):
            raise Invalid("the rows must be all strings, or all lists of numbers", index)
        for column, cell in enumerate(row if type(row) is list else ()):
            try:
                to_integer(cell, 0, 2**32 - 1)
            except Invalid as bad:
                raise gathered(bad.under(index, column)) from None
    raise Invalid("it is not in its canonical form")
