"""The two ways into a match."""

from functools import partial
from typing import Any

from sparklight._state.values import to_integer
from sparklight.errors import SparklightError
from sparklight.net.hosting import Host
from sparklight.net.inputs import MOST_PLAYERS
from sparklight.net.joining import Guest
from sparklight.net.link import Link, Plug
from sparklight.net.options import INPUT_DELAY, MAX_ROLLBACK, OUT, TIMEOUT, Folder, Options, Rules
from sparklight.net.session import Session
from sparklight.net.transport import Address, Udp, parse_address, resolve_host
from sparklight.world import arguments
from sparklight.world.simulation import Simulation


def host(
    simulation: Simulation,
    address: int | str | Address = 0,
    *,
    players: int = 2,
    wait_for: int | None = None,
    key: str | bytes | None = None,
    input_delay: int = INPUT_DELAY,
    max_rollback: int = MAX_ROLLBACK,
    recover: bool = False,
    timeout: float = TIMEOUT,
    out: Folder = OUT,
    link: Link | None = None,
) -> Host:
    """Opens a match as player 0, on a port of the loopback or on "ADDRESS:PORT". Port 0 takes a free one.

    It starts once `wait_for` players are there, or else all. With `recover`, a desync is mended from the host.
    """
    options, rules = Options.checked(key, input_delay, timeout, out), Rules.checked(players, max_rollback, recover)
    wanted = (
        rules.players if wait_for is None else arguments.checked("wait_for", to_integer, wait_for, 1, rules.players)
    )
    connect: Any = partial(Udp, parse_address(address)) if link is None else partial(Plug, link)
    return Host(simulation, options, connect, rules, wanted)


def join(
    simulation: Simulation,
    address: int | str | Address,
    *,
    player: int | None = None,
    spectator: bool = False,
    key: str | bytes | None = None,
    input_delay: int = INPUT_DELAY,
    timeout: float = TIMEOUT,
    out: Folder = OUT,
    link: Link | None = None,
) -> Session:
    """Joins a match as that `player`, or as the first who is missing. A refusal is raised by a later tick."""
    options = Options.checked(key, input_delay, timeout, out, spectator)
    if player is not None and spectator:
        raise SparklightError("E_BAD_VALUE", "a spectator is no player")
    seats = [] if spectator else list(range(1, MOST_PLAYERS))
    if player is not None:
        seats = [arguments.checked("player", to_integer, player, 1, MOST_PLAYERS - 1)]
    if link is not None:
        return Guest(simulation, options, partial(Plug, link), parse_address(address), seats)
    own, place = resolve_host(parse_address(address))
    return Guest(simulation, options, partial(Udp, own), place, seats)
