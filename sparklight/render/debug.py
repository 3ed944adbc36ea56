"""Draws physics over a picture, and finds a camera that shows it."""

import struct
from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple, Protocol

from sparklight._raster.canvas import Canvas
from sparklight._raster.overlay import draw_overlay
from sparklight.dmath import sin_cos, sqrt
from sparklight.render.camera import IN_PIXELS, Camera, Perspective, flat_camera

_VEIL = 0x0B0D12A0  # The default background, so that thin lines show over any art.
_LEAST_PIXELS = 8  # Across the largest body, for it to count as shown.
_LEAST_SURROUNDINGS = 4  # A fitted picture is at least this many times as high as that body.
_FILLED_SHARE = 0.9
# A fitted 3D camera looks from the front, the right and above, so that no face of an upright box is seen edge on.
_FITTED_VIEW = Perspective((2, 2, 5), (0, 0, 0), (0, 1, 0), 0.8)

_Vector = tuple[float, ...]


class DebugDrawing(Protocol):
    def rows(self, camera: Sequence[object], width: int, height: int) -> tuple[bytes, bytes, bytes]: ...
    def extent(self, moving_only: bool) -> tuple[_Vector, _Vector, float] | None: ...


class _Extent(NamedTuple):
    low: _Vector
    high: _Vector
    largest: float

    @property
    def center(self) -> _Vector:
        return tuple((low + high) / 2 for low, high in zip(self.low, self.high, strict=True))


def draw(
    drawing: DebugDrawing, canvas_for: Callable[[Camera], Canvas], camera: Camera | Perspective, width: int, height: int
) -> None:
    veil = struct.pack("5fI", -width, 0, width, 0, 2 * height, _VEIL)
    draw_overlay(canvas_for(IN_PIXELS), veil, b"", b"")
    draw_overlay(canvas_for(flat_camera(camera)), *drawing.rows(camera, width, height))


def revealing_camera(drawing: DebugDrawing, own: Camera | Perspective, width: int, height: int) -> Camera | Perspective:
    """`own` if it shows every moving body. Else one fitted to the whole scene, or to them if they would be specks."""
    everything = drawing.extent(False)
    if everything is None:
        return own
    bodies = _Extent(*(drawing.extent(True) or everything))
    fitted = _fitted if isinstance(own, Camera) else _fitted_perspective
    for camera in (own, fitted(_Extent(*everything), bodies.largest, width, height)):
        if bodies.largest * _zoom_on(camera, bodies, width, height) >= _LEAST_PIXELS:
            return camera
    return fitted(bodies, bodies.largest, width, height)


def _zoom_on(camera: Camera | Perspective, box: _Extent, width: int, height: int) -> float:
    """Pixels a unit at the box's centre, or 0 unless the picture holds all of it."""
    if isinstance(camera, Camera):
        across, up = (max(at - low, high - at) for at, low, high in zip(camera[:2], box.low, box.high, strict=True))
        return camera.zoom if 2 * across * camera.zoom <= width and 2 * up * camera.zoom <= height else 0
    focal, corners = _focal_length(camera, height), _corners_in_view(camera, camera.position, box)
    if all(z > 0 and 2 * abs(x) * focal <= width * z and 2 * abs(y) * focal <= height * z for x, y, z in corners):
        return 2 * focal / (corners[0][2] + corners[-1][2])
    return 0


def _fitted(box: _Extent, body_size: float, width: int, height: int) -> Camera:
    tall = max(box.high[1] - box.low[1], _LEAST_SURROUNDINGS * body_size)
    units_a_pixel = max((box.high[0] - box.low[0]) / width, tall / height)
    return Camera(box.center[0], box.center[1], _FILLED_SHARE / units_a_pixel)


def _fitted_perspective(box: _Extent, body_size: float, width: int, height: int) -> Perspective:
    focal = _focal_length(_FITTED_VIEW, height) / _FILLED_SHARE
    distance = _LEAST_SURROUNDINGS * body_size * focal / height
    for x, y, z in _corners_in_view(_FITTED_VIEW, box.center, box):
        distance = max(distance, 2 * focal * max(abs(x) / width, abs(y) / height) - z)
    position = tuple(at + distance * way for at, way in zip(box.center, _unit(_FITTED_VIEW.position), strict=True))
    return _FITTED_VIEW._replace(position=position, target=box.center)


def _focal_length(camera: Perspective, height: int) -> float:
    sine, cosine = sin_cos(camera.fov_y / 2)
    return height / 2 * cosine / sine


def _corners_in_view(camera: Perspective, origin: _Vector, box: _Extent) -> list[_Vector]:
    """How far each lies from `origin` to the camera's right, up and ahead."""
    ahead = _unit(_minus(camera.target, camera.position))
    right = _cross(ahead, camera.up)
    right = _unit(right if _dot(right, right) else _cross(ahead, (0, 0, -1)))
    offsets = [_minus(corner, origin) for corner in product(*zip(box.low, box.high, strict=True))]
    return [tuple(_dot(axis, offset) for axis in (right, _cross(right, ahead), ahead)) for offset in offsets]


def _minus(a: _Vector, b: _Vector) -> _Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def _dot(a: _Vector, b: _Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def _cross(a: _Vector, b: _Vector) -> _Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def _unit(a: _Vector) -> _Vector:
    length = sqrt(_dot(a, a)) or 1
    return a[0] / length, a[1] / length, a[2] / length
