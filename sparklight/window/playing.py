"""A person plays: devices become actions, slots are saved, and changed scripts reload."""

from collections.abc import Callable

from sparklight._core import Core
from sparklight.errors import SparklightError
from sparklight.window import reloading
from sparklight.window.save_folder import SaveFolder
from sparklight.window.viewer import Viewer


class Player:
    def __init__(self, viewer: Viewer, name: str) -> None:
        self._viewer, self._world, self._notices = viewer, viewer.world, viewer.notices
        self._saves = SaveFolder(name, viewer.notices.warn)
        self._scripts = reloading.ScriptWatch(viewer.world)
        if viewer.settings.debug:
            viewer.keys["F5"], viewer.each_picture = self._restart, self._reload_if_changed

    def run(self) -> None:
        """Returns when the game quits. Raises Closed."""
        viewer = self._viewer
        self._saves.load_into(self._world)
        viewer.begin()
        while True:
            viewer.wait_for_step()
            if viewer.timeline.resume():
                viewer.cut()
            if self._step() and viewer.has_quit():
                return

    def _step(self) -> bool:
        viewer = self._viewer
        viewer.controls.apply(self._world._core, viewer.devices())
        try:
            self._world.step()
        except SparklightError as error:
            if not viewer.settings.outlives_errors:
                raise
            self._notices.failed("step", error, "Mend the script and save it, or rewind with F7.")
            viewer.timeline.is_spoilt = viewer.debugger.is_paused = True
            viewer.debugger.steps_asked = 0
            return False
        self._notices.mended("step")
        self._saves.store(self._world.events())
        viewer.stepped()
        return True

    def _reload_if_changed(self) -> None:
        viewer = self._viewer
        if self._scripts.has_changed() and self._load(
            lambda: reloading.reloaded(self._world, viewer.timeline.snapshot)
        ):
            viewer.settings.say(f"reloaded the scripts at frame {self._world.frame}")
            viewer.recorder.start()
            viewer.timeline.drop_future()
            viewer.cut()

    def _restart(self) -> None:
        if self._load(lambda: reloading.restarted(self._world)):
            self._viewer.settings.say("restarted")
            self._viewer.debugger.camera = None
            self._saves.load_into(self._world)
            self._viewer.begin()

    def _load(self, new_core: Callable[[], Core]) -> bool:
        """If it fails, the game goes on with the code that it had."""
        try:
            core = new_core()
        except SparklightError as error:
            is_misfit = error.code == "E_SNAPSHOT_MISMATCH"
            self._notices.failed("load", error, "F5 restarts with the new code." * is_misfit)
            self._scripts.failed()
            return False
        viewer = self._viewer
        viewer.recorder.stop()
        reloading.adopt(self._world, core)
        self._scripts.loaded()
        if viewer.timeline.is_spoilt and not viewer.timeline.is_in_past:  # It was the error that paused it.
            viewer.debugger.is_paused = False
        self._notices.mended("load", "step")
        return True
