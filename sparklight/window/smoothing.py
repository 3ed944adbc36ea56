"""Draws a world between its last two steps, so that motion is even at any refresh rate."""

from collections.abc import Callable, Mapping
from typing import Any

from sparklight._state.vectors import Vec2, Vec3
from sparklight.game.view.layouts import DEFAULT_VIEW
from sparklight.render.view import aim_at
from sparklight.window._motion import Motion, is_teleport
from sparklight.world import World
from sparklight.world.drawing import Drawing, Scenery, Size

CameraFields = Mapping[str, Any]

_STRIDE = 0.5  # Metres. A shorter move is never taken for a teleport.
_LENS_CUT = 1.25  # A zoom or a field of view that changes by more than this factor in a step is a cut.
_POINTS, _LENSES = ("position", "target"), ("zoom", "fov_y")


class Smoother:
    def __init__(self) -> None:
        self._motion = Motion()
        self._before: CameraFields = {}  # The camera a step ago; empty after a cut.
        self._now: CameraFields = {}
        self._squared = 0.0
        self._scene: str | None = None
        self.camera_of: Callable[[World], Any] = lambda world: world.get("/camera")

    def note(self, world: World) -> None:
        """Comes after each step."""
        with world._core:
            stride = _STRIDE * world._core.units_per_meter
            self._motion.note(world._core, stride)
        before, self._now, scene = self._now, self.camera_of(world), world.get("/scene")
        moves = (_vector(self._now[key]) - before[key] for key in _POINTS if key in before)
        squared = max((move.dot(move) for move in moves), default=0)
        ratios = (self._now[key] / before[key] for key in _LENSES if key in before)
        is_cut = is_teleport(squared, self._squared, stride) or scene != self._scene
        self._before = {} if is_cut or any(not 1 / _LENS_CUT < each < _LENS_CUT for each in ratios) else before
        self._squared, self._scene = squared, scene

    def cut_to(self, world: World) -> None:
        """For a state that does not follow from the last one noted."""
        self._motion.forget()
        self._now = {}
        self.note(world)

    def drawing(self, world: World, share: float, size: Size, camera: CameraFields | None = None) -> Drawing | Scenery:
        """The world and its UI when `share` of the last step had passed. It always has a view."""
        camera = camera or self._camera_at(share)
        drawing = world.drawing(lambda _, view: aim_at(*size)(camera, view or DEFAULT_VIEW), True)
        drawing = drawing._replace(camera=dict(camera), view=drawing.view or DEFAULT_VIEW)
        if share >= 1:
            return drawing
        if isinstance(drawing, Scenery):
            return drawing._replace(instances=self._motion.instances_at(drawing.instances, share))
        return drawing._replace(sprites=self._motion.sprites_at(drawing.sprites, share))

    def _camera_at(self, share: float) -> CameraFields:
        before, now = self._before, self._now
        if share >= 1 or not before:
            return now
        points = {key: list(_vector(before[key]).lerp(now[key], share)) for key in _POINTS if key in now}
        lenses = {key: before[key] + (now[key] - before[key]) * share for key in _LENSES if key in now}
        return now if points["position"] == points.get("target") else {**now, **points, **lenses}


def _vector(parts: list[float]) -> Vec2 | Vec3:
    return Vec2(*parts) if len(parts) == 2 else Vec3(*parts)
