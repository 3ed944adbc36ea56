"""Snapshot files. Their blocks are the manifest, the state, and the history with its origin if that is no scene."""

import json
import os
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from sparklight._dmath.float_mode import DefaultFloatMode
from sparklight._state.problems import shown
from sparklight._state.values import to_integer, to_text
from sparklight.build import SIM_VERSION, VERSION
from sparklight.errors import SparklightError, SparklightWarning
from sparklight.storage import container, histories
from sparklight.storage.container import END, MANIFEST, SNAPSHOT
from sparklight.storage.differences import Difference, differences
from sparklight.storage.game import Game
from sparklight.storage.histories import History
from sparklight.storage.stand_ins import Diary, listeners_of
from sparklight.storage.states import State
from sparklight.world import World, arguments
from sparklight.world.commands import Driver
from sparklight.world.declarations import System
from sparklight.world.dump_loading import warn_of_other_version
from sparklight.world.guard import coded_errors
from sparklight.world.history import Start
from sparklight.world.simulation import Simulation, state_hash, unwrapped
from sparklight.world.snapshots import Snapshot
from sparklight.writing import write_atomic

FilePath = str | os.PathLike[str]
_STATE, _COMMANDS, _ORIGIN = b"S", b"C", b"O"


def save_snapshot(world: World, path: FilePath) -> None:
    """Writes the world's exact state, and the recipe that led to it. The file is replaced whole or not at all."""
    if not isinstance(world, World):
        raise SparklightError("E_BAD_VALUE", f"expected a World, not {shown(world)}")
    write_snapshot(world, Game.of_world(world), arguments.absolute(path))


def write_snapshot(simulation: Simulation, game: Game, file: Path) -> None:
    with DefaultFloatMode():
        own = State.of(simulation)
        if not own.is_exact:
            raise SparklightError(
                "E_SCENARIO_STEP",
                f"this needs `snapshot() -> bytes`, which {type(unwrapped(simulation)).__name__} lacks",
            )
        diary = next((each for each in listeners_of(simulation) if isinstance(each, Diary)), None)
        if isinstance(simulation := unwrapped(simulation), World):
            history, last = History.of(simulation), simulation.frame
        else:
            history, last = (diary.history(), diary.frame) if diary else (History(own, []), 0)
        manifest = {"format": "sparklight-snapshot", "version": SNAPSHOT.version, "engine": VERSION}
        manifest |= {
            "sim_version": SIM_VERSION,
            "frame": getattr(simulation, "frame", last),
            "game": game.as_json(file),
        }
        manifest |= {"hash": state_hash(simulation), "recipe_end": last}
        blocks = [(MANIFEST, container.to_json(manifest)), (_STATE, container.deflated(bytes(own)))]
        blocks.append((_COMMANDS, container.deflated(container.to_json(history.commands))))
    if history.origin is not None:
        blocks.append((_ORIGIN, container.deflated(bytes(history.origin))))
    sealer = container.Sealer(SNAPSHOT)
    data = SNAPSHOT.first_line + b"".join(sealer.block(*each) for each in [*blocks, (END, b"")])
    try:
        write_atomic(file, data, durable=os.path.lexists(file))  # Only an earlier file is worth the wait.
    except OSError as error:
        SNAPSHOT.refuse(file, f"cannot be written: {error.strerror or error}")


class SnapshotFile:
    """Reading one runs no code."""

    def __init__(self, path: FilePath, base_dir: FilePath | None = None) -> None:
        self.path = arguments.absolute(path)
        blocks = dict(container.read_blocks(self.path, SNAPSHOT))
        if END not in blocks:
            SNAPSHOT.refuse(self.path, "is cut short")
        with SNAPSHOT.parsing(self.path), DefaultFloatMode():
            manifest = json.loads(blocks[MANIFEST])
            self.frame: int = to_integer(manifest["frame"], 0, 2**62)
            self.hash, self.sim_version = to_text(manifest["hash"]), to_integer(manifest["sim_version"], 0, 2**31)
            self.game = Game.from_json(manifest["game"], self.path, base_dir)
            self._recipe_end: int = to_integer(manifest.get("recipe_end", self.frame), 0, 2**62)
            self.state = State(container.inflated(blocks[_STATE]))
            commands = histories.checked_commands(
                json.loads(container.inflated(blocks[_COMMANDS])), 0, self._recipe_end
            )
            if any(command[1] in ("reset", histories.RESTORE) for command in commands):
                raise ValueError("its commands go back in time")
            self.history = History(State(container.inflated(blocks[_ORIGIN])) if _ORIGIN in blocks else None, commands)

    def warn(self) -> None:
        warn_of_other_version(str(self.path), self.sim_version)
        for change in self.game.changed_scripts():
            warnings.warn(
                f"{change} since {self.path} was saved: its future may differ", SparklightWarning, stacklevel=3
            )

    def pour_into(self, simulation: Simulation) -> None:
        with SNAPSHOT.parsing(self.path):
            self.state.pour_into(simulation)
            for listener in listeners_of(simulation):
                listener.jumped(None)
            simulation = unwrapped(simulation)
            is_world = isinstance(simulation, World)
            # With new fields, or on another engine, the same values have another hash.
            is_as_saved = self.sim_version == SIM_VERSION and (not is_world or self._has_same_layouts(simulation))
            if is_as_saved and (found := state_hash(simulation)) != self.hash:
                raise SparklightError(
                    "E_SNAPSHOT_MISMATCH", f"{self.path} has the hash {self.hash}, but loads as {found}"
                )
            if isinstance(simulation, World):
                self._hand_over_history(simulation)

    def _has_same_layouts(self, world: Any) -> bool:
        stored, core = self.state.regions, world._core
        used = (layout for name, layout in core.program.layouts.items() if len(core.store.regions[name]))
        has_lost = any(data and name not in core.program.layouts for name, data in stored.rows.items())
        return not has_lost and all(stored.descriptions.get(each.name) == each.description for each in used)

    def _hand_over_history(self, world: World) -> None:
        journal, (origin, commands) = world._core.journal, self.history
        journal.begin(
            Start.of_json(self.game.scene, self.game.seed) if origin is None else Snapshot.from_bytes(bytes(origin))
        )
        journal.extend(map(tuple, commands))

    def replayed(self) -> Simulation:
        """The simulation that its recipe leads to today."""
        origin, commands = self.history
        simulation = self.game.start() if origin is None else self.game.blank()
        if origin is not None:
            with SNAPSHOT.parsing(self.path):
                origin.pour_into(simulation)
        elif self.game.factory and isinstance(simulation, World):
            commands = commands[len(History.of(simulation).commands) :]  # The factory has given its own again.
        driver, now = Driver(simulation), simulation.frame if isinstance(simulation, World) else 0
        try:
            with coded_errors():
                for frame, name, *values in commands:
                    driver.step(frame - now)
                    now = frame
                    histories.give(driver, name, values)
                driver.step(self._recipe_end - now)
        except SparklightError as error:
            now = getattr(simulation, "frame", now)
            message = f"the recipe of {self.path} stops at frame {now}: {error}"
            raise SnapshotMismatch(message, [Difference(now, note=str(error))]) from error
        return simulation


class SnapshotMismatch(SparklightError):
    def __init__(self, message: str, found: list[Difference]) -> None:
        super().__init__("E_SNAPSHOT_MISMATCH", message, found[0].path if found else None)
        self.differences = found

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.message, self.differences)


def load_snapshot(
    path: FilePath,
    *,
    base_dir: FilePath | None = None,
    systems: Iterable[System[Any]] = (),
    components: Iterable[type] = (),
    threads: int = 1,
) -> World:
    """A new world with the file's state. `base_dir` says where the game's folder is now."""
    file = SnapshotFile(path, base_dir)
    world = file.game.given(systems, components).blank(threads)
    file.pour_into(world)
    file.warn()
    return world  # type: ignore[return-value]


def verify_snapshot(
    path: FilePath,
    *,
    base_dir: FilePath | None = None,
    systems: Iterable[System[Any]] = (),
    components: Iterable[type] = (),
) -> None:
    """Replays the file's recipe. Raises E_SNAPSHOT_MISMATCH, with `differences`, unless that gives its state."""
    file = SnapshotFile(path, base_dir)
    if file.sim_version != SIM_VERSION:
        message = f"{file.path} is from sim_version {file.sim_version}, and this engine has {SIM_VERSION}"
        raise SparklightError("E_SIM_VERSION", f"{message}; it still loads")
    file.game = file.game.given(systems, components)
    world = file.replayed()
    with SNAPSHOT.parsing(file.path):
        found = differences(file.state, State.of(world), file.frame)
    if state_hash(world) != file.hash or found:
        lines = [
            f"{file.path} has the hash {file.hash}, and its recipe gives {state_hash(world)}; saved against replayed:"
        ]
        raise SnapshotMismatch("\n  ".join([*lines, *map(str, found), *file.game.changed_scripts()]), found)
