"""A map's tree of layers as a list, each with what it inherits from its groups."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from sparklight.game.tiles.tiled.documents import Node
from sparklight.game.tiles.tiled.properties import Properties, properties_of
from sparklight.game.tiles.tiled.tilesets import Setting

MOST_LAYERS = 1024

_KINDS = {"tilelayer": "tiles", "objectgroup": "objects", "imagelayer": "image", "group": "group"}
_INHERITED = ("solid", "one_way")


@dataclass(eq=False)
class Layer:
    node: Node
    kind: str  # One of a MapLayer's.
    properties: Properties
    group: "Layer | None" = None
    position: tuple[float, float] = (0, 0)
    tint: tuple[float, ...] = (1, 1, 1, 1)
    parallax: tuple[float, float] = (1, 1)
    is_visible: bool = True
    inherited: Properties = field(default_factory=dict)  # What its properties and its groups' say about collision.
    depth: int = 0  # Its sprites' layer.

    def tinted(self, color: str, opacity: float) -> str:
        parts = _product(self.tint, color, opacity)
        return "#" + bytes(int(255 * min(max(part, 0), 1) + 0.5) for part in parts).hex()


def _product(tint: tuple[float, ...], color: str, opacity: float) -> tuple[float, ...]:
    *others, alpha = (part * byte / 255 for part, byte in zip(tint, bytes.fromhex(color[1:]), strict=True))
    return *others, alpha * opacity


def layers_of(root: Node, properties: Properties, setting: Setting) -> list[Layer]:
    """The map itself is first. The topmost layer has the depth −1, unless one has a property `layer`."""
    whole = Layer(root, "map", properties)
    layers = [whole, *islice(_within(whole, setting), MOST_LAYERS + 1)]
    if len(layers) - 1 > MOST_LAYERS:
        root.fail(f"it has more layers than the most, which is {MOST_LAYERS:,}", is_limit=True)
    given = {index: depth for index, each in enumerate(layers) if type(depth := each.properties.get("layer")) is int}
    index, depth = next(iter(given.items()), (len(layers), 0))
    depth -= sum(each.kind not in ("map", "group") for each in layers[:index])
    for index, layer in enumerate(layers):
        layer.depth = depth = given.get(index, depth)
        depth += layer.kind not in ("map", "group")
    return layers


def _within(group: Layer, setting: Setting) -> Iterator[Layer]:
    for node in group.node.children("layers"):
        kind, properties = _KINDS[node.choice("type", _KINDS)], properties_of(node, setting.folder)
        # Before Tiled 0.15 an image layer's offset was its x and y.
        old: Any = (node.number("x", 0), node.number("y", 0)) if kind == "image" else (0, 0)
        x, y = setting.units(node.number("offsetx", old[0]), node.number("offsety", old[1]))
        layer = Layer(
            node,
            kind,
            properties,
            group,
            position=(group.position[0] + x, group.position[1] - y),
            tint=_product(group.tint, node.color("tintcolor") or "#ffffffff", node.number("opacity", 1)),
            parallax=(group.parallax[0] * node.number("parallaxx", 1), group.parallax[1] * node.number("parallaxy", 1)),
            is_visible=group.is_visible and node.flag("visible", True),
            inherited=group.inherited | {key: properties[key] for key in _INHERITED if key in properties},
        )
        yield layer
        if kind == "group":
            yield from _within(layer, setting)
