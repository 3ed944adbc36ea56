"""Plays a scenario over a network. Its steps and assertions see one world that has every input on time.

The clients get the same inputs over the link, and each frame that they confirm must have that world's hash. So an
assertion sees the confirmed state without waiting for the link, and the clients go on predicting meanwhile.
"""

from array import array
from collections.abc import Callable
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any

from sparklight._state.values import to_action
from sparklight.errors import SparklightError
from sparklight.net import DesyncError, Link, LocalMatch
from sparklight.net.desyncs import examine
from sparklight.scenario.network import Network
from sparklight.scenario.report import NetworkReport
from sparklight.world import arguments, players
from sparklight.world.commands import COMMANDS
from sparklight.world.simulation import OPTIONAL_MEMBERS, Simulation, member, state_hash, stepper, unwrapped

_EDITS = {"load_dump", *(name for name in OPTIONAL_MEMBERS if name in COMMANDS)} - {"snapshot"}

_Due = dict[int, list[tuple[str, float | None]]]  # Inputs, by the frames that are still to run before they apply.


class Referee:
    """Stands in for the simulation. Until `connect`, it only delays the inputs."""

    def __init__(self, simulation: Simulation, network: Network) -> None:
        self.__wrapped__, self._network, self._step = simulation, network, stepper(simulation)
        self._frames = 0
        self._delayed: _Due = {}
        self._delayed_at: dict[int, tuple[Any, _Due]] = {}  # By the id of a snapshot, which is kept alive for that.
        self._clients: _Clients | None = None

    def __getattr__(self, name: str) -> Any:
        found = getattr(self.__wrapped__, name)
        if name in ("snapshot", "restore", "reset"):
            return partial(getattr(self, f"_{name}"), found)
        return partial(self._edit, found) if name in _EDITS else found

    def _snapshot(self, take: Callable[[], Any]) -> Any:
        """The inputs under way belong to it, or a release that is lost would leave its action held."""
        snapshot = take()
        if self._delayed:
            self._delayed_at[id(snapshot)] = snapshot, deepcopy(self._delayed)
        return snapshot

    def _restore(self, restore: Callable[[Any], None], snapshot: Any) -> None:
        restore(snapshot)
        self._jumped(deepcopy(self._delayed_at.get(id(snapshot), (None, {}))[1]))

    def _reset(self, reset: Callable[[], None]) -> None:
        reset()
        self._jumped({})

    def _jumped(self, delayed: _Due) -> None:
        if self._clients:  # Theirs cannot be called back.
            self._clients.overrule(1 + max([0, *self._delayed, *delayed]))
        self._delayed = delayed

    def _edit(self, method: Callable[..., Any], /, *values: Any, **named: Any) -> Any:
        if self._clients:
            self._clients.overrule(1)
        return method(*values, **named)

    @property
    def clients(self) -> "_Clients | None":
        return self._clients

    def connect(self, make: Callable[[], Simulation], seed: int, out: Path) -> None:
        self._clients = _Clients(unwrapped(self.__wrapped__), make, self._network, seed, out)

    def set_action(self, name: str, value: float, player: int = 0) -> None:
        self._give(players.action_of(name, player), arguments.checked(name, to_action, value))

    def _rearm(self, action: str) -> None:
        self._give(action, None)

    def _give(self, action: str, value: float | None) -> None:
        name, player = players.split(action)
        if player >= (count := self._network.clients):
            raise SparklightError("E_SCENARIO_STEP", f"there is no player {player}: the network has {count} clients")
        if self._clients:
            self._clients.match._plan(name, value, player)
        self._delayed.setdefault(self._network.input_delay, []).append((action, value))
        self._apply_due()

    def _apply_due(self) -> None:
        for action, value in self._delayed.pop(0, ()):
            if self._clients:
                self._clients.look_for_edits()
            simulation = self.__wrapped__
            players.rearm(simulation, action) if value is None else players.action_setter(simulation)(action, value)
            if self._clients:
                self._clients.expect()

    def step(self, frames: int = 1, hashes: Any = None) -> None:
        one = array("Q", [0])
        for index in range(frames):
            if self._clients:
                self._clients.before_step(self._frames)
            self._step(1, one)
            self._frames += 1
            self._delayed = {wait - 1: inputs for wait, inputs in self._delayed.items()}
            if self._clients:
                self._clients.follow(one[0])
            self._apply_due()
            if hashes is not None:
                hashes[index] = one[0]


class _Clients:
    """After its first `failure`, the match stands still."""

    def __init__(self, truth: Any, make: Callable[[], Simulation], network: Network, seed: int, out: Path) -> None:
        faults = {
            key: getattr(network, key) for key in ("latency_ms", "jitter_ms", "loss", "duplication", "reordering")
        }
        link = Link(seed if network.seed is None else network.seed, **faults)
        rules = {key: getattr(network, key) for key in ("spectators", "input_delay", "max_rollback")}
        self.match = LocalMatch(make, network.clients, link, **rules, out=out)
        self.failure: SparklightError | None = None
        self._overruled = 0
        self._truth, self._network, self._out = truth, network, out
        self._snapshot, self._host = member(truth, "snapshot"), self.match.peers[0]._timeline
        self._awaited: dict[int, tuple[int, Any]] = {}  # By frame, the true hash and state, until the host confirms it.
        self._edits: dict[int, Any] = {}
        self._expected = f"{self._host.hash_at(self.match.frame):016x}"
        for peer in self.match.peers:
            peer._timeline.edits = self._edits
        self._host.on_confirm.append(self._compare)

    def overrule(self, frames: int) -> None:
        """An edit is no input, so before each of the next frames, every client is handed the true state."""
        self._overruled = max(self._overruled, frames)

    def look_for_edits(self) -> None:
        """Some steps go round the stand-in, such as the loading of a file."""
        if not self._overruled and state_hash(self._truth) != self._expected:
            self.overrule(1)

    def expect(self) -> None:
        self._expected = state_hash(self._truth)

    def before_step(self, frames_run: int) -> None:
        self.look_for_edits()
        if self._overruled and not self.failure:
            self._edits[self.match.frame], self._overruled = self._snapshot(), self._overruled - 1
        for outage in self._network.outages:
            if outage.frame == frames_run:
                self.match.link.cut(outage.ms / 1000)

    def follow(self, digest: int) -> None:
        self._expected = f"{digest:016x}"
        if not self.failure:
            self._awaited[self.match.frame + 1] = digest, self._snapshot()
            self._run(self.match.step)
            oldest = min(peer.confirmed_frame for peer in self.match.peers)
            while self._edits and (frame := next(iter(self._edits))) < oldest:
                del self._edits[frame]

    def settle(self) -> SparklightError | None:
        self._run(self.match.settle)
        return self.failure

    def _run(self, work: Callable[[], None]) -> None:
        try:
            if not self.failure:
                work()
        except SparklightError as error:
            self.failure = error

    def _compare(self, frame: int) -> None:
        digest, snapshot = self._awaited.pop(frame)
        if digest != self._host.hash_at(frame):
            states = self._host.state_of(snapshot), self._host.state_at(frame)
            raise DesyncError(examine(self._host.simulation, frame, 0, states, self._out, "a run with no rollback"))

    def report(self) -> NetworkReport:
        stats = [peer.stats for peer in self.match.peers]
        return NetworkReport(
            clients=self._network.clients,
            rollbacks=sum(each.rollbacks for each in stats),
            deepest_rollback=max(each.deepest_rollback for each in stats),
            resimulated_frames=sum(each.resimulated_frames for each in stats),
            stalls=sum(each.stalls for each in stats),
            desyncs=int(isinstance(self.failure, DesyncError)),
            bytes=sum(each.bytes_sent for each in stats),
            packets=sum(each.packets_sent for each in stats),
            seconds=round(self.match.link.time, 3),
        )

    def bundle(self) -> list[str]:
        folder = self.failure.desync.bundle if isinstance(self.failure, DesyncError) else None
        return [str(folder)] if folder else []
