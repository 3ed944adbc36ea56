"""The classes of the built-in components, made from their layouts. `tools/world_reference.py` writes their stub."""

from typing import Any, ClassVar

from sparklight._physics.d2.layouts import COMPONENTS
from sparklight._state.fields import Field, Kind, Layout, Rule
from sparklight._state.problems import Invalid, unknown
from sparklight._state.vectors import Vec2
from sparklight.world.declarations import Declaration
from sparklight.world.field_types import VEC2, ListOf
from sparklight.world.layouts import SPRITE


class BuiltInDeclaration(Declaration):
    def __init__(self, cls: type, layout: Layout) -> None:
        super().__init__(cls)
        self.layout = layout

    def typed(self, field: Field) -> Any:
        return ListOf(VEC2) if field.rule is Rule.POINTS else None


class BuiltIn:
    """A component that no entity has yet. It holds only the fields that it was given; a world checks their values."""

    __slots__ = ("_given",)
    __sparklight__: ClassVar[Declaration]

    def __init__(self, **fields: Any) -> None:
        keys = self.__sparklight__.codec.keys
        for key in fields:
            if key not in keys:
                raise Invalid(f"{type(self).__name__}: {unknown('field', key, keys)}").error()
        self._given = fields

    def _given_fields(self) -> dict[str, Any]:
        return self._given

    def __eq__(self, other: object) -> bool:
        if other.__class__ is not self.__class__:
            return NotImplemented
        cells = self.__sparklight__.codec.keys.items()
        keys = [key for key, cell in cells if not cell.read_only and not cell.field.computed]
        return all(getattr(self, key) == getattr(other, key) for key in keys)

    def __repr__(self) -> str:
        fields = ", ".join(f"{key}={value!r}" for key, value in self._given_fields().items())
        return f"{type(self).__name__}({fields})"

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return _rebuild, (self.__class__, dict(self._given_fields()))


def _rebuild(cls: type[BuiltIn], fields: dict[str, Any]) -> BuiltIn:
    return cls(**fields)


def _attribute(key: str, field: Field, variant: str | None) -> property:
    is_own = key == field.name
    is_vector = is_own and field.kind is Kind.F32 and field.count == 2 and field.rule is not Rule.ORDERED

    def read(self: BuiltIn) -> Any:
        has_default = is_own and (not field.only or self._given.get(variant or "") in field.only)
        value = self._given.get(key, field.default if has_default else None)
        if value is not None and is_own and field.count > 1:
            return Vec2(*value) if is_vector else tuple(value)
        return value

    return property(read, lambda self, value: self._given.__setitem__(key, value), doc=field.doc)


def _declare(layout: Layout) -> Declaration:
    cls: Any = type(layout.name, (BuiltIn,), {"__slots__": (), "__doc__": layout.doc, "__module__": __name__})
    declaration = cls.__sparklight__ = BuiltInDeclaration(cls, layout)
    for key, cell in declaration.codec.keys.items():
        setattr(cls, key, _attribute(key, cell.field, layout.variant))
    return declaration


BUILT_IN = {layout.name: _declare(layout) for layout in (*COMPONENTS, SPRITE)}
globals().update({name: declaration.cls for name, declaration in BUILT_IN.items()})
