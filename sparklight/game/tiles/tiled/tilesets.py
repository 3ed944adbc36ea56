"""Tilesets: of one image, or collections of many."""

import struct
from bisect import bisect_right
from pathlib import Path
from typing import Any, NamedTuple

from sparklight._state.fields import Checked
from sparklight._state.problems import Invalid
from sparklight._state.values import json_text, to_json
from sparklight.errors import SparklightError
from sparklight.game.tiles.layouts import NUMBER_BITS
from sparklight.game.tiles.solids import Shape
from sparklight.game.tiles.tiled.documents import Node, truth
from sparklight.game.tiles.tiled.outlines import collider_fields, collider_of, dressed, outline_of
from sparklight.game.tiles.tiled.properties import Properties, own, properties_of

Size = tuple[float, float]

_ANCHORS = {
    "unspecified": (0, 1),
    "center": (0.5, 0.5),
    **{
        row + column: (x, y)
        for row, y in (("top", 0), ("", 0.5), ("bottom", 1))
        for column, x in (("left", 0), ("", 0.5), ("right", 1))
        if row or column
    },
}
_PNG_START = b"\x89PNG\r\n\x1a\n"
_LONGEST_SIDE = 65_535


class Setting(NamedTuple):
    """What all the parts of one map share."""

    folder: Path
    cell: Size  # In pixels.
    scale: float  # Pixels to a unit.

    def units(self, x: float, y: float) -> list[float]:
        return [x / self.scale, y / self.scale]


class Image(NamedTuple):
    texture: str
    region: list[int] | None
    size: Size


def texture_of(node: Node, folder: Path) -> str:
    if node.text("image").startswith("data:"):
        node.fail("an image inside the file is not supported; save it as a file of its own", "image")
    return node.path_from(folder, "image") + (node.color("transparentcolor") or "")[:7]


def image_size(node: Node) -> tuple[int, int]:
    """Old files leave it to the image. A PNG's header is read here, since a World must load without Pillow."""
    width, height = node.integer("imagewidth", 0), node.integer("imageheight", 0)
    if width and height:
        return width, height
    file = node.linked_file("image")
    try:
        if not file.is_file():
            raise OSError("there is no such file")
        with file.open("rb") as stream:
            start = stream.read(24)
    except (OSError, ValueError) as error:
        message = f"{node.file} does not give the size of its image, and cannot read {file}: {error}"
        raise SparklightError("E_SCENE_IO", message) from None
    return (
        struct.unpack(">2I", start[16:]) if start.startswith(_PNG_START) and len(start) == 24 else _decoded_size(file)
    )


def _decoded_size(file: Path) -> tuple[int, int]:
    import PIL.Image

    try:
        with PIL.Image.open(file) as image:
            return image.size
    except Exception as error:  # Pillow's decoders raise many unrelated types.
        raise SparklightError("E_IMAGE_IO", f"cannot read the image {file}: {error}") from None


class Tileset:
    def __init__(self, node: Node, setting: Setting) -> None:
        self.node, self.setting, self.tiles = node, setting, _tiles_of(node)
        self.anchor = _ANCHORS[node.choice("objectalignment", _ANCHORS, "unspecified")]
        self.offset = tuple(node.child("tileoffset").number(key, 0) for key in "xy")
        self.fills_cells = node.choice("tilerendersize", ("tile", "grid"), "tile") == "grid"
        self.keeps_shape = node.choice("fillmode", ("stretch", "preserve-aspect-fit"), "stretch") != "stretch"
        self.sheet = self._sheet() if node.text("image", "") else None

    def _sheet(self) -> dict[str, Any]:
        node = self.node
        size = [node.integer(key, None, 1, _LONGEST_SIDE) for key in ("tilewidth", "tileheight")]
        margin, spacing, columns, count = (
            node.integer(key, 0) for key in ("margin", "spacing", "columns", "tilecount")
        )
        if not (columns and count):
            columns, rows = (
                max(0, (side - margin + spacing) // (each + spacing))
                for side, each in zip(image_size(node), size, strict=True)
            )
            count = columns * rows
        grid = {"columns": max(columns, 1), "count": count, "margin": margin, "spacing": spacing}
        return {"texture": texture_of(node, self.setting.folder), "tile_size": size, **grid}

    def image(self, tile: int) -> Image | None:
        if sheet := self.sheet:
            (width, height), places = sheet["tile_size"], divmod(tile, sheet["columns"])
            y, x = (
                sheet["margin"] + n * (side + sheet["spacing"]) for n, side in zip(places, (height, width), strict=True)
            )
            return Image(sheet["texture"], [x, y, width, height], (width, height)) if tile < sheet["count"] else None
        node = self.tiles.get(tile)
        if node is None or not node.text("image", ""):
            return None
        texture, (x, y, width, height) = (
            texture_of(node, self.setting.folder),
            (node.integer(key, 0) for key in ("x", "y", "width", "height")),
        )
        return (
            Image(texture, [x, y, width, height], (width, height))
            if width and height
            else Image(texture, None, image_size(node))
        )

    def fitted(self, size: Size, room: Size) -> tuple[Size, Size]:
        """How much a tile's image is stretched in this room, and how far it then lies off centre, in pixels, y up."""
        across, down = room[0] / size[0], room[1] / size[1]
        across, down = (min(across, down),) * 2 if self.keeps_shape else (across, down)
        return (across, down), (self.offset[0] * across, 0 - self.offset[1] * down)

    def properties(self, tile: int) -> Properties:
        return properties_of(self.tiles[tile], self.setting.folder) if tile in self.tiles else {}

    def animation(self, tile: int) -> list[tuple[int, float]]:
        """Each frame's tile and seconds."""
        frames = self.tiles[tile].children("animation") if tile in self.tiles else []
        timed = [(each.integer("tileid"), each.integer("duration", 0) / 1000) for each in frames]
        return [frame for frame in timed if self.image(frame[0])]

    def shapes(self, tile: int, size: Size, stretch: Size) -> list[Shape]:
        """Those drawn in Tiled's collision editor, around the centre of the tile's image."""
        found, (half_width, half_height) = [], self.setting.units(size[0] / 2, size[1] / 2)
        for node in self.tiles[tile].child("objectgroup").children("objects") if tile in self.tiles else ():
            outline = outline_of(node, self.setting.scale)
            if shape := collider_of(outline, stretch):
                x, y, rotation = outline.pose
                shape["offset"] = [(x - half_width) * stretch[0], (y + half_height) * stretch[1]]
                shape["rotation"] = shape.get("rotation", 0.0) + rotation
                fields = collider_fields(node, properties_of(node, self.setting.folder))
                found.append(shape | fields if type(fields) is dict and "shape" not in fields else shape)
        return found

    def _in_a_cell(self, size: Size) -> tuple[Size, dict[str, Any]]:
        """The stretch of an image in a tile layer, and the `size` and `offset` that place it there."""
        setting, room = self.setting, self.setting.cell if self.fills_cells else size
        stretch, offset = self.fitted(size, room)
        drawn = (size[0] * stretch[0], size[1] * stretch[1])
        x, y = (at + (wide - used) / 2 for at, wide, used in zip(offset, room, drawn, strict=True))
        keys = {"size": setting.units(*drawn)} if drawn != setting.cell else {}
        return stretch, keys | ({"offset": setting.units(x, y)} if x or y else {})

    def as_tileset(self, first: int) -> dict[str, Any] | None:
        return self.sheet and self.sheet | {"first": first} | self._in_a_cell(self.sheet["tile_size"])[1]

    def as_tile(self, tile: int, first: int) -> dict[str, Any]:
        """An entry of a TileMap's `tiles`. It is empty if the tileset says all that there is to say."""
        node, image, properties = self.tiles[tile], self.image(tile), self.properties(tile)
        if image is None:
            return {}
        stretch, placing = self._in_a_cell(image.size)
        entry = {} if self.sheet else {"texture": image.texture, "region": image.region, **placing}
        if frames := self.animation(tile):
            entry |= {"frames": [first + each for each, _ in frames], "durations": [each for _, each in frames]}
        shapes, fields, cost = (
            self.shapes(tile, image.size, stretch),
            collider_fields(node, properties),
            properties.get("cost"),
        )
        entry["collider"] = dressed(shapes, fields) if shapes else fields
        entry["solid"] = truth(properties.get("solid"))
        entry["cost"] = cost if type(cost) is int and 0 <= cost <= 255 else None
        entry["properties"] = ({"class": node.class_name()} if node.class_name() else {}) | own(properties) or None
        return {key: value for key, value in entry.items() if value is not None}


def _tiles_of(node: Node) -> dict[int, Node]:
    if type(node.values.get("tiles")) is not dict and "tileproperties" not in node:
        return {each.integer("id"): each for each in node.children("tiles")}
    tiles, properties, types = (node.child(key) for key in ("tiles", "tileproperties", "tilepropertytypes"))
    found = {}  # Before Tiled 1.2, JSON had these three objects, each by the tiles' numbers.
    for key in tiles.values | properties.values:
        rest = {"id": key, "properties": properties.values.get(key), "propertytypes": types.values.get(key)}
        tile = Node(tiles.child(key).values | rest, node.file, tiles.child(key).path)
        found[tile.integer("id")] = tile
    return found


class Tilesets:
    """Those of a map or a template, which give its tiles their numbers. `files` has those that were read before."""

    def __init__(self, nodes: list[Node], setting: Setting, files: dict[Path, Tileset]) -> None:
        by_first: dict[int, Tileset] = {}
        for node in nodes:
            file = node.linked_file("source") if "source" in node else None
            if file and file not in files:
                files[file] = Tileset(node.linked("source", "tileset"), setting)
            by_first[node.integer("firstgid", 1, 1, NUMBER_BITS)] = files[file] if file else Tileset(node, setting)
        self.by_first = dict(sorted(by_first.items()))
        self.firsts = list(self.by_first)

    def find(self, number: int) -> tuple[Tileset, int] | None:
        """The tileset, and the tile's number in it."""
        index = bisect_right(self.firsts, number) - 1
        return (self.by_first[self.firsts[index]], number - self.firsts[index]) if index >= 0 else None

    def fields(self) -> dict[str, Any]:
        """A TileMap's `tilesets` and `tiles`."""
        sheets: list[dict[str, Any]] = []
        tiles: dict[str, Any] = {}
        for (first, tileset), end in zip(self.by_first.items(), [*self.firsts[1:], NUMBER_BITS + 1], strict=False):
            sheets += filter(None, [tileset.as_tileset(first)])
            entries = {first + tile: tileset.as_tile(tile, first) for tile in tileset.tiles if first + tile < end}
            tiles |= {str(number): entry for number, entry in entries.items() if entry}
        return {"tilesets": _as_stored(sheets), "tiles": _as_stored(tiles)}


def _as_stored(value: Any) -> Any:
    """Every tile layer has it, so it is turned into text only once."""
    try:
        return Checked(json_text(to_json(value)))
    except Invalid:
        return value  # The loader says where its mistake is.
