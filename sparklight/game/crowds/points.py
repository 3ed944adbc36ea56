"""Checks of the points and distances that crowds are asked about. NumPy loads only for a column of them."""

from collections.abc import Iterable, Iterator, Set
from numbers import Real
from typing import Any, TypeAlias

from sparklight._state.problems import Invalid, shown
from sparklight._state.values import to_list, to_number
from sparklight.errors import SparklightError
from sparklight.world._columns import MOST_ROWS
from sparklight.world.arguments import checked

Point: TypeAlias = Iterable[float]

FARTHEST = 1e30  # Well inside float32, in which positions are kept.


def point(name: str, value: Any, dimensions: int | None = None) -> tuple[float, ...]:
    return checked(name, _to_point, value, (dimensions,) if dimensions else (2, 3))


def _to_point(value: Any, sizes: tuple[int, ...]) -> tuple[float, ...]:
    parts = tuple(map(to_number, to_list(value)))
    if len(parts) not in sizes:
        raise Invalid(f"expected a point of {' or '.join(map(str, sizes))} numbers, not of {len(parts)}")
    if max(map(abs, parts)) > FARTHEST:
        raise Invalid(f"a coordinate is at most {FARTHEST:g}", is_limit=True)
    return parts


def one_or_more(name: str, value: Any, dimensions: int) -> list[tuple[float, ...]]:
    """A point, or any number of them."""
    items = list(value) if isinstance(value, Iterator | Set) else checked(name, to_list, value)
    is_one = len(items) > 0 and isinstance(items[0], Real)
    return [point(name, each, dimensions) for each in ([items] if is_one else items)]


def packed_points(name: str, values: Any, dimensions: int, dtype: str) -> bytes:
    import numpy as np

    try:
        array = np.asarray(values)
    except (TypeError, ValueError) as error:
        raise SparklightError("E_BAD_VALUE", f"{name} needs an array: {error}") from None
    if array.shape == (0,):
        return b""
    if array.dtype.kind not in "fiu" or array.shape[1:] != (dimensions,):
        given = f"{array.dtype} of shape {array.shape}" if array.ndim else shown(values)
        raise SparklightError("E_BAD_VALUE", f"{name} needs numbers of shape (n, {dimensions}), not {given}")
    if len(array) > MOST_ROWS:
        raise SparklightError("E_LIMIT", f"{name} may have at most {MOST_ROWS:,} points, not {len(array):,}")
    if array.size and not -FARTHEST <= float(array.min()) <= float(array.max()) <= FARTHEST:
        for row, each in enumerate(array.tolist()):
            point(f"{name}, in row {row}", each)
    return array.astype(dtype, copy=False).tobytes()


def distance(name: str, value: Any) -> float:
    """Infinity stands for any."""
    if isinstance(value, float) and value >= 0:
        return min(float(value), 4 * FARTHEST)
    number = checked(name, to_number, value)
    if number < 0:
        raise SparklightError("E_BAD_VALUE", f"{name}: it must be 0 or more, not {number:g}")
    return min(number, 4 * FARTHEST)
