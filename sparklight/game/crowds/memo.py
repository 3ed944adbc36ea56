"""Remembers the latest results of pure functions. A key holds all that its result follows from, so none goes stale."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar

_T = TypeVar("_T")


class Memo:
    """As `lru_cache`, but bounded by bytes: one flow field may weigh as much as a thousand others."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes, self._bytes = most_bytes, 0
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._lock = Lock()

    def call(self, function: Callable[..., _T], arguments: tuple[Hashable, ...], weigh: Callable[[_T], int]) -> _T:
        """`weigh` gives the bytes that a result and its arguments hold. The latest stays, whatever it weighs."""
        key = (function, arguments)
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
            else:
                result = function(*arguments)
                self._entries[key] = result, weigh(result)
                self._bytes += self._entries[key][1]
                while self._bytes > self._most_bytes and len(self._entries) > 1:
                    self._bytes -= self._entries.popitem(last=False)[1][1]
            return self._entries[key][0]  # type: ignore[no-any-return]
