"""The classes of the built-in components, made from their layouts. `tools/world_reference.py` writes their stub.

One class serves both dimensions, with a declaration for each.
"""

from collections.abc import Sized
from typing import Any, ClassVar, NoReturn

from sparklight._state.counterparts import unknown_field
from sparklight._state.fields import Access, Field, Kind, Layout, Rule
from sparklight._state.problems import Invalid
from sparklight._state.quaternions import Quat
from sparklight._state.values import Keywords, shorten_calls
from sparklight._state.vectors import Vec2, Vec3
from sparklight.world.declarations import Declaration
from sparklight.world.dimensions import DIMENSIONS
from sparklight.world.field_types import FLOAT, INT, VEC2, VEC3, FieldType, ListOf

_VECTORS: dict[int, type[Vec2 | Vec3]] = {2: Vec2, 3: Vec3}
_LISTS = {
    Rule.POINTS: ListOf(VEC2),
    Rule.POINTS_3D: ListOf(VEC3),
    Rule.TRIANGLES: ListOf(ListOf(INT)),
    Rule.HEIGHTS: ListOf(ListOf(FLOAT)),
}


class BuiltInDeclaration(Declaration):
    def __init__(self, cls: type, layout: Layout) -> None:
        super().__init__(cls)
        self.layout = layout
        self.fields: dict[str, Field] = {}  # Each key that users see, with its first field.
        for field in layout.fields.values():
            if field.access is not Access.HIDDEN:
                self.fields.setdefault(field.name.partition("/")[0], field)

    def typed(self, field: Field) -> Any:
        return _LISTS.get(field.rule) if field.rule else field.form if isinstance(field.form, FieldType) else None

    def takes(self, key: str, value: Any) -> bool:
        """Whether it has this field, and the value is of that field's size or among its choices."""
        field = self.fields.get(key)
        if field is None or value is None or field.name != key or field.kind not in (Kind.ENUM, Kind.F32):
            return field is not None
        if field.choices:
            return isinstance(value, str) and value in field.choices
        return (len(value) if isinstance(value, Sized) and getattr(value, "ndim", 1) else 1) == field.count


def class_of(field: Field) -> type[Vec2 | Vec3 | Quat] | None:
    """What typed access gives for a field of several floats, unless that is a tuple."""
    if field.kind is not Kind.F32 or field.rule is Rule.ORDERED:
        return None
    return Quat if field.rule is Rule.QUATERNION else _VECTORS.get(field.count)


class BuiltIn(Keywords):
    """A component that no entity has yet. It holds only the fields that it was given; a world checks their values."""

    __slots__ = ()
    __sparklight__: ClassVar[BuiltInDeclaration]
    _declarations: ClassVar[tuple[BuiltInDeclaration, ...]]  # The 2D one is first. A view's class has only its own.
    _keys: ClassVar[dict[str, None]]

    def _refuse(self, key: str) -> NoReturn:
        cause = unknown_field(self.__sparklight__.layout, key, self._keys)
        raise Invalid(f"{type(self).__name__}: {cause}").error()

    def _given_fields(self) -> dict[str, Any]:
        return self._given

    def _declaration(self) -> BuiltInDeclaration:
        """The one whose defaults it shows: 2D's, unless it was given what only 3D takes."""
        first, last = self._declarations[0], self._declarations[-1]
        given = () if first is last else self._given.items()
        return last if any(last.takes(*each) and not first.takes(*each) for each in given) else first

    def _value(self, key: str, declaration: BuiltInDeclaration) -> Any:
        field, layout = declaration.fields.get(key), declaration.layout
        if field is None or field.name != key:
            return self._given.get(key)
        variant = layout.variant and self._given.get(layout.variant, layout.fields[layout.variant].default)
        value = self._given.get(key, field.default if not field.only or variant in field.only else None)
        if value is None or field.count == 1 or not declaration.takes(key, value):
            return value
        cls = class_of(field)
        return tuple(value) if cls is None else cls(*value)

    def __eq__(self, other: Any) -> bool:
        if other.__class__ is not self.__class__:
            return NotImplemented
        both = max(self._declaration(), other._declaration(), key=lambda each: each.layout.dimensions)
        fields = {key: field for key, field in both.fields.items() if field.access is Access.WRITE}
        pairs = ((field, self._value(key, both), other._value(key, both)) for key, field in fields.items())
        return all(mine == theirs or (field.computed and None in (mine, theirs)) for field, mine, theirs in pairs)

    def __repr__(self) -> str:
        fields = ", ".join(f"{key}={value!r}" for key, value in self._given_fields().items())
        return f"{type(self).__name__}({fields})"

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return _rebuild, (self.__class__, dict(self._given_fields()))


def _rebuild(cls: type[BuiltIn], fields: dict[str, Any]) -> BuiltIn:
    return cls(**fields)


def _attribute(key: str, doc: str) -> property:
    def read(self: BuiltIn) -> Any:
        declaration = self._declaration()
        return self._value(key, declaration if key in declaration.fields else self._declarations[-1])

    return property(read, lambda self, value: self._given.__setitem__(key, value), doc=doc)


def _declare(layouts: list[Layout]) -> Any:
    cls: Any = type(layouts[0].name, (BuiltIn,), {"__slots__": (), "__doc__": layouts[0].doc, "__module__": __name__})
    cls._declarations = tuple(BuiltInDeclaration(cls, layout) for layout in layouts)
    cls.__sparklight__ = cls._declarations[0]
    docs = {key: field.doc for each in cls._declarations for key, field in each.fields.items()}
    cls._keys = dict.fromkeys(docs)
    for key, doc in docs.items():
        setattr(cls, key, _attribute(key, doc))
    shorten_calls(cls)
    return cls


def _declare_all() -> dict[int, dict[str, Declaration]]:
    by_name: dict[str, list[Layout]] = {}
    for layout in (layout for each in DIMENSIONS.values() for layout in each.components):
        by_name.setdefault(layout.name, []).append(layout)
    of_layout = {each.layout: each for layouts in by_name.values() for each in _declare(layouts)._declarations}
    return {count: {one.name: of_layout[one] for one in each.components} for count, each in DIMENSIONS.items()}


BUILT_IN = _declare_all()  # By the number of dimensions, and then by name.
_CLASSES = {name: declaration.cls for each in BUILT_IN.values() for name, declaration in each.items()}
globals().update(_CLASSES)
__all__ = sorted(_CLASSES)
