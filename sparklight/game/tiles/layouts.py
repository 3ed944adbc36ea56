from typing import Any

from sparklight._state.fields import Field, Kind, Layout, Rule, component, hidden
from sparklight.game.feature import Feature, Hook

MOST_CELLS = 1 << 24
MOST_ROWS = 1 << 18  # Each costs as much as dozens of cells, however short it is.
MOST_COLLIDERS = 250_000

# A numbered cell's top bits, as in Tiled. The diagonal flip comes first.
FLIP_X, FLIP_Y, FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29
NUMBER_BITS = FLIP_DIAGONAL - 1

# These two describe the objects inside a TileMap's JSON fields. They are no regions.
TILE = Layout(
    "tile",
    [
        Field("tile", Kind.U32, rule=Rule.POSITIVE, given="_has_tile", doc="The number of its picture in `tilesets`."),
        Field("texture", Kind.TEXT, rule=Rule.PATH, doc="An image of its own."),
        Field("region", Kind.I32, count=4, rule=Rule.RECTANGLE, given="_has_region", doc="`[x, y, w, h]` of that."),
        Field("color", Kind.COLOR, given="_has_color", doc="Its colour, or its picture's tint."),
        Field("size", Kind.F64, count=2, rule=Rule.EXTENT, given="_has_size", doc="As drawn, in world units."),
        Field("offset", Kind.F64, count=2, rule=Rule.COORDINATE, given="_has_offset", doc="Moves its picture."),
        Field("frames", Kind.JSON, [], doc="The numbers of the pictures that it cycles through."),
        Field("durations", Kind.JSON, 0.1, doc="Seconds for every frame, or a list with those of each."),
        Field("solid", Kind.BOOL, given="_has_solid", doc="Whether it collides."),
        Field("collider", Kind.JSON, doc="A Collider's fields, or a list of such. It makes the tile solid."),
        Field("cost", Kind.U8, given="_has_cost", doc="Of a path through it. 0 blocks."),
        Field("properties", Kind.JSON, {}, doc="The game's own values."),
        *(hidden(f"_has_{key}", Kind.BOOL) for key in ("tile", "region", "color", "size", "offset", "solid", "cost")),
    ],
)

TILESET = Layout(
    "tileset",
    [
        Field("texture", Kind.TEXT, rule=Rule.PATH, required=True, doc="An image of tiles in a grid."),
        Field("tile_size", Kind.U16, count=2, rule=Rule.POSITIVE, required=True, doc="Of each, in texels."),
        Field("columns", Kind.U16, rule=Rule.POSITIVE, required=True, doc="How many there are in a row."),
        Field("count", Kind.U32, given="_has_count", doc="How many there are in all."),
        Field("first", Kind.U32, 1, rule=Rule.POSITIVE, doc="The number of the one at the top left."),
        Field("margin", Kind.U16, 0, doc="Texels around them."),
        Field("spacing", Kind.U16, 0, doc="Texels between them."),
        Field("size", Kind.F64, count=2, rule=Rule.EXTENT, given="_has_size", doc="As drawn, in world units."),
        Field("offset", Kind.F64, (0, 0), 2, rule=Rule.COORDINATE, doc="Moves their pictures."),
        *(hidden(f"_has_{key}", Kind.BOOL) for key in ("count", "size")),
    ],
)


def _keys_of(layout: Layout) -> dict[str, Any]:
    keys = {name: {"description": field.doc} for name, field in layout.fields.items() if field.doc}
    return {"type": "object", "properties": keys, "additionalProperties": False}


TILE_MAP = component(
    "TileMap",
    [
        Field(
            "rows",
            Kind.JSON,
            [],
            schema={"type": "array", "items": {"type": ["string", "array"]}},
            doc="From the top: strings with a character for each cell, or lists of numbers.",
        ),
        Field(
            "tiles",
            Kind.JSON,
            {},
            schema={"type": "object", "additionalProperties": _keys_of(TILE)},
            doc="What each character or number is: see [Tiles](tiles.md#tiles).",
        ),
        Field(
            "tilesets",
            Kind.JSON,
            [],
            schema={"type": "array", "items": _keys_of(TILESET)},
            doc="Images of numbered pictures: see [Tilesets](tiles.md#tilesets).",
        ),
        Field(
            "collider",
            Kind.JSON,
            {},
            schema={"type": "object"},
            doc="The Collider fields that its solid tiles share, such as `friction` or `layer`.",
        ),
        Field("cell_size", Kind.F32, (1, 1), 2, rule=Rule.EXTENT, doc="In world units."),
        Field(
            "solid",
            Kind.BOOL,
            given="_has_solid",
            doc="True makes tiles solid unless they say otherwise. False turns all its collision off.",
        ),
        Field("color", Kind.COLOR, "#ffffff", doc="Tints every tile."),
        Field(
            "layer",
            Kind.I32,
            -1,
            doc="As a Sprite's. Within a layer, maps of more than one cell are drawn after sprites.",
        ),
        Field(
            "order",
            Kind.ENUM,
            "right-down",
            choices=("right-down", "right-up", "left-down", "left-up"),
            doc="The order in which cells are drawn, row by row. It shows where tiles overlap.",
        ),
        Field("filter", Kind.ENUM, "nearest", choices=("nearest", "linear"), doc="How texels are sampled."),
        Field("parallax", Kind.F32, (1, 1), 2, doc="How fast its picture scrolls past. At 0 it goes with the camera."),
        Field(
            "parallax_origin",
            Kind.F32,
            (0, 0),
            2,
            rule=Rule.COORDINATE,
            doc="With the camera here, `parallax` moves nothing.",
        ),
        Field("repeat_x", Kind.BOOL, False, doc="Its picture repeats for ever to the left and right."),
        Field("repeat_y", Kind.BOOL, False, doc="The same, up and down."),
        Field("visible", Kind.BOOL, True, doc="False hides it. It still collides."),
        hidden("_has_solid", Kind.BOOL),
    ],
    doc="A grid of [tiles](tiles.md), with its top left corner at the entity's origin. It makes the entity's Collider.",
)

# The fields that the map's colliders follow from.
SHAPING = frozenset(("rows", "tiles", "tilesets", "collider", "cell_size", "solid"))


def _from_tiled(what: str) -> list[Field]:
    return [
        Field("name", Kind.TEXT, "", doc="As in Tiled, where names need not be unique."),
        Field("type", Kind.TEXT, "", doc="Its class in Tiled."),
        Field("id", Kind.U32, 0, doc=f"Its number among the map's {what}."),
        Field("properties", Kind.JSON, {}, schema={"type": "object"}, doc="Its custom properties."),
    ]


MAP_LAYER = component(
    "MapLayer",
    [
        Field("kind", Kind.ENUM, "tiles", choices=("map", "group", "tiles", "objects", "image"), doc="What it holds."),
        *_from_tiled("layers"),
        Field("group", Kind.ENTITY, doc="The group or map that it is in."),
        Field("size", Kind.U32, (0, 0), 2, doc="The map's columns and rows, as its file gives them."),
        Field("tile_size", Kind.U32, (0, 0), 2, doc="The map's cells, in Tiled's pixels."),
    ],
    doc="A layer of a [Tiled map](tiles.md#tiled-maps), or the map itself.",
)

MAP_OBJECT = component(
    "MapObject",
    [
        Field(
            "shape",
            Kind.ENUM,
            "rectangle",
            choices=("rectangle", "ellipse", "capsule", "point", "polygon", "polyline", "tile", "text"),
            doc="What was drawn in Tiled.",
        ),
        *_from_tiled("objects"),
        Field("layer", Kind.ENTITY, doc="The layer that it is on."),
        Field("size", Kind.F32, (0, 0), 2, rule=Rule.SPAN, doc="Around the entity's origin, in world units."),
        Field("points", Kind.JSON, [], rule=Rule.POINTS, doc="A polygon's or polyline's, in the entity's frame."),
        Field("text", Kind.TEXT, "", doc="A text's."),
    ],
    doc="An object of a [Tiled map](tiles.md#tiled-maps).",
)

FEATURE = Feature(
    components={2: (TILE_MAP, MAP_LAYER, MAP_OBJECT)},
    audits=(Hook("tiles.upkeep:audit", (TILE_MAP.name,)),),
    painters=(Hook("tiles.painting:paint", (TILE_MAP.name,)),),
    readers={
        ".tmx": "tiles.tiled.scenes:read_map",
        ".tmj": "tiles.tiled.scenes:read_map",
        ".json": "tiles.tiled:read_scene_or_map",
    },
)
