"""A network inside one process, with a clock of its own. The same seed loses and delays the same packets."""

import heapq
from collections.abc import Hashable, Iterator
from itertools import count
from random import Random

from sparklight._state.values import to_integer, to_number
from sparklight.errors import SparklightError
from sparklight.net.transport import Address, parse_address
from sparklight.world import arguments

LONGEST_MS = 10_000
_LATE_SECONDS = 0.05  # A reordered packet takes up to this much longer, and its latency again.


def bounded(name: str, value: float, most: float) -> float:
    if not 0 <= (number := arguments.checked(name, to_number, value)) <= most:
        raise SparklightError("E_BAD_VALUE", f"{name} must be from 0 to {most:g}, not {value}")
    return float(number)


class Link:
    """A packet takes `latency_ms` one way, give or take `jitter_ms`. The rest are chances, for each packet."""

    def __init__(
        self,
        seed: int = 0,
        *,
        latency_ms: float = 0,
        jitter_ms: float = 0,
        loss: float = 0,
        duplication: float = 0,
        reordering: float = 0,
    ) -> None:
        self._random = Random(arguments.checked("seed", to_integer, seed, 0, 2**64 - 1)).random
        self._latency = bounded("latency_ms", latency_ms, LONGEST_MS) / 1000
        self._jitter = bounded("jitter_ms", jitter_ms, LONGEST_MS) / 1000
        self._loss, self._duplication = bounded("loss", loss, 1), bounded("duplication", duplication, 1)
        self._reordering = bounded("reordering", reordering, 1)
        self.time = 0.0
        self._queues: dict[Address, list[tuple[float, int, bytes, Address]]] = {}
        self._cut_until: dict[Address | None, float] = {}
        self._serials, self._ports = count(), count(1)

    def advance(self, seconds: float) -> None:
        self.time += bounded("seconds", seconds, 1e9)

    def cut(self, seconds: float, address: Address | None = None) -> None:
        """An outage from now on: all that is sent is lost, or all to and from one address."""
        address = None if address is None else parse_address(address)
        self._cut_until[address] = max(self._cut_until.get(address, 0), self.time + bounded("seconds", seconds, 1e9))

    def _carry(self, packet: bytes, origin: Address, to: Address) -> None:
        random = self._random
        if to not in self._queues or any(self._cut_until.get(each, 0) > self.time for each in (None, origin, to)):
            return
        for _ in range(0 if random() < self._loss else 2 if random() < self._duplication else 1):
            delay = max(self._latency + self._jitter * (2 * random() - 1), 0)
            if random() < self._reordering:
                delay += random() * (self._latency + _LATE_SECONDS)
            heapq.heappush(self._queues[to], (self.time + delay, next(self._serials), packet, origin))


class Plug:
    """One peer's end of a link."""

    def __init__(self, link: Link) -> None:
        if not isinstance(link, Link):
            raise SparklightError("E_BAD_VALUE", f"link must be a Link, not a {type(link).__name__}")
        self._link, self.address = link, ("link", next(link._ports))
        self._queue = link._queues[self.address] = []

    def send(self, packet: bytes, to: Address) -> None:
        self._link._carry(packet, self.address, to)

    def receive(self) -> Iterator[tuple[bytes, Hashable]]:
        while self._queue and self._queue[0][0] <= self._link.time:
            yield heapq.heappop(self._queue)[2:]

    def now(self) -> float:
        return self._link.time

    def close(self) -> None:
        self._link._queues.pop(self.address, None)
