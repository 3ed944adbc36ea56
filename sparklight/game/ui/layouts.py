from typing import Any

from sparklight._state.fields import Field, Kind, Layout, Rule, component, hidden
from sparklight._state.problems import Invalid
from sparklight.game.feature import Feature, Hook, Key, Stage

MOST_NODES, DEEPEST, LONGEST_TEXT = 4096, 24, 10_000
CLEAR = "#00000000"

TYPES = ("box", "text", "image", "bar", "button")
ANCHORS = ("top_left", "top", "top_right", "left", "center", "right", "bottom_left", "bottom", "bottom_right", "fill")
_LETTERED, _HOLDERS, _BUTTON = ("text", "button"), ("box", "image", "bar", "button"), ("button",)


def _optional(name: str, kind: Kind, doc: str, **options: Any) -> list[Field]:
    return [Field(name, kind, given=f"_has_{name}", doc=doc, **options), hidden(f"_has_{name}", Kind.BOOL)]


def _lettering(align: str, **options: Any) -> list[Field]:
    """The fields that the UI's text and the world's have alike."""
    sides = ("left", "center", "right")
    return [
        Field("text", Kind.TEXT, "", doc="What it says. `\\n` starts a line.", **options),
        Field("text_align", Kind.ENUM, align, choices=sides, doc="The side that its lines keep to.", **options),
        *_optional("outline", Kind.COLOR, "The colour of a line around the letters.", **options),
        *_optional("shadow", Kind.COLOR, "The colour of a copy below and right of them.", **options),
        Field("line_height", Kind.F32, 1.25, rule=Rule.EXTENT, doc="From line to line, in `size`s.", **options),
    ]


# Each node is followed by those inside it, which have a greater `_depth`.
NODE = Layout(
    "ui",
    [
        hidden("_depth", Kind.U8),
        Field("type", Kind.ENUM, "box", choices=TYPES, doc="Unless given, it follows from the other fields."),
        Field("name", Kind.TEXT, doc="Unique in the UI. It makes the path `/ui/<name>`."),
        Field("visible", Kind.BOOL, True, doc="False hides it and all inside it, and frees its room."),
        Field("keep", Kind.BOOL, False, doc="At a change of level, it stands in for the node of the same name."),
        *_optional("anchor", Kind.ENUM, "Takes it out of the row or column, to this place.", choices=ANCHORS),
        Field("offset", Kind.F32, (0, 0), 2, rule=Rule.COORDINATE, doc="Moves it right and down from its place."),
        *_optional("width", Kind.F32, "With the padding. Unless given, what its content needs.", rule=Rule.SPAN),
        *_optional("height", Kind.F32, "The same, down.", rule=Rule.SPAN),
        Field("grow", Kind.F32, 0, rule=Rule.NOT_NEGATIVE, doc="Its share of the room left in its row or column."),
        Field(
            "padding", Kind.F32, (0,) * 4, 4, rule=Rule.SPAN, doc="One number, `[x, y]`, or left, top, right, bottom."
        ),
        Field("background", Kind.COLOR, CLEAR, doc="The colour of its whole rectangle."),
        Field("radius", Kind.F32, 0, rule=Rule.SPAN, doc="Rounds the corners of that."),
        Field("opacity", Kind.F32, 1, rule=Rule.NOT_NEGATIVE, doc="Below 1, it and all inside it fade."),
        Field("direction", Kind.ENUM, "column", choices=("column", "row"), only=_HOLDERS, doc="How its children run."),
        Field("gap", Kind.F32, 0, rule=Rule.SPAN, only=_HOLDERS, doc="Between children, and an image's copies."),
        Field(
            "justify",
            Kind.ENUM,
            "start",
            choices=("start", "center", "end", "between"),
            only=_HOLDERS,
            doc="Where its children go along the direction.",
        ),
        Field(
            "align",
            Kind.ENUM,
            "start",
            choices=("start", "center", "end", "stretch"),
            only=_HOLDERS,
            doc="Where they go across it.",
        ),
        Field("modal", Kind.BOOL, False, only=("box",), doc="While it shows, only the buttons inside it respond."),
        Field("color", Kind.COLOR, "#ffffff", only=TYPES[1:], doc="Of the text, or the bar's filling. Tints an image."),
        Field("size", Kind.F32, 16, rule=Rule.EXTENT, only=_LETTERED, doc="The font's em. Capitals are 0.73 of it."),
        *_lettering("left", only=_LETTERED),
        Field("wrap", Kind.BOOL, True, only=_LETTERED, doc="Breaks lines that are too long for their room."),
        Field("texture", Kind.TEXT, rule=Rule.PATH, only=("image",), doc="A file, from the scene's `assets` folder."),
        *_optional("region", Kind.I32, "`[x, y, w, h]` in texels.", count=4, rule=Rule.RECTANGLE, only=("image",)),
        Field("filter", Kind.ENUM, "nearest", choices=("nearest", "linear"), only=("image",), doc="As for a sprite."),
        Field("count", Kind.U8, 1, only=("image",), doc="Copies in a row, such as lives, up to 255."),
        Field("value", Kind.F64, 1, only=("bar", "button"), doc="How full a bar is. What a button sets its action to."),
        Field("max", Kind.F64, 1, rule=Rule.POSITIVE, only=("bar",), doc="The value that fills it."),
        Field("action", Kind.TEXT, required=True, only=_BUTTON, doc="The action that it sets while it is pressed."),
        Field("highlight", Kind.COLOR, "#3f6fe0", only=_BUTTON, doc="Its background while it has the focus."),
        Field("enabled", Kind.BOOL, True, only=_BUTTON, doc="False dims it, and it does not respond."),
        Field("focusable", Kind.BOOL, True, only=_BUTTON, doc="False leaves it to the mouse."),
        Field("focused", Kind.BOOL, False, only=_BUTTON, doc="Keys and pads press this one. Set it to move the focus."),
        Field("hovered", Kind.BOOL, False, only=_BUTTON, doc="The mouse is over it. Each step sets this."),
        Field("pressed", Kind.BOOL, False, only=_BUTTON, doc="It is held down. Each step sets this."),
    ],
    variant="type",
)

# Where a type's default is not its field's.
DEFAULTS: dict[str, dict[str, Any]] = {
    "bar": {"background": "#00000099"},
    "button": {
        "padding": [16, 6, 16, 6],
        "background": "#2b3245",
        "radius": 4,
        "text_align": "center",
        "justify": "center",
        "align": "center",
    },
}

# The action of a pressed button that a system has taken away. Later systems see it until the step ends.
RELEASE = Layout("ui_release", [Field("action", Kind.TEXT, required=True)])


def _text(dimensions: int, *own: Field) -> Layout:
    fields = [
        *_lettering("center"),
        Field("size", Kind.F32, 1, rule=Rule.EXTENT, doc="The font's em, in world units. Capitals are 0.73 of it."),
        Field("color", Kind.COLOR, "#ffffff", doc="`#rrggbb` or `#rrggbbaa`. Its alpha fades the outline and shadow."),
        *_optional("width", Kind.F32, "Longer lines wrap.", rule=Rule.EXTENT),
        Field("offset", Kind.F32, (0,) * dimensions, dimensions, rule=Rule.COORDINATE, doc="From the entity's origin."),
        *own,
        Field("visible", Kind.BOOL, True, doc="False hides it."),
    ]
    return component("Text", fields, doc="Words in the world. The entity is level with their middle.")


TEXT_2D = _text(
    2,
    Field("layer", Kind.I32, 0, doc="As for a sprite. It is drawn over the sprites of its layer."),
    Field("upright", Kind.BOOL, False, doc="It and its offset do not turn with the entity."),
)
TEXT_3D = _text(
    3,
    Field("billboard", Kind.BOOL, True, doc="It faces the camera. Else it and its offset turn with the entity."),
)


def check_text(text: str) -> None:
    if len(text) > LONGEST_TEXT:
        raise Invalid(f"it has {len(text):,} characters, and the most is {LONGEST_TEXT:,}", "text", is_limit=True)


_MEANING = "A list of [UI nodes](ui.md): boxes, text, images, bars and buttons over the picture."

FEATURE = Feature(
    components={2: (TEXT_2D,), 3: (TEXT_3D,)},
    singles=(RELEASE,),
    lists=(NODE,),
    checks={TEXT_2D.name: lambda _, values, __: check_text(values["text"])},
    audits=(Hook("ui.nodes:audit", (NODE.name,)),),
    stages=(
        Stage("ui.buttons:respond", (NODE.name,), before_systems=True, while_paused=True),
        Stage("ui.tree:release", (RELEASE.name,), while_paused=True),
    ),
    painters=(Hook("ui.labels:paint", (TEXT_2D.name,)), Hook("ui.overlay:paint", (NODE.name,))),
    keys={"ui": Key("ui.places:UiPlace", (NODE.name,), "ui.schema:schema", _MEANING)},
)
