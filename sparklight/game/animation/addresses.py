"""Where an animated value goes: a path from its own entity, or from the world if it begins with a slash."""

from typing import NamedTuple

from sparklight._core import Core
from sparklight._state.cells import Cell
from sparklight._state.codec import Codec
from sparklight._state.component import Component
from sparklight._state.fields import Kind, Rule
from sparklight._state.problems import Invalid, shown, unknown
from sparklight.game.animation.values import Parsed, Shape
from sparklight.game.feature import named
from sparklight.game.tiles.layouts import SHAPING, TILE_MAP
from sparklight.jsonfile import unescaped
from sparklight.world import paths
from sparklight.world.dimensions import CAMERA_REGION
from sparklight.world.places import list_index

_FIXED = ("frame", "time", "seed", "paused", "scene", "dimensions", "step_hz", "units_per_meter")
_SHAPES = {Kind.BOOL: Shape.SWITCH, Kind.COLOR: Shape.COLOR}


class Address(NamedTuple):
    """Without a component, the value is reached by `get` and `set`. A `cell` still gives its shape and bounds."""

    component: Component | None = None
    cell: Cell | None = None
    entity: str | None = None  # Unless it is the animation's own.
    row: int = -1  # In the entity's list, if it has one.
    element: int = -1

    @property
    def is_quaternion(self) -> bool:
        if self.cell is None:
            return False
        field = self.cell.field
        return field.rule is Rule.QUATERNION or (field.kind is Kind.F64 and field.count == 4)  # A script's.

    def require(self, value: Parsed) -> None:
        """Raises Invalid if the field cannot take values like this one."""
        if self.cell is None:
            return
        field = self.cell.field
        shape = _SHAPES.get(field.kind) or Shape(field.count if self.element < 0 else 1)
        if value.shape is not shape:
            raise Invalid(f"this field takes {shape.words}, not {value.shape.words}")
        if self.is_quaternion and not 0.8 <= sum(part * part for part in value.parts) <= 1.2:
            raise Invalid("a quaternion [x, y, z, w] must have a length near 1")


def keys_of(path: str) -> list[str]:
    return [unescaped(key) for key in path.removeprefix("/").split("/")]


def address_of(core: Core, path: str) -> Address:
    """It follows from the game's code, and not from what exists now. Raises Invalid for what never could."""
    top, *rest = keys = keys_of(path)
    if not path.startswith("/"):
        return _of_entity(core, None, keys)
    if top not in paths.TOP:
        advice = "; a path into the entity's own components has no slash in front" * (top in core.components)
        raise Invalid(unknown("key", top, paths.TOP) + advice)
    if top in _FIXED:
        raise Invalid(f"/{top} cannot be animated")
    if top == "entities":
        return _of_entity(core, rest[0] if rest else None, rest[1:])
    if top == "camera":
        return _of_row(core.singles[CAMERA_REGION], rest)
    if top == "ui":
        return _of_node(rest)
    typed = core.program.resource(core, rest[0]) if top == "resources" and rest else None
    return Address() if typed is None else _of_row(typed, rest[1:])


def _of_entity(core: Core, entity: str | None, keys: list[str]) -> Address:
    if not keys or not keys[0]:
        raise Invalid('expected a component and its field, such as "Transform/position"')
    if keys[0] not in core.components:
        owner = next((name for name, each in core.components.items() if keys[0] in each.codec.cells), None)
        advice = f'a path begins with its component, as in "{owner}/{"/".join(keys)}"'
        raise Invalid(advice if owner else core.program.no_component(keys[0], core.components))
    component = core.components[keys[0]]
    row = list_index(keys[1], 1 << 30) if component.codec.layout.many and len(keys) > 1 else None
    address = _of_row(component, keys[1 if row is None else 2 :])
    return address._replace(entity=entity, row=-1 if row is None else row)


def _of_node(keys: list[str]) -> Address:
    codec, keys = named("ui._kernels:CODEC"), keys[1:]
    while keys[:1] == ["children"]:
        keys = keys[2:]
    return _of_field(codec, keys) if keys else Address()


def _of_row(component: Component, keys: list[str]) -> Address:
    address = _of_field(component.codec, keys)
    # A map's colliders follow only a whole edit.
    if address.cell is None or (component.codec.layout is TILE_MAP and address.cell.key in SHAPING):
        return address
    return address._replace(component=component)


def _of_field(codec: Codec, keys: list[str]) -> Address:
    cells = codec.cells
    used = 2 if "/".join(keys[:2]) in cells else 1  # A field of an object, such as a joint's motor, takes two.
    name, rest = "/".join(keys[:used]), keys[used:]
    if name not in cells:
        raise Invalid(f"{codec.layout.name}: {unknown('field', name, cells)}")
    cell = cells[name]
    if cell.read_only:
        raise Invalid(codec.refusal(cell.key))
    if cell.field.kind is Kind.JSON:
        return Address()
    if cell.field.kind in (Kind.ENUM, Kind.ENTITY, Kind.TEXT) or cell.field.count > Shape.FOUR:
        raise Invalid(f"{shown(name)} is not a number, a vector, a colour or a flag, so it cannot be animated")
    address = Address(None, cell)
    if not rest:
        return address
    if address.is_quaternion:
        raise Invalid("a quaternion is animated whole")
    element = list_index(rest[0], cell.field.count) if len(rest) == 1 and cell.field.count > 1 else None
    if element is None:
        raise Invalid(f"{shown(name)} has no element {shown('/'.join(rest))}")
    return address._replace(element=element)
