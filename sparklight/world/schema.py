"""The JSON Schema of scenes, for editors. It is made from the same descriptions that the engine checks scenes by."""

from typing import Any

from sparklight._state.fields import Access, Field, Kind, Layout, Rule
from sparklight._state.layouts import MAX_ENTITIES
from sparklight.game import features
from sparklight.game.controls import bindings
from sparklight.game.feature import named
from sparklight.world.dimensions import DIMENSIONS, Dimensions
from sparklight.world.layouts import BACKDROP
from sparklight.world.scene import KEYS
from sparklight.world.settings import BOUNDS

Schema = dict[str, Any]

# What each key of a scene means. The docs' table is made from it too.
MEANINGS = {
    "version": "The format's version, which is 1. It is the only key that is required.",
    "extends": "A scene file whose keys are this one's defaults, and whose entities come first.",
    "dimensions": "2, unless given, or 3.",
    "step_hz": "Fixed steps a second.",
    "gravity": "An acceleration, in the scene's units. y is up.",
    "units_per_meter": "Scales every tolerance and speed limit, so that a game in pixels behaves like one in metres.",
    "substeps": "The solver's passes in each step. More make stacks and joints stiffer, and cost time.",
    "sleep": "Whether bodies at rest fall asleep.",
    "background": "The colour behind everything.",
    **{name: key.meaning for name, key in features.KEYS.items()},
    "assets": "The folder of textures. Unless given, the scene's own.",
    "scripts": "Python files that declare components, resources and systems.",
    "camera": "What pictures show. Its fields depend on `dimensions`.",
    "input": "For each action, the `positive` and `negative` keys or buttons, an `axis`, and which `pad`.",
    "resources": "Named JSON values: game state that belongs to no entity.",
    "entities": "A list of objects, each with an optional unique `name` and its `components`; or a `prefab`.",
    "$schema": "Ignored. It tells an editor where this schema is.",
    "description": "Ignored.",
}

_TEXT: Schema = {"type": "string"}
_TEXTS: Schema = {"type": "array", "items": _TEXT}
_LEAST = {
    Rule.POSITIVE: {"exclusiveMinimum": 0},
    Rule.EXTENT: {"exclusiveMinimum": 0},
    Rule.NOT_NEGATIVE: {"minimum": 0},
    Rule.SPAN: {"minimum": 0},
    Rule.RECTANGLE: {"minimum": 0},
}


def _rows(element: Schema, least: int, most: int | None = None) -> Schema:
    return {"items": {"type": "array", "items": element, "minItems": least} | ({"maxItems": most} if most else {})}


_LISTS: dict[Rule | None, Schema] = {
    Rule.POINTS: _rows({"type": "number"}, 2, 2),
    Rule.POINTS_3D: _rows({"type": "number"}, 3, 3),
    Rule.TRIANGLES: _rows({"type": "integer", "minimum": 0}, 3, 3),
    Rule.HEIGHTS: _rows({"type": "number"}, 2) | {"minItems": 2},
}


def scene_schema() -> Schema:
    """Components that it does not know are allowed, since scripts declare their own."""
    keys: dict[str, Schema] = {
        "version": {"const": 1},
        "extends": _TEXT,
        "dimensions": {"enum": list(DIMENSIONS), "default": 2},
        **{name: _field(field) for name, field in (DIMENSIONS[2].settings.fields | BACKDROP.fields).items()},
        "gravity": {"type": "array"},
        "assets": _TEXT,
        "scripts": _TEXTS,
        "camera": {"type": "object"},
        "input": {"type": "object", "additionalProperties": bindings.schema()},
        "resources": {"type": "object"},
        "entities": {"type": "array", "items": _entry(), "maxItems": MAX_ENTITIES},
    }
    definitions = {f"in{count}d": _in_dimensions(each) for count, each in DIMENSIONS.items()}
    for name, each in features.KEYS.items():
        keys[name] = named(each.schema)()
        definitions |= keys[name].pop("$defs", {})
    for key, (low, high) in BOUNDS.items():
        keys[key] |= {"minimum": low, "maximum": high}
    properties = {key: keys.get(key, {}) | {"description": MEANINGS[key]} for key in KEYS}
    header = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "Sparklight scene"}
    return header | _object(properties, ["version"]) | _by_dimensions() | {"$defs": definitions}


def _entry() -> Schema:
    keys: dict[str, Schema] = {
        "name": {"type": ["string", "null"], "minLength": 1, "not": {"type": "string", "pattern": "^#[0-9]+$"}},
        "components": {"type": "object"},
        "description": {},
        "prefab": _TEXT | {"description": "A scene file, whose entities are placed here. `components` patches them."},
        "position": {"description": "Where the prefab's origin goes."},
        "rotation": {"description": "How the prefab is turned about its origin."},
    }
    return _object(keys) | {"dependentRequired": {"position": ["prefab"], "rotation": ["prefab"]}}


def _by_dimensions() -> Schema:
    """A scene that extends another may inherit either number."""
    plane, space = ({"$ref": f"#/$defs/in{count}d"} for count in DIMENSIONS)
    inherits = {"required": ["extends"], "not": {"required": ["dimensions"]}}
    return {
        "if": {"properties": {"dimensions": {"const": 3}}, "required": ["dimensions"]},
        "then": space,
        "else": {"if": inherits, "then": {"anyOf": [plane, space]}, "else": plane},
    }


def _in_dimensions(dimensions: Dimensions) -> Schema:
    own = {layout.name: _component(layout) for layout in dimensions.components}
    entity = {"properties": {"components": {"properties": own, "additionalProperties": {"type": "object"}}}}
    pose = next(layout for layout in dimensions.components if layout.name == "Transform").fields
    instance = {"properties": {key: _field(pose[key]) for key in ("position", "rotation")}}  # A patch may be partial.
    entry = {"if": {"required": ["prefab"]}, "then": instance, "else": entity}
    gravity = _field(dimensions.settings.fields["gravity"])
    return {"properties": {"gravity": gravity, "camera": _row(dimensions.camera), "entities": {"items": entry}}}


def _object(properties: dict[str, Schema], required: list[str] | None = None) -> Schema:
    schema = {"type": "object", "properties": properties, "additionalProperties": False}
    return schema | {"required": required} if required else schema


def _or_null(schema: Schema) -> Schema:
    if "type" not in schema:
        return {"anyOf": [schema, {"type": "null"}]} if schema else schema
    types = schema["type"]
    return schema | {"type": [*types, "null"] if isinstance(types, list) else [types, "null"]}


def _component(layout: Layout) -> Schema:
    row = _row(layout)
    either = {"anyOf": [row, {"type": "array", "items": row, "minItems": 1}]} if layout.many else row
    return either | {"description": layout.doc}


def _row(layout: Layout) -> Schema:
    fields = [field for field in layout.fields.values() if field.access is not Access.HIDDEN]
    properties: dict[str, Schema] = {}
    for field in fields:
        group, _, key = field.name.rpartition("/")
        if not group:
            properties[key] = _field(field)
        elif group not in properties:
            properties[group] = _group([each for each in fields if each.name.startswith(f"{group}/")])
    own = [field for field in fields if "/" not in field.name]
    schema = _object(properties, [field.name for field in own if field.required and not field.only])
    if read_only := [field.name for field in own if field.access is Access.READ]:
        schema["dependentRequired"] = dict.fromkeys(read_only, read_only)
    if layout.variant:
        schema["allOf"] = [_variant(layout.variant, name, fields) for name in layout.fields[layout.variant].choices]
    return schema


def _group(fields: list[Field]) -> Schema:
    """The flag of an object's first field says whether the object is null, not the field."""
    keys = {field.name.rpartition("/")[2]: field for field in fields}
    properties = {key: _field(field, fields[0].given) for key, field in keys.items()}
    return _or_null(_object(properties, [key for key, field in keys.items() if field.required]))


def _variant(key: str, name: str, fields: list[Field]) -> Schema:
    foreign = [field.name.partition("/")[0] for field in fields if field.only and name not in field.only]
    required = [field.name for field in fields if field.required and name in field.only and "/" not in field.name]
    then = {"properties": {each: {"type": "null"} for each in foreign}, "required": required}
    is_default = next(field for field in fields if field.name == key).default == name
    return {"if": {"properties": {key: {"const": name}}, "required": [] if is_default else [key]}, "then": then}


def _field(field: Field, flag_of_group: str | None = None) -> Schema:
    schema = _element(field)
    if field.count > 1:
        schema = {"type": "array", "items": schema, "minItems": field.count, "maxItems": field.count}
    is_optional_name = field.kind in (Kind.ENTITY, Kind.TEXT) and field.default is None and not field.required
    if is_optional_name or field.given not in (None, flag_of_group):
        schema = _or_null(schema)
    if field.default is not None:
        schema["default"] = list(field.default) if field.count > 1 else field.default
    if field.access is Access.READ:
        schema["readOnly"] = True
    return schema | {"description": field.doc} if field.doc else schema


def _element(field: Field) -> Schema:
    least = _LEAST.get(field.rule, {}) if field.rule else {}
    match field.kind:
        case Kind.BOOL:
            return {"type": "boolean"}
        case Kind.ENUM:
            return {"type": "string", "enum": list(field.choices)}
        case Kind.F32 | Kind.F64:
            return {"type": "number", **least}
        case Kind.COLOR:
            return {"type": "string", "pattern": "^#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$"}
        case Kind.ENTITY | Kind.TEXT:
            return dict(_TEXT)
        case Kind.JSON:
            return {"type": "array", **_LISTS[field.rule]} if field.rule in _LISTS else dict(field.schema or {})
    low = -(1 << 8 * field.width - 1) if field.kind in (Kind.I32, Kind.I64) else 0
    return {"type": "integer", "minimum": low, "maximum": low + (1 << 8 * field.width) - 1, **least}
