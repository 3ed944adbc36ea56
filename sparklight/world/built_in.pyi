# Written by tools/world_reference.py, from the layouts.
# ruff: noqa: E501
# fmt: off

from collections.abc import Iterable, Mapping
from typing import Any, Literal, type_check_only

from sparklight._state.fields import Field
from sparklight._state.quaternions import Quat
from sparklight._state.vectors import Vec2, Vec3
from sparklight.world._views import Entity
from sparklight.world.declarations import Declaration

BUILT_IN: dict[int, dict[str, Declaration]]

def class_of(field: Field) -> type[Vec2 | Vec3 | Quat] | None: ...

# A type checker cannot know a world's dimensions, so each of these passes for the 2D type and for the 3D one.

@type_check_only
class _Vector(Vec2, Vec3):  # type: ignore[misc]
    def cross(self, other: Any, /) -> Any: ...

@type_check_only
class _Rotation(float, Quat):  # type: ignore[misc]
    def __mul__(self, other: Any, /) -> Any: ...

@type_check_only
class _Spin(float, Vec3):  # type: ignore[misc]
    def __add__(self, other: Any, /) -> Any: ...
    def __radd__(self, other: Any, /) -> Any: ...
    def __sub__(self, other: Any, /) -> Any: ...
    def __rsub__(self, other: Any, /) -> Any: ...
    def __mul__(self, other: Any, /) -> Any: ...
    def __rmul__(self, other: Any, /) -> Any: ...
    def __truediv__(self, other: Any, /) -> Any: ...
    def __neg__(self) -> Any: ...

class BuiltIn: ...

class Transform(BuiltIn):
    """Where an entity is."""

    def __init__(
        self,
        *,
        position: Iterable[float] = ...,
        rotation: float | Iterable[float] = ...,
    ) -> None: ...
    @property
    def position(self) -> _Vector:
        """The entity's origin."""
    @position.setter
    def position(self, value: Iterable[float]) -> None: ...
    @property
    def rotation(self) -> _Rotation:
        """2D: Radians, counter-clockwise, read back in −π..π. 3D: A quaternion `[x, y, z, w]`."""
    @rotation.setter
    def rotation(self, value: float | Iterable[float]) -> None: ...

class Parent(BuiltIn):
    """Makes an entity with no Body ride on another. It holds the local pose, and Transform the world's."""

    def __init__(
        self,
        *,
        entity: Entity | str,
        position: Iterable[float] | None = ...,
        rotation: float | Iterable[float] | None = ...,
    ) -> None: ...
    @property
    def entity(self) -> Entity:
        """What it rides on."""
    @entity.setter
    def entity(self, value: Entity | str) -> None: ...
    @property
    def position(self) -> _Vector:
        """In the parent's frame."""
    @position.setter
    def position(self, value: Iterable[float] | None) -> None: ...
    @property
    def rotation(self) -> _Rotation:
        """From the parent's."""
    @rotation.setter
    def rotation(self, value: float | Iterable[float] | None) -> None: ...

class Body(BuiltIn):
    """Makes an entity move."""

    def __init__(
        self,
        *,
        type: Literal["dynamic", "kinematic", "static"] = ...,
        fixed_rotation: bool = ...,
        bullet: bool = ...,
        enabled: bool = ...,
        velocity: Iterable[float] = ...,
        angular_velocity: float | Iterable[float] = ...,
        gravity_scale: float = ...,
        linear_damping: float = ...,
        angular_damping: float = ...,
        force: Iterable[float] = ...,
        torque: float | Iterable[float] = ...,
        center_of_mass: Iterable[float] | None = ...,
        inertia: float | Iterable[float] | None = ...,
        inertia_rotation: Iterable[float] | None = ...,
    ) -> None: ...
    type: Literal["dynamic", "kinematic", "static"]
    """Moved by forces, by its velocity alone, or not at all."""
    fixed_rotation: bool
    """Nothing turns it."""
    bullet: bool
    """When fast, it is swept against dynamic bodies too."""
    enabled: bool
    """A disabled body neither moves nor collides, and its joints do nothing."""
    @property
    def awake(self) -> bool:
        """False while it sleeps, and for a static or disabled body."""
    @property
    def velocity(self) -> _Vector:
        """Of the centre of mass."""
    @velocity.setter
    def velocity(self, value: Iterable[float]) -> None: ...
    @property
    def angular_velocity(self) -> _Spin:
        """2D: Radians a second. 3D: Radians a second, about the world's axes."""
    @angular_velocity.setter
    def angular_velocity(self, value: float | Iterable[float]) -> None: ...
    gravity_scale: float
    """Multiplies gravity."""
    linear_damping: float
    """The share of its velocity lost a second."""
    angular_damping: float
    """The same for its spin."""
    @property
    def force(self) -> _Vector:
        """Acts at the centre of mass during the next step, and is then cleared."""
    @force.setter
    def force(self, value: Iterable[float]) -> None: ...
    @property
    def torque(self) -> _Spin:
        """Acts during the next step, and is then cleared."""
    @torque.setter
    def torque(self, value: float | Iterable[float]) -> None: ...
    @property
    def mass(self) -> float:
        """Its colliders' mass; 1 if they have none; 0 unless dynamic."""
    @property
    def center_of_mass(self) -> _Vector:
        """In the body's frame. Unless given, its colliders' if it is dynamic, and otherwise its origin."""
    @center_of_mass.setter
    def center_of_mass(self, value: Iterable[float] | None) -> None: ...
    @property
    def inertia(self) -> _Spin:
        """2D: About the centre of mass. Its colliders' unless given. 3D: The moments about its three principal axes; 0
        locks an axis. Its colliders' unless given."""
    @inertia.setter
    def inertia(self, value: float | Iterable[float] | None) -> None: ...
    @property
    def inertia_rotation(self) -> Quat:
        """Turns the body's axes into the principal ones. Its colliders', unless it or `inertia` is given."""
    @inertia_rotation.setter
    def inertia_rotation(self, value: Iterable[float] | None) -> None: ...

class Collider(BuiltIn):
    """An entity's shape. A list makes a compound. Without a Body it is static."""

    def __init__(
        self,
        *,
        shape: Literal["box", "circle", "capsule", "polygon", "chain", "sphere", "hull", "mesh", "heightfield"],
        loop: bool = ...,
        points: Iterable[Iterable[float]] = ...,
        triangles: Iterable[Iterable[int]] = ...,
        heights: Iterable[Iterable[float]] = ...,
        size: Iterable[float] = ...,
        radius: float = ...,
        length: float = ...,
        offset: Iterable[float] = ...,
        rotation: float | Iterable[float] = ...,
        density: float = ...,
        mass: float | None = ...,
        friction: float = ...,
        restitution: float = ...,
        surface_velocity: Iterable[float] = ...,
        layer: int = ...,
        mask: int = ...,
        group: int = ...,
        sensor: bool = ...,
        one_way: bool = ...,
        enabled: bool = ...,
    ) -> None: ...
    shape: Literal["box", "circle", "capsule", "polygon", "chain", "sphere", "hull", "mesh", "heightfield"]
    """Decides which of the next fields it has."""
    loop: bool
    """The last point joins the first."""
    @property
    def points(self) -> list[_Vector]:
        """2D: A polygon's outline, in either winding, or a chain's corners. 3D: What a hull is wrapped around, or a
        mesh's corners."""
    @points.setter
    def points(self, value: Iterable[Iterable[float]]) -> None: ...
    @property
    def triangles(self) -> list[list[int]]:
        """Three indices into `points` for each. Both sides are solid."""
    @triangles.setter
    def triangles(self, value: Iterable[Iterable[int]]) -> None: ...
    @property
    def heights(self) -> list[list[float]]:
        """Rows of equal length. A row runs along x, and rows follow along z."""
    @heights.setter
    def heights(self, value: Iterable[Iterable[float]]) -> None: ...
    @property
    def size(self) -> _Vector:
        """2D: Full width and height. 3D: Full extents. A heightfield is centred in x and z, and its y multiplies
        `heights`."""
    @size.setter
    def size(self, value: Iterable[float]) -> None: ...
    radius: float
    length: float
    """Between the cap centres, along y."""
    @property
    def offset(self) -> _Vector:
        """From the entity's origin, in its frame."""
    @offset.setter
    def offset(self, value: Iterable[float]) -> None: ...
    @property
    def rotation(self) -> _Rotation:
        """About the offset."""
    @rotation.setter
    def rotation(self, value: float | Iterable[float]) -> None: ...
    density: float
    """2D: Mass for each unit of area. 3D: Mass for each unit of volume."""
    mass: float | None
    """Takes the place of density."""
    friction: float
    """A pair uses √(ab)."""
    restitution: float
    """A pair uses the larger."""
    @property
    def surface_velocity(self) -> _Vector:
        """How its surface moves, like a belt's, in the collider's frame."""
    @surface_velocity.setter
    def surface_velocity(self, value: Iterable[float]) -> None: ...
    layer: int
    """The bits that it is on."""
    mask: int
    """The layers that it meets. Each of a pair must agree."""
    group: int
    """Colliders of one group, other than 0, never meet."""
    sensor: bool
    """It reports overlaps, and pushes nothing."""
    one_way: bool
    """Solid only to what approaches its +y side."""
    enabled: bool
    """A disabled collider meets nothing, but keeps its mass."""

class _JointMotor:
    speed: float
    max_force: float

class _JointSpring:
    hertz: float
    damping: float
    target: float
    max_force: float | None

class Joint(BuiltIn):
    """Ties two entities together, or one to the world. It lives on an entity of its own."""

    def __init__(
        self,
        *,
        type: Literal["revolute", "prismatic", "distance", "weld", "wheel", "ball"],
        collide: bool = ...,
        a: Entity | str,
        b: Entity | str | None = ...,
        anchor: Iterable[float] | None = ...,
        anchor_b: Iterable[float] | None = ...,
        axis: Iterable[float] | None = ...,
        axle: Iterable[float] | None = ...,
        cone_axis: Iterable[float] | None = ...,
        cone: float | None = ...,
        twist: Iterable[float] | None = ...,
        efforts: Iterable[float] = ...,
        targets: Iterable[float] = ...,
        length: float | None = ...,
        limits: Iterable[float] | None = ...,
        motor: _JointMotor | Mapping[str, Any] | None = ...,
        spring: _JointSpring | Mapping[str, Any] | None = ...,
        effort: float = ...,
        break_force: float | None = ...,
    ) -> None: ...
    type: Literal["revolute", "prismatic", "distance", "weld", "wheel", "ball"]
    """Decides which of the next fields it has."""
    collide: bool
    """Its two bodies still collide with each other."""
    @property
    def a(self) -> Entity:
        """The first entity."""
    @a.setter
    def a(self, value: Entity | str) -> None: ...
    @property
    def b(self) -> Entity | None:
        """The second; without one, the world."""
    @b.setter
    def b(self, value: Entity | str | None) -> None: ...
    @property
    def anchor(self) -> _Vector:
        """A world point, as at creation. Unless given, b's origin; a's for `distance` or without b."""
    @anchor.setter
    def anchor(self, value: Iterable[float] | None) -> None: ...
    @property
    def anchor_b(self) -> _Vector:
        """The world point at the other end. Unless given, b's origin."""
    @anchor_b.setter
    def anchor_b(self, value: Iterable[float] | None) -> None: ...
    @property
    def axis(self) -> _Vector:
        """2D: A world direction, as at creation. Unless given, x for a slide and y for a wheel's suspension. 3D: A
        world direction, as at creation: a hinge or weld (z unless given), slide (x), suspension or limb (y)."""
    @axis.setter
    def axis(self, value: Iterable[float] | None) -> None: ...
    @property
    def axle(self) -> Vec3:
        """The world direction that a wheel turns about, as at creation. Unless given, z."""
    @axle.setter
    def axle(self, value: Iterable[float] | None) -> None: ...
    @property
    def cone_axis(self) -> Vec3:
        """The middle of the cone, as a world direction at creation. Unless given, `axis`."""
    @cone_axis.setter
    def cone_axis(self, value: Iterable[float] | None) -> None: ...
    cone: float | None
    """The half angle that the axis stays within."""
    @property
    def twist(self) -> tuple[float, float] | None:
        """The least and greatest turn about the axis."""
    @twist.setter
    def twist(self, value: Iterable[float] | None) -> None: ...
    @property
    def efforts(self) -> Vec3:
        """A torque about each of the three axes, held until changed."""
    @efforts.setter
    def efforts(self, value: Iterable[float]) -> None: ...
    @property
    def targets(self) -> Vec3:
        """The `angles` at which its spring is at rest."""
    @targets.setter
    def targets(self, value: Iterable[float]) -> None: ...
    @property
    def angles(self) -> Vec3:
        """Its turn since creation, as an axis times an angle."""
    @property
    def speeds(self) -> Vec3:
        """How fast it turns about each of the three axes."""
    @property
    def length(self) -> float:
        """The length at rest. Unless given, the anchors' distance at creation."""
    @length.setter
    def length(self, value: float | None) -> None: ...
    @property
    def limits(self) -> tuple[float, float] | None:
        """The least and greatest `position`."""
    @limits.setter
    def limits(self, value: Iterable[float] | None) -> None: ...
    @property
    def motor(self) -> _JointMotor | None: ...
    @motor.setter
    def motor(self, value: _JointMotor | Mapping[str, Any] | None) -> None: ...
    @property
    def spring(self) -> _JointSpring | None: ...
    @spring.setter
    def spring(self, value: _JointSpring | Mapping[str, Any] | None) -> None: ...
    effort: float
    """A force or torque, held until changed."""
    break_force: float | None
    """Past this reaction force the joint's entity is removed."""
    @property
    def position(self) -> float:
        """The angle, travel or length."""
    @property
    def speed(self) -> float:
        """How fast `position` changes; for a wheel, how fast it turns."""
    @property
    def reaction_force(self) -> _Vector:
        """On b in the last step, or without b, on a."""
    @property
    def reaction_torque(self) -> _Spin:
        """The same, about the anchor."""

class Character(BuiltIn):
    """Walks, jumps and slides its colliders through the level. It comes with a kinematic Body."""

    def __init__(
        self,
        *,
        velocity: Iterable[float] = ...,
        gravity_scale: float = ...,
        max_slope: float = ...,
        step_height: float | None = ...,
        snap_distance: float | None = ...,
        push_force: float | None = ...,
        mass: float = ...,
        drop_through: bool = ...,
    ) -> None: ...
    @property
    def velocity(self) -> _Vector:
        """Wanted, relative to its ground. Gravity and what it hits change it."""
    @velocity.setter
    def velocity(self, value: Iterable[float]) -> None: ...
    gravity_scale: float
    """Multiplies gravity."""
    max_slope: float
    """The steepest ground that it stands on, in radians."""
    step_height: float | None
    """The highest ledge that it walks onto. Unless given, 0.3 m."""
    snap_distance: float | None
    """How far down it follows the ground. Unless given, 0.3 m."""
    push_force: float | None
    """The most that it pushes a dynamic body with. Unless given, 50 N."""
    mass: float
    """What it weighs on a dynamic body that it stands on."""
    drop_through: bool
    """It passes one-way colliders in the next step, which clears this."""
    @property
    def grounded(self) -> bool:
        """It stands on something."""
    @property
    def on_wall(self) -> bool:
        """It moved against something too steep to stand on, in the last step."""
    @property
    def on_ceiling(self) -> bool:
        """It moved against something overhead, in the last step."""
    @property
    def ground(self) -> Entity | None:
        """What it stands on."""
    @property
    def ground_normal(self) -> _Vector:
        """Of the ground; zero without one."""
    @property
    def ground_velocity(self) -> _Vector:
        """How fast the ground carried it in the last step."""
    @property
    def wall_normal(self) -> _Vector:
        """Of the wall; zero without one."""

class Sprite(BuiltIn):
    """What an entity looks like."""

    def __init__(
        self,
        *,
        color: str = ...,
        texture: str | None = ...,
        size: Iterable[float] = ...,
        offset: Iterable[float] = ...,
        region: Iterable[int] | None = ...,
        layer: int = ...,
        shape: Literal["rect", "circle"] = ...,
        filter: Literal["nearest", "linear"] = ...,
        flip_x: bool = ...,
        flip_y: bool = ...,
        visible: bool = ...,
    ) -> None: ...
    color: str
    """`#rrggbb` or `#rrggbbaa`. It tints a texture."""
    texture: str | None
    """An image file, from the scene's `assets` folder."""
    @property
    def size(self) -> Vec2:
        """Full width and height, in world units."""
    @size.setter
    def size(self, value: Iterable[float]) -> None: ...
    @property
    def offset(self) -> Vec2:
        """From the entity's origin. It turns with it."""
    @offset.setter
    def offset(self, value: Iterable[float]) -> None: ...
    @property
    def region(self) -> tuple[int, int, int, int] | None:
        """The part of the texture to draw: `[x, y, w, h]` in texels, from its top left."""
    @region.setter
    def region(self, value: Iterable[int] | None) -> None: ...
    layer: int
    """Higher layers are drawn later. Ties go by entity order."""
    shape: Literal["rect", "circle"]
    """A circle fills the ellipse in `size`."""
    filter: Literal["nearest", "linear"]
    """How texels are sampled."""
    flip_x: bool
    """Mirrors the texture left to right."""
    flip_y: bool
    """Mirrors it top to bottom."""
    visible: bool
    """False hides it."""

class TileMap(BuiltIn):
    """A grid of [tiles](tiles.md), with its top left corner at the entity's origin. It makes the entity's Collider."""

    def __init__(
        self,
        *,
        rows: Any = ...,
        tiles: Any = ...,
        tilesets: Any = ...,
        collider: Any = ...,
        cell_size: Iterable[float] = ...,
        solid: bool | None = ...,
        color: str = ...,
        layer: int = ...,
        order: Literal["right-down", "right-up", "left-down", "left-up"] = ...,
        filter: Literal["nearest", "linear"] = ...,
        parallax: Iterable[float] = ...,
        parallax_origin: Iterable[float] = ...,
        repeat_x: bool = ...,
        repeat_y: bool = ...,
        visible: bool = ...,
    ) -> None: ...
    rows: Any
    """From the top: strings with a character for each cell, or lists of numbers."""
    tiles: Any
    """What each character or number is: see [Tiles](tiles.md#tiles)."""
    tilesets: Any
    """Images of numbered pictures: see [Tilesets](tiles.md#tilesets)."""
    collider: Any
    """The Collider fields that its solid tiles share, such as `friction` or `layer`."""
    @property
    def cell_size(self) -> Vec2:
        """In world units."""
    @cell_size.setter
    def cell_size(self, value: Iterable[float]) -> None: ...
    solid: bool | None
    """True makes tiles solid unless they say otherwise. False turns all its collision off."""
    color: str
    """Tints every tile."""
    layer: int
    """As a Sprite's. Within a layer, maps of more than one cell are drawn after sprites."""
    order: Literal["right-down", "right-up", "left-down", "left-up"]
    """The order in which cells are drawn, row by row. It shows where tiles overlap."""
    filter: Literal["nearest", "linear"]
    """How texels are sampled."""
    @property
    def parallax(self) -> Vec2:
        """How fast its picture scrolls past. At 0 it goes with the camera."""
    @parallax.setter
    def parallax(self, value: Iterable[float]) -> None: ...
    @property
    def parallax_origin(self) -> Vec2:
        """With the camera here, `parallax` moves nothing."""
    @parallax_origin.setter
    def parallax_origin(self, value: Iterable[float]) -> None: ...
    repeat_x: bool
    """Its picture repeats for ever to the left and right."""
    repeat_y: bool
    """The same, up and down."""
    visible: bool
    """False hides it. It still collides."""

class MapLayer(BuiltIn):
    """A layer of a [Tiled map](tiles.md#tiled-maps), or the map itself."""

    def __init__(
        self,
        *,
        kind: Literal["map", "group", "tiles", "objects", "image"] = ...,
        name: str = ...,
        type: str = ...,
        id: int = ...,
        properties: Any = ...,
        group: Entity | str | None = ...,
        size: Iterable[int] = ...,
        tile_size: Iterable[int] = ...,
    ) -> None: ...
    kind: Literal["map", "group", "tiles", "objects", "image"]
    """What it holds."""
    name: str
    """As in Tiled, where names need not be unique."""
    type: str
    """Its class in Tiled."""
    id: int
    """Its number among the map's layers."""
    properties: Any
    """Its custom properties."""
    @property
    def group(self) -> Entity | None:
        """The group or map that it is in."""
    @group.setter
    def group(self, value: Entity | str | None) -> None: ...
    @property
    def size(self) -> tuple[int, int]:
        """The map's columns and rows, as its file gives them."""
    @size.setter
    def size(self, value: Iterable[int]) -> None: ...
    @property
    def tile_size(self) -> tuple[int, int]:
        """The map's cells, in Tiled's pixels."""
    @tile_size.setter
    def tile_size(self, value: Iterable[int]) -> None: ...

class MapObject(BuiltIn):
    """An object of a [Tiled map](tiles.md#tiled-maps)."""

    def __init__(
        self,
        *,
        shape: Literal["rectangle", "ellipse", "capsule", "point", "polygon", "polyline", "tile", "text"] = ...,
        name: str = ...,
        type: str = ...,
        id: int = ...,
        properties: Any = ...,
        layer: Entity | str | None = ...,
        size: Iterable[float] = ...,
        points: Iterable[Iterable[float]] = ...,
        text: str = ...,
    ) -> None: ...
    shape: Literal["rectangle", "ellipse", "capsule", "point", "polygon", "polyline", "tile", "text"]
    """What was drawn in Tiled."""
    name: str
    """As in Tiled, where names need not be unique."""
    type: str
    """Its class in Tiled."""
    id: int
    """Its number among the map's objects."""
    properties: Any
    """Its custom properties."""
    @property
    def layer(self) -> Entity | None:
        """The layer that it is on."""
    @layer.setter
    def layer(self, value: Entity | str | None) -> None: ...
    @property
    def size(self) -> Vec2:
        """Around the entity's origin, in world units."""
    @size.setter
    def size(self, value: Iterable[float]) -> None: ...
    @property
    def points(self) -> list[Vec2]:
        """A polygon's or polyline's, in the entity's frame."""
    @points.setter
    def points(self, value: Iterable[Iterable[float]]) -> None: ...
    text: str
    """A text's."""

class Animation(BuiltIn):
    """Plays named clips: a sprite sheet's frames, keyframes of any fields, and events."""

    def __init__(
        self,
        *,
        while_paused: bool = ...,
        clips: Any,
        clip: str | None = ...,
        speed: float = ...,
        time: float = ...,
        fade: float = ...,
        frame_size: Iterable[int] | None = ...,
        columns: int = ...,
        origin: Iterable[int] = ...,
        spacing: Iterable[int] = ...,
    ) -> None: ...
    while_paused: bool
    """It goes on during a pause."""
    @property
    def finished(self) -> bool:
        """A clip that plays once has reached its end."""
    clips: Any
    """The clips, by name."""
    clip: str | None
    """The one that plays. Another name starts that clip; the same one changes nothing."""
    speed: float
    """Multiplies time: 0 holds the clip, and less plays it backwards."""
    time: float
    """Seconds into the clip. Write it to jump, or 0 to start again."""
    fade: float
    """The seconds over which one clip's tracks give way to the next one's."""
    @property
    def frame(self) -> int:
        """The place in the clip's `frames` of the one that is shown."""
    @property
    def frame_size(self) -> tuple[int, int] | None:
        """The size of a cell of the sheet, in texels."""
    @frame_size.setter
    def frame_size(self, value: Iterable[int] | None) -> None: ...
    columns: int
    """The cells in each row of the sheet. With 0, it is one row."""
    @property
    def origin(self) -> tuple[int, int]:
        """The top left of cell 0."""
    @origin.setter
    def origin(self, value: Iterable[int]) -> None: ...
    @property
    def spacing(self) -> tuple[int, int]:
        """The texels between cells."""
    @spacing.setter
    def spacing(self, value: Iterable[int]) -> None: ...

class Tween(BuiltIn):
    """Moves one field to a value, and is then removed. A list runs several."""

    def __init__(
        self,
        *,
        ease: Literal["linear", "step", "in_quad", "out_quad", "in_out_quad", "in_cubic", "out_cubic", "in_out_cubic", "in_quart", "out_quart", "in_out_quart", "in_sine", "out_sine", "in_out_sine", "in_expo", "out_expo", "in_out_expo", "in_circ", "out_circ", "in_out_circ", "in_back", "out_back", "in_out_back", "in_elastic", "out_elastic", "in_out_elastic", "in_bounce", "out_bounce", "in_out_bounce"] = ...,
        mode: Literal["once", "loop", "ping_pong"] = ...,
        path: str,
        to: Any,
        start: Any | None = ...,
        duration: float,
        delay: float = ...,
        time: float = ...,
        end_event: str | None = ...,
        relative: bool = ...,
        remove: bool = ...,
        while_paused: bool = ...,
    ) -> None: ...
    ease: Literal["linear", "step", "in_quad", "out_quad", "in_out_quad", "in_cubic", "out_cubic", "in_out_cubic", "in_quart", "out_quart", "in_out_quart", "in_sine", "out_sine", "in_out_sine", "in_expo", "out_expo", "in_out_expo", "in_circ", "out_circ", "in_out_circ", "in_back", "out_back", "in_out_back", "in_elastic", "out_elastic", "in_out_elastic", "in_bounce", "out_bounce", "in_out_bounce"]
    """How it speeds up and slows down."""
    mode: Literal["once", "loop", "ping_pong"]
    """Whether it ends, starts again, or turns back."""
    path: str
    """A field of its entity, such as `Sprite/color`, or a whole path, such as `/camera/zoom`."""
    to: Any
    """The last value."""
    start: Any | None
    """The first value. Unless given, the field's own as the tween begins."""
    duration: float
    """Seconds from the one to the other."""
    delay: float
    """Seconds before it begins."""
    time: float
    """Seconds so far, the delay among them."""
    end_event: str | None
    """The event's kind at each end. Unless given, `tween_end` if it plays once."""
    relative: bool
    """`to` is added to the first value."""
    remove: bool
    """Its entity is removed when it ends."""
    while_paused: bool
    """It goes on during a pause."""

class Timer(BuiltIn):
    """Gives an event after a time, and is then removed, unless it repeats. A list runs several."""

    def __init__(
        self,
        *,
        duration: float,
        time: float = ...,
        event: str = ...,
        fields: Any = ...,
        repeat: bool = ...,
        running: bool = ...,
        remove: bool = ...,
        while_paused: bool = ...,
    ) -> None: ...
    duration: float
    """Seconds until it ends."""
    time: float
    """Seconds so far."""
    event: str
    """The kind of the event that it gives. An empty one gives none."""
    fields: Any
    """That event's fields."""
    repeat: bool
    """It starts again, with the time that was left over."""
    running: bool
    """False holds it."""
    remove: bool
    """Its entity is removed when it ends."""
    while_paused: bool
    """It goes on during a pause."""

class CameraFollow(BuiltIn):
    """Keeps the camera on an entity."""

    def __init__(
        self,
        *,
        target: Entity | str,
        smoothing: float = ...,
        offset: Iterable[float] = ...,
        look_offset: Iterable[float] = ...,
        chase: bool = ...,
        turn_smoothing: float = ...,
        heading: float = ...,
        dead_zone: Iterable[float] = ...,
        bounds: Iterable[float] | None = ...,
        snap: bool = ...,
        active: bool = ...,
    ) -> None: ...
    @property
    def target(self) -> Entity:
        """What it follows. Once that is gone, the camera stays."""
    @target.setter
    def target(self, value: Entity | str) -> None: ...
    smoothing: float
    """The seconds in which the camera makes up 63% of its lag."""
    @property
    def offset(self) -> _Vector:
        """2D: From the target to the picture's centre. 3D: From the target to the camera."""
    @offset.setter
    def offset(self, value: Iterable[float]) -> None: ...
    @property
    def look_offset(self) -> Vec3:
        """From the target to the point that is looked at."""
    @look_offset.setter
    def look_offset(self, value: Iterable[float]) -> None: ...
    chase: bool
    """Both offsets turn about y with the target."""
    turn_smoothing: float
    """As `smoothing`, for that turn."""
    heading: float
    """How far they are turned. Without `chase`, set it to orbit."""
    @property
    def dead_zone(self) -> Vec2:
        """The size of a box in which the target moves freely."""
    @dead_zone.setter
    def dead_zone(self, value: Iterable[float]) -> None: ...
    @property
    def bounds(self) -> tuple[float, float, float, float] | None:
        """`[left, bottom, right, top]`: the view stays inside."""
    @bounds.setter
    def bounds(self, value: Iterable[float] | None) -> None: ...
    snap: bool
    """The next step jumps into place, and clears this."""
    active: bool
    """False leaves the camera alone."""

class CameraPath(BuiltIn):
    """Flies the camera along a curve. While it is active, no CameraFollow moves the camera."""

    def __init__(
        self,
        *,
        points: Iterable[Iterable[float]],
        speed: float,
        distance: float = ...,
        mode: Literal["once", "loop", "ping_pong"] = ...,
        target: Entity | str | None = ...,
        look_at: Iterable[float] | None = ...,
        end_event: str | None = ...,
        active: bool = ...,
    ) -> None: ...
    @property
    def points(self) -> list[_Vector]:
        """The camera goes through each, on a smooth curve."""
    @points.setter
    def points(self, value: Iterable[Iterable[float]]) -> None: ...
    speed: float
    """Units a second, along the curve."""
    distance: float
    """How far it has come."""
    mode: Literal["once", "loop", "ping_pong"]
    """`loop` closes the curve. `once` clears `active`."""
    @property
    def target(self) -> Entity | None:
        """An entity to look at."""
    @target.setter
    def target(self, value: Entity | str | None) -> None: ...
    @property
    def look_at(self) -> Vec3 | None:
        """Or else a point. With neither, it looks ahead."""
    @look_at.setter
    def look_at(self, value: Iterable[float] | None) -> None: ...
    end_event: str | None
    """The event's kind at each end. Unless given, `camera_path_end` if `once`."""
    active: bool
    """False leaves the camera alone."""

class Emitter(BuiltIn):
    """Gives off particles, which collide with nothing."""

    def __init__(
        self,
        *,
        burst: int = ...,
        rate: float = ...,
        texture: str | None = ...,
        lifetime: Iterable[float] = ...,
        speed: Iterable[float] = ...,
        spin: Iterable[float] = ...,
        spread: float = ...,
        drag: float = ...,
        size: float = ...,
        end_size: float | None = ...,
        variety: float = ...,
        color: str = ...,
        end_color: str | None = ...,
        shape: Literal["rect", "circle", "box", "sphere"] = ...,
        filter: Literal["nearest", "linear"] = ...,
        once: bool = ...,
        unlit: bool = ...,
        direction: Iterable[float] = ...,
        offset: Iterable[float] = ...,
        area: Iterable[float] = ...,
        acceleration: Iterable[float] = ...,
        region: Iterable[int] | None = ...,
        layer: int = ...,
    ) -> None: ...
    burst: int
    """So many are born in the next step, and then it is 0."""
    rate: float
    """Births a second."""
    @property
    def alive(self) -> int:
        """How many there are."""
    texture: str | None
    """An image file, from the scene's `assets` folder."""
    @property
    def lifetime(self) -> tuple[float, float]:
        """`[low, high]`. Seconds, rounded to whole steps, from 1 to 65,535 of them."""
    @lifetime.setter
    def lifetime(self, value: Iterable[float]) -> None: ...
    @property
    def speed(self) -> tuple[float, float]:
        """`[low, high]`. At birth."""
    @speed.setter
    def speed(self, value: Iterable[float]) -> None: ...
    @property
    def spin(self) -> tuple[float, float]:
        """`[low, high]`. Radians a second. Unless both are 0, each also starts at a random angle."""
    @spin.setter
    def spin(self, value: Iterable[float]) -> None: ...
    spread: float
    """The widest angle from `direction`. π is all around."""
    drag: float
    """Slows them, as a body's `linear_damping` does."""
    size: float
    """Full width at birth."""
    end_size: float | None
    """At death. Unless given, `size`."""
    variety: float
    """From 0 to 1: each is smaller by up to this share."""
    color: str
    """At birth. It tints a texture."""
    end_color: str | None
    """At death. Unless given, `color`."""
    shape: Literal["rect", "circle", "box", "sphere"]
    filter: Literal["nearest", "linear"]
    """How texels are sampled."""
    once: bool
    """The entity is removed when it has no particles, no `rate` and no `burst`."""
    unlit: bool
    """False lets lights shade them."""
    @property
    def direction(self) -> _Vector:
        """It turns with the entity."""
    @direction.setter
    def direction(self, value: Iterable[float]) -> None: ...
    @property
    def offset(self) -> _Vector:
        """From the entity's origin. It turns with it."""
    @offset.setter
    def offset(self, value: Iterable[float]) -> None: ...
    @property
    def area(self) -> _Vector:
        """The size of a box around that point, in which they are born."""
    @area.setter
    def area(self, value: Iterable[float]) -> None: ...
    @property
    def acceleration(self) -> _Vector:
        """In the world's frame. Gravity does not pull them."""
    @acceleration.setter
    def acceleration(self, value: Iterable[float]) -> None: ...
    @property
    def region(self) -> tuple[int, int, int, int] | None:
        """The part of the texture to draw: `[x, y, w, h]` in texels, from its top left."""
    @region.setter
    def region(self, value: Iterable[int] | None) -> None: ...
    layer: int
    """They are drawn over its sprites."""

class Sound(BuiltIn):
    """Music or another lasting sound, which a window plays for as long as the entity has it."""

    def __init__(
        self,
        *,
        file: str,
        gain: float = ...,
        pitch: float = ...,
        fade: float = ...,
        playing: bool = ...,
        loop: bool = ...,
        spatial: bool = ...,
        while_paused: bool = ...,
    ) -> None: ...
    file: str
    """WAV, OGG, FLAC or MP3, from `assets`."""
    gain: float
    """Multiplies its samples. At most 16."""
    pitch: float
    """Multiplies its speed. At most 16."""
    fade: float
    """The seconds in which it fades in, and out."""
    playing: bool
    """False stops it, and true starts it from its beginning."""
    loop: bool
    """It starts again at its end."""
    spatial: bool
    """It comes from the entity's Transform."""
    while_paused: bool
    """False holds it while `/paused` is true."""

class Text(BuiltIn):
    """Words in the world. The entity is level with their middle."""

    def __init__(
        self,
        *,
        text: str = ...,
        text_align: Literal["left", "center", "right"] = ...,
        outline: str | None = ...,
        shadow: str | None = ...,
        line_height: float = ...,
        size: float = ...,
        color: str = ...,
        width: float | None = ...,
        offset: Iterable[float] = ...,
        billboard: bool = ...,
        layer: int = ...,
        upright: bool = ...,
        visible: bool = ...,
    ) -> None: ...
    text: str
    """What it says. `\n` starts a line."""
    text_align: Literal["left", "center", "right"]
    """The side that its lines keep to."""
    outline: str | None
    """The colour of a line around the letters."""
    shadow: str | None
    """The colour of a copy below and right of them."""
    line_height: float
    """From line to line, in `size`s."""
    size: float
    """The font's em, in world units. Capitals are 0.73 of it."""
    color: str
    """`#rrggbb` or `#rrggbbaa`. Its alpha fades the outline and shadow."""
    width: float | None
    """Longer lines wrap."""
    @property
    def offset(self) -> _Vector:
        """From the entity's origin."""
    @offset.setter
    def offset(self, value: Iterable[float]) -> None: ...
    billboard: bool
    """It faces the camera. Else it and its offset turn with the entity."""
    layer: int
    """As for a sprite. It is drawn over the sprites of its layer."""
    upright: bool
    """It and its offset do not turn with the entity."""
    visible: bool
    """False hides it."""

class Instance(BuiltIn):
    """Marks the entities of a prefab's instance, so that they can be found and removed together."""

    def __init__(
        self,
        *,
        name: str,
    ) -> None: ...
    name: str
    """The instance's name, or for an unnamed one, its root's `#id`."""

class Vehicle(BuiltIn):
    """Makes a dynamic body a car. It comes with four wheels, unless it is given some."""

    def __init__(
        self,
        *,
        throttle: float = ...,
        steer: float = ...,
        brake: float = ...,
        handbrake: float = ...,
        use_actions: bool = ...,
        throttle_action: str = ...,
        steer_action: str = ...,
        brake_action: str = ...,
        handbrake_action: str = ...,
        forward: Iterable[float] | None = ...,
        engine_force: float | None = ...,
        brake_force: float | None = ...,
        top_speed: float | None = ...,
        reverse_speed: float | None = ...,
        full_lock_speed: float | None = ...,
        max_steer: float = ...,
        steer_speed: float = ...,
        rolling_resistance: float = ...,
        anti_roll: float = ...,
        stability: float = ...,
    ) -> None: ...
    throttle: float
    """From −1, full reverse, to 1. Against the way that it is going, it brakes."""
    steer: float
    """From −1, left, to 1, right."""
    brake: float
    """From 0 to 1."""
    handbrake: float
    """From 0 to 1. It locks its wheels."""
    use_actions: bool
    """Adds the next four input actions to those controls."""
    throttle_action: str
    """The action for `throttle`."""
    steer_action: str
    """The action for `steer`."""
    brake_action: str
    """The action for `brake`."""
    handbrake_action: str
    """The action for `handbrake`."""
    @property
    def forward(self) -> Vec3:
        """In the body's frame. Unless given, +x, or +z if it is longer so."""
    @forward.setter
    def forward(self, value: Iterable[float] | None) -> None: ...
    @property
    def engine_force(self) -> float:
        """Of all driven wheels. Unless given, half its weight."""
    @engine_force.setter
    def engine_force(self, value: float | None) -> None: ...
    @property
    def brake_force(self) -> float:
        """Of all braking wheels. Unless given, 1.5 times its weight."""
    @brake_force.setter
    def brake_force(self, value: float | None) -> None: ...
    @property
    def top_speed(self) -> float:
        """The engine pushes no faster. Unless given, 40 m/s."""
    @top_speed.setter
    def top_speed(self, value: float | None) -> None: ...
    @property
    def reverse_speed(self) -> float:
        """The same, backward. Unless given, 10 m/s."""
    @reverse_speed.setter
    def reverse_speed(self, value: float | None) -> None: ...
    @property
    def full_lock_speed(self) -> float:
        """Above it, steering is scaled down. Unless given, 8 m/s."""
    @full_lock_speed.setter
    def full_lock_speed(self, value: float | None) -> None: ...
    max_steer: float
    """The steering angle at full lock, in radians. At most 1.5."""
    steer_speed: float
    """How fast that angle changes, in radians a second."""
    rolling_resistance: float
    """The share of its weight that holds it back with no throttle. At most 100."""
    anti_roll: float
    """The stiffness of a bar between each pair of wheels, as a share of a spring's. At most 100."""
    stability: float
    """Tyres push this share of the way up from the ground to the centre of mass. At most 1."""
    @property
    def speed(self) -> float:
        """Forward, over its ground. It is negative in reverse."""
    @property
    def steer_angle(self) -> float:
        """That of a wheel midway between the steering ones. Left is positive."""

class Wheel(BuiltIn):
    """The list of a Vehicle's wheels. With no `position` they go in pairs, left then right, from front to back."""

    def __init__(
        self,
        *,
        entity: Entity | str | None = ...,
        position: Iterable[float] | None = ...,
        radius: float | None = ...,
        rest_length: float | None = ...,
        travel: float | None = ...,
        hertz: float | None = ...,
        damping: float = ...,
        grip: float = ...,
        steers: bool | None = ...,
        handbrake: bool | None = ...,
        driven: bool = ...,
        brakes: bool = ...,
    ) -> None: ...
    @property
    def entity(self) -> Entity | None:
        """Its Transform follows the wheel; +y is the axle."""
    @entity.setter
    def entity(self, value: Entity | str | None) -> None: ...
    @property
    def position(self) -> Vec3:
        """The top of its suspension, in the body's frame."""
    @position.setter
    def position(self, value: Iterable[float] | None) -> None: ...
    @property
    def radius(self) -> float:
        """Unless given, 9% of the chassis's length, or a quarter of its width."""
    @radius.setter
    def radius(self, value: float | None) -> None: ...
    @property
    def rest_length(self) -> float:
        """Down to its centre, with no load. Unless given, `radius`."""
    @rest_length.setter
    def rest_length(self, value: float | None) -> None: ...
    @property
    def travel(self) -> float:
        """How far it rises before a hard stop. Unless given, 60% of `radius`."""
    @travel.setter
    def travel(self, value: float | None) -> None: ...
    @property
    def hertz(self) -> float:
        """Of the car's bounce. Unless given, it sags by a third of `travel`."""
    @hertz.setter
    def hertz(self, value: float | None) -> None: ...
    damping: float
    """The bounce's damping ratio. At most 100."""
    grip: float
    """Times the ground's `friction`, it is the most force for each unit of load. At most 100."""
    @property
    def steers(self) -> bool:
        """Unless given, true for the front wheels."""
    @steers.setter
    def steers(self, value: bool | None) -> None: ...
    @property
    def handbrake(self) -> bool:
        """The handbrake acts on it. Unless given, true if it does not steer."""
    @handbrake.setter
    def handbrake(self, value: bool | None) -> None: ...
    driven: bool
    """The engine turns it."""
    brakes: bool
    """The brake acts on it."""
    @property
    def contact(self) -> bool:
        """It touches the ground."""
    @property
    def ground(self) -> Entity | None:
        """What it touches."""
    @property
    def normal(self) -> Vec3:
        """Of the ground; zero without one."""
    @property
    def force(self) -> Vec3:
        """The ground's on it: its load along `normal`, and its tyre's grip."""
    @property
    def compression(self) -> float:
        """How far it has risen, from 0 to `travel`."""
    @property
    def slip(self) -> float:
        """How fast its tyre slides over the ground."""
    @property
    def steer_angle(self) -> float:
        """Left is positive."""
    @property
    def spin(self) -> float:
        """Radians a second. Forward is positive."""
    @property
    def angle(self) -> float:
        """How far it has rolled, in −π..π."""

class Mesh(BuiltIn):
    """What an entity looks like in 3D. A list draws several shapes."""

    def __init__(
        self,
        *,
        shape: Literal["box", "sphere", "capsule", "hull", "mesh", "heightfield", "cylinder", "collider"] = ...,
        points: Iterable[Iterable[float]] = ...,
        triangles: Iterable[Iterable[int]] = ...,
        heights: Iterable[Iterable[float]] = ...,
        size: Iterable[float] = ...,
        radius: float = ...,
        length: float = ...,
        offset: Iterable[float] = ...,
        rotation: Iterable[float] = ...,
        uvs: Iterable[Iterable[float]] | None = ...,
        texture: str | None = ...,
        color: str = ...,
        repeat: Iterable[float] = ...,
        filter: Literal["nearest", "linear"] = ...,
        smooth: bool = ...,
        unlit: bool = ...,
        shadow: bool = ...,
        visible: bool = ...,
    ) -> None: ...
    shape: Literal["box", "sphere", "capsule", "hull", "mesh", "heightfield", "cylinder", "collider"]
    """Decides which of the next fields it has. `collider` draws the entity's own colliders."""
    @property
    def points(self) -> list[Vec3]:
        """As for a collider."""
    @points.setter
    def points(self, value: Iterable[Iterable[float]]) -> None: ...
    @property
    def triangles(self) -> list[list[int]]:
        """Three indices for each. Both sides are drawn."""
    @triangles.setter
    def triangles(self, value: Iterable[Iterable[int]]) -> None: ...
    @property
    def heights(self) -> list[list[float]]:
        """As for a collider."""
    @heights.setter
    def heights(self, value: Iterable[Iterable[float]]) -> None: ...
    @property
    def size(self) -> Vec3:
        """Full extents."""
    @size.setter
    def size(self, value: Iterable[float]) -> None: ...
    radius: float
    length: float
    """Between the cap centres, along y."""
    @property
    def offset(self) -> Vec3:
        """From the entity's origin, in its frame."""
    @offset.setter
    def offset(self, value: Iterable[float]) -> None: ...
    @property
    def rotation(self) -> Quat:
        """About the offset."""
    @rotation.setter
    def rotation(self, value: Iterable[float]) -> None: ...
    @property
    def uvs(self) -> list[Vec2] | None:
        """A place on the texture for each point: `[0, 0]` is its top left, and `[1, 1]` its bottom right."""
    @uvs.setter
    def uvs(self, value: Iterable[Iterable[float]] | None) -> None: ...
    texture: str | None
    """An image file, from the scene's `assets` folder."""
    color: str
    """`#rrggbb` or `#rrggbbaa`. It tints a texture."""
    @property
    def repeat(self) -> Vec2:
        """How often the texture repeats, across and down."""
    @repeat.setter
    def repeat(self, value: Iterable[float]) -> None: ...
    filter: Literal["nearest", "linear"]
    """How texels look from close by."""
    smooth: bool
    """Shades a hull, mesh or heightfield as if it were curved."""
    unlit: bool
    """It shows its own colour whatever the light, and from inside too."""
    shadow: bool
    """It casts one, unless it is more than half clear."""
    visible: bool
    """False hides it."""

class Light(BuiltIn):
    """Lights the meshes. A list makes several lights. A scene with none has daylight."""

    def __init__(
        self,
        *,
        type: Literal["ambient", "directional", "point"],
        shadow: bool = ...,
        color: str = ...,
        ground_color: str | None = ...,
        intensity: float = ...,
        direction: Iterable[float] = ...,
        offset: Iterable[float] = ...,
        range: float = ...,
    ) -> None: ...
    type: Literal["ambient", "directional", "point"]
    """From all around, from far away like the sun's, or from the entity."""
    shadow: bool
    """The first light that has it casts shadows."""
    color: str
    """`#rrggbb`."""
    ground_color: str | None
    """What comes from below, while `color` comes from above."""
    intensity: float
    """At 1, a face turned to it shows its own colour."""
    @property
    def direction(self) -> Vec3:
        """The way that the light travels. It turns with the entity."""
    @direction.setter
    def direction(self, value: Iterable[float]) -> None: ...
    @property
    def offset(self) -> Vec3:
        """From the entity's origin, in its frame."""
    @offset.setter
    def offset(self, value: Iterable[float]) -> None: ...
    range: float
    """The light fades to nothing this far away."""

__all__ = [
    "Animation",
    "Body",
    "CameraFollow",
    "CameraPath",
    "Character",
    "Collider",
    "Emitter",
    "Instance",
    "Joint",
    "Light",
    "MapLayer",
    "MapObject",
    "Mesh",
    "Parent",
    "Sound",
    "Sprite",
    "Text",
    "TileMap",
    "Timer",
    "Transform",
    "Tween",
    "Vehicle",
    "Wheel",
]
