"""The live lists, dicts and dataclasses inside components. Each wraps one node of a field's decoded tree.

What goes in is copied, and a dict iterates in the order of its keys. A snapshot keeps neither sharing nor the order
of insertion, so the future must depend on neither.
"""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping, MutableSequence
from functools import total_ordering
from typing import TYPE_CHECKING, Any, SupportsIndex

from sparklight._state.problems import Invalid
from sparklight._state.values import to_text
from sparklight.world._trees import Live, LiveItems
from sparklight.world.impersonation import impersonate

if TYPE_CHECKING:
    from sparklight.world._views import View
    from sparklight.world.field_types import FieldType


class _Container(LiveItems):
    __slots__ = ()

    def _change(self, method: str, *arguments: Any) -> Any:
        self._tree.sync()
        result = getattr(self._node, method)(*arguments)
        self._tree.changed()
        return result

    def _taken(self, node: Any) -> Any:
        """An element that has left the container, as a plain value that outlives its entity."""
        value = self._item.view(node, self._tree, self._depth)
        return copy.deepcopy(value) if isinstance(value, Live) else value


@total_ordering
class LiveList(_Container, MutableSequence[Any]):
    __slots__ = ()

    def __setitem__(self, index: Any, value: Any) -> None:
        if type(index) is slice:
            self._change("__setitem__", index, [self._stored(each) for each in value])
        else:
            self._put(index, value)

    def __delitem__(self, index: Any) -> None:
        self._change("__delitem__", index)

    def __iter__(self) -> Iterator[Any]:
        self._tree.sync()
        view, tree, depth = self._item.view, self._tree, self._depth
        return (view(node, tree, depth) for node in self._node)

    def insert(self, index: SupportsIndex, value: Any) -> None:
        self._change("insert", index, self._stored(value))

    def append(self, value: Any) -> None:
        self._change("append", self._stored(value))

    def extend(self, values: Iterable[Any]) -> None:
        self._change("extend", [self._stored(value) for value in values])

    def pop(self, index: SupportsIndex = -1) -> Any:
        return self._taken(self._change("pop", index))

    def clear(self) -> None:
        self._change("clear")

    def reverse(self) -> None:
        self._change("reverse")

    def sort(self, *, key: Callable[[Any], Any] | None = None, reverse: bool = False) -> None:
        keys = list(self if key is None else map(key, self))
        order = sorted(range(len(keys)), key=keys.__getitem__, reverse=reverse)
        self._change("__setitem__", slice(None), [self._node[index] for index in order])

    def copy(self) -> list[Any]:
        return list(self)

    def __add__(self, other: Iterable[Any]) -> list[Any]:
        return [*self, *other]

    def __radd__(self, other: Iterable[Any]) -> list[Any]:
        return [*other, *self]

    def __mul__(self, times: int) -> list[Any]:
        return list(self) * times

    __rmul__ = __mul__

    def __eq__(self, other: object) -> bool:
        return list(self) == list(other) if isinstance(other, list | LiveList) else NotImplemented

    def __lt__(self, other: Iterable[Any]) -> bool:
        return list(self) < list(other)

    def __repr__(self) -> str:
        return repr(list(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


class LiveDict(_Container, MutableMapping[str, Any]):
    __slots__ = ()

    def __setitem__(self, key: str, value: Any) -> None:
        self._put(self._key(key), value)

    def __delitem__(self, key: str) -> None:
        self._change("__delitem__", key)

    def __iter__(self) -> Iterator[str]:
        self._tree.sync()
        return iter(sorted(self._node))

    def __reversed__(self) -> Iterator[str]:
        return reversed(list(self))

    def _key(self, key: Any) -> str:
        try:
            return to_text(key)
        except Invalid as bad:
            raise self._tree.error(Invalid(f"as a key, {bad.problems[0].message}")) from None

    def pop(self, key: str, *default: Any) -> Any:
        return default[0] if default and key not in self else self._taken(self._change("pop", key))

    def setdefault(self, key: str, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]  # The live copy, so that `setdefault(key, []).append(x)` is an edit.

    def update(self, *others: Any, **more: Any) -> None:
        self._change("update", {self._key(key): self._stored(value) for key, value in dict(*others, **more).items()})

    def clear(self) -> None:
        self._change("clear")

    def copy(self) -> dict[str, Any]:
        return dict(self)

    def __or__(self, other: Mapping[str, Any]) -> dict[str, Any]:
        return {**self, **other}

    def __ror__(self, other: Mapping[str, Any]) -> dict[str, Any]:
        return {**other, **self}

    def __ior__(self, other: Mapping[str, Any]) -> LiveDict:
        self.update(other)
        return self

    def __repr__(self) -> str:
        return repr(dict(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


class LiveCompound(MutableSequence[Any]):
    """A component that was given as a list. A change to the list rewrites it whole."""

    __slots__ = ("_first",)

    def __init__(self, first: View) -> None:
        self._first = first

    def __len__(self) -> int:
        return self._first._row_count()

    def __iter__(self) -> Iterator[Any]:
        return map(self._first._at, range(len(self)))

    def __getitem__(self, index: Any) -> Any:
        chosen = range(len(self))[index]
        return list(map(self._first._at, chosen)) if isinstance(chosen, range) else self._first._at(chosen)

    def _rewrite(self, method: str, *arguments: Any) -> Any:
        values = [copy.copy(view) for view in self]
        result = getattr(values, method)(*arguments)
        self._first._replace_list(values)
        return result

    def __setitem__(self, index: Any, value: Any) -> None:
        self._rewrite("__setitem__", index, value)

    def __delitem__(self, index: Any) -> None:
        self._rewrite("__delitem__", index)

    def insert(self, index: int, value: Any) -> None:
        self._rewrite("insert", index, value)

    def extend(self, values: Iterable[Any]) -> None:
        self._rewrite("extend", values)

    def pop(self, index: int = -1) -> Any:
        return self._rewrite("pop", index)

    def reverse(self) -> None:
        self._rewrite("reverse")

    def clear(self) -> None:
        self._rewrite("clear")

    def __eq__(self, other: object) -> bool:
        return list(self) == list(other) if isinstance(other, list | LiveCompound) else NotImplemented

    def __repr__(self) -> str:
        return repr(list(self))


def record_class(cls: type, fields: Mapping[str, FieldType]) -> type:
    """The live class of a dataclass that lies inside a component."""

    def accessor(name: str, field_type: FieldType) -> property:
        def read(self: Live) -> Any:
            self._tree.sync()
            return field_type.view(self._node[name], self._tree, self._depth)

        return property(read, lambda self, value: self._put(name, value, field_type))

    accessors = {name: accessor(name, field_type) for name, field_type in fields.items()}
    return impersonate(cls, Live, accessors)
