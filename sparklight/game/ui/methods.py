from typing import TYPE_CHECKING

from sparklight._core import Core
from sparklight.game.feature import named

if TYPE_CHECKING:
    from sparklight.game.ui.face import Ui


class UiMethods:
    _core: Core

    @property
    def ui(self) -> "Ui":
        """The UI's nodes, by name: `world.ui["Score"].text = "12"`."""
        return named("ui.face:Ui")(self._core)  # type: ignore[no-any-return]
