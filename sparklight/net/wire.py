"""Numbers and texts as bytes. A number takes seven bits a byte, low bits first."""

import json
from typing import Any


class Malformed(Exception):
    """A peer's bytes do not keep to the protocol."""


def number(value: int) -> bytes:
    data = bytearray()
    while value > 0x7F:
        data.append(value & 0x7F | 0x80)
        value >>= 7
    data.append(value)
    return bytes(data)


def signed(value: int) -> bytes:
    return number(2 * value if value >= 0 else -2 * value - 1)


def sized(data: bytes) -> bytes:
    return number(len(data)) + data


def as_json(value: dict[str, Any]) -> bytes:
    return sized(json.dumps(value, separators=(",", ":")).encode())


class Reader:
    __slots__ = ("_data", "at")

    def __init__(self, data: bytes | bytearray, at: int = 0) -> None:
        self._data, self.at = data, at

    @property
    def is_done(self) -> bool:
        return self.at >= len(self._data)

    def number(self) -> int:
        value = 0
        for shift in range(0, 63, 7):
            if self.at >= len(self._data):
                raise Malformed("it is cut short")
            byte = self._data[self.at]
            self.at += 1
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                return value
        raise Malformed("a number is too long")

    def signed(self) -> int:
        value = self.number()
        return -(value + 1 >> 1) if value & 1 else value >> 1

    def take(self, size: int) -> bytes:
        if self.at + size > len(self._data):
            raise Malformed("it is cut short")
        self.at += size
        return bytes(self._data[self.at - size : self.at])

    def sized(self) -> bytes:
        return self.take(self.number())

    def rest(self) -> bytes:
        return self.take(len(self._data) - self.at)

    def json(self, **kinds: type | tuple[type, ...]) -> dict[str, Any]:
        """An object with at least these keys, of these types."""
        try:
            value = json.loads(self.sized())
        except (ValueError, RecursionError):
            raise Malformed("its JSON is bad") from None
        if type(value) is not dict or not all(isinstance(value.get(key, ...), kind) for key, kind in kinds.items()):
            raise Malformed("its JSON lacks a key")
        return value
