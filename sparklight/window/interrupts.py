"""Lets Ctrl-C and `kill` close the window between two steps, so that a recording ends whole."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

_DEFAULTS: dict[int, Any] = {signal.SIGINT: signal.default_int_handler, signal.SIGTERM: signal.SIG_DFL}


@contextmanager
def closing_on_signals(ask_to_close: Callable[[], None]) -> Iterator[None]:
    """A second signal acts as usual, for a script that never returns. A program's own handlers stay."""
    is_main = threading.current_thread() is threading.main_thread()
    ours = [number for number, default in _DEFAULTS.items() if is_main and signal.getsignal(number) is default]
    heard = []

    def close(number: int, frame: FrameType | None) -> None:
        heard.append(number)
        put_back()
        ask_to_close()

    def put_back() -> None:
        for number in ours:
            signal.signal(number, _DEFAULTS[number])

    for number in ours:
        signal.signal(number, close)
    try:
        yield
    finally:
        put_back()
    if signal.SIGINT in heard:
        raise KeyboardInterrupt
