"""Turns a map into a scene: an entity for the map, for each layer and for each object."""

from pathlib import Path
from typing import Any

from sparklight._state.problems import shown
from sparklight.game.tiles.layouts import TILE_MAP
from sparklight.game.tiles.tiled import cells
from sparklight.game.tiles.tiled.documents import Node
from sparklight.game.tiles.tiled.layers import Layer, layers_of
from sparklight.game.tiles.tiled.names import Names
from sparklight.game.tiles.tiled.objects import Object, Objects
from sparklight.game.tiles.tiled.outlines import collider_fields, solidity
from sparklight.game.tiles.tiled.properties import Properties, merged, own, properties_of, section, with_objects
from sparklight.game.tiles.tiled.tilesets import Setting, Tileset, Tilesets, image_size, texture_of
from sparklight.world.scene import OwnAssets

Entry = dict[str, Any]

_PREFAB_SUFFIXES = (".json", ".tmx", ".tmj")


def read_map(file: Path) -> dict[str, Any]:
    return scene_of(Node.read(file, "map"))


def scene_of(root: Node) -> dict[str, Any]:
    if (orientation := root.text("orientation", "orthogonal")) != "orthogonal":
        root.fail(f'this map is {shown(orientation)}, and only "orthogonal" ones can be loaded', "orientation")
    properties = properties_of(root, root.file.parent)
    cell = root.integer("tilewidth", None, 1), root.integer("tileheight", None, 1)
    scale = Node(root.values | {"pixels_per_unit": properties.get("pixels_per_unit")}, root.file).number(
        "pixels_per_unit", cell[0]
    )
    if not scale >= 1e-6:
        root.fail(f"the property pixels_per_unit must be positive, not {scale:g}")
    builder = _Builder(root, properties, Setting(root.file.parent, cell, scale))
    keys = with_objects(section(root, properties, "scene"), builder.names.of_id)
    scene = {"version": 1, "entities": builder.entities()}
    if background := root.color("backgroundcolor"):
        scene["background"] = background[:7]
    if "extends" not in keys:
        left, top, width, height = builder.area
        scene["camera"] = {"position": builder.corner(left + width / 2, top + height / 2), "zoom": scale}
    if "entities" in keys:
        root.fail("the property scene.entities would replace the map's own")
    return OwnAssets(merged(scene, keys))


class _Builder:
    def __init__(self, root: Node, properties: Properties, setting: Setting) -> None:
        self.root, self.setting, self.layers = root, setting, layers_of(root, properties, setting)
        self.area = cells.area_of(root, [each.node for each in self.layers if each.kind == "tiles"])
        files: dict[Path, Tileset] = {}
        tilesets = Tilesets(root.children("tilesets"), setting, files)
        self.tile_fields = tilesets.fields() if any(each.kind == "tiles" for each in self.layers) else {}
        reader = Objects(tilesets, setting, files)
        self.objects = {layer: reader.of(layer) for layer in self.layers if layer.kind == "objects"}
        self.names = Names(self.layers, [each for objects in self.objects.values() for each in objects])

    def corner(self, column: float, row: float) -> list[float]:
        return self.setting.units(column * self.setting.cell[0], 0 - row * self.setting.cell[1])

    def entities(self) -> list[Entry]:
        made: list[tuple[Layer | Object | None, Entry]] = []
        for layer in self.layers:
            made.append((layer, self._layer(layer)))
            for each in self.objects.get(layer, ()):
                made += zip((each, None), self._object(each), strict=False)
        return [{"name": self.names.given.get(bearer) if bearer else None, **entry} for bearer, entry in made]

    def _given(self, node: Node, properties: Properties) -> dict[str, Any]:
        return with_objects(section(node, properties, "components"), self.names.of_id)  # type: ignore[no-any-return]

    def _layer(self, layer: Layer) -> Entry:
        node, (x, y), given = layer.node, layer.position, self._given(layer.node, layer.properties)
        components: dict[str, Any] = {
            "MapLayer": {
                **_identity(node, node.text("class", ""), layer.properties),
                "kind": layer.kind,
                "group": layer.group and self.names.given[layer.group],
                "size": [self.root.integer(key, 0) for key in ("width", "height")],
                "tile_size": self.setting.cell,
            }
        }
        if layer.kind == "tiles":
            left, top = self.corner(self.area.left, self.area.top)
            x, y, components["TileMap"] = x + left, y + top, self._tile_map(layer)
            given.pop("Collider", None)
        elif layer.kind == "image" and node.text("image", ""):
            components |= self._image(layer)
        return {"components": merged({"Transform": {"position": [x, y]}, **components}, given)}

    def _look(self, layer: Layer, node: Node | None = None, color: str = "#ffffffff") -> dict[str, Any]:
        """The fields that a Sprite, a Text and a TileMap share. `node` is an object's."""
        opacity, is_visible = (node.number("opacity", 1), node.flag("visible", True)) if node else (1, True)
        return {"color": layer.tinted(color, opacity), "layer": layer.depth, "visible": layer.is_visible and is_visible}

    def _scrolling(self, layer: Layer) -> dict[str, Any]:
        origin = self.setting.units(self.root.number("parallaxoriginx", 0), 0 - self.root.number("parallaxoriginy", 0))
        return {"parallax": layer.parallax, "parallax_origin": origin}

    def _tile_map(self, layer: Layer) -> dict[str, Any]:
        fields = collider_fields(layer.node, layer.properties | layer.inherited)
        return {
            "rows": cells.rows_of(self.root, layer.node, self.area) or [[]],
            **self.tile_fields,
            "cell_size": self.setting.units(*self.setting.cell),
            "solid": solidity(layer.inherited),
            "collider": {} if fields is None else fields,
            "order": self.root.choice("renderorder", TILE_MAP.fields["order"].choices, "right-down"),
            **self._look(layer),
            **self._scrolling(layer),
        }

    def _image(self, layer: Layer) -> dict[str, Any]:
        node, look = layer.node, self._look(layer)
        texture, (width, height) = texture_of(node, self.setting.folder), self.setting.units(*image_size(node))
        repeats = {"repeat_x": node.flag("repeatx"), "repeat_y": node.flag("repeaty")}
        if layer.parallax == (1, 1) and not any(repeats.values()):
            return {"Sprite": {"texture": texture, "size": [width, height], "offset": [width / 2, -height / 2], **look}}
        cell = {"rows": [[1]], "tiles": {"1": {"texture": texture}}, "cell_size": [width, height]}
        return {"TileMap": cell | repeats | look | self._scrolling(layer)}

    def _object(self, each: Object) -> list[Entry]:
        """Its entity, and perhaps a child that shows it."""
        node, layer, outline, stamp = each.node, each.layer, each.outline, each.stamp
        position = [layer.position[0] + outline.pose.x, layer.position[1] + outline.pose.y]
        pose, given = {"position": position, "rotation": outline.pose.rotation}, self._given(node, each.properties)
        if "Joint" in given:  # A joint has its entity to itself, so the object gives only its place.
            return [{"components": merged({"Joint": {"anchor": position}}, given)}]
        components: dict[str, Any] = {
            "MapObject": {
                **_identity(node, each.class_name, each.properties),
                "shape": outline.shape,
                "layer": self.names.given[layer],
                "size": outline.size,
                "points": outline.points,
                "text": node.child("text").text("text", ""),
            }
        }
        prefab = each.properties.get("prefab")
        if type(prefab) is str and prefab.lower().endswith(_PREFAB_SUFFIXES):
            return [{"prefab": prefab, **pose, "components": merged(components, given)}]
        given.pop("Collider", None)
        if (collider := each.collider()) is not None:
            components["Collider"] = collider
        if outline.shape == "text":
            components["Text"] = each.lettering(self.setting.scale) | self._look(
                layer, node, node.child("text").color("color") or "#000000ff"
            )
        children = []
        if stamp and (each.is_still(stamp) or "Sprite" in given):
            components["Sprite"] = each.sprite(stamp) | self._look(layer, node)
        elif stamp:
            picture = {"TileMap": each.one_cell(stamp) | self._look(layer, node) | self._scrolling(layer)}
            if collider is None:
                components |= picture
            else:  # A TileMap would have the entity's Collider to itself.
                children = [{"components": {"Parent": {"entity": self.names.needed(each)}, **picture}}]
        return [{"components": merged({"Transform": pose, **components}, given)}, *children]


def _identity(node: Node, class_name: str, properties: Properties) -> dict[str, Any]:
    return {
        "name": node.text("name", ""),
        "type": class_name,
        "id": node.integer("id", 0),
        "properties": own(properties),
    }
