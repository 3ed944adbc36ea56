"""Finds the entities and the files that an entity's components name. They are JSON that has yet to be checked."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from sparklight._core import Core
from sparklight._state.fields import Field, Kind, Layout, Rule
from sparklight.world.field_types import ENTITY, FieldType

Components = dict[str, Any]
_Change = Callable[[str], Any]


class Inner:
    """A reference to an entity of the same instance, by its place there."""

    __slots__ = ("index",)

    def __init__(self, index: int) -> None:
        self.index = index


def with_references(core: Core, components: Components, change: Callable[[Any], Any]) -> Components:
    """A copy in which each name, "#id" and Inner in a field for an entity has gone through `change`."""

    def followed(value: Any, kind: FieldType | None) -> Any:
        if kind is ENTITY:
            return change(value) if type(value) in (str, Inner) else value
        if kind is None or kind.is_leaf:
            return value
        if type(value) is dict:
            return {key: followed(each, kind.part(key)) for key, each in value.items()}
        return [followed(each, kind.part(0)) for each in value] if type(value) is list else value

    return _with_fields(core, components, _entity_fields, lambda value, field: followed(value, _type_of(field)))


def with_files(core: Core, components: Components, change: _Change) -> Components:
    """The same for the paths in built-in components. In a JSON field, those are the strings under a key `texture`."""

    def followed(value: Any, is_path: bool) -> Any:
        if type(value) is dict:
            return {key: followed(each, key == "texture") for key, each in value.items()}
        if type(value) is list and not {dict, list}.isdisjoint(map(type, value)):
            return [followed(each, False) for each in value]
        return change(value) if is_path and type(value) is str and value else value

    own = {name: each for name, each in components.items() if core.components.get(name) is core.built_in.get(name)}
    return components | _with_fields(
        core, own, _file_fields, lambda each, field: followed(each, field.kind is Kind.TEXT)
    )


def _with_fields(
    core: Core,
    components: Components,
    fields_of: Callable[[Layout], tuple[Field, ...]],
    change: Callable[[Any, Field], Any],
) -> Components:
    changed = dict(components)
    for name, value in components.items():
        for field in fields_of(core.components[name].codec.layout) if name in core.components else ():
            value = changed[name] = _with_field(value, field.name, field, change)
    return changed


def _with_field(row: Any, path: str, field: Field, change: Callable[[Any, Field], Any]) -> Any:
    if type(row) is list:
        return [_with_field(each, path, field, change) for each in row]
    key, _, rest = path.partition("/")
    if type(row) is not dict or key not in row:
        return row
    return row | {key: _with_field(row[key], rest, field, change) if rest else change(row[key], field)}


def _type_of(field: Field) -> FieldType | None:
    return ENTITY if field.kind is Kind.ENTITY else field.form if isinstance(field.form, FieldType) else None


@lru_cache(maxsize=256)
def _entity_fields(layout: Layout) -> tuple[Field, ...]:
    return tuple(field for field in layout.fields.values() if (kind := _type_of(field)) and not kind.is_leaf)


@lru_cache(maxsize=256)
def _file_fields(layout: Layout) -> tuple[Field, ...]:
    fields = layout.fields.values()
    return tuple(each for each in fields if each.rule is Rule.PATH or (each.kind is Kind.JSON and each.rule is None))
