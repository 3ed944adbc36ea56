"""The host of WebAssembly bots."""

import os
from typing import TYPE_CHECKING

from sparklight.errors import SparklightError
from sparklight.jsonfile import read_bytes
from sparklight.world.arguments import absolute

if TYPE_CHECKING:
    from sparklight.arena.wasm.verdicts import Bot


def inspect_bot(path: str | os.PathLike[str], memory_pages: int) -> "Bot":
    """Of a module, or of its text in a `.wat` file. It runs none of the bot's code."""
    file = absolute(path)
    data = read_bytes(file, "E_MATCH_IO")
    try:
        import wasmtime  # noqa: F401
    except (ImportError, OSError, RuntimeError) as error:
        message = f"{file} needs wasmtime ({error}); install it with: pip install 'sparklight[arena]'"
        raise SparklightError("E_BOT", message) from None
    from sparklight.arena.wasm.verdicts import judge

    return judge(data, file.suffix.lower() == ".wat", memory_pages)


def load_bot(path: str | os.PathLike[str], memory_pages: int) -> "Bot":
    bot = inspect_bot(path, memory_pages)
    if bot.reasons:
        raise SparklightError("E_BOT", "\n  ".join([f"{absolute(path)} is refused:", *bot.reasons]))
    return bot
