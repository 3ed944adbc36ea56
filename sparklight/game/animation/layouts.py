"""The components. The C structs of Animation, Tween, Timer and `steered` are in rows.pxi."""

from typing import Any

from sparklight._state.fields import Access, Field, Kind, Layout, Rule, component, hidden
from sparklight.game.animation import schema
from sparklight.game.animation.forms import ClipsForm, PathForm
from sparklight.game.animation.terms import EASES, MODES
from sparklight.game.feature import Check, Feature, Stage, named

BOOL, F32, F64, I32, JSON, TEXT = Kind.BOOL, Kind.F32, Kind.F64, Kind.I32, Kind.JSON, Kind.TEXT


def _amount(name: str, doc: str, default: float | None = 0) -> Field:
    return Field(name, F64, default, rule=Rule.NOT_NEGATIVE, required=default is None, doc=doc)


def _texels(name: str, doc: str) -> Field:
    return Field(name, I32, (0, 0), 2, rule=Rule.NOT_NEGATIVE, doc=doc)


def _point(name: str, default: tuple[float, ...], doc: str) -> Field:
    return Field(name, F32, default, len(default), rule=Rule.COORDINATE, doc=doc)


def _optional(name: str, kind: Kind, doc: str, **options: Any) -> Field:
    return Field(name, kind, given=f"_has_{name}", doc=doc, **options)


_WHILE_PAUSED = Field("while_paused", BOOL, False, doc="It goes on during a pause.")
_REMOVE = Field("remove", BOOL, False, doc="Its entity is removed when it ends.")
_ACTIVE = Field("active", BOOL, True, doc="False leaves the camera alone.")

_SHEET = [
    Field("frame", I32, 0, access=Access.READ, doc="The place in the clip's `frames` of the one that is shown."),
    _optional("frame_size", I32, "The size of a cell of the sheet, in texels.", count=2, rule=Rule.POSITIVE),
    Field("columns", I32, 0, rule=Rule.NOT_NEGATIVE, doc="The cells in each row of the sheet. With 0, it is one row."),
    _texels("origin", "The top left of cell 0."),
    _texels("spacing", "The texels between cells."),
    hidden("_has_frame_size", BOOL),
]


def _animation(dimensions: int) -> Layout:
    return component(
        "Animation",
        [
            _WHILE_PAUSED,
            Field("finished", BOOL, False, access=Access.READ, doc="A clip that plays once has reached its end."),
            Field("clips", JSON, required=True, form=ClipsForm(), schema=schema.CLIPS, doc="The clips, by name."),
            Field("clip", TEXT, doc="The one that plays. Another name starts that clip; the same one changes nothing."),
            Field("speed", F64, 1, doc="Multiplies time: 0 holds the clip, and less plays it backwards."),
            _amount("time", "Seconds into the clip. Write it to jump, or 0 to start again."),
            _amount("fade", "The seconds over which one clip's tracks give way to the next one's."),
            hidden("_clip", TEXT),  # These two are as the last step left them, so that an edit shows.
            hidden("_time", F64),
            hidden("_fading_clip", TEXT),
            hidden("_fading_time", F64),
            hidden("_fade_time", F64),
            hidden("_fade_length", F64),
            *(_SHEET if dimensions == 2 else ()),
        ],
        doc="Plays named clips: a sprite sheet's frames, keyframes of any fields, and events.",
    )


def _tween() -> Layout:
    path = "A field of its entity, such as `Sprite/color`, or a whole path, such as `/camera/zoom`."
    return component(
        "Tween",
        [
            hidden("_in_list", BOOL),
            hidden("_has_start", BOOL),
            Field("ease", Kind.ENUM, "linear", choices=EASES, doc="How it speeds up and slows down."),
            Field("mode", Kind.ENUM, "once", choices=MODES, doc="Whether it ends, starts again, or turns back."),
            Field("path", TEXT, required=True, form=PathForm(), doc=path),
            Field("to", JSON, required=True, schema=schema.VALUE, doc="The last value."),
            _optional("start", JSON, "The first value. Unless given, the field's own as the tween begins."),
            _amount("duration", "Seconds from the one to the other.", None),
            _amount("delay", "Seconds before it begins."),
            _amount("time", "Seconds so far, the delay among them."),
            Field("end_event", TEXT, doc="The event's kind at each end. Unless given, `tween_end` if it plays once."),
            Field("relative", BOOL, False, doc="`to` is added to the first value."),
            _REMOVE,
            _WHILE_PAUSED,
        ],
        many=True,
        doc="Moves one field to a value, and is then removed. A list runs several.",
    )


def _timer() -> Layout:
    return component(
        "Timer",
        [
            hidden("_in_list", BOOL),
            _amount("duration", "Seconds until it ends.", None),
            _amount("time", "Seconds so far."),
            Field("event", TEXT, "timer", doc="The kind of the event that it gives. An empty one gives none."),
            Field("fields", JSON, {}, schema={"type": "object"}, doc="That event's fields."),
            Field("repeat", BOOL, False, doc="It starts again, with the time that was left over."),
            Field("running", BOOL, True, doc="False holds it."),
            _REMOVE,
            _WHILE_PAUSED,
        ],
        many=True,
        doc="Gives an event after a time, and is then removed, unless it repeats. A list runs several.",
    )


_FOLLOW = {
    2: [
        _point("offset", (0, 0), "From the target to the picture's centre."),
        Field("dead_zone", F32, (0, 0), 2, rule=Rule.SPAN, doc="The size of a box in which the target moves freely."),
        _optional("bounds", F32, "`[left, bottom, right, top]`: the view stays inside.", count=4, rule=Rule.COORDINATE),
        hidden("_has_bounds", BOOL),
    ],
    3: [
        _point("offset", (0, 3, 8), "From the target to the camera."),
        _point("look_offset", (0, 0, 0), "From the target to the point that is looked at."),
        Field("chase", BOOL, False, doc="Both offsets turn about y with the target."),
        _amount("turn_smoothing", "As `smoothing`, for that turn.", 0.5),
        Field("heading", F64, 0, rule=Rule.ANGLE, doc="How far they are turned. Without `chase`, set it to orbit."),
    ],
}


def _follow(dimensions: int) -> Layout:
    return component(
        "CameraFollow",
        [
            Field("target", Kind.ENTITY, required=True, doc="What it follows. Once that is gone, the camera stays."),
            _amount("smoothing", "The seconds in which the camera makes up 63% of its lag."),
            *_FOLLOW[dimensions],
            Field("snap", BOOL, True, doc="The next step jumps into place, and clears this."),
            _ACTIVE,
        ],
        doc="Keeps the camera on an entity.",
    )


def _path(dimensions: int) -> Layout:
    rule = Rule.POINTS if dimensions == 2 else Rule.POINTS_3D
    sight = [
        Field("target", Kind.ENTITY, doc="An entity to look at."),
        _optional("look_at", F32, "Or else a point. With neither, it looks ahead.", count=3, rule=Rule.COORDINATE),
        hidden("_has_look_at", BOOL),
    ]
    return component(
        "CameraPath",
        [
            Field("points", JSON, rule=rule, required=True, doc="The camera goes through each, on a smooth curve."),
            _amount("speed", "Units a second, along the curve.", None),
            _amount("distance", "How far it has come."),
            Field("mode", Kind.ENUM, "once", choices=MODES, doc="`loop` closes the curve. `once` clears `active`."),
            *(sight if dimensions == 3 else ()),
            Field("end_event", TEXT, doc="The event's kind at each end. Unless given, `camera_path_end` if `once`."),
            _ACTIVE,
        ],
        doc="Flies the camera along a curve. While it is active, no CameraFollow moves the camera.",
    )


# The kinematic bodies that were given a velocity for this step. It is empty between steps.
STEERED = Layout("steered", [hidden("entity", Kind.ENTITY), hidden("axis", Kind.U32)])

COMPONENTS = {count: (_animation(count), _tween(), _timer(), _follow(count), _path(count)) for count in (2, 3)}


def _check(name: str) -> Check:
    return lambda _, values, __: named(f"animation.checks:{name}")(values)


_PLAYED, _CAMERAS = ("Animation", "Tween", "Timer"), ("CameraFollow", "CameraPath")

FEATURE = Feature(
    components=COMPONENTS,
    placeless=(*_PLAYED, *_CAMERAS),
    lists=(STEERED,),
    checks={
        "Animation": _check("animation"),
        "Tween": _check("tween"),
        "Timer": _check("timer"),
        "CameraFollow": _check("camera_follow"),
        "CameraPath": _check("camera_path"),
    },
    stages=(
        Stage("animation._player:steer", ("Animation", "Tween"), before_systems=True),
        Stage("animation._player:play", _PLAYED),
        Stage("animation._player:play_through_pause", (*_PLAYED, STEERED.name), while_paused=True),
        Stage("animation.cameras:move", _CAMERAS),
    ),
)
