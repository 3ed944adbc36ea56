"""A replay file, and playing any stretch of it."""

import json
import os
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from sparklight._dmath.float_mode import DefaultFloatMode
from sparklight._state.values import to_bool, to_integer, to_number, to_text
from sparklight.build import SIM_VERSION
from sparklight.errors import SparklightError
from sparklight.storage import container, histories
from sparklight.storage.container import END, REPLAY
from sparklight.storage.game import Game
from sparklight.storage.histories import RESTORE
from sparklight.storage.recording import DICTIONARY_BYTES, Settings
from sparklight.storage.spans import JUMP, KEYFRAME, NUMBER, SPAN, Span
from sparklight.storage.states import State
from sparklight.world import arguments
from sparklight.world.commands import Driver
from sparklight.world.declarations import System
from sparklight.world.guard import coded_errors
from sparklight.world.history import Command
from sparklight.world.simulation import Simulation

FilePath = str | os.PathLike[str]


class Replay:
    """Opening one runs no code. Its frames go from `first_frame` to `last_frame`, and count on through a restore.

    If it is not `complete`, the recording was cut off, and these are the frames that reached the file.
    """

    game: Game

    def __init__(
        self,
        path: FilePath,
        *,
        base_dir: FilePath | None = None,
        systems: Iterable[System[Any]] = (),
        components: Iterable[type] = (),
        modules: Iterable[FilePath] = (),
    ) -> None:
        self.path = arguments.absolute(path)
        (_, manifest), *blocks = container.read_blocks(self.path, REPLAY)
        self.spans: list[Span] = []
        self._keyframes: dict[int, bytes] = {}
        self._jumps: dict[int, bytes] = {}
        self.final_hash: str | None = None
        self._final = b""
        with self._parsing(), DefaultFloatMode():
            self._read_manifest(json.loads(container.inflated(manifest)), base_dir)
            self.last_frame, serial = self.first_frame, 0
            for kind, content in blocks:
                serial += self._read_block(kind, content, serial)
            if not self.spans:
                REPLAY.refuse(self.path, "is cut short, before its first frames")
            if self.game.kind:
                self._require_plain_run(has_commands=serial > 0)
            self._first_state = container.inflated(self._keyframes[self.first_frame])
        self.game = self.game.given(systems, components).with_modules(modules)
        self.complete, self.keyframes = self.final_hash is not None, list(self._keyframes)

    def _parsing(self) -> Any:
        return REPLAY.parsing(self.path)

    def _read_manifest(self, manifest: Any, base_dir: FilePath | None) -> None:
        self.game = Game.from_json(manifest["game"], self.path, base_dir)
        self.sim_version: int = to_integer(manifest["sim_version"], 0, 2**31)
        self.first_frame: int = to_integer(manifest["first_frame"], 0, 2**62)
        self.first_hash, self.is_from_start = to_text(manifest["first_hash"]), to_bool(manifest["is_from_start"])
        self.dt, prelude, size = to_number(manifest["dt"]), manifest["prelude"], manifest["picture_size"]
        # The commands before the recording began, if they lead all the way from the game's start.
        self.prelude = None if prelude is None else histories.checked_commands(prelude, 0, self.first_frame)
        hashed, kept = (to_integer(manifest[key], 1, 2**31) for key in ("hash_every", "keyframe_every"))
        size = size and (to_integer(size[0], 1, 8192), to_integer(size[1], 1, 8192))
        self.settings = Settings(to_text(manifest["name"]), hashed, kept, size)

    def _require_plain_run(self, has_commands: bool) -> None:
        """A run of one of the engine's own kinds is evidence, so all of it must follow from its setup."""
        if self.final_hash is None:
            REPLAY.refuse(self.path, f"is cut short, at frame {self.last_frame:,}")
        if has_commands or self.first_frame or not self.is_from_start:
            REPLAY.refuse(self.path, "is not a run from the start, with no edits and no restores, as it must be")

    def _read_block(self, kind: bytes, content: bytes, serial: int) -> int:
        """Returns how many commands it has."""
        if kind == SPAN:
            span, every = Span(content), self.settings.hash_every
            if (span.first, span.serial, len(span.hashes)) != (
                self.last_frame,
                serial,
                span.last // every - span.first // every,
            ):
                raise ValueError("its spans do not follow each other")
            self.spans.append(span)
            self.last_frame = span.last
            return int(span.command_count)
        if kind == KEYFRAME and NUMBER.unpack_from(content)[0] == self.last_frame:
            self._keyframes[self.last_frame] = content[NUMBER.size :]
        elif kind == JUMP:
            self._jumps[NUMBER.unpack_from(content)[0]] = content[NUMBER.size :]
        elif kind == END:
            self.final_hash, self._final = content[:16].decode().strip(), content[16:]
        else:
            raise ValueError(f"it has a stray block of the kind {kind!r}")
        return 0

    def __repr__(self) -> str:
        return f"<Replay {self.settings.name} of frames {self.first_frame} to {self.last_frame}>"

    @property
    def _is_of_this_engine(self) -> bool:
        return self.sim_version == SIM_VERSION

    def warnings(self) -> list[str]:
        found = [f"{each} since the recording" for each in self.game.changed_scripts()]
        if not self._is_of_this_engine:
            found.append(f"it is from sim_version {self.sim_version}, and this engine may play it otherwise")
        if os.path.lexists(later := container.unfinished(self.path)):
            found.append(f"a later recording under this name did not finish; it is in {later}")
        return found + [f"the recording was cut off, and plays up to frame {self.last_frame}"] * (not self.complete)

    def _frame_after(self, frame_limit: int | None) -> int | None:
        """Where a run of at most so many frames stops, if that is before the end."""
        last = self.last_frame if frame_limit is None else self.first_frame + frame_limit
        return last if last < self.last_frame else None

    # What was recorded

    def _state(self, packed: bytes) -> State:
        with self._parsing():
            return State(container.inflated(packed, self._first_state[:DICTIONARY_BYTES]))

    def _keyframe(self, frame: int) -> State:
        return State(self._first_state) if frame == self.first_frame else self._state(self._keyframes[frame])

    def _final_state(self) -> State | None:
        """After the commands that followed the last step."""
        return self._state(self._final) if self.complete else None

    def hashes(self) -> dict[int, str]:
        """The state hash after each step that has one, by frame."""
        every = self.settings.hash_every
        frames = range((self.first_frame // every + 1) * every, self.last_frame + 1, every)
        return dict(zip(frames, (f"{each:016x}" for span in self.spans for each in span.hashes), strict=True))

    def _commands(self, first: int = 0, last: int | None = None) -> Iterator[tuple[int, Command]]:
        """Each with its serial number, from those given at the frame `first`, up to those at `last`."""
        with self._parsing(), DefaultFloatMode():
            spans = [each for each in self.spans if each.last >= first and (last is None or each.first < last)]
            numbered = [pair for span in spans for pair in enumerate(span.commands, span.serial)]
        return (each for each in numbered if each[1][0] >= first and (last is None or each[1][0] < last))

    # Playing

    def start(self, threads: int = 1) -> Simulation:
        """The simulation at the first frame. It is made as the game makes it today, if the recording began there."""
        return self.game.start(threads) if self.is_from_start else self._at_keyframe(self.first_frame, threads)

    def _at_keyframe(self, frame: int, threads: int = 1) -> Simulation:
        simulation = self.game.blank(threads)
        with self._parsing():
            self._keyframe(frame).pour_into(simulation)
        return simulation

    def _holds(self, frame: int, simulation: Simulation) -> bool:
        """Whether a seek to this keyframe gives that simulation's state, with what no hash covers."""
        return bytes(State.of(self._at_keyframe(frame))) == bytes(State.of(simulation))

    def _start_before(self, frame: int) -> tuple[int, Simulation]:
        """The nearest frame that a simulation can be put at without playing, and one that is."""
        frame = arguments.checked("frame", to_integer, frame, self.first_frame, self.last_frame)
        nearest = self.keyframes[bisect_right(self.keyframes, frame) - 1]
        with self._parsing():
            is_exact = self._keyframe(nearest).is_exact
        return (nearest, self._at_keyframe(nearest)) if is_exact else (self.first_frame, self.start())

    def seek(self, frame: int) -> Any:
        """A new simulation, just after the step that made this frame. It plays from the nearest keyframe before."""
        nearest, simulation = self._start_before(frame)
        self._play(Driver(simulation), nearest, frame)
        return simulation

    def _play(
        self, driver: Driver, first: int | None = None, last: int | None = None, may_be_mended: bool = False
    ) -> None:
        """Takes a simulation on from its start or a keyframe. With no `last`, the final commands are given too.

        A step that failed in the recording must fail again, unless it `may_be_mended`.
        """
        frame = self.first_frame if first is None else first
        commands = list(self._commands(frame, last))
        with self._parsing():
            wanted = Counter((each[2], each[3]) for _, each in commands if each[1] == RESTORE and each[2] is not None)
            agenda = [(at, serial, 0, None) for at, serial in wanted if at >= frame]
            agenda += [(each[0], serial, 1, each) for serial, each in commands]  # type: ignore[misc]
            agenda.sort(key=lambda each: each[:3])
        kept: dict[tuple[int, int], Any] = {}
        with coded_errors():
            for at, serial, _, command in agenda:
                if at > frame:
                    driver.step(min(at, self.last_frame) - frame)
                    frame = at
                if command is None:
                    kept[at, serial] = driver.member("snapshot")()
                elif command[1] != RESTORE:
                    histories.give(driver, command[1], command[2:], may_be_mended)
                elif (place := (command[2], command[3])) in kept:
                    wanted[place] -= 1
                    driver.member("restore")(kept[place] if wanted[place] else kept.pop(place))
                else:
                    self._jump(driver.simulation, serial)
            driver.step((self.last_frame if last is None else last) - frame)

    def _jump(self, simulation: Simulation, serial: int) -> None:
        if serial not in self._jumps:
            raise SparklightError("E_REPLAY_FILE", f"{self.path} is damaged: it goes back to a state that it lacks")
        with self._parsing():
            self._state(self._jumps[serial]).pour_into(simulation)
