"""The host. It is player 0, passes each guest's input on to the others, and decides who plays from which frame."""

import math
from collections.abc import Callable, Hashable, Sequence
from typing import Any

from sparklight.errors import SparklightError
from sparklight.net import identity, messages, packets, wire
from sparklight.net.connection import LONGEST_MESSAGE, Connection, Dropped
from sparklight.net.desyncs import DesyncError
from sparklight.net.inputs import MOST_ACTIONS, Entry, Inputs, Notice
from sparklight.net.messages import HASH, Kind
from sparklight.net.options import MOST_DELAY, MOST_ROLLBACK, Options, Rules
from sparklight.net.packets import NONCE_BYTES
from sparklight.net.session import Session
from sparklight.net.transport import Transport
from sparklight.net.visitor import Stage, Visitor
from sparklight.net.wire import Malformed, Reader
from sparklight.world.simulation import Simulation

MOST_GUESTS = 32
_MOST_AHEAD = MOST_DELAY + MOST_ROLLBACK + 2  # No honest guest's input is further ahead of the host's.
_MOST_BEHIND = 7200  # Frames whose input and hashes are kept for a guest.
_LOST_SECONDS = 1.0  # A player who has been silent so long gives up the seat to one who finds no other.


class Host(Session):
    def __init__(
        self, simulation: Simulation, options: Options, connect: Callable[[], Transport], rules: Rules, wait_for: int
    ) -> None:
        self._identity = identity.identity_of(simulation)
        super().__init__(simulation, options, connect)
        self.player, self._is_seated, self._window = 0, True, rules.max_rollback
        self._rules, self._wait_for, self.is_started = rules, wait_for, wait_for == 1
        self._inputs = self._timeline.inputs = Inputs(rules.players, self.frame)
        self._cookies, self._visitors = packets.Cookies(), dict[Hashable, Visitor]()
        self._parted: dict[Hashable, Connection] = {}  # The last few, whose packets may still be under way.

    @property
    def players(self) -> list[int]:
        """Those who are playing now."""
        return sorted([0, *(each.player for each in self._seated() if each.player)])

    def _seated(self) -> list[Visitor]:
        return [each for each in self._visitors.values() if each.stage is Stage.SEATED]

    def _following(self) -> list[Visitor]:
        return [each for each in self._visitors.values() if each.is_following]

    def _connections(self) -> Sequence[Connection]:
        return [each.connection for each in self._visitors.values()]

    def _pacers(self) -> Sequence[Connection]:
        return [each.connection for each in self._seated()]

    def _marks(self, connection: Connection) -> Sequence[int]:
        visitor = self._visitors.get(connection.address)
        return self._inputs.known if visitor and visitor.is_following else ()

    def _is_compared(self) -> bool:
        idle_before = self._post.now() - self._options.timeout
        awaited = (each for each in self._following() if each.stage is Stage.SEATED or each.since >= idle_before)
        return all(each.agreed == self.frame or (each.checks and not each.doubted) for each in awaited)

    # Packets

    def _hear(self, packet: bytes, address: Hashable, now: float) -> None:
        if packet[:1] != packets.DATA:
            self._greet(packet, address, now)
            return
        if visitor := self._visitors.get(address):
            self._hear_visitor(visitor, packet, now)
        elif parted := self._parted.get(address):
            parted.receive(packet, now)
        else:
            raise Dropped("foreign")

    def _hear_visitor(self, visitor: Visitor, packet: bytes, now: float) -> None:
        connection = visitor.connection
        before = connection.incoming.received, connection.outgoing.acknowledged
        news = connection.receive(packet, now)
        is_receiving = visitor.doubted and connection.incoming.received > before[0]
        is_sending = connection.outgoing.is_bulky and connection.outgoing.acknowledged > before[1]
        if visitor.is_following and (is_receiving or is_sending):  # Input waits behind a state, through no fault.
            visitor.since = now
        try:
            for message in connection.incoming.messages():
                self._read(visitor, message, now)
            if visitor.stage is Stage.SEATED and visitor.player and self.is_started:
                for mark in news.marks[:1]:
                    self._inputs.mark(visitor.player, self._plausible(visitor.player, mark))
                if news.frame is not None:
                    connection.note_lead(self.frame, news.frame, self._step_hz)
            if visitor.has_left:  # Only after its last mark, so that the frames that it confirmed stand.
                self._forget(visitor)
        except Malformed as fault:
            self._dismiss(visitor, SparklightError("E_NET_IO", f"the host could not read a message: {fault}"), now)
            self._forget(visitor)  # Nothing after that in its stream can be trusted to be a message.
            raise Dropped("malformed") from None
        except SparklightError as error:
            self._end(error)

    def _greet(self, packet: bytes, address: Hashable, now: float) -> None:
        if (content := packets.opened(self._master, packet)) is None or packet[:1] == packets.COOKIE:
            raise Dropped("foreign")
        nonce, cookie, earlier = content[:NONCE_BYTES], content[NONCE_BYTES:], self._visitors.get(address)
        if self._error or (earlier and earlier.connection.nonce == nonce):  # It repeats itself until it hears.
            return
        if packet[:1] == packets.KNOCK:
            self._post.send(
                [packets.sealed(self._master, packets.COOKIE + nonce + self._cookies.of(address, nonce))], address
            )
            return
        if not self._cookies.is_valid(address, nonce, cookie):
            raise Dropped("replayed")
        if earlier:  # Its process has started again.
            self._forget(earlier)
        if len(self._visitors) >= MOST_GUESTS:
            raise Dropped("foreign")
        self._visitors[address] = Visitor(Connection(address, self._master, nonce, True, now), now)

    def _read(self, visitor: Visitor, message: Reader, now: float) -> None:
        kind = message.number()
        if kind == Kind.BYE:
            visitor.has_left = True
        elif visitor.stage is Stage.LEAVING or visitor.has_left or self._error:
            return
        elif kind == Kind.HELLO and visitor.hello is None:
            visitor.hello, visitor.since = message.json(**identity.KINDS, hash=str, seats=list), now
        elif kind == Kind.READY and visitor.stage is Stage.LOADING and visitor.player:
            self._seat(visitor, visitor.player, now)
        elif kind == Kind.INPUT and visitor.stage is Stage.SEATED and self.is_started:
            self._take_input(visitor, visitor.connection.decoder.decode(message))
        elif kind == Kind.CHECK and visitor.is_following:
            self._take_check(visitor, message.number(), message.take(HASH.size))
        elif kind == Kind.EVIDENCE and visitor.doubted:
            self._judge(visitor, visitor.doubted, message, now)
        else:
            raise Malformed("it is out of turn")

    # Input

    def _take_input(self, visitor: Visitor, entry: Entry) -> None:
        visitor.held |= {name: value for name, value in entry.changes if value is not None}
        if entry.player != visitor.player or entry.notice or len(visitor.held) > MOST_ACTIONS:
            raise Malformed("its input is not its own, or has too many actions")
        self._plausible(entry.player, entry.frame)
        self._share(entry, visitor)

    def _plausible(self, player: int, frame: int) -> int:
        if frame > max(self._inputs.known[0] + _MOST_AHEAD, self._inputs.known[player]):
            raise Malformed("its input is too far ahead")
        return frame

    def _share(self, entry: Entry, author: Visitor | None = None) -> None:
        self._inputs.add(entry)
        for visitor in self._following():
            if visitor is not author:
                visitor.connection.send(Kind.INPUT, visitor.connection.encoder.encode(entry))

    def _gave_input(self) -> None:
        """The host speaks for the empty seats."""
        for seat in set(range(self._rules.players)).difference(self.players):
            self._inputs.mark(seat, self._inputs.known[0])

    # Joining and leaving

    def _attend(self, now: float, has_run: bool) -> None:
        for visitor in list(self._visitors.values()):
            connection, is_overdue = visitor.connection, now - visitor.since > self._options.timeout
            if visitor.stage is Stage.LEAVING or visitor.hello is None:
                if is_overdue or (visitor.stage is Stage.LEAVING and not connection.outgoing):
                    self._forget(visitor)
            elif connection.silence(now) > self._options.timeout:
                cause = f"the host has dropped this peer, which was silent for {self._options.timeout:g} s"
                self._dismiss(visitor, SparklightError("E_NET_IO", cause), now)
            elif visitor.stage is Stage.KNOCKING:
                self._admit(visitor, visitor.hello, now)
            elif self.confirmed_frame - visitor.agreed > _MOST_BEHIND:
                self._dismiss(visitor, SparklightError("E_NET_IO", "this peer fell too far behind the match"), now)
            else:
                agreed = visitor.agreed
                self._compare(visitor)
                has_kept_up = visitor.agreed > agreed or agreed == self.confirmed_frame
                if not self._is_held_up_by(visitor) if visitor.stage is Stage.SEATED else has_kept_up:
                    visitor.since = now
        self._timeline.forget_before(min([self.confirmed_frame, *(each.agreed for each in self._following())]))

    def _is_held_up_by(self, visitor: Visitor) -> bool:
        return (
            self.is_started
            and self._inputs.known[visitor.player or 0] + self._window <= self.frame < self._inputs.known[0]
        )

    def _stalled(self, now: float) -> None:
        for visitor in self._seated():
            if self._is_held_up_by(visitor) and now - visitor.since > self._options.timeout:
                self._dismiss(visitor, SparklightError("E_NET_IO", "this peer held the match up for too long"), now)

    def _admit(self, visitor: Visitor, hello: dict[str, Any], now: float) -> None:
        if refusal := identity.mismatch(self._identity, hello):
            self._dismiss(visitor, refusal, now)
            return
        wanted = [seat for seat in range(1, self._rules.players) if seat in hello["seats"]]
        if hello["seats"] and (seat := self._free_seat(wanted, now)) is None:
            if not wanted or now - visitor.since > 1.5 * _LOST_SECONDS:
                cause = f"the match has {self._rules.players} players, and no seat that this peer may take is free"
                self._dismiss(visitor, SparklightError("E_NET_REFUSED", cause), now)
            return
        is_there = not self.is_started and hello["hash"] == self.confirmed_hash
        if (state := b"" if is_there else self._packed_state()) is None:
            cause = "this peer needs the host's state, which is past 32 MiB or has no `snapshot() -> bytes`"
            self._dismiss(visitor, SparklightError("E_NET_REFUSED", cause), now)
            return
        visitor.stage, visitor.player, visitor.since = Stage.LOADING, seat if hello["seats"] else None, now
        connection = visitor.connection
        connection.send(Kind.WELCOME, wire.as_json(self._rules._asdict() | {"player": visitor.player}))
        self._send_state(visitor, state)
        for entry in self._inputs.since(self.confirmed_frame):
            connection.send(Kind.INPUT, connection.encoder.encode(entry))
        if self.is_started:
            connection.send(Kind.START)

    def _free_seat(self, wanted: list[int], now: float) -> int | None:
        holders = {each.player: each for each in self._following()}
        if free := [seat for seat in wanted if seat not in holders]:
            return free[0]
        seat = next((seat for seat in wanted if now - holders[seat].connection.heard_at > _LOST_SECONDS), None)
        if seat is not None:
            self._dismiss(holders[seat], SparklightError("E_NET_IO", "this peer fell silent, and lost its seat"), now)
        return seat

    def _packed_state(self) -> bytes | None:
        state = self._timeline.state_at(self.confirmed_frame)
        return messages.packed_state(state) if state and state.is_exact else None

    def _send_state(self, visitor: Visitor, state: bytes) -> None:
        frame = visitor.agreed = self.confirmed_frame
        visitor.connection.send(Kind.STATE, wire.number(frame), HASH.pack(self._timeline.hash_at(frame)), state)

    def _seat(self, visitor: Visitor, player: int, now: float) -> None:
        known, connection = self._inputs.known, visitor.connection
        visitor.stage, visitor.since = Stage.SEATED, now
        if self.is_started:  # Its first input is due only when it can have heard of that, and answered.
            journey = min(math.ceil((connection.round_trip or 0) * self._step_hz), MOST_DELAY)
            self._share(Entry(player, max(known[player], known[0] + journey), (), Notice.PLAYER_JOINED))
        connection.send(Kind.SEAT, wire.number(known[player]))
        if not self.is_started and len(self.players) >= self._wait_for:
            self.is_started = True
            for each in self._following():
                each.connection.send(Kind.START)

    def _unseat(self, visitor: Visitor) -> None:
        """The player lets go of everything, in the first frame for which the host has none of their input."""
        was_playing, visitor.stage = visitor.stage is Stage.SEATED and self.is_started, Stage.LEAVING
        if was_playing and visitor.player and not self._error:
            releases = tuple((name, 0.0) for name, value in visitor.held.items() if value)
            self._share(Entry(visitor.player, self._inputs.known[visitor.player], releases, Notice.PLAYER_LEFT))
            self._gave_input()

    def _dismiss(self, visitor: Visitor, error: SparklightError, now: float) -> None:
        self._unseat(visitor)
        visitor.since = now
        visitor.connection.send(Kind.BYE, messages.farewell(error))

    def _forget(self, visitor: Visitor) -> None:
        self._unseat(visitor)
        connection = visitor.connection
        del self._visitors[connection.address]
        self._send_last(connection)
        self._cookies.expire()
        connection.close()
        self._parted = dict([*self._parted.items(), (connection.address, connection)][-MOST_GUESTS:])

    # Hashes

    def _take_check(self, visitor: Visitor, frame: int, digest: bytes) -> None:
        if visitor.doubted:  # It was sent before the guest heard of the doubt.
            return
        before = visitor.checks[-1][0] if visitor.checks else visitor.agreed
        if not before < frame <= min(before + messages.MOST_CHECKED, self._inputs.known[0]):
            raise Malformed("it has a hash of frames that it cannot have confirmed")
        visitor.checks.append((frame, digest))

    def _compare(self, visitor: Visitor) -> None:
        while visitor.checks and visitor.checks[0][0] <= self.confirmed_frame:
            frame, digest = visitor.checks.popleft()
            frames = range(visitor.agreed + 1, frame + 1)
            hashes = list(map(self._timeline.hash_at, frames))
            if messages.summary(hashes) == digest:
                visitor.agreed = frame
                visitor.connection.send(Kind.AGREED, wire.number(frame))
            else:
                visitor.checks.clear()
                visitor.doubted, visitor.connection.incoming.longest = frames, messages.LONGEST_WITH_STATE
                visitor.connection.send(Kind.DIFFERS, messages.packed_hashes(hashes))

    def _judge(self, visitor: Visitor, doubted: range, evidence: Reader, now: float) -> None:
        if (frame := evidence.number()) not in doubted:
            raise Malformed("its evidence is of another frame")
        visitor.doubted, visitor.connection.incoming.longest = None, LONGEST_MESSAGE
        own = self._timeline.state_at(frame)
        error = DesyncError(self._examine(frame, visitor.player, (own, messages.read_state(evidence))))
        visitor.connection.send(Kind.VERDICT, messages.packed_state(own) or b"")
        if self._rules.recover and (state := self._packed_state()):
            self._send_state(visitor, state)
        elif visitor.stage is Stage.SEATED:
            raise error
        else:  # One who only watches cannot spoil the match.
            self._dismiss(visitor, error, now)
