"""Plays a scenario or a replay, and shows each moment of it to an observer, with the state after each system's turn."""

from array import array
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import msgspec

from sparklight._dmath.float_mode import DefaultFloatMode
from sparklight.errors import SparklightError
from sparklight.harness.causes.watch import Watch
from sparklight.render.pictures import size_and_hash, take_picture
from sparklight.scenario.document import load_scenario
from sparklight.scenario.entries import Entry
from sparklight.scenario.options import Listener, Options
from sparklight.scenario.runner import new_playback, open_world, run_steps
from sparklight.storage import Replay
from sparklight.storage.recording import PICTURE_SIZE
from sparklight.storage.states import State
from sparklight.storage.verification import require_same_version
from sparklight.world import World
from sparklight.world.commands import Driver
from sparklight.world.guard import Halt, coded_errors
from sparklight.world.simulation import Simulation, member, state_hash, stepper

BEFORE, PHYSICS, AFTER = "(before the step)", "(physics)", "(after the systems)"
TRIAL = "(taken back)"  # In place of the picture of a frame that is about to be run again.
_WORLD_PICTURE_EVERY = 300  # A World's pictures follow from its state, so a few stand for all.


class Way(NamedTuple):
    threads: int = 1
    rolls_back: bool = False
    copies: int = 1  # How many play at once, on threads.


class Moment(NamedTuple):
    """A run is its start, each frame, and its end. `ending` is set at the end, to the error or else to nothing."""

    frame: int
    hash: str
    picture: str | None = None
    ending: str | None = None
    failed_step: str | None = None  # At the end, the first whose assertion failed.


Turns = list[tuple[str, State]]


class Probe:
    """Stands in for a simulation. `observe` may raise Halt."""

    def __init__(self, way: Way, observe: Callable[[Moment, "Probe"], None], watch: Watch | None) -> None:
        self._way, self._observe, self._watch = way, observe, watch
        self._turns: Turns = []
        self._size, self._frame = PICTURE_SIZE, 0
        self._failed_step: str | None = None
        self.subject: Any = None
        self.picture: Any = None
        self.load_error: SparklightError | None = None
        self.failure: str | None = None  # The first assertion or step that failed.

    def __getattr__(self, name: str) -> Any:
        return getattr(self.subject, name)

    def turns(self) -> Turns:
        """The states within the latest moment, each with who wrote it."""
        return [*self._turns, (AFTER, State.of(self.subject))] if self.subject is not None else []

    def play(self, entry: Entry) -> None:
        try:
            with DefaultFloatMode():
                try:
                    ending = self._replay(entry) if entry.is_replay else self._scenario(entry)
                except SparklightError as error:
                    self.load_error = error if self.subject is None else None
                    self.failure = ending = str(error)
                self._turns = self._turns if ending else []  # Those of a step that failed are of use.
                self._show(state_hash(self.subject), self.subject is not None and not ending, ending)
        except Halt:
            pass

    def _begin(self, simulation: Simulation) -> None:
        self._step = stepper(simulation)
        self.subject = self.__wrapped__ = simulation
        self._is_drawn_here = isinstance(simulation, World) and not hasattr(simulation, "render")
        if isinstance(simulation, World):
            simulation._core.watcher = lambda name: self._turns.append((name or PHYSICS, State.of(simulation)))
            for module in simulation._core.program.package.modules if self._watch else ():
                assert self._watch
                file = Path(module.__file__ or "")
                self._watch.add(module, file.parent.name if file.stem == "__init__" else file.stem, is_shared=False)
        self._show(state_hash(simulation), False)

    def _scenario(self, entry: Entry) -> str:
        scenario = load_scenario(entry.file)
        scenario = msgspec.structs.replace(scenario, steps=scenario.steps[: entry.step_limit])
        shots = [each for step in scenario.steps for each in step.assertions() if each.kind == "screenshot"]
        self._size = (shots[0].width, shots[0].height) if shots else PICTURE_SIZE  # type: ignore[attr-defined]
        self._begin(open_world(scenario, entry.file.parent, self._way.threads))
        with TemporaryDirectory() as folder:
            options = Options(out=folder, render=False, keep_going=True, write_report=False)
            playback = new_playback(self, scenario, entry.file, options, entry.frame_limit)
            playback.is_probe = True
            errors = [(step, step.error) for step in run_steps(scenario, playback, Listener()) if step.error]
            said = [f"{error.code} at {error.path}: {error.message}".replace(folder, "") for _, error in errors]
        self.failure = next(iter(said), None)
        self._failed_step = next((error.path for step, error in errors if step.assertion), None)
        return said[-1] if errors and not errors[-1][0].assertion else ""

    def _replay(self, entry: Entry) -> str:
        replay = Replay(entry.file)
        require_same_version(replay)
        self._size, self._frame = replay.settings.picture_size or PICTURE_SIZE, replay.first_frame
        self._begin(replay.start(self._way.threads))
        recorded, observe = replay.hashes(), self._observe

        def compare(moment: Moment, probe: Probe) -> None:
            if moment.ending is None and recorded.get(moment.frame, moment.hash) != moment.hash:
                self.failure = self.failure or f"it differs from its recording at frame {moment.frame}"
            observe(moment, probe)

        self._observe = compare
        replay._play(Driver(self), last=replay._frame_after(entry.frame_limit))
        return ""

    def step(self, frames: int = 1, hashes: Any = None) -> None:
        subject, one = self.subject, array("Q", [0])
        for index in range(frames):
            if self._way.rolls_back:
                before = member(subject, "snapshot")()
                self._one_step(one)
                self._observe(Moment(self._frame + 1, f"{one[0]:016x}", TRIAL), self)
                member(subject, "restore")(before)
            self._one_step(one)
            self._frame += 1
            self._show(f"{one[0]:016x}", not self._is_drawn_here or self._frame % _WORLD_PICTURE_EVERY == 1)
            if hashes is not None:
                hashes[index] = one[0]

    def _one_step(self, one: Any) -> None:
        self._turns = [(BEFORE, State.of(self.subject))] if isinstance(self.subject, World) else []
        self._step(1, one)

    def _show(self, digits: str, is_drawn: bool, ending: str | None = None) -> None:
        self.picture = None
        if is_drawn and (self._is_drawn_here or hasattr(self.subject, "render")):
            try:
                with coded_errors():
                    self.picture = take_picture(self.subject, *self._size)
            except SparklightError:
                if not self._is_drawn_here:  # A World with no camera to speak of can still be checked.
                    raise
        picture = None if self.picture is None else size_and_hash(self.picture)[2]
        self._observe(Moment(self._frame, digits, picture, ending, None if ending is None else self._failed_step), self)
