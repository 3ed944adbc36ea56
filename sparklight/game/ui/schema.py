"""The JSON Schema of a scene's `ui`."""

from typing import Any

from sparklight.game.ui.layouts import NODE
from sparklight.world.schema import _field


def schema() -> dict[str, Any]:
    """A node's type may be left out, so it does not say which fields go with which."""
    fields = {name: _field(field) for name, field in NODE.fields.items() if not name.startswith("_")}
    fields["anchor"]["enum"].append(None)
    fields["padding"] |= {"type": ["array", "number"], "minimum": 0, "minItems": 2}
    del fields["type"]["default"]
    nodes = {"type": ["array", "null"], "items": {"$ref": "#/$defs/ui_node"}}
    node = {"type": "object", "properties": fields | {"children": nodes}, "additionalProperties": False}
    return nodes | {"$defs": {"ui_node": node}}
