"""The flags of `sparklight play` that open a match over the network."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, TextIO, TypeVar

import click

from sparklight.errors import SparklightError

if TYPE_CHECKING:
    from sparklight.net import Session
    from sparklight.window.launch import Show
    from sparklight.window.settings import Settings

KEY_VARIABLE = "SPARKLIGHT_KEY"

_Command = TypeVar("_Command", bound=Callable[..., Any])
_HOSTS, _GUESTS = ("players", "wait_for", "max_rollback", "recover"), ("player", "spectator")
_FLAGS = (
    click.option("--host", metavar="[ADDRESS:]PORT", help="Host a match: on the loopback, unless given an address."),
    click.option("--join", metavar="ADDRESS", help="Join a match, such as 192.168.1.5:7777."),
    click.option("--key", metavar="TEXT", help=f"The match's secret. Also from {KEY_VARIABLE}."),
    click.option("--input-delay", type=int, metavar="N", help="Frames before your input applies; 2 unless given."),
    click.option("--timeout", type=float, metavar="SECONDS", help="Of a silent peer; 5 unless given."),
    click.option("--players", type=int, metavar="N", help="The host's: how many seats; 2 unless given."),
    click.option("--wait-for", type=int, metavar="N", help="The host's: start with so many, and let the rest in late."),
    click.option("--max-rollback", type=int, metavar="N", help="The host's: frames to predict; 12 unless given."),
    click.option("--recover", is_flag=True, help="The host's: go on after a desync, from the host's state."),
    click.option("--player", type=int, metavar="N", help="A guest's: the seat to take."),
    click.option("--spectator", is_flag=True, help="A guest's: only watch."),
)


def match_flags(command: _Command) -> _Command:
    for flag in reversed(_FLAGS):
        command = flag(command)
    return command


class Match(NamedTuple):
    is_host: bool
    address: str
    options: dict[str, Any]

    def open(self, show: "Show", settings: "Settings", bridge_port: int | None, output: TextIO) -> "Session":
        """A host announces its port on `output`."""
        from sparklight import net
        from sparklight.control.address import announce

        if show.run or bridge_port is not None:
            raise SparklightError("E_BAD_VALUE", "people play a match: it takes a scene, and no --port")
        options: dict[str, Any] = {"key": os.environ.get(KEY_VARIABLE) or None, "out": settings.out} | self.options
        if not self.is_host:
            return net.join(show.world, self.address, **options)
        session = net.host(show.world, self.address, **options)
        announce(session.address[1], output)
        return session


def take_match(flags: dict[str, Any]) -> Match | None:
    """Removes its own from a command's flags."""
    host, join = flags.pop("host"), flags.pop("join")
    values = {name: flags.pop(name) for name in ("key", "input_delay", "timeout", *_HOSTS, *_GUESTS)}
    given = {name: value for name, value in values.items() if value is not None and value is not False}
    if host is not None and join is not None:
        raise SparklightError("E_BAD_VALUE", "give --host or --join, not both")
    for name in given:
        needs = "--host" if name in _HOSTS else "--join" if name in _GUESTS else "--host or --join"
        if not ((host is not None and "--host" in needs) or (join is not None and "--join" in needs)):
            raise SparklightError("E_BAD_VALUE", f"--{name.replace('_', '-')} needs {needs}")
    return None if host is None and join is None else Match(host is not None, join if host is None else host, given)
