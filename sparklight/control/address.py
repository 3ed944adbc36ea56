"""Where a bridge listens, and its secret."""

import os
from contextlib import suppress
from typing import TextIO

from sparklight.errors import SparklightError

HOST = "127.0.0.1"
PORT_VARIABLE, TOKEN_VARIABLE = "SPARKLIGHT_BRIDGE", "SPARKLIGHT_BRIDGE_TOKEN"
MOST_BYTES = 1 << 20  # Of a request's line.


def port_or_default(port: int | None) -> int | None:
    """None if neither it nor the environment gives one."""
    if port is not None:
        if type(port) is not int or not 0 <= port <= 65535:
            raise SparklightError("E_BAD_VALUE", f"a port is a whole number from 0 to 65535, not {port!r}")
        return port
    text = os.environ.get(PORT_VARIABLE, "").strip()
    if text and not (text.isascii() and text.isdigit() and len(text) <= 5 and int(text) <= 65535):
        raise SparklightError("E_BAD_VALUE", f"{PORT_VARIABLE} must be a port, from 0 to 65535, not {text!r}")
    return int(text) if text else None


def announce(port: int, output: TextIO) -> None:
    with suppress(OSError):  # Nobody may be reading.
        print(f'{{"port": {port}}}', file=output, flush=True)


def token_or_default(token: str | None) -> str | None:
    return token or os.environ.get(TOKEN_VARIABLE) or None
