"""Whose an action is. Player 0's has its plain name, and player 1's `steer` is the action `steer@1`.

So a scene's bindings, paths, journals and replays need to know nothing of players.
"""

import inspect
import re
from collections.abc import Callable, Mapping
from typing import Any

from sparklight._state.values import to_integer
from sparklight.errors import SparklightError
from sparklight.world import arguments
from sparklight.world.simulation import Simulation, member, unwrapped

LAST_PLAYER = 255
_OWNED = re.compile(r"(.+)@([1-9][0-9]{0,2})", re.DOTALL)


def action_of(name: Any, player: int) -> Any:
    """A name that is no name stays as it is, for the world to refuse."""
    player = arguments.checked("player", to_integer, player, 0, LAST_PLAYER)
    if not player or not isinstance(name, str) or not name:
        return name
    if "@" in name and (owner := split(name)[1]):
        raise SparklightError("E_BAD_VALUE", f'the action "{name}" is player {owner}\'s already')
    return f"{name}@{player}"


def split(action: str) -> tuple[str, int]:
    """Its plain name, and its player."""
    found = _OWNED.fullmatch(action) if "@" in action else None
    return (found[1], int(found[2])) if found and int(found[2]) <= LAST_PLAYER else (action, 0)


def worked_by(player: int, actions: Mapping[str, float]) -> dict[str, float]:
    """What the bindings give a player who has the devices alone: player 0's and their own, by plain name."""
    own: dict[str, float] = {}
    for action, value in actions.items():
        name, owner = split(action)
        if owner in (0, player):
            own[name] = own.get(name) or value
    return own


def action_setter(simulation: Simulation) -> Callable[[str, float], None]:
    """A game whose `set_action` has no `player` gets such names as `steer@1`."""

    def set_action(action: str, value: float) -> None:
        name, player = split(action) if isinstance(action, str) else (action, 0)
        if player and _takes_player(simulation):
            own(name, value, player=player)
        else:
            own(action, value)

    own = member(simulation, "set_action")
    return own if hasattr(simulation, "_core") else set_action


def _takes_player(simulation: Simulation) -> bool:
    try:
        return "player" in inspect.signature(member(unwrapped(simulation), "set_action")).parameters
    except ValueError:  # A compiled method may not say.
        return False


def rearm(simulation: Any, action: str) -> None:
    """Makes a held action count as pressed again. Another engine finds its own presses."""
    if hasattr(simulation, "_rearm"):
        simulation._rearm(action)
