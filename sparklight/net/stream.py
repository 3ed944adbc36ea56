"""Messages that arrive whole, once and in order, over packets that may not.

While little is unacknowledged, packets repeat it, so a lost one costs no round trip. A snapshot goes in
numbered segments, each repeated until the other side has it.
"""

from collections import deque
from collections.abc import Iterator
from itertools import islice

from sparklight.net import wire
from sparklight.net.wire import Malformed, Reader

SEGMENT = 1024
WINDOW = 256  # Segments that may be under way.
_BURST = 8  # Segments at a time, lest a router's queue overflow.

Piece = tuple[int, bytes]  # Its offset in the stream.


class Outgoing:
    def __init__(self) -> None:
        self.acknowledged = 0
        self._waiting = bytearray()
        self._held = 0  # A bit for each segment from the first unacknowledged, if the other side holds it.
        self._sent_at: dict[int, float] = {}
        self._growth: deque[tuple[float, int]] = deque()  # When the tail first reached each unacknowledged offset.

    def __len__(self) -> int:
        return len(self._waiting)

    @property
    def is_bulky(self) -> bool:
        """Whether it goes in segments."""
        return len(self._waiting) > SEGMENT

    def add(self, message: bytes) -> None:
        self._waiting += wire.sized(message)

    def acknowledge(self, offset: int, held: int) -> None:
        if offset > self.acknowledged + len(self._waiting):
            raise Malformed("it acknowledges what was never sent")
        if offset >= self.acknowledged:
            del self._waiting[: offset - self.acknowledged]
            for index in range(self.acknowledged // SEGMENT, offset // SEGMENT):
                self._sent_at.pop(index, None)
            self.acknowledged, self._held = offset, held
            while self._growth and self._growth[0][1] <= offset:
                self._growth.popleft()

    def tail(self, now: float, patience: float, repeats_for: float) -> Piece:
        """The piece that ends the stream, or an empty one.

        It leaves out what has been repeated for `repeats_for` seconds, unless that is not heard of for `patience`.
        """
        start, end = self.acknowledged, self.acknowledged + len(self._waiting)
        if end > (self._growth[-1][1] if self._growth else start):
            self._growth.append((now, end))
        if self.is_bulky:
            start = end - end % SEGMENT
        elif self._growth and now - self._growth[0][0] < patience:
            start = max((offset for time, offset in self._growth if now - time > repeats_for), default=start)
        return start, bytes(self._waiting[start - self.acknowledged :])

    def segments(self, now: float, patience: float) -> list[Piece]:
        """Those before the tail that are due: never sent, or not heard of for `patience` seconds."""
        if not self.is_bulky:
            return []
        first, end = self.acknowledged // SEGMENT, (self.acknowledged + len(self._waiting)) // SEGMENT
        missing = (index for index in range(first, min(end, first + WINDOW)) if not self._held >> index - first & 1)
        due = list(
            islice((index for index in missing if self._sent_at.get(index, -patience) <= now - patience), _BURST)
        )
        self._sent_at |= dict.fromkeys(due, now)
        spans = ((max(index * SEGMENT, self.acknowledged), (index + 1) * SEGMENT) for index in due)
        return [(a, bytes(self._waiting[a - self.acknowledged : b - self.acknowledged])) for a, b in spans]


class Incoming:
    def __init__(self, longest: int) -> None:
        self.received = 0
        self.longest = longest  # Of a message.
        self._buffer = bytearray()
        self._early: dict[int, bytes] = {}  # Whole segments that came before their turn.

    def held(self) -> int:
        return sum(1 << index - self.received // SEGMENT for index in self._early)

    def add(self, offset: int, data: bytes) -> None:
        if offset > self.received:
            if len(data) == SEGMENT and not offset % SEGMENT and offset // SEGMENT < self.received // SEGMENT + WINDOW:
                self._early[offset // SEGMENT] = data
            return
        self._append(offset, data)
        while self._early and (index := min(self._early)) * SEGMENT <= self.received:
            self._append(index * SEGMENT, self._early.pop(index))

    def _append(self, offset: int, data: bytes) -> None:
        new = data[self.received - offset :]
        self._buffer += new
        self.received += len(new)

    def messages(self) -> Iterator[Reader]:
        buffer = self._buffer
        while len(buffer) >= 9 or any(byte < 0x80 for byte in buffer):
            head = Reader(buffer)
            if (size := head.number()) > self.longest:
                raise Malformed(f"a message of {size:,} bytes is too long")
            if head.at + size > len(buffer):
                return
            message = head.take(size)
            del buffer[: head.at]
            yield Reader(message)
