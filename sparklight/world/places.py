"""What a path leads to. Each kind of place knows how to read, write, patch and remove itself."""

from collections.abc import Iterable, Mapping
from typing import Any, NoReturn

from sparklight._core import Core
from sparklight._state.problems import Invalid, hint, shown
from sparklight.errors import SparklightError
from sparklight.jsonfile import MAX_DEPTH, pointer
from sparklight.world.field_types import FieldType


class Place:
    """Its methods run with the core held. They raise SparklightError, or Invalid with paths from `anchor`."""

    def __init__(self, core: Core, parts: tuple[str, ...]) -> None:
        self.core, self.parts = core, parts

    @property
    def path(self) -> str:
        return pointer(*self.parts)

    @property
    def anchor(self) -> str:
        return self.path

    @property
    def field_type(self) -> FieldType | None:
        """The type that a script declared for the value here, if it is a container."""
        return None

    def read(self) -> Any:
        raise NotImplementedError

    def peek(self) -> Any:
        """Like `read`, but the value may be shared, and must not be changed."""
        return self.read()

    def write(self, value: Any) -> None:
        raise SparklightError("E_BAD_VALUE", f"{self.path or 'the world as a whole'} cannot be set", self.path)

    def load(self, value: Any) -> None:
        """Takes a level's value of a feature's key."""
        self.write(value)

    def patch(self, changes: Any) -> None:
        if isinstance(changes, Mapping):
            changes = merged(self.read() if self.exists() else None, changes, self.field_type)
        self.write(changes)

    def remove(self) -> None:
        self.read()
        raise SparklightError("E_BAD_VALUE", f"{self.path or 'the world as a whole'} cannot be removed", self.path)

    def child(self, key: str) -> "Place":
        return Inside(self, (key,))

    def exists(self) -> bool:
        try:
            self.peek()
        except SparklightError as error:
            if error.code != "E_PATH_NOT_FOUND":
                raise
            return False
        return True


def not_found(parts: Iterable[str], cause: str) -> NoReturn:
    path = pointer(*parts)
    raise SparklightError("E_PATH_NOT_FOUND", f"{path}: {cause}", path)


def merged(target: Any, changes: Any, field_type: FieldType | None = None, depth: int = 0) -> Any:
    """A JSON merge patch: objects merge by key, null removes a key or clears a field, and anything else replaces."""
    if not isinstance(changes, Mapping):
        return changes
    if depth > MAX_DEPTH:
        raise Invalid(f"the patch is nested more than {MAX_DEPTH} levels deep, or contains itself", is_limit=True)
    result = dict(target) if isinstance(target, dict) else {}
    for key, value in changes.items():
        if value is None and not (field_type and field_type.keeps_null(key)):
            result.pop(key, None)
        else:
            result[key] = merged(result.get(key), value, field_type and field_type.part(key), depth + 1)
    return result


def list_index(key: str, length: int) -> int | None:
    is_index = key.isascii() and key.isdigit() and len(key) < 12 and (key == "0" or key[0] != "0")
    return int(key) if is_index and int(key) < length else None


class Inside(Place):
    """A part of another place's JSON value. Changing it rewrites that value whole."""

    def __init__(self, outer: Place, keys: tuple[str, ...]) -> None:
        self.core, self.parts, self.outer, self.keys = outer.core, outer.parts + keys, outer, keys

    @property
    def anchor(self) -> str:
        return self.outer.anchor

    @property
    def field_type(self) -> FieldType | None:
        return self._type_at(len(self.keys))

    def child(self, key: str) -> Place:
        return Inside(self.outer, (*self.keys, key))

    def _type_at(self, levels: int) -> FieldType | None:
        found = self.outer.field_type
        for key in self.keys[:levels]:
            found = found and found.part(key)
        return found

    def _key(self, container: Any, depth: int) -> Any:
        """The key or index that the path has at this depth, which the container must have."""
        key = self.keys[depth]
        if isinstance(container, dict):
            if key in container:
                return key
            cause = f"there is no key {shown(key)}{hint(key, container)}"
        elif isinstance(container, list):
            if (index := list_index(key, len(container))) is not None:
                return index
            cause = f"a list of {len(container)} has no element {shown(key)}"
        else:
            cause = f"{shown(container)} has nothing inside it"
        not_found(self.outer.parts + self.keys[: depth + 1], cause)

    def _descend(self, value: Any, levels: int) -> Any:
        for depth in range(levels):
            value = value[self._key(value, depth)]
        return value

    def peek(self) -> Any:
        return self._descend(self.outer.peek(), len(self.keys))

    def read(self) -> Any:
        return _copy(self.peek())

    def write(self, value: Any) -> None:
        whole, last = self.outer.read(), len(self.keys) - 1
        container = self._descend(whole, last)
        if isinstance(container, dict):
            container[self.keys[last]] = value
        elif isinstance(container, list) and self.keys[last] == "-":
            container.append(value)
        else:
            container[self._key(container, last)] = value
        self.outer.write(whole)

    def remove(self) -> None:
        whole, last = self.outer.read(), len(self.keys) - 1
        container = self._descend(whole, last)
        key, container_type = self._key(container, last), self._type_at(last)
        if container_type and container_type.keeps_null(key):
            container[key] = None
        else:
            del container[key]
        self.outer.write(whole)


def _copy(value: Any) -> Any:
    if type(value) is dict:
        return {key: _copy(item) for key, item in value.items()}
    return [_copy(item) for item in value] if type(value) is list else value


class Foreign(Place):
    """A field or component that a world of the other dimensions would have: not there, and a bad thing to write."""

    def __init__(self, core: Core, parts: tuple[str, ...], reason: str) -> None:
        self.core, self.parts, self.reason = core, parts, reason

    def read(self) -> Any:
        not_found(self.parts, self.reason)

    def write(self, value: Any) -> None:
        raise Invalid(self.reason)

    def child(self, key: str) -> Place:
        return self


class ReadOnly(Place):
    def __init__(self, core: Core, parts: tuple[str, ...], value: Any, reason: str) -> None:
        self.core, self.parts, self.value, self.reason = core, parts, value, reason

    def read(self) -> Any:
        return self.value

    def write(self, value: Any) -> None:
        raise Invalid(f"it is read-only: {self.reason}")
