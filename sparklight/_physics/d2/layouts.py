"""The components and regions of 2D physics. Their C structs are in rows.pxd."""

from typing import Any

from sparklight._physics.d2.character.layouts import CHARACTER
from sparklight._physics.effects import ANCHOR, JOINT, POSE, SHAPE, WAKE
from sparklight._state.fields import Access, Field, Kind, Layout, Rule, component, hidden

BOOL, ENUM, F32, U32 = Kind.BOOL, Kind.ENUM, Kind.F32, Kind.U32


def _number(name: str, default: float | None, effects: int, doc: str, **options: Any) -> Field:
    return Field(name, F32, default, effects=effects, doc=doc, **options)


def _vector(name: str, default: tuple[float, float] | None, effects: int, doc: str, **options: Any) -> Field:
    return Field(name, F32, default, 2, effects=effects, doc=doc, **options)


def _flag(name: str, default: bool, effects: int, doc: str, **options: Any) -> Field:
    return Field(name, BOOL, default, effects=effects, doc=doc, **options)


MAX_SUBSTEPS = 1000

# One row. The scene's keys of the same names fill it.
SETTINGS = Layout(
    "physics",
    [
        Field("step_hz", Kind.F64, 60, rule=Rule.POSITIVE),
        Field("gravity", F32, (0, -10), 2, rule=Rule.COORDINATE),
        Field("units_per_meter", F32, 1, rule=Rule.POSITIVE),
        Field("substeps", U32, 4, rule=Rule.POSITIVE),
        Field("sleep", BOOL, True),
    ],
)

TRANSFORM = component(
    "Transform",
    [
        _vector("position", (0, 0), POSE, "The entity's origin.", rule=Rule.COORDINATE),
        _number("rotation", 0, POSE, "Radians, counter-clockwise, read back in −π..π.", rule=Rule.ANGLE),
    ],
    doc="Where an entity is.",
)

BODY = component(
    "Body",
    [
        Field(
            "type",
            ENUM,
            "dynamic",
            choices=("dynamic", "kinematic", "static"),
            effects=SHAPE,
            doc="Moved by forces, by its velocity alone, or not at all.",
        ),
        _flag("fixed_rotation", False, SHAPE, "Nothing turns it."),
        _flag("bullet", False, WAKE, "When fast, it is swept against dynamic bodies too."),
        _flag("enabled", True, SHAPE, "A disabled body neither moves nor collides, and its joints do nothing."),
        _flag("awake", True, 0, "False while it sleeps, and for a static or disabled body.", access=Access.READ),
        hidden("_has_center", BOOL),
        hidden("_has_inertia", BOOL),
        hidden("_idle_checks", Kind.U8),
        _vector("velocity", (0, 0), WAKE, "Of the centre of mass."),
        _number("angular_velocity", 0, WAKE, "Radians a second."),
        _number("gravity_scale", 1, WAKE, "Multiplies gravity."),
        _number("linear_damping", 0, WAKE, "The share of its velocity lost a second.", rule=Rule.NOT_NEGATIVE),
        _number("angular_damping", 0, WAKE, "The same for its spin.", rule=Rule.NOT_NEGATIVE),
        _vector("force", (0, 0), WAKE, "Acts at the centre of mass during the next step, and is then cleared."),
        _number("torque", 0, WAKE, "Acts during the next step, and is then cleared."),
        _number("mass", 0, 0, "Its colliders' mass; 1 if they have none; 0 unless dynamic.", access=Access.READ),
        _vector(
            "center_of_mass",
            None,
            SHAPE,
            "In the body's frame. Unless given, its colliders' if it is dynamic, and otherwise its origin.",
            rule=Rule.COORDINATE,
            given="_has_center",
            computed=True,
        ),
        _number(
            "inertia",
            None,
            SHAPE,
            "About the centre of mass. Its colliders' unless given.",
            rule=Rule.NOT_NEGATIVE,
            given="_has_inertia",
            computed=True,
        ),
    ],
    doc="Makes an entity move.",
)

_ROUND = ("circle", "capsule")
COLLIDER = component(
    "Collider",
    [
        Field(
            "shape",
            ENUM,
            choices=("box", "circle", "capsule", "polygon", "chain"),
            required=True,
            effects=SHAPE,
            doc="Decides which of the next fields it has.",
        ),
        hidden("_in_list", BOOL),  # It was given in a list, even if alone, and so reads back in one.
        hidden("_has_mass", BOOL),
        _flag("loop", False, SHAPE, "The last point joins the first.", only=("chain",)),
        Field(
            "points",
            Kind.JSON,
            rule=Rule.POINTS,
            required=True,
            only=("polygon", "chain"),
            effects=SHAPE,
            doc="A polygon's outline, in either winding, or a chain's corners.",
        ),
        _vector("size", None, SHAPE, "Full width and height.", rule=Rule.EXTENT, required=True, only=("box",)),
        _number("radius", None, SHAPE, "", rule=Rule.EXTENT, required=True, only=_ROUND),
        _number(
            "length", None, SHAPE, "Between the cap centres, along y.", rule=Rule.SPAN, required=True, only=("capsule",)
        ),
        _vector("offset", (0, 0), SHAPE, "From the entity's origin, in its frame.", rule=Rule.COORDINATE),
        _number("rotation", 0, SHAPE, "About the offset.", rule=Rule.ANGLE),
        _number("density", 1, SHAPE, "Mass for each unit of area.", rule=Rule.POSITIVE),
        _number("mass", None, SHAPE, "Takes the place of density.", rule=Rule.POSITIVE, given="_has_mass"),
        _number("friction", 0.6, SHAPE, "A pair uses √(ab).", rule=Rule.NOT_NEGATIVE),
        _number("restitution", 0, SHAPE, "A pair uses the larger.", rule=Rule.NOT_NEGATIVE),
        _vector("surface_velocity", (0, 0), SHAPE, "How its surface moves, like a belt's, in the collider's frame."),
        Field("layer", U32, 1, effects=SHAPE, doc="The bits that it is on."),
        Field("mask", U32, 0xFFFFFFFF, effects=SHAPE, doc="The layers that it meets. Each of a pair must agree."),
        Field("group", Kind.I32, 0, effects=SHAPE, doc="Colliders of one group, other than 0, never meet."),
        _flag("sensor", False, SHAPE, "It reports overlaps, and pushes nothing."),
        _flag("one_way", False, SHAPE, "Solid only to what approaches its +y side."),
        _flag("enabled", True, SHAPE, "A disabled collider meets nothing, but keeps its mass."),
    ],
    many=True,
    variant="shape",
    doc="An entity's shape. A list makes a compound. Without a Body it is static.",
)

_DRIVEN = ("revolute", "prismatic", "distance", "wheel")
_MOTOR: dict[str, Any] = {"given": "_has_motor", "only": _DRIVEN}
_SPRING: dict[str, Any] = {"given": "_has_spring"}
_READING: dict[str, Any] = {"access": Access.READ}
JOINT_LAYOUT = component(
    "Joint",
    [
        Field(
            "type",
            ENUM,
            choices=("revolute", "prismatic", "distance", "weld", "wheel"),
            required=True,
            effects=JOINT | ANCHOR,
            doc="Decides which of the next fields it has.",
        ),
        _flag("collide", False, JOINT, "Its two bodies still collide with each other."),
        hidden("_color", Kind.U8),
        hidden("_has_anchor", BOOL),
        Field("a", Kind.ENTITY, required=True, effects=JOINT | ANCHOR, doc="The first entity."),
        Field("b", Kind.ENTITY, effects=JOINT | ANCHOR, doc="The second; without one, the world."),
        _vector(
            "anchor",
            None,
            ANCHOR,
            "A world point, as at creation. Unless given, b's origin; a's for `distance` or without b.",
            rule=Rule.COORDINATE,
            given="_has_anchor",
            computed=True,
        ),
        _vector(
            "anchor_b",
            None,
            ANCHOR,
            "The world point at the other end. Unless given, b's origin.",
            rule=Rule.COORDINATE,
            given="_has_anchor_b",
            computed=True,
            only=("distance",),
        ),
        _vector(
            "axis",
            None,
            ANCHOR,
            "A world direction, as at creation. Unless given, x for a slide and y for a wheel's suspension.",
            rule=Rule.DIRECTION,
            given="_has_axis",
            computed=True,
            only=("prismatic", "wheel"),
        ),
        _number(
            "length",
            None,
            WAKE,
            "The length at rest. Unless given, the anchors' distance at creation.",
            rule=Rule.SPAN,
            given="_has_length",
            computed=True,
            only=("distance",),
        ),
        _vector(
            "limits",
            None,
            JOINT,
            "The least and greatest `position`.",
            rule=Rule.ORDERED,
            given="_has_limits",
            only=_DRIVEN,
        ),
        _number("motor/speed", 0, WAKE | JOINT, "The speed that the motor drives toward.", **_MOTOR),
        _number(
            "motor/max_force",
            None,
            WAKE | JOINT,
            "A torque, where it turns.",
            rule=Rule.NOT_NEGATIVE,
            required=True,
            **_MOTOR,
        ),
        _number(
            "spring/hertz",
            None,
            WAKE | JOINT,
            "Its frequency, whatever the mass.",
            rule=Rule.NOT_NEGATIVE,
            required=True,
            **_SPRING,
        ),
        _number("spring/damping", 0, WAKE, "A damping ratio: 1 is critical.", rule=Rule.NOT_NEGATIVE, **_SPRING),
        _number("spring/target", 0, WAKE, "Where it is at rest, from the pose at creation or `length`.", **_SPRING),
        _number(
            "spring/max_force",
            None,
            WAKE,
            "The most that it pulls with.",
            rule=Rule.NOT_NEGATIVE,
            given="_has_spring_limit",
        ),
        _number("effort", 0, WAKE | JOINT, "A force or torque, held until changed.", only=_DRIVEN),
        _number(
            "break_force",
            None,
            WAKE,
            "Past this reaction force the joint's entity is removed.",
            rule=Rule.POSITIVE,
            given="_has_break_force",
        ),
        _number("position", 0, 0, "The angle, travel or length.", **_READING),
        _number("speed", 0, 0, "How fast `position` changes; for a wheel, how fast it turns.", **_READING),
        _vector("reaction_force", (0, 0), 0, "On b in the last step, or without b, on a.", **_READING),
        _number("reaction_torque", 0, 0, "The same, about the anchor.", **_READING),
        hidden("_first_anchor", F32, 2),  # In the frames of the body that it starts from and the one it moves.
        hidden("_second_anchor", F32, 2),
        hidden("_local_axis", F32, 2),
        hidden("_rest_angle", F32),
        hidden("_last_angle", F32),
        hidden("_impulses", F32, 6),
        *(
            hidden(f"_has_{name}", BOOL)
            for name in ("anchor_b", "axis", "length", "limits", "motor", "spring", "spring_limit", "break_force")
        ),
    ],
    variant="type",
    doc="Ties two entities together, or one to the world. It lives on an entity of its own.",
)

COMPONENTS = (TRANSFORM, BODY, COLLIDER, JOINT_LAYOUT, CHARACTER)

# Rows of these two regions go with the rows of `contacts`. They are apart because they change at other times.
MANIFOLDS = Layout(
    "manifolds",
    [
        hidden("pose", F32, 4),
        hidden("normal", F32, 2),
        hidden("reach", F32),
        hidden("leeway", F32),
        hidden("anchors", F32, 4),
        hidden("separations", F32, 2),
        hidden("friction", F32),
        hidden("belt_speed", F32),
    ],
)
IMPULSES = Layout("impulses", [hidden("normal", F32, 2), hidden("tangent", F32), hidden("total", F32)])
