"""The components and the state of the game, which every other script uses."""

from enum import Enum

import sparklight as sl

MOST_ANTS = 10_000
FEWEST_ANTS = 6_000
WINTER_STORE = 6_000  # The crumbs that win.


@sl.component
class Ant:
    dies_at: float  # In seconds of the world's time.
    velocity: sl.Vec2 = sl.Vec2(0, 0)
    laden: bool = False


@sl.component
class Heap:
    crumbs: int = 4_000
    known: bool = False  # Ants go only to what the scout has found.


@sl.component
class Beetle:
    health: int = 3_000


@sl.component
class Scout:
    target: sl.Vec2 | None = None


class Outcome(Enum):
    OPEN = "open"
    WON = "won"
    LOST = "lost"


@sl.resource
class Colony:
    ants: int = 0
    store: int = 1_500
    born: int = 0
    died: int = 0
    outcome: Outcome = Outcome.OPEN


def position_of(world: sl.World, name: str) -> sl.Vec2:
    return world.entity(name)[sl.Transform].position
