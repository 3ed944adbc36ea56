"""The keywords of `host` and `join`, checked."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from sparklight._state.values import to_integer
from sparklight.errors import SparklightError
from sparklight.net.inputs import MOST_PLAYERS
from sparklight.net.link import bounded
from sparklight.world import arguments

MOST_DELAY = MOST_ROLLBACK = 120  # Frames.
INPUT_DELAY, MAX_ROLLBACK, TIMEOUT = 2, 12, 5.0
OUT = "sparklight-out"

Folder = str | os.PathLike[str] | None


@dataclass(frozen=True)
class Options:
    """A peer's own."""

    key: str | bytes | None
    input_delay: int
    timeout: float
    out: Path | None
    is_spectator: bool = False

    @classmethod
    def checked(cls, key: str | bytes | None, delay: int, timeout: float, out: Folder, spectator: bool = False) -> Self:
        if not bounded("timeout", timeout, 1e9):
            raise SparklightError("E_BAD_VALUE", "timeout must be more than 0")
        delay = arguments.checked("input_delay", to_integer, delay, 0, MOST_DELAY)
        return cls(key, delay, timeout, None if out is None else arguments.absolute(out), bool(spectator))


class Rules(NamedTuple):
    """The host's, for all."""

    players: int
    max_rollback: int
    recover: bool

    @classmethod
    def checked(cls, players: int, max_rollback: int, recover: bool) -> Self:
        players = arguments.checked("players", to_integer, players, 1, MOST_PLAYERS)
        return cls(
            players, arguments.checked("max_rollback", to_integer, max_rollback, 0, MOST_ROLLBACK), bool(recover)
        )
