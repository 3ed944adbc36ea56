"""The regions that the world itself adds to those of the state layer and of physics."""

from sparklight._state.fields import Field, Kind, Layout, Rule, component, hidden

# Its C struct is in _sprites.pyx.
SPRITE = component(
    "Sprite",
    [
        Field("color", Kind.COLOR, "#ffffff", doc="`#rrggbb` or `#rrggbbaa`. It tints a texture."),
        Field("texture", Kind.TEXT, rule=Rule.PATH, doc="An image file, from the scene's `assets` folder."),
        Field("size", Kind.F32, (1, 1), 2, rule=Rule.EXTENT, doc="Full width and height, in world units."),
        Field("offset", Kind.F32, (0, 0), 2, rule=Rule.COORDINATE, doc="From the entity's origin. It turns with it."),
        Field(
            "region",
            Kind.I32,
            count=4,
            rule=Rule.RECTANGLE,
            given="_has_region",
            doc="The part of the texture to draw: `[x, y, w, h]` in texels, from its top left.",
        ),
        Field("layer", Kind.I32, 0, doc="Higher layers are drawn later. Ties go by entity order."),
        Field("shape", Kind.ENUM, "rect", choices=("rect", "circle"), doc="A circle fills the ellipse in `size`."),
        Field("filter", Kind.ENUM, "nearest", choices=("nearest", "linear"), doc="How texels are sampled."),
        Field("flip_x", Kind.BOOL, False, doc="Mirrors the texture left to right."),
        Field("flip_y", Kind.BOOL, False, doc="Mirrors it top to bottom."),
        Field("visible", Kind.BOOL, True, doc="False hides it."),
        hidden("_has_region", Kind.BOOL),
    ],
    doc="What an entity looks like.",
)

CAMERA = Layout(
    "camera",
    [
        Field("position", Kind.F64, (0, 0), 2, rule=Rule.COORDINATE, doc="The point at the image's centre."),
        Field("zoom", Kind.F64, 20, rule=Rule.POSITIVE, doc="Pixels per unit."),
    ],
)

BACKDROP = Layout("backdrop", [Field("background", Kind.COLOR, "#0b0d12", doc="The colour behind all sprites.")])

# Saved but not hashed. Paths are relative to the first scene's folder, so that the game can move.
LEVEL = Layout(
    "level",
    [
        Field("scene", Kind.TEXT),
        Field("next_scene", Kind.TEXT),
        Field("assets", Kind.TEXT, "."),
        Field("inherited_assets", Kind.JSON, []),
        Field("input", Kind.JSON, {}),
    ],
    hashed=False,
)

# The part of a step that `advance` has yet to run.
BANKED_TIME = Layout("banked_time", [Field("steps", Kind.F64, 0)], hashed=False)
