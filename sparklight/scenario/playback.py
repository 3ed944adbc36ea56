"""A simulation being played, and the record of each frame: its hash, its time and its events."""

import sys
from array import array
from collections.abc import Callable, Sequence
from pathlib import Path
from time import perf_counter, thread_time
from typing import TYPE_CHECKING, Any

from blake3 import blake3

from sparklight.scenario.event_log import EventLog
from sparklight.scenario.hands import Hands
from sparklight.scenario.options import Options
from sparklight.scenario.places import OutputFolder, Places
from sparklight.scenario.report import Capture
from sparklight.storage.game import Game
from sparklight.world import World
from sparklight.world.commands import Driver
from sparklight.world.guard import Halt
from sparklight.world.plain import plain
from sparklight.world.simulation import Simulation, SimulationEvent, stepper, unwrapped

if TYPE_CHECKING:
    from sparklight.scenario.referee import Referee

HEARTBEAT_SECONDS = 0.1


class FrameLimit(Halt):
    pass


class Playback(Driver):
    """All that a step or an assertion can see. It keeps at most three numbers a frame."""

    def __init__(self, simulation: Simulation, options: Options, *, goldens: Path, folder: Path) -> None:
        super().__init__(simulation)
        self.options = options
        self.goldens, self.folder = goldens, folder  # this scenario's goldens, and its output
        self.hashes = array("Q")
        self.wall_seconds = array("d")
        self.cpu_seconds: array[float] | None = None  # reading this clock is a system call, so only on request
        self.events = EventLog()
        self.captures: list[Capture] = []
        self.warnings: list[str] = []
        self.heartbeat: Callable[[], None] = lambda: None
        self.after_frame: Callable[[], None] | None = None
        self.frame_limit: int | None = None
        self.was_cut_short = False
        self.is_probe = False  # A tool is playing it, under which times mean nothing.
        self.referee: Referee | None = None
        self.file: Path | None = None
        self.step_index = 0
        self.game: Callable[[], Game] = lambda: Game.of_world(unwrapped(simulation))  # type: ignore[arg-type]
        self.saved: dict[Path, Any] = {}  # The states that went into snapshot files.
        self.hands = Hands(self)
        self.last_to_steer: object = None  # The last `follow` that wrote.
        self.places: Places = OutputFolder(folder)
        self.steps_so_far: Callable[[], Sequence[Any]] = tuple  # What `export` writes.
        self.window_size: Callable[[], tuple[int, int]] | None = None
        self._step = stepper(simulation)
        self._next_heartbeat = perf_counter() + HEARTBEAT_SECONDS

    @property
    def frames_run(self) -> int:
        return len(self.hashes)

    @property
    def frame(self) -> int:
        """The simulation's own frame number, which `reset` and `restore` turn back."""
        return getattr(self.simulation, "frame", len(self.hashes))

    def dump(self) -> Any:
        dump = self.member("dump")()
        return dump if isinstance(unwrapped(self.simulation), World) else plain(dump)

    def frame_stepper(self, keeps_keys: bool = False) -> Callable[[], None]:
        """A function that runs and records one frame. This is the runner's hot path, so all it uses is bound here."""
        step = self._step if self.cpu_seconds is None else self._step_on_cpu_clock
        last_events: Callable[[], Sequence[SimulationEvent]] = getattr(self.simulation, "events", tuple)
        keep_hash, keep_time, keep_events = self.hashes.append, self.wall_seconds.append, self.events.add
        new_hash = array("Q", [0])

        def step_frame() -> None:
            start = perf_counter()
            step(1, new_hash)
            end = perf_counter()
            keep_time(end - start)
            keep_hash(new_hash[0])
            if events := last_events():
                keep_events(events)
            if end > self._next_heartbeat:
                self._next_heartbeat = end + HEARTBEAT_SECONDS
                self.heartbeat()

        def step_frame_with_extras() -> None:
            if self.frame_limit is not None and self.frames_run >= self.frame_limit:
                raise FrameLimit
            step_frame()
            if self.after_frame:
                self.after_frame()

        chosen = step_frame if self.frame_limit is None and self.after_frame is None else step_frame_with_extras

        def let_go_and_step() -> None:  # Not sooner, so that a step that runs no frame changes nothing.
            self.hands.let_go()
            chosen()

        return let_go_and_step if self.hands.is_holding and not keeps_keys else chosen

    def step(self, frames: int) -> None:
        step_frame = self.frame_stepper()
        for _ in range(frames):
            step_frame()

    def reset(self) -> None:
        super().reset()
        self.events.restart_counts()

    def chain_digest(self) -> str:
        hashes = array("Q", self.hashes)
        if sys.byteorder == "big":
            hashes.byteswap()
        return blake3(memoryview(hashes).cast("B")).hexdigest()

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)

    def _step_on_cpu_clock(self, frames: int, hashes: "array[int]") -> None:
        assert self.cpu_seconds is not None
        start = thread_time()
        self._step(frames, hashes)
        self.cpu_seconds.append(thread_time() - start)
