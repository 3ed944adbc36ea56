"""Finds the entities and the files that an entity's components name. They are JSON that has yet to be checked."""

from collections.abc import Callable
from functools import lru_cache
from itertools import starmap
from typing import Any

from sparklight._core import Core
from sparklight._state.fields import Checked, Field, Kind, Layout, Rule
from sparklight._state.values import json_text, json_value
from sparklight.game.animation.addresses import keys_of
from sparklight.game.tiles.layouts import TILE_MAP
from sparklight.jsonfile import pointer
from sparklight.world.field_types import ENTITY, FieldType

Components = dict[str, Any]
_Change = Callable[[str], Any]
_Tween = Callable[[dict[str, Any]], dict[str, Any]]
_Track = Callable[[str, Any], tuple[str, Any]]


class Inner:
    """A reference to an entity of the same instance, by its place there."""

    __slots__ = ("index",)

    def __init__(self, index: int) -> None:
        self.index = index


class InnerPath(str):
    """An animated path into such an entity. It is a string, so that a patch can merge the tracks that it keys."""

    __slots__ = ()


def split_path(path: str) -> tuple[Inner | str | None, list[str]]:
    """The entity that an animated path names, if any, and the keys after that."""
    keys = keys_of(path)
    if not path.startswith("/entities/"):
        return None, keys
    return Inner(int(keys[1][1:])) if type(path) is InnerPath else keys[1], keys[2:]


def with_courses(core: Core, components: Components, tween: _Tween, track: _Track) -> Components:
    """A copy in which each row of the Tween, and each path and its keys in the Animation, have been changed."""

    def row(given: Any) -> Any:
        if type(given) is list:
            return list(map(row, given))
        return tween(given) if type(given) is dict and isinstance(given.get("path"), str) else given

    def clip(given: Any) -> Any:
        if type(given) is not dict or type(given.get("tracks")) is not dict:
            return given
        return given | {"tracks": dict(starmap(track, given["tracks"].items()))}

    if "Tween" in components and core.components["Tween"] is core.built_in["Tween"]:
        components = components | {"Tween": row(components["Tween"])}
    played = components.get("Animation")
    is_built_in = core.components["Animation"] is core.built_in["Animation"]
    if is_built_in and type(played) is dict and type(clips := played.get("clips")) is dict:
        components = components | {"Animation": played | {"clips": {key: clip(each) for key, each in clips.items()}}}
    return components


def with_references(core: Core, components: Components, change: Callable[[Any], Any]) -> Components:
    """A copy in which each name, "#id" and Inner in an entity field or an animated path has gone through `change`."""

    def followed(value: Any, kind: FieldType | None) -> Any:
        if kind is ENTITY:
            return change(value) if type(value) in (str, Inner) else value
        if kind is None or kind.is_leaf:
            return value
        if type(value) is dict:
            return {key: followed(each, kind.part(key)) for key, each in value.items()}
        return [followed(each, kind.part(0)) for each in value] if type(value) is list else value

    def led(path: str) -> str:
        entity, keys = split_path(path)
        if entity is None or (found := change(entity)) is entity:
            return path
        if type(found) is Inner:
            return InnerPath(pointer("entities", f"#{found.index}", *keys))
        return pointer("entities", found, *keys)

    if "Tween" in components or "Animation" in components:
        components = with_courses(
            core, components, lambda row: row | {"path": led(row["path"])}, lambda path, keys: (led(path), keys)
        )
    return _with_fields(core, components, _entity_fields, lambda value, field: followed(value, _type_of(field)))


def with_files(core: Core, components: Components, change: _Change, done: dict[Checked, Checked]) -> Components:
    """The same for the paths in built-in components. A TileMap's tiles and tilesets each have a `texture`.

    `done` remembers what became of those of a Tiled map, which all its layers share.
    """

    def path(value: Any) -> Any:
        return change(value) if type(value) is str and value else value

    def pictured(value: Any) -> Any:
        return value | {"texture": path(value["texture"])} if type(value) is dict and "texture" in value else value

    def followed(value: Any, field: Field) -> Any:
        if field.kind is Kind.TEXT:
            return path(value)
        if type(value) is Checked:
            if value not in done:
                done[value] = Checked(json_text(followed(json_value(value.text), field)))
            return done[value]
        if type(value) is dict:
            return {key: pictured(each) for key, each in value.items()}
        return list(map(pictured, value)) if type(value) is list else value

    own = {name: each for name, each in components.items() if core.components.get(name) is core.built_in.get(name)}
    return components | _with_fields(core, own, _file_fields, followed)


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
    pictured = ("tiles", "tilesets") if layout is TILE_MAP else ()
    return tuple(each for each in layout.fields.values() if each.rule is Rule.PATH or each.name in pictured)
