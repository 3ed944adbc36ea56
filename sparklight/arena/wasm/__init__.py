"""The host of WebAssembly bots."""

import os
from functools import cache
from typing import TYPE_CHECKING

from sparklight.errors import SparklightError
from sparklight.reading import read_bytes, size_of
from sparklight.world.arguments import absolute

if TYPE_CHECKING:
    from sparklight.arena.wasm.verdicts import Bot

WASMTIME_VERSION = "51"  # Another may count cycles otherwise, and has other private names.
_MOST_BYTES = 2 << 20


def oversized(size: int) -> list[str]:
    """The reason against a module of this size, if there is one."""
    advice = "build it optimised, with no debugging data"
    return [f"it has {size:,} bytes, and the limit is 2 MiB; {advice}"] if size > _MOST_BYTES else []


@cache
def _obstacle() -> str | None:
    from importlib.metadata import version

    try:
        import wasmtime  # noqa: F401

        found = version("wasmtime")
    except (ImportError, OSError, RuntimeError) as error:
        return str(error)
    return None if found.partition(".")[0] == WASMTIME_VERSION else f"this is {found}"


def inspect_bot(path: str | os.PathLike[str], memory_pages: int) -> "Bot":
    """Of a module, or of its text in a `.wat` file. It runs none of the bot's code."""
    file = absolute(path)
    data = read_bytes(file, "E_MATCH_IO")
    if obstacle := _obstacle():
        advice = f'install the extra "sparklight[arena]", or run: pip install "wasmtime=={WASMTIME_VERSION}.*"'
        raise SparklightError("E_BOT", f"{file} needs wasmtime {WASMTIME_VERSION} ({obstacle}); {advice}")
    from sparklight.arena.wasm.verdicts import judge

    return judge(data, file.suffix.lower() == ".wat", memory_pages)


def load_bot(path: str | os.PathLike[str], memory_pages: int) -> "Bot":
    file = absolute(path)
    if not (reasons := oversized(size_of(file))):  # Such a file is not even read.
        bot = inspect_bot(file, memory_pages)
        if not (reasons := bot.reasons):
            return bot
    raise SparklightError("E_BOT", "\n  ".join([f"{file} is refused:", *reasons]))
