"""A progress bar that appears on a terminal once a run has lasted long enough to need one."""

from time import monotonic
from typing import TYPE_CHECKING, TextIO

from sparklight.scenario.options import Position

if TYPE_CHECKING:
    from rich.progress import Progress

QUIET_SECONDS = 0.5


class ProgressBar:
    """It is drawn between frames. A drawing thread would take the GIL from a frame that is being timed."""

    def __init__(self, stream: TextIO) -> None:
        self.scenarios = self.scenarios_done = 0
        self._stream, self._is_terminal = stream, stream.isatty()
        self._started = monotonic()
        self._bar: Progress | None = None

    def show(self, position: Position) -> None:
        if not self._is_terminal or monotonic() - self._started < QUIET_SECONDS:
            return
        if self._bar is None:
            self._bar = _new_bar(self._stream)
        frames = f"{position.frames:,}" + (f"/{position.most_frames:,}" if position.most_frames else "")
        self._bar.update(
            self._bar.task_ids[0],
            description=f"[{self.scenarios_done + 1}/{self.scenarios}] {position.scenario}",
            total=position.most_frames,
            completed=position.frames,
            where=f"step {position.step + 1}/{position.steps}, {frames} frames",
        )
        self._bar.start()
        self._bar.refresh()

    def hide(self) -> None:
        if self._bar is not None:
            self._bar.stop()
            self._bar = None


def _new_bar(stream: TextIO) -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    # The console also carries what scripts print while the bar is up, and their text is not markup.
    console = Console(file=stream, markup=False, emoji=False, highlight=False, soft_wrap=True)
    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn("{task.fields[where]}", markup=False),
        TimeRemainingColumn(),
        console=console,
        auto_refresh=False,
        transient=True,
        disable=not console.is_interactive,
    )
    bar.add_task("", total=None, where="")
    return bar
