"""Between the world's points and the view's pixels, which count right and down from its top left."""

from collections.abc import Iterable
from typing import Any

from sparklight._core import Core
from sparklight._state.vectors import Vec2, Vec3
from sparklight.dmath import tan
from sparklight.game.view.layouts import DEFAULT_VIEW
from sparklight.game.view.size import view_of
from sparklight.world.layouts import CAMERA


class Lens:
    """The camera as it is now."""

    def __init__(self, core: Core) -> None:
        with core:
            self._camera: Any = core.singles[CAMERA.name].read(core)
            self._width, self._height = view_of(core) or DEFAULT_VIEW

    def point_at(self, pixel: Vec2) -> Vec2:
        """In 2D."""
        return Vec2(*self._camera["position"]) + self._from_centre(pixel) / float(self._camera["zoom"])

    def ray_through(self, pixel: Vec2) -> tuple[Vec3, Vec3]:
        """In 3D."""
        eye, ahead, right, up = self._pose()
        x, y = self._from_centre(pixel) * self._slope_per_pixel()
        return eye, (ahead + right * x + up * y).normalized()

    def pixel_of(self, point: Iterable[float]) -> Vec2 | None:
        """None if a 3D point is not in front of the camera."""
        if "zoom" in self._camera:
            x, y = (Vec2(*point) - Vec2(*self._camera["position"])) * float(self._camera["zoom"])
        else:
            eye, ahead, right, up = self._pose()
            gap = Vec3(*point) - eye
            if (size_of_pixel := gap.dot(ahead) * self._slope_per_pixel()) <= 0:
                return None
            x, y = gap.dot(right) / size_of_pixel, gap.dot(up) / size_of_pixel
        return Vec2(self._width / 2 + x, self._height / 2 - y)

    def _pose(self) -> tuple[Vec3, Vec3, Vec3, Vec3]:
        eye = Vec3(*self._camera["position"])
        return eye, *axes_of(Vec3(*self._camera["target"]) - eye, Vec3(*self._camera["up"]))

    def _slope_per_pixel(self) -> float:
        return 2 * tan(float(self._camera["fov_y"]) / 2) / self._height

    def _from_centre(self, pixel: Vec2) -> Vec2:
        """With y up."""
        return Vec2(pixel.x - self._width / 2, self._height / 2 - pixel.y)


def axes_of(heading: Vec3, up: Vec3) -> tuple[Vec3, Vec3, Vec3]:
    """A camera's unit ahead, right and up."""
    ahead = heading.normalized()
    right = next((side for each in (up, (0, 0, -1), (0, 1, 0)) if (side := ahead.cross(each)).length()), ahead)
    return ahead, right.normalized(), right.normalized().cross(ahead)
