"""Carries a session's requests and replies as JSON Lines, to one driver at a time."""

import errno
import hmac
import re
import socket
from collections.abc import Callable, Iterator
from contextlib import suppress
from select import select

from sparklight.control.address import HOST, MOST_BYTES
from sparklight.control.polling import is_ready_soon
from sparklight.control.session import Session, refusal
from sparklight.errors import SparklightError
from sparklight.jsonfile import parse_line
from sparklight.scenario.ops import Reply
from sparklight.scenario.report import to_json

# How a browser begins: a method and its target, or a TLS handshake.
_FROM_A_BROWSER = re.compile(rb"[A-Z-]+ (/|\*|\S+ HTTP/)|\x16\x03")
_MOST_UNSENT = 64 << 20  # A driver may send many requests before it reads. Past this, they wait.
_LAST_REPLY_SECONDS = 2

Idle = Callable[[], None]


class Server:
    def __init__(self, port: int, token: str | None = None) -> None:
        try:
            self._socket = socket.create_server((HOST, port), backlog=128)
        except OSError as error:
            cause = "another program is using it" if error.errno == errno.EADDRINUSE else error.strerror
            message = f"cannot listen on port {port}: {cause}; --port 0 picks a free one"
            raise SparklightError("E_BRIDGE_IO", message) from None
        self.port: int = self._socket.getsockname()[1]
        self._token = token

    def close(self) -> None:
        self._socket.close()

    def serve(self, session: Session, idle: Idle | None = None) -> None:
        """Returns when the driver or the game quits. `idle` is called, again and again, while there is no request."""
        while not session.is_over:
            _wait([self._socket], [], idle)
            try:
                driver = self._socket.accept()[0]
            except ConnectionError:
                continue
            with driver:
                self._converse(_Line(driver, idle), session)

    def _converse(self, line: "_Line", session: Session) -> None:
        secret = self._token  # Until this driver has given it.
        for text in line.requests():
            mark: Reply = {}
            try:
                fields = _fields_of(text)
                mark = {"id": fields.pop("id")} if "id" in fields else {}
                given = str(fields.pop("token", ""))
                if secret is not None and not hmac.compare_digest(_bytes(given), _bytes(secret)):
                    raise SparklightError("E_BRIDGE_DENIED", 'the request needs the server\'s "token"')
            except SparklightError as error:
                reply = refusal(error)
            else:
                secret, reply = None, session.answer(fields.pop("op", None), fields)
            line.send(_encoded(reply | mark))
            if session.is_over:
                line.finish()
                return


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _fields_of(text: bytes | None) -> Reply:
    if text is None:
        raise SparklightError("E_LIMIT", f"a request is at most {MOST_BYTES:,} bytes long")
    if not isinstance(fields := parse_line(text, "E_BRIDGE_REQUEST"), dict):
        raise SparklightError("E_BRIDGE_REQUEST", 'a request is an object, such as {"op": "hello"}')
    return fields


def _encoded(reply: Reply) -> bytes:
    try:
        return to_json(reply)
    except (TypeError, ValueError, RecursionError) as error:  # A game on another engine may hand out anything.
        return to_json(refusal(SparklightError("E_SCRIPT", f"the game gave what is no JSON value: {error}")))


def _wait(readers: list[socket.socket], writers: list[socket.socket], idle: Idle | None) -> bool:
    """Until one is ready; and says whether that is a reader. The timeout lets Ctrl-C through on Windows."""
    while not any(ready := select(readers, writers, [], 0 if idle else 0.5)):
        if idle:
            idle()
    return bool(ready[0])


class _Line:
    """A connection that never blocks, so that a window stays alive and a driver that does not read blocks nothing."""

    def __init__(self, driver: socket.socket, idle: Idle | None) -> None:
        driver.setblocking(False)
        with suppress(OSError):  # It may have left already.
            driver.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._driver, self._idle, self._unsent, self._has_left = driver, idle, bytearray(), False

    def requests(self) -> Iterator[bytes | None]:
        """None stands for a line that is too long."""
        rest, is_first, is_too_long = b"", True, False
        while data := self._receive():
            if is_first and _FROM_A_BROWSER.match(rest + data):
                return
            *lines, rest = (rest + data).split(b"\n")
            for line in lines:
                yield None if is_too_long or len(line) > MOST_BYTES else line
                is_first = is_too_long = False
                while len(self._unsent) > _MOST_UNSENT:
                    self._drain()
            if len(rest) > MOST_BYTES:
                rest, is_too_long = b"", True
        if rest or is_too_long:
            yield None if is_too_long else rest
        while self._unsent:
            self._drain()

    def send(self, data: bytes) -> None:
        if not self._has_left:
            self._unsent += data
            self._flush()

    def finish(self) -> None:
        """Closing with requests unread would reset the connection, and could lose the last reply."""
        with suppress(OSError):
            self._driver.settimeout(_LAST_REPLY_SECONDS)
            self._driver.sendall(self._unsent)
            self._driver.shutdown(socket.SHUT_WR)
            self._driver.settimeout(0.05)
            for _ in range(256):
                if not self._driver.recv(1 << 16):
                    return

    def _receive(self) -> bytes:
        while True:
            writers = [self._driver] * bool(self._unsent)
            if (writers or not is_ready_soon(self._driver)) and not _wait([self._driver], writers, self._idle):
                self._flush()
                continue
            try:
                return self._driver.recv(1 << 16)
            except BlockingIOError:
                continue
            except OSError:
                return b""

    def _drain(self) -> None:
        _wait([], [self._driver], self._idle)
        self._flush()

    def _flush(self) -> None:
        try:
            del self._unsent[: self._driver.send(self._unsent)]
        except BlockingIOError:
            pass
        except OSError:
            self._has_left = True
            self._unsent.clear()
