"""The Python client of the bridge."""

import json
import os
import socket
import time
from collections.abc import Iterable, Mapping
from typing import Any, Self

from sparklight.control.address import HOST, PORT_VARIABLE, port_or_default, token_or_default
from sparklight.control.polling import is_ready_soon
from sparklight.errors import CODES, SparklightError

Reply = dict[str, Any]
FilePath = str | os.PathLike[str]


class BridgeError(SparklightError):
    """A refusal, whose `reply` is the server's; or with no `reply`, a server that could not be reached."""

    def __init__(self, code: str, message: str, reply: Reply | None = None) -> None:
        super().__init__(code if code in CODES else "E_BRIDGE_IO", message, reply.get("path") if reply else None)
        self.reply = reply

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.code, self.message, self.reply)


class Bridge:
    """One connection. Each method sends an op, and returns its reply or raises BridgeError."""

    def __init__(self, connection: socket.socket, token: str | None = None) -> None:
        self._socket, self._lines, self._token = connection, connection.makefile("rb"), token

    @classmethod
    def connect(
        cls, port: int | None = None, wait: float = 0, *, token: str | None = None, timeout: float | None = None
    ) -> Self:
        """Tries for `wait` seconds, while the server starts. `timeout` bounds the wait for each reply."""
        if not (port := port_or_default(port)):
            raise BridgeError("E_BRIDGE_IO", f"give the port that the server printed, or set {PORT_VARIABLE}")
        deadline = time.monotonic() + wait
        while True:
            try:
                connection = socket.create_connection((HOST, port), timeout)
            except OSError as error:
                if not time.monotonic() < deadline:
                    message = (
                        f"no server answers on port {port} ({error.strerror or error}); `sparklight serve` starts one"
                    )
                    raise BridgeError("E_BRIDGE_IO", message) from None
                time.sleep(0.05)
            else:
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                return cls(connection, token_or_default(token))

    def close(self) -> None:
        """The run keeps its place for the next driver."""
        self._lines.close()
        self._socket.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def request(self, op: str, /, **fields: Any) -> Reply:
        """Any op, with these fields."""
        try:
            line = _encode({"op": op, **fields, **({"token": self._token} if self._token else {})})
        except (TypeError, ValueError, RecursionError) as error:
            raise BridgeError("E_BRIDGE_REQUEST", f"{op}: a field is no JSON value: {error}") from None
        try:
            self._socket.sendall(line.encode() + b"\n")
            is_ready_soon(self._socket)
            reply: Any = json.loads(self._lines.readline().decode() or "null")
        except BaseException as error:
            self.close()  # A late reply would be taken for the next request's.
            if not isinstance(error, OSError | ValueError):
                raise
            raise BridgeError("E_BRIDGE_IO", f"{op} got no reply: {error}") from None
        if not isinstance(reply, dict) or "ok" not in reply:
            cause = "the server closed the connection" if reply is None else "what answers is not a bridge"
            raise BridgeError("E_BRIDGE_IO", f"{op} got no reply: {cause}")
        if not reply["ok"]:
            raise BridgeError(reply["code"], reply["error"], reply)
        return reply

    def hello(self) -> Reply:
        return self.request("hello")

    def step(
        self,
        n: int = 1,
        *,
        held: Iterable[str] = (),
        tap: Iterable[str] = (),
        mouse: Iterable[float] = (),
        gamepads: Iterable[Mapping[str, Any]] = (),
        actions: Mapping[str, float] | None = None,
        **others: Any,
    ) -> Reply:
        """The others are `pointer`, `wheel`, `player` and `until`."""
        lists = {"held": held, "tap": tap, "mouse": mouse, "gamepads": gamepads}
        for key, each in lists.items():
            if items := [each] if isinstance(each, (str, dict)) else list(each):
                others[key] = items
        return self.request("step", n=n, **others, **({"actions": actions} if actions else {}))

    def scene(self, **filters: Any) -> Reply:
        """The filters are `name`, `components` and `limit`."""
        return self.request("scene", **filters)

    def get(self, path: str) -> Any:
        """The value itself."""
        return self.request("get", path=path)["value"]

    def set(self, path: str, value: Any) -> Reply:
        return self.request("set", path=path, value=value)

    def patch(self, path: str, value: Any) -> Reply:
        return self.request("patch", path=path, value=value)

    def remove(self, path: str) -> Reply:
        return self.request("remove", path=path)

    def spawn(self, name: str | None, components: Mapping[str, Any]) -> Reply:
        return self.request("spawn", name=name, components=components)

    def screenshot(self, path: FilePath, width: int | None = None, height: int | None = None, **looks: Any) -> Reply:
        """The looks are `size`, `ui` and `debug`."""
        return self._with_file("screenshot", path, width=width, height=height, **looks)

    def snapshot(self, name: str) -> Reply:
        return self.request("snapshot", name=name)

    def restore(self, name: str) -> Reply:
        return self.request("restore", name=name)

    def compare(self, name: str) -> Reply:
        return self.request("compare", name=name)

    def save_snapshot(self, path: FilePath) -> Reply:
        return self._with_file("save_snapshot", path)

    def load_snapshot(self, path: FilePath) -> Reply:
        return self._with_file("load_snapshot", path)

    def save_world(self, path: FilePath) -> Reply:
        return self._with_file("save_world", path)

    def load_world(self, path: FilePath) -> Reply:
        return self._with_file("load_world", path)

    def reset(self) -> Reply:
        return self.request("reset")

    def assert_(self, that: Any) -> Reply:
        return self.request("assert", that=that)

    def until(self, that: Any, max_frames: int) -> Reply:
        return self.request("until", that=that, max_frames=max_frames)

    def tell(self, message: Any, target: str | None = None) -> Reply:
        return self.request("tell", message=message, target=target)

    def ask(self, question: str, /, **arguments: Any) -> Any:
        """The answer itself."""
        return self.request("ask", question=question, arguments=arguments)["answer"]

    def listen(self, filter: Mapping[str, Any] | None = None, **keys: Any) -> list[dict[str, Any]]:
        """The events themselves. The filter's keys may be keywords."""
        events: list[dict[str, Any]] = self.request("listen", filter={**(filter or {}), **keys})["events"]
        return events

    def export(self, path: FilePath) -> Reply:
        return self._with_file("export", path)

    def quit(self) -> Reply:
        with self:
            return self.request("quit")

    def _with_file(self, op: str, path: FilePath, **fields: Any) -> Reply:
        """The server has a working folder of its own."""
        return self.request(op, path=os.path.abspath(path), **fields)  # noqa: PTH100 (it also folds "..")


def _plain(value: Any) -> Any:
    """Vectors, arrays and their like."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return dict(value) if isinstance(value, Mapping) else list(value)


_encode = json.JSONEncoder(default=_plain).encode
