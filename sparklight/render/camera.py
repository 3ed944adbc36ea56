"""The camera that a picture is taken through."""

from collections.abc import Mapping
from typing import NamedTuple

from sparklight.render import arguments
from sparklight.world.scenery import NARROWEST_VIEW, WIDEST_VIEW

# A camera holds what the world's own float32 one could.
_SMALLEST, _LARGEST = 1e-45, 3.4028235e38


class Camera(NamedTuple):
    x: float
    y: float
    zoom: float


class Perspective(NamedTuple):
    """A 3D camera. `_raster/d3/lens.pxd` has its projection."""

    position: tuple[float, ...]
    target: tuple[float, ...]
    up: tuple[float, ...]
    fov_y: float


IN_PIXELS = Camera(0, 0, 1)


def flat_camera(camera: Camera | Perspective) -> Camera:
    """What flat shapes are seen through. Over a 3D picture, they lie in pixels from its centre."""
    return camera if isinstance(camera, Camera) else IN_PIXELS


def choose_camera(own: Mapping[str, object], overrides: object) -> Camera:
    """The world's own camera, with the caller's fields in place of its own."""
    fields = _merged(own, overrides, '{"position": [0, 0], "zoom": 20}')
    x, y = _vector(fields, "position", "x, y")
    return Camera(x, y, arguments.number("the camera's zoom", fields["zoom"], _SMALLEST, _LARGEST, "a positive number"))


def choose_perspective(own: Mapping[str, object], overrides: object) -> Perspective:
    fields = _merged(own, overrides, '{"position": [0, 5, 15], "target": [0, 0, 0]}')
    position, target, up = (_vector(fields, key, "x, y, z") for key in ("position", "target", "up"))
    if all(abs(a - b) < _SMALLEST for a, b in zip(position, target, strict=True)):
        raise arguments.bad_value("the camera's target", "another point than its position", list(target))
    if not any(up):
        raise arguments.bad_value("the camera's up", "a direction", list(up))
    expected = f"an angle from {NARROWEST_VIEW} to {WIDEST_VIEW} radians"
    fov_y = arguments.number("the camera's fov_y", fields["fov_y"], NARROWEST_VIEW, WIDEST_VIEW, expected)
    return Perspective(position, target, up, fov_y)


def _merged(own: Mapping[str, object], overrides: object, example: str) -> dict[str, object]:
    if overrides is None:
        overrides = {}
    if not isinstance(overrides, Mapping):
        raise arguments.bad_value("camera", f"a dict such as {example}", overrides)
    arguments.refuse_unknown_keys("camera", overrides, tuple(own))
    return {**own, **overrides}


def _vector(fields: Mapping[str, object], key: str, axes: str) -> tuple[float, ...]:
    name = f"the camera's {key}"
    parts = arguments.items(name, fields[key], f"[{axes}]", len(axes.split()))
    return tuple(arguments.number(name, part, -_LARGEST, _LARGEST, "finite numbers") for part in parts)
