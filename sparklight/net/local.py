"""A whole match in one process, over a simulated link."""

from collections.abc import Callable
from functools import partial

from sparklight._state.values import to_action, to_integer
from sparklight.errors import SparklightError
from sparklight.net.hosting import MOST_GUESTS
from sparklight.net.link import Link
from sparklight.net.opening import host, join
from sparklight.net.options import MAX_ROLLBACK, Folder
from sparklight.net.session import Session
from sparklight.world import arguments
from sparklight.world.simulation import Simulation

_NEVER = 1e9
_PATIENCE = 600  # Seconds on the link's clock.


class LocalMatch:
    """`peers` are the players in order, and then the spectators. `make` gives each its game. Nobody times out."""

    def __init__(
        self,
        make: Callable[[], Simulation],
        players: int = 2,
        link: Link | None = None,
        *,
        spectators: int = 0,
        input_delay: int = 0,
        max_rollback: int = MAX_ROLLBACK,
        recover: bool = False,
        out: Folder = None,
    ) -> None:
        arguments.function(make, "make")
        self.link = link = Link() if link is None else link
        opened = partial(host, link=link, input_delay=input_delay, timeout=_NEVER, out=out)
        first = opened(make(), players=players, max_rollback=max_rollback, recover=recover)
        self._players = first._rules.players
        spectators = arguments.checked("spectators", to_integer, spectators, 0, MOST_GUESTS + 1 - self._players)
        joined = partial(join, address=first.address, link=link, input_delay=input_delay, timeout=_NEVER, out=None)
        self.peers: list[Session] = [first, *(joined(make(), player=seat) for seat in range(1, self._players))]
        self.peers += [joined(make(), spectator=True) for _ in range(spectators)]
        self.frame = first.frame
        self._tick_until(lambda: all(peer.is_settled for peer in self.peers))  # So that none starts from a snapshot.

    def set_action(self, name: str, value: float, player: int = 0) -> None:
        """Gives that player's peer the input, before the next frame."""
        self._plan(name, arguments.checked(str(name), to_action, value), player)

    def _plan(self, name: str, value: float | None, player: int) -> None:
        hand = self.peers[arguments.checked("player", to_integer, player, 0, self._players - 1)]._hand
        hand.plan(self.frame, (hand.checked(name), value))

    def step(self, frames: int = 1) -> None:
        """Lets time pass until every player has run so many more frames, most of them predicted."""
        for _ in range(arguments.checked("frames", to_integer, frames, 0, 2**62)):
            self.frame += 1
            self._tick_until(lambda: all(peer.frame >= self.frame for peer in self.peers[: self._players]))

    def settle(self) -> None:
        """Lets time pass until the link has delivered everything, and the peers have compared every frame."""
        self._tick_until(lambda: all(peer.frame >= self.frame and peer.is_settled for peer in self.peers))

    def _tick_until(self, is_done: Callable[[], bool]) -> None:
        deadline, dt = self.link.time + _PATIENCE, 1 / self.peers[0]._step_hz
        while not is_done():
            if self.link.time > deadline:
                raise SparklightError("E_NET_IO", f"the link let too little through in {_PATIENCE} simulated seconds")
            self.link.advance(dt)
            for peer in self.peers:
                peer.tick(until=self.frame)
