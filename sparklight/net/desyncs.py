"""Names the field in which two peers differ, and leaves both states for `sparklight diff`."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sparklight.errors import SparklightError
from sparklight.storage import container
from sparklight.storage.differences import Difference, differences
from sparklight.storage.game import Game
from sparklight.storage.snapshot_files import write_snapshot
from sparklight.storage.states import State
from sparklight.words import printable_lines
from sparklight.world import World
from sparklight.world.guard import coded_errors
from sparklight.world.simulation import Simulation
from sparklight.writing import write_atomic

BUNDLE_NAMES = ("host", "peer")


@dataclass(frozen=True)
class Desync:
    """`a` is the host's value, and `b` that of `player`, who is None for a spectator."""

    frame: int
    player: int | None
    region: str | None
    path: str | None
    a: Any
    b: Any
    bundle: Path | None
    message: str


class DesyncError(SparklightError):
    def __init__(self, desync: Desync) -> None:
        super().__init__("E_DESYNC", desync.message, desync.path)
        self.desync = desync

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.desync,)


def examine(
    simulation: Simulation,
    frame: int,
    player: int | None,
    states: tuple[State | None, State | None],
    out: Path | None,
    standard: str = "the host",
) -> Desync:
    """`states` are the standard's and the peer's. Nothing that a peer put in its own can make this raise."""
    who, name = ("a spectator", "spectator") if player is None else (f"player {player}", f"player-{player}")
    found, bundle = Difference(None, note="the states were no longer kept, or too large to send"), None
    if states[0] is not None and states[1] is not None:
        try:
            with coded_errors():
                sides = [_checked(simulation, each) for each in (states[0], states[1])]
                found = next(
                    iter(differences(states[0], states[1], None, 1)), Difference(None, note="no field shows it")
                )
        except SparklightError as error:
            found = Difference(None, note=f"a state was refused: {error.message}")
        else:
            with suppress(OSError, SparklightError):  # The field matters more than the files.
                bundle = out and _write_bundle(out / f"desync-{frame}-{name}", sides)
    region = f" in the region {found.region}" if found.region else ""
    message = f"{standard} and {who} differ at frame {frame}{region}: {replace(found, frame=None)}"
    message += f"\n`sparklight diff` lists the other fields, from {bundle}" if bundle else ""
    return Desync(frame, player, found.region, found.path, found.a, found.b, bundle, printable_lines(message))


def _checked(simulation: Simulation, state: State) -> Any:
    """A World that holds the state, or else its dump."""
    if not isinstance(simulation, World):
        return state.dump
    state.pour_into(twin := simulation.clone())
    return twin


def _write_bundle(folder: Path, sides: list[Any]) -> Path | None:
    if None in sides:
        return None
    for name, side in zip(BUNDLE_NAMES, sides, strict=True):
        if isinstance(side, World):
            write_snapshot(side, Game.of_world(side), folder / f"{name}.snapshot")
        else:
            write_atomic(folder / f"{name}.json", container.to_json(side))
    return folder
