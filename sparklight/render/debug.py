"""Draws physics over a picture, and finds a camera that shows it."""

from typing import NamedTuple, Protocol

from sparklight.render.camera import Camera
from sparklight.render.frame import Frame

_VEIL = 0x0B0D12A0  # The default background, so that thin lines show over any art.
_LEAST_PIXELS = 8  # Across the largest body, for it to count as shown.
_LEAST_SURROUNDINGS = 4  # A fitted picture is at least this many times as high as that body.
_FILLED_SHARE = 0.9


class DebugDrawing(Protocol):
    def rows(self, x: float, y: float, zoom: float, width: int, height: int) -> tuple[bytes, bytes, bytes]: ...
    def extent(self, moving_only: bool) -> tuple[float, float, float, float, float] | None: ...


class _Extent(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float
    largest: float


def draw(drawing: DebugDrawing, frame: Frame, camera: Camera) -> None:
    lines, polygons, points = drawing.rows(*camera, frame.width, frame.height)
    frame._veil(_VEIL)
    frame.overlay(lines=lines, polygons=polygons, points=points)


def revealing_camera(drawing: DebugDrawing, own: Camera, width: int, height: int) -> Camera:
    """`own` if it shows every moving body. Else one fitted to the whole scene, or to them if they would be specks."""
    everything = drawing.extent(False)
    if everything is None:
        return own
    bodies = _Extent(*(drawing.extent(True) or everything))
    for camera in (own, _fitted(_Extent(*everything), bodies.largest, width, height)):
        if _holds(camera, bodies, width, height) and bodies.largest * camera.zoom >= _LEAST_PIXELS:
            return camera
    return _fitted(bodies, bodies.largest, width, height)


def _holds(camera: Camera, box: _Extent, width: int, height: int) -> bool:
    across, up = max(camera.x - box.left, box.right - camera.x), max(camera.y - box.bottom, box.top - camera.y)
    return 2 * across * camera.zoom <= width and 2 * up * camera.zoom <= height


def _fitted(box: _Extent, body_size: float, width: int, height: int) -> Camera:
    tall = max(box.top - box.bottom, _LEAST_SURROUNDINGS * body_size)
    units_a_pixel = max((box.right - box.left) / width, tall / height)
    return Camera((box.left + box.right) / 2, (box.bottom + box.top) / 2, _FILLED_SHARE / units_a_pixel)
