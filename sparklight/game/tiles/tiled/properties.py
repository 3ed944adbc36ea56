"""Custom properties, and those of them that the engine acts on."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sparklight._state.fields import Checked
from sparklight._state.problems import Invalid, shown
from sparklight._state.values import json_value, to_json
from sparklight.game.tiles.tiled.documents import Node
from sparklight.jsonfile import MAX_DEPTH

Properties = dict[str, Any]


class ObjectId(int):
    """The value of a property of the type `object`."""


def properties_of(node: Node, folder: Path, key: str = "properties") -> Properties:
    """Files are given from the map's `folder`."""
    given = node.values.get(key)
    if type(given) is not dict:
        return {each.text("name"): _value(each, folder) for each in node.children(key)}
    types = node.child("propertytypes").values  # JSON had this form before Tiled 1.2, and has it in a class.
    typed = {name: {"value": value, "type": types.get(name, "")} for name, value in given.items()}
    return {name: _value(Node(each, node.file, f"{node.path}/{key}"), folder) for name, each in typed.items()}


def _value(node: Node, folder: Path) -> Any:
    match node.text("type", "string"):
        case "int":
            return node.integer("value", None, -(2**53), 2**53)
        case "float":
            return node.number("value")
        case "bool":
            return node.flag("value")
        case "color":
            color = node.color("value")
            return color and color.removesuffix("ff")
        case "file":
            return node.path_from(folder, "value")
        case "object":
            return ObjectId(node.integer("value", 0))
        case "class":
            return properties_of(node, folder, "value")
        case "list":
            return [_value(each, folder) for each in node.children("value")]
    return node.values.get("value", "")


def merged(under: Any, over: Any) -> Any:
    """Objects merge by key."""
    under = json_value(under.text) if type(under) is Checked else under
    if type(under) is not dict or type(over) is not dict:
        return over
    return under | {key: merged(under.get(key), value) for key, value in over.items()}


def section(node: Node, properties: Properties, name: str) -> dict[str, Any]:
    """The object that the property `name` holds, with each `name.key.key` laid over it."""
    found: dict[str, Any] = {}
    for key in sorted(key for key in properties if key == name or key.startswith(f"{name}.")):
        value, parts = _parsed(node, key, properties[key]), key.split(".")[1:]
        if len(parts) > MAX_DEPTH:
            node.fail(f"the property {shown(key)} is nested more than {MAX_DEPTH} levels deep", is_limit=True)
        for part in reversed(parts):
            value = {part: value}
        found = merged(found, value) if type(value) is dict else found
    return found


def _parsed(node: Node, key: str, value: Any) -> Any:
    if type(value) is not str or not value.lstrip().startswith(("{", "[")):
        return value
    try:
        return to_json(json.loads(value))
    except ValueError as error:
        if "." not in key:  # Else it may be a field's text.
            node.fail(f"the property {shown(key)} begins like JSON, but is not: {error}")
        return value
    except Invalid as bad:
        node.fail(f"the property {shown(key)}: {bad.problems[0].message}", is_limit=bad.problems[0].is_limit)
    except RecursionError:
        node.fail(f"the property {shown(key)} is nested more than {MAX_DEPTH} levels deep", is_limit=True)


def with_objects(value: Any, change: Callable[[int], Any]) -> Any:
    """A copy in which each ObjectId has gone through `change`."""
    if type(value) is dict:
        return {key: with_objects(each, change) for key, each in value.items()}
    if type(value) is list:
        return [with_objects(each, change) for each in value]
    return change(value) if type(value) is ObjectId else value


def own(properties: Properties) -> Properties:
    """What is left for the game to read."""
    kept = {key: each for key, each in properties.items() if not key.startswith(("components.", "scene."))}
    return with_objects(kept, int)  # type: ignore[no-any-return]
