"""Records a window's run. A replay holds one version of the scripts, so each reload or restart begins another file."""

from pathlib import Path

from sparklight.storage import Recording, record
from sparklight.window.settings import Settings
from sparklight.world import World


class Recorder:
    def __init__(self, world: World, settings: Settings) -> None:
        self.files: list[Path] = []
        self._world, self._settings = world, settings
        self._recording: Recording | None = None

    def start(self) -> None:
        if (file := self._settings.record) is None:
            return
        if self.files:
            file = file.with_stem(f"{file.stem}-{len(self.files) + 1}")
        self._recording = record(self._world, file)
        self.files.append(file)
        self._settings.say(f"recording to {file}")

    def stop(self) -> None:
        recording, self._recording = self._recording, None
        if recording is not None:
            recording.close()
