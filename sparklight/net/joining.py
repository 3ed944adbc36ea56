"""A guest: a player or a spectator, who hears of everyone's input from the host."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from sparklight.errors import SparklightError
from sparklight.net import identity, messages, packets, wire
from sparklight.net.connection import Connection, Dropped
from sparklight.net.desyncs import DesyncError
from sparklight.net.inputs import Entry, Inputs
from sparklight.net.messages import HASH, Kind
from sparklight.net.options import Options, Rules
from sparklight.net.packets import NONCE_BYTES
from sparklight.net.session import Session
from sparklight.net.transport import Transport, spelled
from sparklight.net.wire import Malformed, Reader
from sparklight.storage.states import State
from sparklight.world.simulation import Simulation

_KNOCK_SECONDS = 0.1
_CHECK_FRAMES, _CHECK_SECONDS = 10, 0.2  # Whichever comes first.
_MOST_AHEAD = 10_000  # Frames of input that it takes before it has run them. The host gives up on it sooner.
_SLACK = 4  # Frames that one who does not predict stays behind, so that jitter does not stop it.


class Guest(Session):
    def __init__(
        self, simulation: Simulation, options: Options, connect: Callable[[], Transport], host: Any, seats: list[int]
    ) -> None:
        hello = identity.identity_of(simulation) | {"seats": seats}
        super().__init__(simulation, options, connect)
        now = self._post.now()
        self._connection = Connection(host, self._master, packets.new_nonce(), False, now)
        self._connection.incoming.longest = messages.LONGEST_WITH_STATE
        self._connection.send(Kind.HELLO, wire.as_json(hello | {"hash": self.confirmed_hash}))
        self._cookie: bytes | None = None
        self._rules: Rules | None = None
        self._has_knocked = self._is_connected = self._has_state = self._has_marks = self._is_ready = False
        self._knocked_at = self._checked_at = self._farewell_at = now - _CHECK_SECONDS
        self._checked = self._agreed = 0
        self._evidence: tuple[int, State | None] | None = None
        self._is_in_doubt = False  # From a failed check until the host's state has come.
        self._farewell: SparklightError | None = None  # The host's. The frames that it confirmed are still played.

    def _connections(self) -> Sequence[Connection]:
        return [self._connection] if self._is_connected and not self._farewell else []

    def _pacers(self) -> Sequence[Connection]:
        return self._connections() if self._is_seated else []

    def _marks(self, connection: Connection) -> Sequence[int]:
        return [self._timeline.inputs.known[self.player]] if self._is_seated and self.player else []

    def _is_compared(self) -> bool:
        return self._has_state and self._agreed == self.frame

    def _is_behind(self) -> bool:
        known = self._timeline.inputs.known
        if self._is_seated and self.player:  # Its first input is not yet due, so the others do not wait for it.
            return self.frame + self._options.input_delay < known[self.player] and self._connection.lead < -1
        return self.frame + _SLACK < min(known)

    def _share(self, entry: Entry) -> None:
        self._timeline.inputs.add(entry)
        self._connection.send(Kind.INPUT, self._connection.encoder.encode(entry))

    def _attend(self, now: float, has_run: bool) -> None:
        if not self._has_knocked:  # A window may have taken a while to open.
            self._has_knocked = True
            self._connection.start_clock(now)
        if self._farewell:
            # The tick that brings it still passes, so that `run` and `settle` can see a match that ended well.
            if now > self._farewell_at and not has_run:
                raise self._farewell
        elif self._connection.silence(now) > self._options.timeout:
            raise SparklightError("E_NET_IO", self._why_silent())
        elif not self._is_connected:
            self._knock(now)
        elif self._has_state:
            self._check(now)
            if self.player and not self._is_ready and self._has_marks and not self._is_behind():
                self._is_ready = True
                self._connection.send(Kind.READY)

    def _why_silent(self) -> str:
        where, seconds = spelled(self._connection.address), f"{self._options.timeout:g} s"  # type: ignore[arg-type]
        if self._is_connected:
            return f"the host at {where} has been silent for {seconds}, or has dropped this peer"
        advice = "check the address, the key, that the port is open to UDP, and that the match has room"
        return f"no host at {where} answered in {seconds}; {advice}"

    def _knock(self, now: float) -> None:
        if now - self._knocked_at >= _KNOCK_SECONDS:
            self._knocked_at, nonce = now, self._connection.nonce
            due = [packets.KNOCK + nonce + bytes(NONCE_BYTES)]
            due += [packets.ANSWER + nonce + self._cookie] if self._cookie else []
            self._post.send((packets.sealed(self._master, each) for each in due), self._connection.address)

    def _check(self, now: float) -> None:
        frame = min(self.confirmed_frame, self._checked + messages.MOST_CHECKED)
        is_due = frame - self._checked >= _CHECK_FRAMES or now - self._checked_at >= _CHECK_SECONDS
        if frame > self._checked and is_due and not self._is_in_doubt:
            hashes = map(self._timeline.hash_at, range(self._checked + 1, frame + 1))
            self._connection.send(Kind.CHECK, wire.number(frame), messages.summary(hashes))
            self._checked, self._checked_at = frame, now

    # Packets. They are known by their tag, since a host with several addresses may answer from another.

    def _hear(self, packet: bytes, address: Hashable, now: float) -> None:
        connection = self._connection
        if packet[:1] != packets.DATA:
            content = packets.opened(self._master, packet)
            if content is None or packet[:1] != packets.COOKIE or content[:NONCE_BYTES] != connection.nonce:
                raise Dropped("foreign")
            if (cookie := content[NONCE_BYTES:]) != self._cookie:
                self._cookie, self._knocked_at = cookie, now - _CHECK_SECONDS
            return
        if self._farewell:
            return
        news, self._is_connected = connection.receive(packet, now), True
        try:
            for message in connection.incoming.messages():
                self._read(message)
            if news.marks and self._has_state and not self._error:
                self._take_marks(news.marks)
        except Malformed as fault:
            self._stop_listening(SparklightError("E_NET_IO", f"a message of the host's could not be read: {fault}"))
            raise Dropped("malformed") from None
        except SparklightError as error:
            self._end(error)
        if news.frame is not None and self.is_started:
            connection.note_lead(self.frame, news.frame, self._step_hz)

    def _stop_listening(self, error: SparklightError) -> None:
        self._end(error)
        self._send_last(self._connection)
        self._farewell = error

    def _take_marks(self, marks: list[int]) -> None:
        inputs = self._timeline.inputs
        if len(marks) != len(inputs.known):
            raise Malformed("it has another count of players")
        for player, mark in enumerate(marks):
            inputs.mark(player, self._plausible(mark))
        self._has_marks = True

    def _plausible(self, frame: int) -> int:
        if frame > self._agreed + _MOST_AHEAD:
            raise Malformed("it is too far ahead")
        return frame

    def _read(self, message: Reader) -> None:
        kind, inputs = message.number(), self._timeline.inputs
        if kind == Kind.BYE:
            self._farewell, self._farewell_at = messages.read_farewell(message), self._post.now()
            self._send_last(self._connection)
        elif self._error or self._farewell:
            return
        elif kind == Kind.WELCOME and self._rules is None:
            self._take_rules(message.json(players=int, max_rollback=int, recover=bool, player=(int, type(None))))
        elif kind == Kind.STATE and self._rules and (not self._has_state or (self._is_in_doubt and not self._evidence)):
            self._take_state(self._rules, message)
        elif not self._has_state or self._rules is None:
            raise Malformed("it is out of turn")
        elif kind == Kind.INPUT:
            self._plausible((entry := self._connection.decoder.decode(message)).frame)
            inputs.add(entry)
        elif kind == Kind.SEAT and self.player and self._is_ready and not self._is_seated:
            inputs.mark(self.player, self._plausible(message.number()))
            self._is_seated, self._window = True, self._rules.max_rollback
        elif kind == Kind.START:
            self.is_started = True
        elif kind == Kind.AGREED and self._agreed < (frame := message.number()) <= self._checked:
            self._agreed = frame
            self._timeline.forget_before(frame)
        elif kind == Kind.DIFFERS and not self._is_in_doubt:
            self._give_evidence(message)
        elif kind == Kind.VERDICT and self._evidence:
            (frame, own), self._evidence = self._evidence, None
            desync = self._examine(frame, self.player, (messages.read_state(message), own))
            if not self._rules.recover:
                raise DesyncError(desync)
        else:
            raise Malformed("it is out of turn")

    def _take_rules(self, welcome: dict[str, Any]) -> None:
        try:
            rules = Rules.checked(welcome["players"], welcome["max_rollback"], welcome["recover"])
        except SparklightError as error:
            raise Malformed(error.message) from None
        if welcome["player"] not in ([None] if self.is_spectator else range(1, rules.players)):
            raise Malformed("it gives a seat that there is not")
        self._rules, self.player = rules, welcome["player"]

    def _take_state(self, rules: Rules, message: Reader) -> None:
        timeline, frame, (digest,) = self._timeline, message.number(), HASH.unpack(message.take(HASH.size))
        if not self._has_state and frame < 2**60:
            timeline.inputs = Inputs(rules.players, frame)
        elif not self._agreed <= frame <= self._agreed + _MOST_AHEAD:
            raise Malformed("its state is of a frame that cannot be")
        # The host confirmed that frame, so all input before it has come, though its marks may not have.
        for player in range(rules.players):
            timeline.inputs.mark(player, frame)
        timeline.inputs.forget_before(frame)
        timeline.inputs.earliest_new = None
        timeline.jump(frame, digest, messages.read_state(message), timeline.frame * self._has_state)
        self._checked = self._agreed = frame
        self._has_state, self._is_in_doubt = True, False

    def _give_evidence(self, message: Reader) -> None:
        timeline, frames = self._timeline, range(self._agreed + 1, self._checked + 1)
        frame = next((each for each in frames if message.take(HASH.size) != HASH.pack(timeline.hash_at(each))), None)
        if frame is None:
            raise Malformed("it doubts hashes that are its own")
        self._is_in_doubt, self._evidence = True, (frame, timeline.state_at(frame))
        self._connection.send(Kind.EVIDENCE, wire.number(frame), messages.packed_state(self._evidence[1]) or b"")
