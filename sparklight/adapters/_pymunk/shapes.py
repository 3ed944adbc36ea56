"""pymunk's shapes as colliders."""

import math

import pymunk
from pymunk import Vec2d

from sparklight.adapters._pymunk import Fields
from sparklight.adapters._pymunk.bodies import angle_of

_ALL_BITS = 0xFFFFFFFF


def collider(shape: pymunk.Shape, restitution: float, groups: dict[int, int], tolerance: float) -> Fields:
    """`groups` renumbers pymunk's, which are as wide as pointers. A rounded corner is followed within `tolerance`."""
    assert shape.body
    fields = _geometry(shape, tolerance)
    # pymunk multiplies a pair's frictions, and the engine takes the root of their product.
    fields["friction"] = shape.friction * shape.friction
    group = shape.filter.group and groups.setdefault(shape.filter.group, len(groups) + 1)
    belt = shape.surface_velocity.rotated(-angle_of(shape.body) - fields.get("rotation", 0))
    given = {
        "restitution": restitution,
        "sensor": shape.sensor,
        "group": group,
        "surface_velocity": any(shape.surface_velocity) and [*belt],
    }
    fields |= {key: value for key, value in given.items() if value}
    fields["layer"] = shape.filter.categories
    return fields if shape.filter.mask == _ALL_BITS else fields | {"mask": shape.filter.mask}


def _geometry(shape: pymunk.Shape, tolerance: float) -> Fields:
    if isinstance(shape, pymunk.Circle):
        return _stroke(shape.offset, shape.offset, shape.radius)
    if isinstance(shape, pymunk.Segment):
        return _stroke(shape.a, shape.b, shape.radius)
    assert isinstance(shape, pymunk.Poly)
    corners = shape.get_vertices()
    if len(corners) < 3:
        return _stroke(corners[0], corners[-1], shape.radius)
    outline = _rounded(corners, shape.radius, tolerance) if shape.radius > 0 else corners
    xs, ys = (sorted({round(each, 9) for each in axis}) for axis in zip(*outline, strict=True))
    if len(outline) == 4 and len(xs) == len(ys) == 2:
        return {"shape": "box", "size": [xs[1] - xs[0], ys[1] - ys[0]]} | _offset(Vec2d(sum(xs), sum(ys)) / 2)
    return {"shape": "polygon", "points": [[*point] for point in outline]}


def _stroke(start: Vec2d, end: Vec2d, radius: float) -> Fields:
    along, placed = end - start, _offset((start + end) / 2)
    if not any(along):
        return {"shape": "circle", "radius": radius} | placed
    if radius <= 0:
        return {"shape": "chain", "points": [[*start], [*end]]}
    turn = math.atan2(-along.x, along.y)  # A capsule lies along y.
    return {"shape": "capsule", "radius": radius, "length": along.length, "rotation": turn} | placed


def _offset(centre: Vec2d) -> Fields:
    return {"offset": [*centre]} if any(centre) else {}


def _rounded(corners: list[Vec2d], radius: float, tolerance: float) -> list[Vec2d]:
    """Each corner's arc is replaced by its tangents, so the faces stay where they were. Corners go anticlockwise."""
    widest_step = max(2 * math.acos(radius / (radius + tolerance)), math.pi / 16)
    outline = []
    for index, corner in enumerate(corners):
        entering, leaving = corner - corners[index - 1], corners[(index + 1) % len(corners)] - corner
        turn, outward = entering.get_angle_between(leaving), -entering.perpendicular_normal()
        count = math.ceil(steps) if math.isfinite(steps := turn / widest_step) else 1
        for each in range(count):
            reach = outward * radius / math.cos(turn / count / 2)
            outline.append(corner + reach.rotated((each + 0.5) * turn / count))
    return outline
