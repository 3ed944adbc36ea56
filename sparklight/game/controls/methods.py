from collections.abc import Iterable

from sparklight._core import Core
from sparklight._state.vectors import Vec2
from sparklight.game.controls.mouse import Mouse
from sparklight.game.controls.names import QUIT
from sparklight.game.view.lens import Lens
from sparklight.world import _events, arguments


class ControlMethods:
    _core: Core

    @property
    def mouse(self) -> Mouse:
        """The mouse's position, movement, buttons and wheel in this step."""
        return Mouse(self._core)

    def to_view(self, point: Iterable[float]) -> Vec2 | None:
        """Where a point of the world shows, in the pixels of the mouse and the UI; None if it is behind the camera."""
        return Lens(self._core).pixel_of(arguments.vector(point, self._core.dimensions, "point"))

    def quit(self) -> None:
        """Asks the window to close after this step. It is a `quit` event, so a test can assert on it."""
        self._core.edit("emit", (QUIT, None, {}), _events.emit, self._core, QUIT, None, {})
