import os
from collections.abc import Iterable

from sparklight._core import Core
from sparklight.game.sound.cues import emit_sound
from sparklight.world._views import Entity


class SoundMethods:
    _core: Core

    def play_sound(
        self,
        file: str | os.PathLike[str],
        *,
        gain: float = 1,
        pitch: float = 1,
        position: Iterable[float] | None = None,
        target: str | Entity | None = None,
    ) -> None:
        """Adds a `sound` event, which a window plays once. It comes from `position`, or else from where `target` is."""
        with self._core:
            emit_sound(self._core, file, gain, pitch, position, target)
