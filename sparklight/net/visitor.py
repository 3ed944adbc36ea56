"""A guest, as the host sees it."""

from collections import deque
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from sparklight.net.connection import Connection


class Stage(Enum):
    KNOCKING = auto()  # It has yet to be let in.
    LOADING = auto()  # It follows the match, and catches up. A spectator stays so.
    SEATED = auto()
    LEAVING = auto()  # It has yet to hear why.


@dataclass(eq=False)
class Visitor:
    connection: Connection
    since: float  # When its stage began; while it follows, when it last kept up.
    stage: Stage = Stage.KNOCKING
    hello: dict[str, Any] | None = None
    player: int | None = None
    held: dict[str, float] = field(default_factory=dict)
    agreed: int = 0  # Its hashes are the host's up to this frame.
    checks: deque[tuple[int, bytes]] = field(default_factory=deque)  # Those that the host has yet to reach.
    doubted: range | None = None  # The frames of a check that failed, until its evidence comes.
    has_left: bool = False

    @property
    def is_following(self) -> bool:
        return self.stage in (Stage.LOADING, Stage.SEATED)
