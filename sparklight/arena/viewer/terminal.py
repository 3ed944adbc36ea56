"""The replay animated on a terminal, which is left as it was found."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from threading import Event
from time import perf_counter, sleep
from typing import TextIO

from rich.console import Console
from rich.control import Control
from rich.text import Text

from sparklight.arena.viewer import text
from sparklight.arena.viewer.remote import Remote
from sparklight.window.interrupts import closing_on_signals
from sparklight.world.drawing import Size

_PICTURE_SECONDS, _LONGEST_GAP = 0.05, 0.25
_KEY = re.compile(r"\x1b[\[O]([0-9;]*[A-Za-z~])|(.)", re.DOTALL)
_SEQUENCES = {"A": "Up", "B": "Down", "C": "Right", "D": "Left", "H": "Home", "1~": "Home", "F": "End", "4~": "End"}
_SIGNS = {" ": "Space", ",": "Comma", ".": "Period", "[": "LeftBracket", "]": "RightBracket", "\x1b": "Escape"}
_SIGNS |= {"-": "Minus", "=": "Equal", "+": "Equal", "?": "H"} | {str(digit): f"Num{digit}" for digit in range(10)}


def keys_in(typed: str) -> list[str]:
    return [_SIGNS.get(sign, sign.upper()) or _SEQUENCES.get(sequence, "") for sequence, sign in _KEY.findall(typed)]


@contextmanager
def _keyboard() -> Iterator[Callable[[], str] | None]:
    """What waits for the next picture, and returns what was typed meanwhile; or None, if nobody can type."""
    if sys.platform == "win32" or not os.isatty(0):
        yield None
        return
    import select
    import termios
    import tty

    def read() -> str:
        if not select.select([0], [], [], _PICTURE_SECONDS)[0]:
            return ""
        return os.read(0, 1024).decode("ascii", "ignore") or "q"

    before = termios.tcgetattr(0)
    try:
        tty.setcbreak(0, termios.TCSANOW)
        yield read
    finally:
        termios.tcsetattr(0, termios.TCSAFLUSH, before)


def _size_of(output: TextIO) -> Size:
    columns, rows = os.get_terminal_size(output.fileno())
    return min(columns or 80, text.LARGEST[0]), min(rows or 24, text.LARGEST[1])


def frame_size(output: TextIO) -> Size:
    """For a frame that stays in the terminal, above the prompt."""
    columns, rows = _size_of(output)
    return max(columns, text.SMALLEST[0]), max(min(rows - 3, 30), text.SMALLEST[1])


def animate(remote: Remote, output: TextIO, size: Size | None) -> None:
    """It ends at the replay's end, unless a key has been pressed. The last frame stays in the terminal."""
    console, closed, is_steered, drawn = Console(file=output), Event(), remote.is_paused, None
    with closing_on_signals(closed.set), _keyboard() as read, console.screen() as screen:
        remote.is_paused &= read is not None
        before = perf_counter()
        while not closed.is_set():
            console.size = _size_of(output)
            columns, rows = size or console.size
            fitted = max(columns, text.SMALLEST[0]), max(rows, text.SMALLEST[1])
            if drawn != (remote, fitted):
                drawn = copy(remote), fitted
                console.control(Control.home())
                screen.update(Text("\n", no_wrap=True, overflow="crop").join(text.lines_of(remote, fitted, True)))
            if remote.time == remote.stop and not (is_steered and read):
                break
            sleep(0 if read else _PICTURE_SECONDS)
            keys, now = keys_in(read() if read else ""), perf_counter()
            remote.play_for(min(now - before, _LONGEST_GAP))
            before, is_steered = now, is_steered or bool(keys)
            for key in keys:
                closed.set() if key in ("Q", "Escape") else remote.press(key)
    remote.shows_help = False
    for line in text.lines_of(remote, size or frame_size(output)):
        console.print(line, no_wrap=True, overflow="crop")
