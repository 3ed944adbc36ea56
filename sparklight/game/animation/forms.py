"""The two fields that are checked against the game's own components when they are written."""

from types import MappingProxyType
from typing import Any

from sparklight._state.values import json_text, json_value, to_json, to_text
from sparklight.game.feature import named
from sparklight.world.field_types import FieldType


class ClipsForm(FieldType):
    def pack(self, value: Any, context: Any) -> str:
        text = json_text(to_json(value, 1))
        named("animation.checks:require_fitting_clips")(context, text)
        return text

    def verify(self, text: str) -> None:
        to_json(json_value(text))
        named("animation.clips:plans_in")(text)

    def view(self, node: Any, tree: Any, depth: int) -> Any:
        """Read-only: a change in place would go unchecked, and one to a copy would be lost without a word."""
        if isinstance(node, dict):
            return MappingProxyType({key: self.view(each, tree, depth) for key, each in node.items()})
        return tuple(self.view(each, tree, depth) for each in node) if isinstance(node, list) else node

    def describe(self) -> str:
        return "clips"


class PathForm:
    nullable = False

    def pack(self, value: Any, context: Any) -> str:
        path = to_text(value)
        named("animation.addresses:address_of")(context, path)
        return path

    def unpack(self, text: str, context: Any) -> Any:
        return text

    def verify(self, text: str) -> None:
        """Any text is safe: a path that leads nowhere ends its tween."""

    def describe(self) -> str:
        return "path"
