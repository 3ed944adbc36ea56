"""One field of every entity that has a component, or of some, as a NumPy array. NumPy loads when this module does."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sparklight._core import Core
from sparklight._state.cells import Cell
from sparklight._state.component import Component
from sparklight._state.counterparts import unknown_field
from sparklight._state.fields import Kind
from sparklight._state.problems import Invalid, shown
from sparklight.errors import SparklightError
from sparklight.world._columns import Column, component_with_rows, packed_ids
from sparklight.world._edits import path_of, set_field
from sparklight.world._query import Query
from sparklight.world._views import Entity
from sparklight.world.levels import transaction

# Those that have a component, those of a query, or those in a list or an array of ids.
Entities: TypeAlias = "type | str | Query[Any] | NDArray[np.integer[Any]] | Sequence[Entity | str | int]"

# Any other kind of field makes an array of objects, each as `get` gives it.
_DTYPES: dict[Kind, np.dtype[Any]] = {
    Kind.BOOL: np.dtype(np.bool_),
    Kind.U8: np.dtype(np.uint8),
    Kind.U16: np.dtype(np.uint16),
    Kind.I32: np.dtype(np.int32),
    Kind.U32: np.dtype(np.uint32),
    Kind.I64: np.dtype(np.int64),
    Kind.U64: np.dtype(np.uint64),
    Kind.F32: np.dtype(np.float32),
    Kind.F64: np.dtype(np.float64),
}


def _cell(component: Component, field: str) -> Cell:
    cells = component.codec.cells
    cell = cells.get(field.replace(".", "/")) if isinstance(field, str) else None
    if cell is None:
        cause = unknown_field(component.codec.layout, field, cells)
        raise SparklightError("E_PATH_NOT_FOUND", f"{component.name}: {cause}")
    return cell


def _shape(column: Column, cell: Cell) -> tuple[int, ...]:
    return (column.count,) if cell.field.count == 1 else (column.count, cell.field.count)


def ids(core: Core, key: Any) -> NDArray[np.int64]:
    return np.frombuffer(Column(core, component_with_rows(core, key)).ids(), np.int64)


def read(core: Core, key: Any, field: str, entities: Any = None) -> NDArray[Any]:
    component = component_with_rows(core, key)
    cell = _cell(component, field)
    column = Column(core, component, None if entities is None else packed_ids(core, entities))
    if cell.field.kind in _DTYPES:
        return np.frombuffer(column.gather(cell), _DTYPES[cell.field.kind]).reshape(_shape(column, cell))
    return np.fromiter(column.values(cell), object, column.count)


def edit(core: Core, key: Any, field: str, values: Any, entities: Any = None) -> None:
    """Writes a column, and between steps tells the journal."""
    chosen = () if entities is None else (np.frombuffer(packed_ids(core, entities), np.int64),)
    recorded = (getattr(key, "__name__", key), field, values, *chosen)
    core.edit("set_column", recorded, write, core, key, field, values, *chosen)


def write(core: Core, key: Any, field: str, values: Any, entities: Any = None) -> None:
    component = component_with_rows(core, key)
    cell, name = _cell(component, field), f"{component.name}/{field}"
    if cell.read_only:
        raise SparklightError("E_BAD_VALUE", f"{component.name}: {component.codec.refusal(cell.key)}")
    if cell.field.kind not in _DTYPES:
        _write_objects(core, component, cell, values, entities)
        return
    try:
        array = np.asarray(values)
    except (TypeError, ValueError) as error:
        raise SparklightError("E_BAD_VALUE", f"{name} needs an array: {error}") from None
    column = _targets(core, component, entities)
    if array.shape != _shape(column, cell) and (array.size or column.count):
        message = f"{name} needs an array of shape {_shape(column, cell)}, not {array.shape}"
        raise SparklightError("E_BAD_VALUE", message)
    column.scatter(cell, _numbers(array, _DTYPES[cell.field.kind], name).tobytes())


def _targets(core: Core, component: Component, entities: Any) -> Column:
    if entities is None:
        return Column(core, component)
    column = Column(core, component, packed_ids(core, entities))
    column.refuse_repeats()
    return column


def _numbers(array: NDArray[Any], dtype: np.dtype[Any], name: str) -> NDArray[Any]:
    """The values as float64 for a float field, and otherwise as `dtype`, which must hold each exactly."""
    if array.size and array.dtype.kind not in ("b" if dtype.kind == "b" else "fiu"):
        wanted = "true or false" if dtype.kind == "b" else "numbers"
        raise SparklightError("E_BAD_VALUE", f"{name} needs {wanted}, not values of type {array.dtype}")
    if dtype.kind == "f" or dtype == array.dtype or not array.size:
        return array.astype(np.float64 if dtype.kind == "f" else dtype, copy=False)
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    if not (low <= array.min().item() and array.max().item() <= high and (array == array // 1).all()):
        raise SparklightError("E_BAD_VALUE", f"{name} needs integers from {low} to {high}")
    return array.astype(dtype)


def _write_objects(core: Core, component: Component, cell: Cell, values: Any, entities: Any) -> None:
    items = list(values) if hasattr(values, "__len__") and not isinstance(values, str) else None
    column = _targets(core, component, entities)
    if items is None or len(items) != column.count:
        given = shown(values if items is None else items)
        raise SparklightError("E_BAD_VALUE", f"{component.name}/{cell.key} needs {column.count} values, not {given}")
    with transaction(core):
        for (slot, index), old, value in zip(column.places(), column.values(cell), items, strict=True):
            try:
                if old is not None or value is not None:
                    set_field(core, component, slot, index, cell, value)
            except Invalid as bad:
                raise bad.error(path_of(core, component, slot, index)) from None
