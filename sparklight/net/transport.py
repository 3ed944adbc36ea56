"""What carries packets: UDP here, or a simulated `Link`."""

import ipaddress
import socket
import time
from collections.abc import Hashable, Iterator
from contextlib import suppress
from typing import Any, Protocol

from sparklight._state.problems import shown
from sparklight.errors import SparklightError
from sparklight.net.packets import MOST_BYTES

LOOPBACK = "127.0.0.1"
_MOST_AT_ONCE = 1000  # So that a flood cannot keep a tick from ending.
_TOO_LONG = 10040  # Windows raises this where others cut the packet short.

Address = tuple[str, int]


class Transport(Protocol):
    address: Any

    def send(self, packet: bytes, to: Any) -> None: ...
    def receive(self) -> Iterator[tuple[bytes, Hashable]]: ...
    def now(self) -> float: ...
    def close(self) -> None: ...


def parse_address(given: object) -> Address:
    """From a port, "PORT", "HOST:PORT", "[IPv6]:PORT" or a pair. With no host, it is the loopback."""
    name: object = ""
    port = given
    if isinstance(given, str):
        name, _, digits = given.strip().rpartition(":")
        is_plain = digits.isascii() and digits.isdigit() and len(digits) <= 5 and (":" not in name or name[-1:] == "]")
        name, port = name.removeprefix("[").removesuffix("]"), int(digits) if is_plain else None
    elif isinstance(given, tuple | list) and len(given) == 2:
        name, port = given
    if not isinstance(name, str) or type(port) is not int or not 0 <= port <= 65535:
        message = f'an address is a port from 0 to 65535, or such as "192.168.1.5:7777", not {shown(given)}'
        raise SparklightError("E_BAD_VALUE", message)
    return name or LOOPBACK, port


def spelled(address: Address) -> str:
    return f"[{address[0]}]:{address[1]}" if ":" in address[0] else f"{address[0]}:{address[1]}"


def _resolved(address: Address) -> tuple[socket.AddressFamily, Any]:
    try:
        found = socket.getaddrinfo(*address, type=socket.SOCK_DGRAM)
    except (OSError, ValueError) as error:
        raise SparklightError("E_NET_IO", f"cannot find {shown(address[0])}: {error}") from None
    family, *_, place = min(found, key=lambda each: each[0] != socket.AF_INET)  # So both mean the same by "localhost".
    return family, place


def resolve_host(address: Address) -> tuple[Address, Any]:
    """Where a guest listens, which is the loopback if the host is there; and where it sends."""
    if not address[1]:
        raise SparklightError("E_BAD_VALUE", "port 0 cannot be joined; give the one that the host announced")
    family, place = _resolved(address)
    near, anywhere = (LOOPBACK, "0.0.0.0") if family == socket.AF_INET else ("::1", "::")
    return (near if ipaddress.ip_address(place[0]).is_loopback else anywhere, 0), place


class Udp:
    def __init__(self, address: Address) -> None:
        family, place = _resolved(address)
        try:
            self._socket = socket.socket(family, socket.SOCK_DGRAM)
            try:
                self._socket.bind(place)
            except OSError:
                self._socket.close()
                raise
        except OSError as error:
            raise SparklightError("E_NET_IO", f"cannot listen on {spelled(address)}: {error.strerror}") from None
        self._socket.setblocking(False)
        self.address: Address = self._socket.getsockname()[:2]

    def send(self, packet: bytes, to: Any) -> None:
        with suppress(OSError):  # A full buffer, or a cable that is out, is one more lost packet.
            self._socket.sendto(packet, to)

    def receive(self) -> Iterator[tuple[bytes, Hashable]]:
        for _ in range(_MOST_AT_ONCE):
            try:
                yield self._socket.recvfrom(MOST_BYTES + 1)
            except BlockingIOError:
                return
            except OSError as error:  # Windows also tells here that an earlier packet found no listener.
                if getattr(error, "winerror", None) == _TOO_LONG:
                    yield bytes(MOST_BYTES + 1), None

    def now(self) -> float:
        return time.perf_counter()

    def close(self) -> None:
        self._socket.close()
