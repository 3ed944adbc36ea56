"""The description of a region's rows. Hashes, snapshots, paths, checks and schemas all follow from it."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, IntEnum
from functools import cached_property
from typing import Any, Protocol


class Kind(IntEnum):
    """How one element of a field is stored. In the last five, 0 means none."""

    BOOL = 0
    ENUM = 1  # One byte: an index into the field's `choices`.
    U8 = 2
    U16 = 3
    I32 = 4
    U32 = 5
    I64 = 6
    U64 = 7
    F32 = 8
    F64 = 9
    COLOR = 10  # 0xRRGGBBAA.
    ROW = 11  # One more than a row of the region that the field `points_into`.
    ENTITY = 12  # One more than an entity's id, which may be stale.
    TEXT = 13  # The heap's handle of a string.
    JSON = 14  # The heap's handle of a value's canonical JSON.


WIDTHS = {
    **dict.fromkeys((Kind.BOOL, Kind.ENUM, Kind.U8), 1),
    Kind.U16: 2,
    **dict.fromkeys((Kind.I32, Kind.U32, Kind.F32, Kind.COLOR, Kind.ROW), 4),
    **dict.fromkeys((Kind.I64, Kind.U64, Kind.F64, Kind.ENTITY, Kind.TEXT, Kind.JSON), 8),
}


class Access(Enum):
    WRITE = "write"
    READ = "read"  # Users read it; the engine writes it.
    HIDDEN = "hidden"


class Rule(Enum):
    """What a value must keep to, beyond its kind and being finite."""

    POSITIVE = "positive"
    NOT_NEGATIVE = "not negative"
    COORDINATE = "coordinate"  # Each element within 10^6 × units_per_meter, else E_LIMIT.
    EXTENT = "extent"  # Positive, and a coordinate.
    SPAN = "span"  # Not negative, and a coordinate.
    ANGLE = "angle"  # Brought into −π..π when written.
    DIRECTION = "direction"  # Not all zero.
    ORDERED = "ordered"  # [low, high].
    POINTS = "points"  # A JSON list of float32 points, each a coordinate.
    POINTS_3D = "points in space"
    TRIANGLES = "triangles"  # A JSON list of lists of three indices.
    HEIGHTS = "heights"  # A JSON list of rows of float32 coordinates: at least two rows, of one length, at least 2.
    QUATERNION = "quaternion"  # Of nearly unit length, and brought to that when written.
    RECTANGLE = "rectangle"  # [x, y, width, height]: no element negative, and an area.
    PATH = "path"  # A file's path. Backslashes become slashes when written.


class Form(Protocol):
    """The type of a JSON field whose stored value has a fixed structure, or differs from what users see."""

    @property
    def nullable(self) -> bool: ...

    def pack(self, value: Any, context: Any) -> str:
        """The text to store for a user's value. Raises Invalid."""

    def unpack(self, text: str, context: Any) -> Any:
        """The JSON value that users see."""

    def verify(self, text: str) -> None:
        """Raises Invalid unless `pack` could have made this text."""

    def describe(self) -> str:
        """Equal for forms that store the same values alike."""


@dataclass(frozen=True)
class Field:
    """One field. A name such as `motor/speed` is a key of an object that users see as `motor`."""

    name: str
    kind: Kind
    default: Any = None
    count: int = 1  # More than one makes it a vector.
    access: Access = Access.WRITE
    rule: Rule | None = None
    choices: tuple[str, ...] = ()
    required: bool = False
    only: tuple[str, ...] = ()  # The values of the layout's `variant` field with which this one exists.
    given: str | None = None  # A hidden BOOL, true while users have given a value. Giving null clears it.
    computed: bool = False  # While not given, it holds and reads as the engine's value instead of null.
    effects: int = 0  # What to tell the owner of the region after an edit.
    points_into: str | None = None
    form: Form | None = None
    schema: Mapping[str, Any] | None = None  # Of a JSON field, for editors.
    doc: str = ""

    @property
    def width(self) -> int:
        return WIDTHS[self.kind]


def hidden(name: str, kind: Kind, count: int = 1, points_into: str | None = None) -> Field:
    return Field(name, kind, count=count, access=Access.HIDDEN, points_into=points_into)


# The first field of every component's row. It is 0 in a free row.
OWNER = hidden("_owner", Kind.ROW, points_into="entities")


@dataclass(frozen=True)
class Checked:
    """A field's JSON as it is stored, which goes back into that field with no second look."""

    text: str


class Layout:
    """A region's name and fields, placed in order as a C compiler would. Bytes between fields stay zero.

    A layout with `many` is a component of which an entity can have a list: its rows begin with
    `_owner`, `_next` (the list's next row) and `_index` (the place in the list).
    """

    def __init__(
        self,
        name: str,
        fields: Iterable[Field],
        *,
        variant: str | None = None,
        many: bool = False,
        hashed: bool = True,
        doc: str = "",
    ) -> None:
        self.name, self.variant, self.many, self.hashed, self.doc = name, variant, many, hashed, doc
        # Set for the layouts that depend on a scene's dimensions: their number, and the layout for the other number.
        self.dimensions = 0
        self.counterpart: Layout | None = None
        self.fields = {field.name: field for field in fields}
        self.offsets: dict[str, int] = {}
        end = 0
        for field in self.fields.values():
            self.offsets[field.name] = _round_up(end, field.width)
            end = self.offsets[field.name] + field.width * field.count
        self.row_size = _round_up(end, max(4, *(field.width for field in self.fields.values())))

    def elements(self) -> list[tuple[int, Field]]:
        """The offset of each element of each field."""
        return [
            (self.offsets[field.name] + i * field.width, field)
            for field in self.fields.values()
            for i in range(field.count)
        ]

    @cached_property
    def handle_offsets(self) -> list[int]:
        """Those of the elements that refer to the heap."""
        return [offset for offset, field in self.elements() if field.kind in (Kind.TEXT, Kind.JSON)]

    @cached_property
    def description(self) -> str:
        """What gives the rows' bytes their meaning. Regions with equal descriptions can exchange rows."""
        return json.dumps([_describe(field) for field in self.fields.values()], separators=(",", ":"))


def _describe(field: Field) -> list[Any]:
    detail = field.form.describe() if field.form else field.points_into or list(field.choices)
    return [field.name, field.kind.name, field.count, *([detail] if detail else [])]


def component(name: str, fields: Iterable[Field], *, many: bool = False, **options: Any) -> Layout:
    """The layout of a component: `fields`, behind the header that every component has."""
    links = [hidden("_next", Kind.ROW, points_into=name), hidden("_index", Kind.U32)] if many else []
    return Layout(name, [OWNER, *links, *fields], many=many, **options)


def _round_up(size: int, multiple: int) -> int:
    return -(-size // multiple) * multiple
