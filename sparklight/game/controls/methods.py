from sparklight._core import Core
from sparklight.game.controls.mouse import Mouse
from sparklight.game.controls.names import QUIT
from sparklight.world import _events


class ControlMethods:
    _core: Core

    @property
    def mouse(self) -> Mouse:
        """The mouse's position, movement, buttons and wheel in this step."""
        return Mouse(self._core)

    def quit(self) -> None:
        """Asks the window to close after this step. It is a `quit` event, so a test can assert on it."""
        self._core.edit("emit", (QUIT, None, {}), _events.emit, self._core, QUIT, None, {})
