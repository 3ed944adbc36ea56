"""What a scene needs and a space does not say: its scale, which way is up, and a camera."""

import math
import statistics
from collections.abc import Sequence
from typing import Any

import pymunk

from sparklight.adapters._pymunk import Fields

_PICTURE = (640, 360)
_VECTORS = {"gravity", "position", "velocity", "force", "center_of_mass", "offset", "surface_velocity"}
_VECTORS |= {"anchor", "anchor_b", "axis"}
_TURNS = ("rotation", "angular_velocity", "torque", "speed", "target")


def _bounds(shape: pymunk.Shape) -> tuple[float, float, float, float]:
    """pymunk's own lag behind a body that was moved, and asking it for new ones would write to the space."""
    assert shape.body and isinstance(shape, pymunk.Circle | pymunk.Segment | pymunk.Poly)
    if isinstance(shape, pymunk.Poly):
        points = shape.get_vertices()
    else:
        points = [shape.offset] if isinstance(shape, pymunk.Circle) else [shape.a, shape.b]
    xs, ys = zip(*map(shape.body.local_to_world, points), strict=True)
    return min(xs) - shape.radius, min(ys) - shape.radius, max(xs) + shape.radius, max(ys) + shape.radius


def guess_unit(space: pymunk.Space) -> float:
    """A power of two, by which gravity is about 10 m/s² and what moves is from 10 cm to 1 m across."""
    moving = (shape for shape in space.shapes if shape.body and shape.body.body_type == pymunk.Body.DYNAMIC)
    sizes = [size for box in map(_bounds, moving) if 0 < (size := max(box[2] - box[0], box[3] - box[1])) < math.inf]
    unit = max(1, space.gravity.length / 10 if math.isfinite(space.gravity.length) else 1)
    if sizes:
        size = statistics.median(sizes)
        unit = min(max(unit, size), 10 * size)
    return 2.0 ** max(-9, min(math.floor(math.log2(unit)), 13))


def camera(shapes: Sequence[pymunk.Shape], unit: float) -> Fields:
    boxes = [box for box in map(_bounds, shapes) if all(abs(each) < 1e6 * unit for each in box)]
    lefts, bottoms, rights, tops = zip(*boxes or [(0, 0, 0, 0)], strict=True)
    spans = [(min(lefts), max(rights)), (min(bottoms), max(tops))]
    zoom = min(side / (1.1 * max(high - low, unit)) for side, (low, high) in zip(_PICTURE, spans, strict=True))
    return {"position": [(low + high) / 2 for low, high in spans], "zoom": float(f"{zoom:.3g}")}


def mirrored(value: Any, key: str = "") -> Any:
    """A converted scene, or a part of one, upside down."""
    if isinstance(value, dict):
        fields = {name: mirrored(each, name) for name, each in value.items()}
        if fields.get("type") == "revolute" and "limits" in fields:
            fields["limits"] = [0 - each for each in reversed(fields["limits"])]
        return fields
    if key in _VECTORS:
        return [value[0], 0 - value[1]]
    if isinstance(value, list):
        return [mirrored(each, "position" if key == "points" else "") for each in value]
    return 0 - value if key in _TURNS else value
