"""Shows a scenario or a replay being played. It drives the world, and the keyboard only the debug keys."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from sparklight.errors import SparklightError
from sparklight.scenario.document import Scenario
from sparklight.scenario.options import Listener, Options
from sparklight.scenario.runner import new_playback, run_steps
from sparklight.storage import Replay
from sparklight.storage.verification import Rerun
from sparklight.window.viewer import Viewer


def watch_scenario(viewer: Viewer, scenario: Scenario, file: Path) -> None:
    """Its pictures and times are not judged, and its files are thrown away."""
    with TemporaryDirectory() as out:
        playback = new_playback(viewer.world, scenario, file, Options(out=out, render=False))
        playback.is_probe, playback.after_frame = True, _begin(viewer)
        steps = run_steps(scenario, playback, Listener())
    if failure := next((step.error for step in steps if step.error), None):
        raise SparklightError(failure.code, f"{file}: {failure.path}: {failure.message}", failure.path)


def watch_replay(viewer: Viewer, replay: Replay) -> None:
    for warning in replay.warnings():
        viewer.notices.warn(warning)
    run = _ShownRerun(replay, viewer)
    run.run()
    if run.parting is not None:
        parting = run.verification(None).divergence
        raise SparklightError("E_SNAPSHOT_MISMATCH", f"{replay.path}: recorded against this run, {parting}")


class _ShownRerun(Rerun):
    def __init__(self, replay: Replay, viewer: Viewer) -> None:
        super().__init__(replay, viewer.world, render=False)
        self._after_frame = _begin(viewer)

    def step(self, frames: int) -> None:
        for _ in range(frames):
            super().step(1)
            self._after_frame()


def _begin(viewer: Viewer) -> Callable[[], None]:
    """Waits for the first step, and returns what follows each."""

    def wait() -> None:
        viewer.wait_for_step()
        while viewer.timeline.is_in_past:  # After a rewind, the kept states play until they reach the present.
            viewer.review(1)
            viewer.wait_for_step()

    def after_frame() -> None:
        viewer.followed()
        wait()

    viewer.is_watched = True
    viewer.begin()
    wait()
    return after_frame
