"""The traffic between a host and one guest: a stream each way, the round trip, and how far the other has got."""

import struct
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from sparklight.net import packets, wire
from sparklight.net.inputs import InputCodec
from sparklight.net.stream import WINDOW, Incoming, Outgoing
from sparklight.net.wire import Malformed, Reader

LONGEST_MESSAGE = 1 << 18  # Unless a state is expected.

_HEAD = struct.Struct("<IHH")  # A serial number, the sender's milliseconds, and an echo of the receiver's.
_REMEMBERED = 1024  # Serial numbers. An older packet counts as replayed.
_BYTES_A_SECOND = 3500  # For each player whose input it carries. Past this, packets go less often and repeat less.
_LONGEST_GAP = 0.045  # Seconds between packets, however large they are.
_LEAST_REPEATS = 0.22  # Seconds for which input is repeated even so: five such packets.
_MOST_DEBT = 1000  # Bytes.
_SMOOTHING = 0.1


class Dropped(Exception):
    """Its argument is the kind of fault, as `Stats.dropped` counts it."""


class News(NamedTuple):
    frame: int | None  # The sender's, unless a later packet has come.
    marks: list[int]  # Up to which frame each player's input is in the stream, unless some of that has yet to come.


class Connection:
    def __init__(self, address: Hashable, master: bytes, nonce: bytes, is_host: bool, now: float) -> None:
        self.address, self.nonce = address, nonce
        self.outgoing, self.incoming = Outgoing(), Incoming(LONGEST_MESSAGE)
        self.encoder, self.decoder = InputCodec(), InputCodec()
        self.round_trip: float | None = None
        self.lead = 0.0  # By how many frames this side runs ahead of the other.
        self._is_closed = False
        self.start_clock(now)
        self._own_key, self._their_key = (packets.traffic_key(master, nonce, side) for side in (is_host, not is_host))
        self._serial = self._newest = self._seen = self._their_stamp = 0
        self._sent_at, self._credit = now - _LONGEST_GAP, 0.0

    def start_clock(self, now: float) -> None:
        self.heard_at = self._moved_at = self._credited_at = now

    def close(self) -> None:
        """From now on, it only tells the packets that were still under way from bad ones."""
        self.outgoing, self.incoming, self._is_closed = Outgoing(), Incoming(0), True

    def send(self, kind: int, *parts: bytes) -> None:
        self.outgoing.add(b"".join((bytes([kind]), *parts)))

    def silence(self, now: float) -> float:
        """The seconds for which the other has sent nothing, or taken nothing of what waits."""
        return now - min(self.heard_at, self._moved_at)

    def packets(self, now: float, frame: int, marks: Sequence[int], is_urgent: bool = False) -> list[bytes]:
        patience = 1.25 * (self.round_trip or 0.3) + 2 * _LONGEST_GAP
        due = [self._packet(now, frame, (), *each) for each in self.outgoing.segments(now, patience)]
        self._credit = min(self._credit + (now - self._credited_at) * _BYTES_A_SECOND * max(len(marks) - 1, 1), 100)
        self._credited_at = now
        is_free = is_urgent or self._credit >= 0
        if is_free or now - self._sent_at >= _LONGEST_GAP:
            tail = self.outgoing.tail(now, patience, patience if is_free else _LEAST_REPEATS)
            due.append(self._packet(now, frame, marks, *tail))
            self._sent_at, self._credit = now, max(self._credit - len(due[-1]), -_MOST_DEBT)
        return due

    def _packet(self, now: float, frame: int, marks: Sequence[int], offset: int, piece: bytes) -> bytes:
        self._serial += 1
        # The echo leaves out the time for which the stamp was held here. 0 means that there is none.
        echo = self._newest and (self._their_stamp + _milliseconds(now - self.heard_at) & 0xFFFF or 1)
        held = self.incoming.held()
        parts = [packets.DATA, _HEAD.pack(self._serial, _milliseconds(now), echo), wire.number(frame)]
        parts += wire.number(self.incoming.received), wire.sized(held.to_bytes((held.bit_length() + 7) // 8, "little"))
        parts += wire.number(len(marks)), *(wire.signed(mark - frame) for mark in marks), wire.number(offset), piece
        return packets.sealed(self._own_key, b"".join(parts))

    def receive(self, packet: bytes, now: float) -> News:
        """Raises Dropped, and then nothing has changed."""
        if (content := packets.opened(self._their_key, packet)) is None:
            raise Dropped("foreign")
        try:
            reader = Reader(content)
            serial, stamp, echo = _HEAD.unpack(reader.take(_HEAD.size))
            if (age := self._newest - serial) >= _REMEMBERED or (age >= 0 and self._seen >> age & 1):
                raise Dropped("replayed")
            if self._is_closed:
                return News(None, [])
            frame, acknowledged, held = reader.number(), reader.number(), reader.sized()
            marks = [frame + reader.signed() for _ in range(reader.number())]
            offset, piece, before = reader.number(), reader.rest(), self.outgoing.acknowledged
            self.outgoing.acknowledge(acknowledged, int.from_bytes(held[: WINDOW // 8], "little"))
        except Malformed:
            raise Dropped("malformed") from None
        self.incoming.add(offset, piece)
        if acknowledged > before or not self.outgoing:
            self._moved_at = now
        if age < 0:
            self._seen = (self._seen << min(-age, _REMEMBERED) | 1) & (1 << _REMEMBERED) - 1
            self._newest, self._their_stamp, self.heard_at = serial, stamp, now
        else:
            self._seen |= 1 << age
        if echo and (trip := _milliseconds(now) - echo & 0xFFFF) < 0x8000:
            self.round_trip = _eased(self.round_trip, trip / 1000)
        return News(frame if age < 0 else None, marks if self.incoming.received >= offset + len(piece) else [])

    def note_lead(self, own_frame: int, their_frame: int, step_hz: float) -> None:
        """Theirs is from after a step, half a round trip ago. This side has yet to take its own."""
        lead = own_frame + 1 - their_frame - (self.round_trip or 0) / 2 * step_hz
        self.lead = _eased(self.lead, min(max(lead, -100), 100))


def _milliseconds(seconds: float) -> int:
    return round(seconds * 1000) & 0xFFFF


def _eased(mean: float | None, sample: float) -> float:
    return sample if mean is None else mean + (sample - mean) * _SMOOTHING
