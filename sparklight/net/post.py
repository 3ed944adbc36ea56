"""A peer's packets, in and out, and their count."""

from collections.abc import Callable, Hashable, Iterable

from sparklight.net import packets
from sparklight.net.connection import Dropped
from sparklight.net.stats import Stats
from sparklight.net.transport import Transport, Udp


class Post:
    def __init__(self, transport: Transport, stats: Stats) -> None:
        self.address, self.now, self.close = transport.address, transport.now, transport.close
        self.is_in_real_time = isinstance(transport, Udp)
        self._transport, self._stats = transport, stats

    def deliver(self, hear: Callable[[bytes, Hashable, float], None], now: float) -> None:
        """`hear` gets each packet that has come, and may raise Dropped."""
        for packet, address in self._transport.receive():
            self._stats.bytes_received += len(packet)
            try:
                if fault := packets.fault_of(packet):
                    raise Dropped(fault)
                hear(packet, address, now)
            except Dropped as dropped:
                self._stats.dropped[dropped.args[0]] += 1

    def send(self, due: Iterable[bytes], address: Hashable) -> None:
        for packet in due:
            self._stats.bytes_sent += len(packet)
            self._stats.packets_sent += 1
            self._transport.send(packet, address)
