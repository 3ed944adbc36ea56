"""The mouse, read from the actions that carry it."""

from sparklight._core import Core
from sparklight._state.vectors import Vec2, Vec3
from sparklight.errors import SparklightError
from sparklight.game.controls.names import MOUSE_LOCKED, MOUSE_X, MOUSE_Y
from sparklight.game.view.lens import Lens


class Mouse:
    """A live view of the `mouse_` actions. Pixels are the view's, with y down."""

    __slots__ = ("_core",)

    def __init__(self, core: Core) -> None:
        self._core = core

    @property
    def position(self) -> Vec2:
        """In pixels from the view's top left. Over the black bars, it lies outside the view."""
        return Vec2(self._core.action(MOUSE_X), self._core.action(MOUSE_Y))

    @property
    def movement(self) -> Vec2:
        """In pixels, since the step before."""
        return Vec2(self._core.action("mouse_dx"), self._core.action("mouse_dy"))

    @property
    def wheel(self) -> float:
        """Notches since the step before. Away from the player is positive."""
        return self._core.action("mouse_wheel")

    @property
    def left(self) -> bool:
        """Whether the button is down. `world.pressed("mouse_left")` tells a click."""
        return self._core.action("mouse_left") != 0

    @property
    def right(self) -> bool:
        return self._core.action("mouse_right") != 0

    @property
    def middle(self) -> bool:
        return self._core.action("mouse_middle") != 0

    @property
    def locked(self) -> bool:
        """While it is set, a window hides the pointer and keeps it in, so that `movement` never meets an edge."""
        return self._core.action(MOUSE_LOCKED) != 0

    @locked.setter
    def locked(self, value: bool) -> None:
        self._core.set_action(MOUSE_LOCKED, value, True)

    @property
    def point(self) -> Vec2:
        """The point of a 2D world under the mouse."""
        return self._lens(2, "point", "ray").point_at(self.position)

    @property
    def ray(self) -> tuple[Vec3, Vec3]:
        """The origin and the unit direction of the ray through the mouse in a 3D world, as `raycast` takes them."""
        return self._lens(3, "ray", "point").ray_through(self.position)

    def _lens(self, dimensions: int, asked: str, other: str) -> Lens:
        if self._core.dimensions != dimensions:
            raise SparklightError("E_BAD_VALUE", f"mouse.{asked} is for {dimensions}D worlds; use mouse.{other}")
        return Lens(self._core)

    def __repr__(self) -> str:
        return f"<Mouse at {self.position.x:g}, {self.position.y:g}>"
