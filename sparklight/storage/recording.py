"""Records a simulation as it runs. The file is a whole replay after every block, whatever stops the process."""

import os
from array import array
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Self

from sparklight._dmath.float_mode import DefaultFloatMode
from sparklight._state.values import to_integer, to_text
from sparklight.build import SIM_VERSION, VERSION
from sparklight.errors import SparklightError
from sparklight.storage import container, spans
from sparklight.storage._tape import Tape, as_commands
from sparklight.storage.container import END, MANIFEST, REPLAY, unfinished
from sparklight.storage.game import Game
from sparklight.storage.histories import RESTORE, History
from sparklight.storage.spans import JUMP, KEYFRAME, NUMBER, SPAN
from sparklight.storage.stand_ins import StandIn
from sparklight.storage.states import State
from sparklight.world import World, arguments
from sparklight.world._events import rows_of, select
from sparklight.world.history import as_command
from sparklight.world.simulation import Simulation, state_hash
from sparklight.writing import real_file, replacing, write_atomic

PICTURE_SIZE = (640, 360)
DICTIONARY_BYTES = 1 << 15  # Later states are compressed against this much of the first.
_SPAN_FRAMES = 300
_KEYFRAME_FRAMES = 1200  # In a small game, twice as many make recording a fifth dearer, for a few ms a seek.


class Settings(NamedTuple):
    name: str
    hash_every: int = 1
    keyframe_every: int = _KEYFRAME_FRAMES
    picture_size: tuple[int, int] | None = None


def picture_hash(simulation: Simulation, size: tuple[int, int]) -> str:
    from sparklight.render.pictures import size_and_hash, take_picture

    return size_and_hash(take_picture(simulation, *size))[2]


@contextmanager
def _writing(file: Path, outcome: str = "") -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        REPLAY.refuse(file, f"cannot be written: {getattr(error, 'strerror', None) or error}{outcome}")


class Recording(Tape):
    """Close it, or use it in `with`. `simulation` is what to drive: a World itself, or a stand-in for another game.

    An earlier file stays until this one is closed. Meanwhile this one lies beside it, as `unfinished(path)`.
    """

    def __init__(
        self,
        simulation: Simulation,
        file: Path,
        game: Game,
        settings: Settings,
        is_new: bool = False,
        stream: BinaryIO | None = None,
    ) -> None:
        """It `is_new` if nothing has been done to it since its game made it. A `stream` takes the file's place."""
        self.path, self._subject, self._settings = file, simulation, settings
        self._lent, self._growing = stream, file
        self._world = simulation if isinstance(simulation, World) else None
        if self._world and self._world._core.journal.listener is not None:
            raise SparklightError("E_BAD_VALUE", "this world is being recorded already")
        self.simulation: Any = self._world or StandIn(simulation, self)
        self.heard: list[tuple[Any, ...]] = []
        if self._world:
            self.events_of = partial(select, self._world._core, None, None)
        else:  # A game's own events may change later.
            self.events_of = lambda: spans.event_rows(getattr(simulation, "events", tuple)())
        self.frame = self._keyframe = int(getattr(simulation, "frame", 0))  # It counts on through a restore.
        self._lead, self._picture_size = 0, settings.picture_size
        self._serial, self._token, self._sealer = 0, object(), container.Sealer(REPLAY)
        self._begin_span()
        self._file: BinaryIO | None = None
        self._open(game, is_new or bool(game.factory and self.frame == 0))
        if self._world:
            self._world._core.journal.listen(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open(self, game: Game, is_new: bool) -> None:
        history = History.of(self._world) if self._world and not is_new else History(None, [])
        is_fresh = is_new or (history.origin is None and not history.commands and self.frame == 0)
        is_led_to = history.origin is None and (is_fresh or not game.factory)
        manifest = {"format": "sparklight-replay", "version": REPLAY.version, "engine": VERSION}
        manifest |= {"sim_version": SIM_VERSION, "game": game.as_json(self.path), **self._settings._asdict()}
        manifest |= {"first_frame": self.frame, "first_hash": state_hash(self._subject), "is_from_start": is_fresh}
        manifest |= {"dt": getattr(self._subject, "dt", 1 / 60), "prelude": history.commands if is_led_to else None}
        first = bytes(State.of(self._subject))
        self._dictionary = first[:DICTIONARY_BYTES]
        blocks = [(MANIFEST, container.deflated(spans.encoded(manifest)))]
        blocks.append((KEYFRAME, NUMBER.pack(self.frame) + container.deflated(first)))
        start = REPLAY.first_line + b"".join(self._sealer.block(*each) for each in blocks)
        with _writing(self.path):
            if self._lent:
                self._lent.write(start)
            else:
                earlier, mode = real_file(self.path)
                if mode is not None and earlier.stat().st_size:
                    self._growing = unfinished(earlier)
                write_atomic(self._growing, start)
            self._file = self._lent or self._growing.open("ab")

    def close(self) -> None:
        """Ends the file with the state as it is now."""
        if self._file is None:
            return
        try:
            if self._world:
                self._world._core.settle()
            self._write(self._span(), (END, state_hash(self._subject).encode().ljust(16) + self._packed_state()))
        finally:
            self._stop()
        if self._growing != self.path:
            with _writing(self.path, f"; the recording is in {self._growing}"):
                self._growing.replace(real_file(self.path)[0])

    # What the journal calls:

    def attend(self) -> None:
        frame = self.frame
        if self._picture_size:
            self._pictures.append(picture_hash(self._subject, self._picture_size))
        if frame >= self._span_end or self.is_full:
            blocks = [self._span()]
            if frame - self._keyframe >= self._settings.keyframe_every:
                self._keyframe = frame
                blocks.append((KEYFRAME, NUMBER.pack(frame) + self._packed_state()))
            self._write(*blocks)
            self._begin_span()

    def place(self) -> tuple[object, int, int]:
        return self._token, self.frame, self._serial + len(self.heard)

    def jumped(self, place: tuple[object, int, int] | None) -> None:
        """A seek starts from a keyframe, so going back past the latest needs the state too."""
        frame, serial = place[1:] if place and place[0] is self._token else (None, None)
        if frame is None or frame < self._keyframe:
            self._write((JUMP, NUMBER.pack(self.place()[2]) + self._packed_state()))
        self.turned_back(RESTORE, frame, serial)

    def turned_back(self, *command: Any) -> None:
        """After this command, the world's frames and the recording's are another distance apart."""
        self.heard.append((self.frame - self._lead, *command))
        self._take_commands()
        self._lead = self.frame - self._world.frame if self._world else 0

    def _take_commands(self) -> None:
        self._commands += as_commands(self.heard, self._lead, as_command, self._numbers)
        self._serial += len(self.heard)
        self.heard.clear()

    def _begin_span(self) -> None:
        self._first, self._first_serial = self.frame, self._serial
        self._span_end = min(self.frame + _SPAN_FRAMES, self._keyframe + self._settings.keyframe_every)
        self.due = 0 if self._picture_size else self._span_end
        self.rewind()
        self._commands: list[Any] = []
        self._numbers: list[float] = []
        self._pictures: list[str] = []

    def _span(self) -> tuple[bytes, bytes]:
        self._take_commands()
        events = rows_of(self.events) if self._world else self.events
        logs = {"commands": self._commands, "events": events, "pictures": self._pictures}
        every, frames = self._settings.hash_every, self.frame - self._first
        hashes = array("Q", self.hashes[-(self._first + 1) % every :: every])
        serials = range(self._first_serial, self._serial)
        return SPAN, spans.pack_span(self._first, frames, serials, hashes, logs, self._numbers)

    def _packed_state(self) -> bytes:
        return container.deflated(bytes(State.of(self._subject)), self._dictionary)

    def _write(self, *blocks: tuple[bytes, bytes]) -> None:
        if self._file is None:
            return
        try:
            self._file.write(b"".join(self._sealer.block(*each) for each in blocks))
            self._file.flush()
        except OSError as error:
            self._stop()
            outcome = "" if self._lent else "; it plays up to its last whole block"
            REPLAY.refuse(self._growing, f"cannot be written: {error.strerror or error}{outcome}")

    def _stop(self) -> None:
        if self._world and self._world._core.journal.listener is self:
            self._world._core.journal.listen(None)
        with suppress(OSError):
            if self._file is not None and not self._lent:
                self._file.close()
        self._file = None


@contextmanager
def recording_whole(
    simulation: Simulation, file: Path, game: Game, settings: Settings, is_new: bool
) -> Iterator[Recording]:
    """For a run that can be had again: if anything fails, no trace of it is left."""
    with ExitStack() as cleanup:
        with _writing(file):
            stream = cleanup.enter_context(replacing(file, durable=os.path.lexists(file)))
        with Recording(simulation, file, game, settings, is_new, stream) as recording:
            yield recording
        with _writing(file):
            cleanup.close()


def record(
    world: Simulation,
    path: str | os.PathLike[str],
    *,
    hash_every: int = 1,
    keyframe_every: int = _KEYFRAME_FRAMES,
    pictures: bool = False,
    factory: str | None = None,
    seed: int = 0,
) -> Recording:
    """Records all that happens to a world from now on. Another simulation needs its `factory` and `seed`."""
    file = arguments.absolute(path)
    hash_every = arguments.checked("hash_every", to_integer, hash_every, 1, 2**31)
    keyframe_every = arguments.checked("keyframe_every", to_integer, keyframe_every, 1, 2**31)
    if factory is not None:
        game = Game.of_factory(Path.cwd(), arguments.checked("factory", to_text, factory), seed)
    elif isinstance(world, World):
        game = Game.of_world(world)
    else:
        message = f'to record a {type(world).__name__}, name the function that makes one, as factory="game.py:make"'
        raise SparklightError("E_BAD_VALUE", message)
    with DefaultFloatMode():
        return Recording(
            world, file, game, Settings(file.stem, hash_every, keyframe_every, PICTURE_SIZE if pictures else None)
        )
