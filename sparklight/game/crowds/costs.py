"""Reads a grid's costs, from rows of text or of numbers, into a byte for each cell."""

from typing import Any

from sparklight._state.problems import Invalid, shown
from sparklight._state.values import to_integer, to_list
from sparklight.game.crowds._navigation import MOST_CELLS

HIGHEST_COST = 255

_SYMBOLS = "#. 0123456789"
_COST_OF_SYMBOL = bytes.maketrans(_SYMBOLS.encode(), bytes([0, 1, 1, *range(10)]))


def packed_costs(value: Any) -> tuple[bytes, int]:
    """The bytes, and the width of a row. Raises Invalid."""
    if getattr(value, "ndim", 0) == 2 and value.size and value.dtype.kind in "biuf":
        return _from_array(value), value.shape[1]
    rows = to_list(value)
    first = _row(rows[0], 0) if len(rows) else b""
    _check_size(len(rows), len(first))
    packed = [first, *(_row(row, index) for index, row in enumerate(rows) if index)]
    for index, row in enumerate(packed):
        if len(row) != len(first):
            raise Invalid(f"row {index} has {len(row)} cells, and the first has {len(first)}")
    return b"".join(packed), len(first)


def _from_array(array: Any) -> bytes:
    _check_size(*array.shape)
    is_cost = (array >= 0) & (array <= HIGHEST_COST)
    if array.dtype.kind == "f":
        is_cost &= array == array.round()
    if not is_cost.all():
        index = int(is_cost.all(axis=1).argmin())
        _row(array[index], index)  # It raises, and names the value.
    return bytes(array.astype("uint8").tobytes())


def _check_size(height: int, width: int) -> None:
    if not width * height:
        raise Invalid("a grid needs at least one cell")
    if width * height > MOST_CELLS:
        raise Invalid(f"a grid has at most {MOST_CELLS:,} cells, not {width:,} × {height:,}", is_limit=True)


def _row(row: Any, index: int) -> bytes:
    if isinstance(row, str):
        if stray := row.strip(_SYMBOLS):
            raise Invalid(f'row {index} has {shown(stray[0])}; a cell is "#", ".", a space or a digit')
        return row.encode().translate(_COST_OF_SYMBOL)
    try:
        cells = row if isinstance(row, bytes) else list(to_list(row))
        try:
            return bytes(cells)
        except (TypeError, ValueError):
            return bytes(to_integer(cell, 0, HIGHEST_COST) for cell in cells)
    except Invalid as bad:
        raise Invalid(f"in row {index}, {bad.problems[0].message}") from None
