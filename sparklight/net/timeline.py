"""Rollback itself: runs frames on predicted input, and runs them again when the real input differs."""

from array import array
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from sparklight.errors import SparklightError
from sparklight.net.inputs import Inputs, applier
from sparklight.net.presenter import Presenter
from sparklight.net.stats import Stats
from sparklight.storage.states import State
from sparklight.world import World
from sparklight.world.guard import coded_errors
from sparklight.world.simulation import Simulation, member, state_hash, stepper

ENDLESS = 2**62
MOST_SNAPSHOTS = 240  # Of confirmed frames that wait for a slow peer's word. Older ones keep only their hash.


class Moment(NamedTuple):
    """The state as a frame begins, and the events of the frame before."""

    snapshot: Any
    hash: int
    events: Sequence[Any] = ()


class Timeline:
    """`frame` steps have run, and the first `confirmed` of them had every player's real input."""

    def __init__(self, simulation: Simulation, stats: Stats) -> None:
        self.simulation, self.presenter, self._stats = simulation, Presenter(), stats
        self._snapshot, self._restore = member(simulation, "snapshot"), member(simulation, "restore")
        self._step, self._apply = stepper(simulation), applier(simulation)
        self._events: Callable[[], Sequence[Any]] = getattr(simulation, "events", tuple)
        self._hash = array("Q", [0])
        self.edits: Mapping[int, Any] = {}  # By frame, a snapshot that takes the place of the state before its step.
        self.on_confirm: list[Callable[[int], None]] = []  # Each is given the new `confirmed`.
        self.on_jump: list[Callable[[], None]] = []
        self.final_kind: str | None = None  # A confirmed event of this kind makes its frame the `last`.
        self.frame = self.confirmed = self.oldest = self.last = 0
        self._start_at(int(getattr(simulation, "frame", 0)))
        self.inputs = Inputs(1, self.frame)

    def _start_at(self, frame: int) -> None:
        self.frame = self.confirmed = self.oldest = frame
        self.last = ENDLESS
        with coded_errors():
            if not (digits := state_hash(self.simulation)):
                member(self.simulation, "hash")
            self._moments = {frame: Moment(self._snapshot(), int(digits, 16))}

    def hash_at(self, frame: int) -> int:
        return self._moments[frame].hash

    def snapshot_at(self, frame: int) -> Any:
        """None if it is no longer kept."""
        return self._moments[frame].snapshot

    def state_at(self, frame: int) -> State | None:
        return None if (snapshot := self.snapshot_at(frame)) is None else self.state_of(snapshot)

    def state_of(self, snapshot: Any) -> State:
        if isinstance(self.simulation, World):
            return State(snapshot)
        with coded_errors():
            self._restore(snapshot)
            try:
                return State.of(self.simulation)
            finally:
                self._restore(self.snapshot_at(self.frame))

    def step(self) -> bool:
        """False if the game raised on a predicted input. The real one may not make it, so the frame has to wait."""
        frame = self.frame
        if self.inputs.earliest_new is not None and self.inputs.earliest_new >= frame:  # It has come in time.
            self.inputs.earliest_new = None
        try:
            with coded_errors():
                for entry in self.inputs.at(frame):
                    self._apply(entry)
                if frame in self.edits:
                    self._restore(self.edits[frame])
                self._step(1, self._hash)
                moment = Moment(self._snapshot(), self._hash[0], tuple(self._events()))
        except SparklightError:
            if frame < min(self.inputs.known):
                raise
            self._go_back(frame)
            return False
        self.frame, self._moments[frame + 1] = frame + 1, moment
        self.presenter.played(frame, moment.events)
        return True

    def correct(self) -> None:
        """Runs again from the first frame whose input has turned out otherwise."""
        first, self.inputs.earliest_new = self.inputs.earliest_new, None
        if first is not None and first < (last := self.frame):
            self._stats.rollbacks += 1
            self._stats.resimulated_frames += last - first
            self._stats.deepest_rollback = max(self._stats.deepest_rollback, last - first)
            self._go_back(first)
            self._run_to(last)

    def _go_back(self, frame: int) -> None:
        with coded_errors():
            self._restore(self.snapshot_at(frame))
        self.presenter.undo(range(frame, self.frame))
        for each in range(frame, self.frame):
            del self._moments[each + 1]
        self.frame = frame

    def _run_to(self, last: int) -> None:
        while self.frame < last and self.step():
            pass

    def confirm(self) -> None:
        self.correct()
        for frame in range(self.confirmed, min(self.frame, *self.inputs.known)):
            self.confirmed, events = frame + 1, self._moments[frame + 1].events
            self.presenter.confirm(frame, events)
            if (stale := frame - MOST_SNAPSHOTS) in self._moments:
                self._moments[stale] = Moment(None, self.hash_at(stale))
            for listener in self.on_confirm:
                listener(frame + 1)
            if self.final_kind and any(event.kind == self.final_kind for event in events):
                self.last = frame + 1
                self._go_back(self.last)
                return

    def forget_before(self, frame: int) -> None:
        for each in range(self.oldest, frame):
            del self._moments[each]
        self.oldest = max(self.oldest, frame)
        self.inputs.forget_before(frame)

    def jump(self, frame: int, digest: int, state: State | None, until: int = 0) -> None:
        """Takes on the host's state at a confirmed frame, and runs on from there. With None, it has that already."""
        try:
            with coded_errors():
                if state is not None:
                    state.pour_into(self.simulation)
                if int(state_hash(self.simulation), 16) != digest:
                    raise SparklightError("E_SNAPSHOT_MISMATCH", "it has another hash than the host gave")
        except SparklightError as error:
            self._go_back(self.frame)
            code = "E_SNAPSHOT_FILE" if error.code == "E_SCRIPT" else error.code
            raise SparklightError(code, f"the host's snapshot was refused: {error.message}") from error
        self.presenter.undo(range(max(frame, self.oldest), self.frame))
        self._start_at(frame)
        for listener in self.on_jump:
            listener()
        self._run_to(until)
