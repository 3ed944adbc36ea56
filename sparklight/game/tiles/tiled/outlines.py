"""An object's shape, in world units, and the colliders that fill it."""

from array import array
from typing import Any, NamedTuple

from sparklight._physics.d2.outline import BadOutline, chain_corners, polygon_ring
from sparklight.dmath import cos, sin
from sparklight.errors import SparklightError
from sparklight.game.tiles.maps import Pose
from sparklight.game.tiles.solids import QUARTER_TURN, Shape
from sparklight.game.tiles.tiled.documents import Node, truth
from sparklight.game.tiles.tiled.properties import Properties, section

_ELLIPSE_CORNERS = 24


class Outline(NamedTuple):
    shape: str  # One of a MapObject's.
    pose: Pose  # Of its centre, or of the origin of its points.
    size: tuple[float, float]
    points: list[list[float]]


def outline_of(node: Node, scale: float, tile_size: tuple[float, float] | None = None, anchor: Any = (0, 0)) -> Outline:
    """`scale` is pixels to a unit. An object turns about its `anchor`: a share of its size, from its top left."""
    pivot = Pose(
        node.number("x", 0) / scale, 0 - node.number("y", 0) / scale, 0 - node.number("rotation", 0) / 90 * QUARTER_TURN
    )
    for shape in ("polygon", "polyline"):
        if shape in node:
            points = [[each.number("x") / scale, 0 - each.number("y") / scale] for each in node.children(shape)]
            return Outline(shape, pivot, (0, 0), points)
    if node.flag("point"):
        return Outline("point", pivot, (0, 0), [])
    sides = zip(("width", "height"), tile_size or (0, 0), strict=True)
    width, height = ((node.number(key, 0) or usual) / scale for key, usual in sides)
    center = pivot.outer((0.5 - anchor[0]) * width, (anchor[1] - 0.5) * height)
    kinds = {"tile": tile_size, "text": "text" in node, **{key: node.flag(key) for key in ("ellipse", "capsule")}}
    shape = next((name for name, is_it in kinds.items() if is_it), "rectangle")
    return Outline(shape, Pose(*center, pivot.rotation), (abs(width), abs(height)), [])


def collider_of(outline: Outline, stretch: tuple[float, float] = (1, 1)) -> Shape | None:
    """Around its own origin. None if it has no extent."""
    width, height = (side * by for side, by in zip(outline.size, stretch, strict=True))
    if outline.shape in ("polygon", "polyline"):
        return _from_points([[x * stretch[0], y * stretch[1]] for x, y in outline.points], outline.shape == "polygon")
    if min(width, height) <= 0:
        return None
    if outline.shape not in ("ellipse", "capsule"):
        return {"shape": "box", "size": [width, height]}
    if width == height:
        return {"shape": "circle", "radius": width / 2}
    if outline.shape == "capsule":
        turn = QUARTER_TURN if width > height else 0.0
        return {"shape": "capsule", "radius": min(width, height) / 2, "length": abs(width - height), "rotation": turn}
    angles = [4 * QUARTER_TURN * index / _ELLIPSE_CORNERS for index in range(_ELLIPSE_CORNERS)]
    return _from_points([[cos(each) * width / 2, sin(each) * height / 2] for each in angles], True)


def _from_points(points: list[list[float]], is_closed: bool) -> Shape | None:
    """Tiled lets a polygon cross itself. Only its edges can collide then."""
    stored = [list(array("f", point)) for point in points]
    try:
        if is_closed:
            polygon_ring(stored)
            return {"shape": "polygon", "points": points}
    except (BadOutline, SparklightError):
        pass
    try:
        chain_corners(stored, is_closed)
    except BadOutline:
        return None
    return {"shape": "chain", "points": points, "loop": is_closed}


def solidity(properties: Properties) -> bool | None:
    """What is one-way is solid, unless it says otherwise."""
    is_solid = truth(properties.get("solid"))
    return True if is_solid is None and truth(properties.get("one_way")) else is_solid


def collider_fields(node: Node, properties: Properties) -> Any:
    """What properties say of a collider; None if they say nothing."""
    fields = section(node, properties, "components").get("Collider")
    if truth(properties.get("one_way")) and type(fields) in (dict, type(None)):
        return {"one_way": True} | (fields or {})
    return fields


def dressed(shapes: list[Shape], fields: Any) -> Any:
    """The shapes with these fields, unless the fields are whole colliders themselves."""
    if type(fields) is not dict or "shape" in fields:
        return shapes if fields is None else fields
    return [shape | fields for shape in shapes]
