"""One peer of a match: what a host and a guest have in common."""

import os
import time
from collections.abc import Callable, Hashable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

from sparklight._dmath.float_mode import DefaultFloatMode
from sparklight._state.values import to_integer
from sparklight.errors import SparklightError
from sparklight.net import messages, packets
from sparklight.net.connection import Connection
from sparklight.net.desyncs import Desync, examine
from sparklight.net.hand import Hand
from sparklight.net.inputs import Entry
from sparklight.net.messages import Kind
from sparklight.net.mirror import record_confirmed
from sparklight.net.options import Options
from sparklight.net.post import Post
from sparklight.net.stats import Stats
from sparklight.net.timeline import ENDLESS, Timeline
from sparklight.net.transport import Address, Transport
from sparklight.storage.states import State
from sparklight.world import arguments
from sparklight.world.simulation import Simulation

Drive = Callable[["Session"], None]

_TOO_FAR_AHEAD = 1.5  # Frames. Less cannot be told from the phase of the two peers' ticks.
_TICKS_BETWEEN_WAITS = 3  # A peer that is ahead slows down, and does not stop.
_MOST_STEPS_A_TICK = 4
_MOST_DESYNCS_KEPT = 8
_LONGEST_LAG = 0.25  # Seconds that `run` makes up for.
_PARTING_SILENCE = 1.0


class Session:
    """Call `tick` once for each frame's worth of time, or `run`. Give input by `set_action`, and only read the game."""

    def __init__(self, simulation: Simulation, options: Options, connect: Callable[[], Transport]) -> None:
        self.simulation, self.stats = simulation, Stats()
        self.player: int | None = None
        self.is_started = False
        self.desyncs: list[Desync] = []
        self._options, self._master = options, packets.master_key(options.key)
        self._timeline, self._hand = Timeline(simulation, self.stats), Hand()
        self._step_hz: float = 1 / dt if (dt := getattr(simulation, "dt", 0)) else getattr(simulation, "step_hz", 60)
        self._window = 0  # How many frames it may predict.
        self._is_seated = self._is_closed = False
        self._ticks_since_wait = 0
        self._error: SparklightError | None = None
        self._cleanup, self._post = ExitStack(), Post(connect(), self.stats)
        self._cleanup.callback(self._post.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def address(self) -> Address:
        address: Address = self._post.address
        return address

    @property
    def is_spectator(self) -> bool:
        return self._options.is_spectator

    @property
    def frame(self) -> int:
        return self._timeline.frame

    @property
    def confirmed_frame(self) -> int:
        """The state at this frame follows from real input alone, and no rollback will change it."""
        return self._timeline.confirmed

    @property
    def confirmed_hash(self) -> str:
        return f"{self._timeline.hash_at(self.confirmed_frame):016x}"

    @property
    def is_predicted(self) -> bool:
        """Whether the game's present state rests on a guess at another player's input."""
        return self.confirmed_frame < self.frame

    @property
    def is_settled(self) -> bool:
        """Whether every frame so far is confirmed, and its hash has been compared."""
        return not self.is_predicted and self._is_compared()

    def set_action(self, name: str, value: float) -> None:
        """Holds an action of this peer's player at a value, from `input_delay` frames on."""
        if self.is_spectator:
            raise SparklightError("E_BAD_VALUE", "a spectator gives no input")
        self._hand.hold(name, value)

    def events(self) -> list[Any]:
        """The events since the last call, predicted ones too. One whose frame runs again does not come again."""
        return self._timeline.presenter.take(self._timeline.oldest)

    def confirmed_events(self) -> list[Any]:
        """The events of the frames that were confirmed since the last call: the same on every peer."""
        return self._timeline.presenter.take_confirmed()

    def record(self, path: str | os.PathLike[str]) -> None:
        """Writes the confirmed frames from now on as a replay. A second world plays them."""
        self._cleanup.enter_context(record_confirmed(self._timeline, path))

    def tick(self, drive: Drive | None = None, until: int | None = None) -> bool:
        """Listens, corrects, runs a frame if it may, and sends. Returns whether a frame ran.

        `drive` is called just before a new frame's input is taken. No frame runs once `frame` is `until`.
        """
        if self._is_closed:
            raise SparklightError("E_BAD_VALUE", "the session is closed")
        if drive is not None:
            arguments.function(drive, "drive")
        last = ENDLESS if until is None else arguments.checked("until", to_integer, until, 0, ENDLESS)
        now, has_run = self._post.now(), False
        with DefaultFloatMode():
            try:
                self._post.deliver(self._hear, now)
                if self._error is None:
                    self._timeline.correct()
                    has_run = self.is_started and self._advance(drive, last, now)
                    self._timeline.confirm()
                    self._attend(now, has_run)
            except SparklightError as error:
                self._end(error)
            self._flush(now)
        if self._error is not None:
            raise self._error.with_traceback(None)
        return has_run

    def poll(self) -> None:
        """A tick that runs no new frame. It keeps a paused game connected."""
        self.tick(until=0)

    def run(self, until: int, drive: Drive | None = None) -> None:
        """Ticks in real time up to that frame, and then settles."""
        until = arguments.checked("until", to_integer, until, 0, ENDLESS)
        self._pace(lambda: self.tick(drive, until), lambda: self.is_started and self.frame >= until)
        self.settle()

    def settle(self) -> None:
        """Polls in real time until `is_settled`. After that, the game's state is the same on every peer."""
        deadline, frame = self._post.now() + 2 * self._options.timeout, self.frame
        self._pace(lambda: self.tick(until=frame), lambda: self.is_settled or self._post.now() > deadline)
        if not self.is_settled:
            raise SparklightError("E_NET_IO", f"the other peers did not reach frame {frame}")

    def close(self) -> None:
        """Tells the others, and waits until they have heard or fallen silent."""
        if self._is_closed:
            return
        self._is_closed = True
        with self._cleanup:
            self._end(SparklightError("E_NET_IO", "it was closed"))
            deadline = self._post.now() + self._options.timeout
            while self._post.is_in_real_time and (now := self._post.now()) < deadline:
                self._post.deliver(self._hear, now)
                self._flush(now)
                if not any(each.outgoing and now - each.heard_at < _PARTING_SILENCE for each in self._connections()):
                    break
                time.sleep(0.01)
            for connection in self._connections():
                self._send_last(connection)

    def _pace(self, tick: Callable[[], object], is_done: Callable[[], bool]) -> None:
        if not self._post.is_in_real_time:
            raise SparklightError("E_BAD_VALUE", "on a simulated link, tick each peer in turn, or use a LocalMatch")
        due = self._post.now()
        while not is_done():
            now = self._post.now()
            time.sleep(max(due - now, 0))
            due = max(due, now - _LONGEST_LAG) + 1 / self._step_hz
            tick()

    # Frames

    def _advance(self, drive: Drive | None, last: int, now: float) -> bool:
        timeline, steps = self._timeline, 0
        last = min(last, timeline.last)
        if timeline.frame >= last or self._waits():
            return False
        while timeline.frame < last and steps < _MOST_STEPS_A_TICK and (not steps or self._is_behind()):
            self._give_input(drive)
            if timeline.frame >= min(timeline.inputs.known) + self._window or not timeline.step():
                break
            steps += 1
        if not steps and self._is_seated:  # One who only watches is always at the end of what is confirmed.
            self.stats.stalls += 1
            self._stalled(now)
        return steps > 0

    def _waits(self) -> bool:
        self._ticks_since_wait += 1
        slower = [each for each in self._pacers() if each.lead > _TOO_FAR_AHEAD]
        if not slower or self._ticks_since_wait <= _TICKS_BETWEEN_WAITS:
            return False
        for each in slower:
            each.lead -= 1
        self._ticks_since_wait = 0
        self.stats.waits += 1
        return True

    def _give_input(self, drive: Drive | None) -> None:
        inputs, frame = self._timeline.inputs, self.frame + self._options.input_delay
        if not self._is_seated or self.player is None or frame < inputs.known[self.player]:
            return
        if drive:
            drive(self)
        if changes := self._hand.take(self.frame):
            self._share(Entry(self.player, frame, changes))
        inputs.mark(self.player, frame + 1)
        self._gave_input()

    def _examine(self, frame: int, player: int | None, states: tuple[State | None, State | None]) -> Desync:
        is_kept = len(self.desyncs) < _MOST_DESYNCS_KEPT  # A game that keeps on differing must not fill the disk.
        out: Path | None = self._options.out if is_kept else None
        desync = examine(self.simulation, frame, player, states, out)
        self.desyncs += [desync] * is_kept
        self.stats.desyncs += 1
        return desync

    # Packets

    def _flush(self, now: float) -> None:
        for each in self._connections():
            self._post.send(each.packets(now, self.frame, self._marks(each)), each.address)

    def _send_last(self, connection: Connection) -> None:
        """Nothing will answer it, so it goes three times."""
        for _ in range(3):
            due = connection.packets(self._post.now(), self.frame, self._marks(connection), is_urgent=True)
            self._post.send(due, connection.address)

    def _end(self, error: SparklightError) -> None:
        if self._error is None:
            self._error = error
            for connection in self._connections():
                connection.send(Kind.BYE, messages.farewell(self._in_others_words(error)))

    def _in_others_words(self, error: SparklightError) -> SparklightError:
        who = "the host" if self.player == 0 else "a guest"
        return SparklightError(error.code, f"{who} has ended the match: {error.message.splitlines()[0]}")

    # What differs between a host and a guest

    def _connections(self) -> Sequence[Connection]:
        raise NotImplementedError

    def _pacers(self) -> Sequence[Connection]:
        """Those whose peers this one must not run ahead of."""
        raise NotImplementedError

    def _marks(self, connection: Connection) -> Sequence[int]:
        raise NotImplementedError

    def _hear(self, packet: bytes, address: Hashable, now: float) -> None:
        raise NotImplementedError

    def _share(self, entry: Entry) -> None:
        raise NotImplementedError

    def _attend(self, now: float, has_run: bool) -> None:
        """Comes once a tick, after its frames."""
        raise NotImplementedError

    def _is_compared(self) -> bool:
        raise NotImplementedError

    def _is_behind(self) -> bool:
        return False

    def _gave_input(self) -> None:
        pass

    def _stalled(self, now: float) -> None:
        pass
