"""Plays a replay again, and says where it parts from the recording."""

import json
from array import array
from collections import Counter
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field, replace
from pathlib import Path
from time import perf_counter
from typing import Any

from sparklight._dmath.float_mode import DefaultFloatMode
from sparklight.build import SIM_VERSION
from sparklight.errors import SparklightError
from sparklight.seals import chain_digest
from sparklight.storage import spans
from sparklight.storage.differences import Difference, differences
from sparklight.storage.recording import picture_hash
from sparklight.storage.replay import FilePath, Replay
from sparklight.storage.states import State
from sparklight.world import World, arguments
from sparklight.world.commands import Driver
from sparklight.world.simulation import Simulation, state_hash, stepper
from sparklight.writing import superseding


@dataclass
class Verification:
    """`divergence` is None if the run matched. Its `a` is what was recorded, and its `b` what this run has."""

    frames: int
    hash: str | None
    chain_digest: str
    complete: bool
    divergence: Difference | None = None
    differences: list[Difference] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    artifacts: list[str] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return self.divergence is None


class Rerun(Driver):
    """One playing of a replay, which keeps what it did in each frame, and the states around the first difference."""

    def __init__(self, replay: Replay, simulation: Simulation, *, render: bool = True) -> None:
        super().__init__(simulation)
        self.replay, self.frame, self._step = replay, replay.first_frame, stepper(simulation)
        self._size = replay.settings.picture_size if render else None
        with replay._parsing():
            self.recorded_hashes = replay.hashes()
            self.recorded_events = {frame: rows for span in replay.spans for frame, rows in span.events.items()}
            self.recorded_pictures = {frame: each for span in replay.spans for frame, each in span.pictures.items()}
        self.hashes, self.seconds = array("Q"), array("d")
        self.events: dict[int, list[Any]] = {}
        self.pictures: dict[int, str] = {}
        self.first_hash = state_hash(simulation)
        self.final_hash: str | None = None
        self.error: SparklightError | None = None
        self.parting: Difference | None = None
        self.states: dict[int, State] = {}  # This run's: before and at the parting, and at the next keyframe.
        self.keyframe: int | None = None
        self._before: State | None = None
        self._evidence = set(replay.keyframes if replay.game.kind else ())  # Whoever wrote these is not trusted.

    def run(self, last: int | None = None) -> None:
        if self.first_hash != self.replay.first_hash and self.replay.is_from_start:
            self._part(Difference(self.frame, a=self.replay.first_hash, b=self.first_hash))
            self.keyframe = self.frame
        try:
            self._compare_keyframe()
            self.replay._play(self, last=last)
        except SparklightError as error:
            if error.code == "E_REPLAY_FILE":
                raise
            self.error = error
            self._part(Difference(self.frame, note=f"the run stopped: {error}"))
            return
        self.final_hash = state_hash(self.simulation)
        if last is None and self.replay.complete and self.final_hash != self.replay.final_hash:
            self._part(Difference(self.frame, a=self.replay.final_hash, b=self.final_hash))

    def step(self, frames: int) -> None:
        simulation, one = self.simulation, array("Q", [0])
        events_of: Any = getattr(simulation, "events", tuple)
        for _ in range(frames):
            if self.parting is None and isinstance(simulation, World):
                self._before = State.of(simulation)
            start = perf_counter()
            self._step(1, one)
            self.seconds.append(perf_counter() - start)
            self.hashes.append(one[0])
            self.frame += 1
            if events := events_of():
                self.events[self.frame] = json.loads(spans.encoded(spans.event_rows(events)))
            if self._size:
                self.pictures[self.frame] = picture_hash(simulation, self._size)
            self._compare(self.frame, f"{one[0]:016x}")
            if self.frame in self._evidence:
                self._compare_keyframe()

    def _compare_keyframe(self) -> None:
        if (
            self.parting is None
            and self.frame in self._evidence
            and not self.replay._holds(self.frame, self.simulation)
        ):
            self._part(Difference(self.frame, note="its keyframe holds another state, from which a seek would start"))

    def _compare(self, frame: int, digits: str) -> None:
        if self.parting is None:
            if self.recorded_hashes.get(frame, digits) != digits:
                self._part(Difference(frame, a=self.recorded_hashes[frame], b=digits))
            elif self.recorded_events.get(frame) != self.events.get(frame):
                self._part(
                    Difference(frame, "events", None, self.recorded_events.get(frame, []), self.events.get(frame, []))
                )
            elif self._size and self.recorded_pictures.get(frame) != self.pictures[frame]:
                note = "only the pixels differ"
                self._part(
                    Difference(
                        frame, "pixels", None, self.recorded_pictures.get(frame), self.pictures[frame], None, note
                    )
                )
        if self.parting is not None and self.keyframe is None and frame in self.replay.keyframes:
            self.keyframe, self.states[frame] = frame, State.of(self.simulation)

    def _part(self, difference: Difference) -> None:
        if self.parting is None:
            self.parting, self.states[self.frame] = difference, State.of(self.simulation)
            if self._before is not None:
                self.states.setdefault(self.frame - 1, self._before)

    def next_stored_states(self) -> tuple[int, State, State] | None:
        """The first frame from the parting on of which the file has the state: its state, and this run's."""
        if self.keyframe is not None:
            return self.keyframe, self.replay._keyframe(self.keyframe), self.states[self.keyframe]
        final = self.replay._final_state()
        return (
            None
            if final is None or self.error or self.frame < self.replay.last_frame
            else (self.frame, final, State.of(self.simulation))
        )

    def event_counts(self) -> dict[str, int]:
        kinds = (row.get("kind") for rows in self.events.values() for row in rows if isinstance(row, dict))
        return dict(sorted(Counter(map(str, kinds)).items()))

    def verification(self, out: Path | None) -> Verification:
        replay = self.replay
        result = Verification(len(self.hashes), self.final_hash, chain_digest(self.hashes), replay.complete)
        result.warnings = replay.warnings()
        if self.parting is not None:
            result.divergence, result.differences = self._named(self.parting)
        if out is not None:
            from sparklight.storage.roundtrip import OWN_FILES, write_evidence

            with superseding(out, OWN_FILES):
                result.artifacts = [] if self.parting is None else write_evidence(self, out, result.warnings)
        return result

    def _named(self, parting: Difference) -> tuple[Difference, list[Difference]]:
        if parting.note:
            return parting, []
        if (stored := self.next_stored_states()) is None:
            return replace(parting, note="no keyframe was reached after it, so the field is not known"), []
        with self.replay._parsing():
            found = differences(stored[1], stored[2], stored[0])
        if not found:
            return replace(parting, note=f"the keyframe at frame {stored[0]} shows no difference"), []
        note = (
            None if stored[0] == parting.frame else f"the field is named from the next keyframe, at frame {stored[0]}"
        )
        return replace(found[0], frame=parting.frame, note=note), found


def require_same_version(replay: Replay) -> None:
    if not replay._is_of_this_engine:
        message = f"{replay.path} is from sim_version {replay.sim_version}, and this engine has {SIM_VERSION}"
        raise SparklightError("E_SIM_VERSION", f"{message}; `sparklight replay --update` records it anew")


def rerun(replay: Replay, *, render: bool = True, frame_limit: int | None = None) -> Rerun:
    require_same_version(replay)
    with DefaultFloatMode():
        run = Rerun(replay, replay.start(), render=render)
        run.run(replay._frame_after(frame_limit))
    return run


def verify_replay(
    replay: Replay | FilePath, *, out: FilePath | None = None, modules: Iterable[FilePath] = ()
) -> Verification:
    """Plays it again. After a mismatch, the folder `out` gets a `.roundtrip` file, and states and pictures."""
    opened = copy(replay) if isinstance(replay, Replay) else Replay(replay)
    opened.game = opened.game.with_modules([*opened.game.modules, *arguments.sequence(modules, "modules")])
    return rerun(opened).verification(None if out is None else arguments.absolute(out))
