"""The regions that every store has. Their C structs are in store.pxd."""

from sparklight._state.fields import Access, Field, Kind, Layout, hidden

MAX_ENTITIES = 2_000_000

ENTITIES = Layout("entities", [hidden("alive", Kind.U32), hidden("generation", Kind.U32), hidden("name", Kind.TEXT)])

# In the order of store.pxd's EventKind. A `custom` event's kind is in its `detail`.
EVENT_KINDS = (
    "custom",
    "collision_begin",
    "collision_end",
    "sensor_enter",
    "sensor_exit",
    "spawn",
    "despawn",
    "joint_break",
    "body_frozen",
)
LEVELS = ("debug", "info", "warn", "error")

# An event keeps its entities' names, since they may be gone by the time it is read.
EVENTS = Layout(
    "events",
    [
        hidden("frame", Kind.U64),
        hidden("a", Kind.ENTITY),
        hidden("b", Kind.ENTITY),
        hidden("name_a", Kind.TEXT),
        hidden("name_b", Kind.TEXT),
        hidden("detail", Kind.JSON),
        hidden("point", Kind.F32, 2),
        hidden("normal", Kind.F32, 2),
        hidden("speed", Kind.F32),
        hidden("collider_a", Kind.U32),
        hidden("collider_b", Kind.U32),
        Field("kind", Kind.ENUM, choices=EVENT_KINDS, access=Access.HIDDEN),
        Field("level", Kind.ENUM, choices=LEVELS, access=Access.HIDDEN),
    ],
)
