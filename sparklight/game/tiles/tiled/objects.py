"""The objects of a layer, with what their templates and tiles give them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from sparklight.game.tiles.layouts import FLIP_DIAGONAL, FLIP_X, FLIP_Y, NUMBER_BITS
from sparklight.game.tiles.solids import Shape, flipped, moved
from sparklight.game.tiles.tiled.cells import HEXAGONAL_TURN
from sparklight.game.tiles.tiled.documents import Node
from sparklight.game.tiles.tiled.layers import Layer
from sparklight.game.tiles.tiled.outlines import Outline, collider_fields, collider_of, dressed, outline_of, solidity
from sparklight.game.tiles.tiled.properties import Properties, merged, properties_of, section
from sparklight.game.tiles.tiled.tilesets import Image, Setting, Tileset, Tilesets

_SHAPE_KEYS = ("ellipse", "capsule", "point", "polygon", "polyline")
_SIDES = {"left": -0.5, "center": 0, "right": 0.5}
_LEVELS = {"top": 0.5, "center": 0, "bottom": -0.5}
_LINE_HEIGHT = 1.17


class Stamp(NamedTuple):
    """The tile that an object shows."""

    tileset: Tileset
    tile: int
    image: Image
    flips: int


@dataclass(eq=False)
class Object:
    node: Node
    layer: Layer
    properties: Properties
    outline: Outline
    stamp: Stamp | None

    @property
    def class_name(self) -> str:
        tile = self.stamp and self.stamp.tileset.tiles.get(self.stamp.tile)
        return self.node.class_name() or (tile.class_name() if tile else "")

    def fitted(self, stamp: Stamp) -> tuple[tuple[float, float], list[float], list[float]]:
        """The stretch of its tile's image, and that image's size and offset in world units."""
        setting, (width, height) = stamp.tileset.setting, stamp.image.size
        room = (self.outline.size[0] * setting.scale, self.outline.size[1] * setting.scale)
        stretch, offset = stamp.tileset.fitted((width, height), room)
        return stretch, setting.units(width * stretch[0], height * stretch[1]), setting.units(*offset)

    def collider(self) -> Any:
        """None unless properties ask for one."""
        properties = self.layer.inherited | self.properties
        is_explicit = section(self.node, properties, "components").get("Collider") is not None
        if not (is_explicit or solidity(properties)):
            return None
        found = dressed(self._shapes(), collider_fields(self.node, properties))
        if is_explicit and not found:
            self.node.fail('the object has no area, so its Collider needs a "shape" of its own')
        return found[0] if type(found) is list and len(found) == 1 else found or None

    def _shapes(self) -> list[Shape]:
        if stamp := self.stamp:
            stretch, size, offset = self.fitted(stamp)
            shapes = [
                flipped(each, stamp.flips) for each in stamp.tileset.shapes(stamp.tile, stamp.image.size, stretch)
            ]
            return [moved(each, offset) for each in shapes or [{"shape": "box", "size": size}]]
        return list(filter(None, [collider_of(self.outline)]))

    def sprite(self, stamp: Stamp) -> dict[str, Any]:
        _, size, offset = self.fitted(stamp)
        return {
            "texture": stamp.image.texture,
            "region": stamp.image.region,
            "size": size,
            "offset": offset,
            "flip_x": bool(stamp.flips & FLIP_X),
            "flip_y": bool(stamp.flips & FLIP_Y),
        }

    def lettering(self, scale: float) -> dict[str, Any]:
        """A Text in the built-in font, placed by the lines that it has before any wraps."""
        text, (width, height) = self.node.child("text"), self.outline.size
        words, size = text.text("text", ""), text.number("pixelsize", 16) / scale
        side = text.choice("halign", (*_SIDES, "justify"), "left").replace("justify", "left")
        spare = height - (words.count("\n") + 1) * size * _LINE_HEIGHT
        y = spare * _LEVELS[text.choice("valign", _LEVELS, "top")]
        wrap = width if text.flag("wrap") and width else None
        fields = {"text": words, "size": size, "line_height": _LINE_HEIGHT, "text_align": side, "width": wrap}
        return fields | {"offset": [width * _SIDES[side], y]}

    def is_still(self, stamp: Stamp) -> bool:
        """Whether a Sprite can show it."""
        return self.layer.parallax == (1, 1) and not (
            stamp.flips & FLIP_DIAGONAL or stamp.tileset.animation(stamp.tile)
        )

    def one_cell(self, stamp: Stamp) -> dict[str, Any]:
        """A TileMap that shows it. Tile 1 is its own, and those from 2 its frames."""
        (_, size, (x, y)), frames = self.fitted(stamp), stamp.tileset.animation(stamp.tile)
        images = filter(None, [stamp.image, *(stamp.tileset.image(tile) for tile, _ in frames)])
        tiles: dict[str, Any] = {
            str(number): {"texture": image.texture, "region": image.region} for number, image in enumerate(images, 1)
        }
        tiles["1"] |= {
            "offset": [x - size[0] / 2, y + size[1] / 2],
            "frames": list(range(2, 2 + len(frames))),
            "durations": [seconds for _, seconds in frames],
        }
        return {"rows": [[1 | stamp.flips]], "tiles": tiles, "cell_size": size}


class Objects:
    """Reads those of one map."""

    def __init__(self, tilesets: Tilesets, setting: Setting, files: dict[Path, Tileset]) -> None:
        self.tilesets, self.setting, self.files = tilesets, setting, files
        self.templates: dict[Path, tuple[Node, Tilesets]] = {}

    def of(self, layer: Layer) -> list[Object]:
        """In the file's order, but that those with pictures come in the order in which Tiled draws them."""
        objects = [self._read(node, layer) for node in layer.node.children("objects")]
        if layer.node.choice("draworder", ("topdown", "index"), "topdown") == "index":
            return objects
        pictured = iter(sorted((each for each in objects if each.stamp), key=lambda each: each.node.number("y", 0)))
        return [next(pictured) if each.stamp else each for each in objects]

    def _read(self, node: Node, layer: Layer) -> Object:
        tilesets, properties = self.tilesets, properties_of(node, self.setting.folder)
        if "template" in node:
            template, own_tilesets = self._template(node)
            tilesets = tilesets if "gid" in node else own_tilesets
            properties = merged(properties_of(template, self.setting.folder), properties)
            replaced = _SHAPE_KEYS if any(node.values.get(key) for key in _SHAPE_KEYS) else ()
            defaults = {key: value for key, value in template.values.items() if key not in ("id", "x", "y", *replaced)}
            if node.class_name():
                defaults.pop("type", None)
            node = Node(defaults | node.values, node.file, node.path)
        if not (gid := node.integer("gid", 0) & ~HEXAGONAL_TURN) & NUMBER_BITS:
            return Object(node, layer, properties, outline_of(node, self.setting.scale), None)
        found = tilesets.find(gid & NUMBER_BITS)
        if not (found and (image := found[0].image(found[1]))):
            node.fail(f"the tile {gid & NUMBER_BITS} is in none of the tilesets", "gid")
        tileset, tile = found
        outline = outline_of(node, self.setting.scale, image.size, tileset.anchor)
        stamp = Stamp(tileset, tile, image, gid & ~NUMBER_BITS)
        return Object(node, layer, merged(tileset.properties(tile), properties), outline, stamp)

    def _template(self, node: Node) -> tuple[Node, Tilesets]:
        if (file := node.linked_file("template")) not in self.templates:
            root = node.linked("template", "template")
            tilesets = Tilesets([root.child("tileset")] if "tileset" in root else [], self.setting, self.files)
            self.templates[file] = root.child("object"), tilesets
        return self.templates[file]
