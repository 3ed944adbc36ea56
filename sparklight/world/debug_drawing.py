"""What a renderer needs to draw the physics of a world."""

from sparklight._core import Core
from sparklight._physics.d2.sketch import measure, sketch


class DebugDrawing:
    """It reads the world as it is when asked, since only what a picture shows is worth copying."""

    def __init__(self, core: Core) -> None:
        self._core = core

    def rows(self, x: float, y: float, zoom: float, width: int, height: int) -> tuple[bytes, bytes, bytes]:
        """The packed LineRows, PolygonRows and PointRows for a picture of this size through this camera."""
        with self._core:
            return sketch(self._core.physics, x, y, zoom, width, height)

    def extent(self, moving_only: bool) -> tuple[float, float, float, float, float] | None:
        """Left, bottom, right and top of the box around the bodies and colliders, and the size of the largest."""
        with self._core:
            return measure(self._core.physics, moving_only)
