"""How loud a place sounds to the camera, and from which side."""

from collections.abc import Sequence
from typing import NamedTuple

from sparklight._core import Core
from sparklight._state.vectors import Vec3
from sparklight.game.view.layouts import DEFAULT_VIEW
from sparklight.game.view.lens import axes_of
from sparklight.game.view.size import view_of
from sparklight.world.dimensions import CAMERA_REGION


class Ear(NamedTuple):
    position: Vec3
    right: Vec3
    reach: float  # Within it a sound is at its full gain: to the view's side in 2D, and to the camera's target in 3D.

    @classmethod
    def of(cls, core: Core) -> "Ear":
        camera = core.singles[CAMERA_REGION].read(core)
        position = Vec3(*camera["position"])
        if core.dimensions == 2:
            return cls(position, Vec3(1, 0, 0), (view_of(core) or DEFAULT_VIEW)[0] / 2 / camera["zoom"])
        ahead = Vec3(*camera["target"]) - position
        return cls(position, axes_of(ahead, Vec3(*camera["up"]))[1], max(ahead.length(), core.units_per_meter))

    def hears(self, point: Sequence[float] | None) -> tuple[float, float]:
        """The share of its gain that arrives, and its pan from −1, left, to 1."""
        if point is None:
            return 1, 0
        offset = Vec3(*point) - self.position
        distance = max(offset.length(), self.reach)
        return (self.reach / distance, offset.dot(self.right) / distance) if 0 < distance < float("inf") else (0, 0)
