"""Scenario files and replays as digest cases."""

import os
from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from sparklight.errors import SparklightError
from sparklight.harness.case import Observer
from sparklight.scenario.discovery import find_scenarios
from sparklight.scenario.document import Scenario, load_scenario
from sparklight.scenario.entries import Entry
from sparklight.scenario.options import Listener, Options
from sparklight.scenario.report import LoadError
from sparklight.scenario.runner import new_playback, open_world, run_steps
from sparklight.storage import Replay
from sparklight.storage.container import REPLAY, format_of
from sparklight.storage.verification import require_same_version
from sparklight.world.commands import Driver
from sparklight.world.simulation import Simulation, stepper


class _Whole(NamedTuple):
    """The state of a simulation that has no regions."""

    digits: str

    def hash(self) -> str:
        return self.digits

    def region_hashes(self) -> dict[str, str]:
        return {}


class _Watched:
    """A world that is shown to an observer after each frame."""

    def __init__(self, world: Any, observe: Observer) -> None:
        self._world = self.__wrapped__ = world
        self._observe, self._step = observe, stepper(world)
        self.observer_error: BaseException | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._world, name)

    def step(self, frames: int = 1, hashes: Any = None) -> None:
        one = array("Q", [0])
        for index in range(frames):
            self._step(1, one)
            try:
                self._observe(self._world if hasattr(self._world, "region_hashes") else _Whole(f"{one[0]:016x}"))
            except BaseException as error:
                self.observer_error = error  # The runner would blame it on the game.
                raise
            if hashes is not None:
                hashes[index] = one[0]


@dataclass(frozen=True)
class ScenarioCase:
    label: str
    scenario: Scenario
    file: Path
    needs: tuple[str, ...] = ()

    def play(self, observe: Observer, threads: int) -> None:
        """Goes on past a failed assertion, since one about time could fail on one machine alone."""
        world = _Watched(open_world(self.scenario, self.file.parent, threads), observe)
        with TemporaryDirectory() as folder:
            options = Options(out=folder, render=False, keep_going=True, write_report=False)
            playback = new_playback(world, self.scenario, self.file, options)
            playback.is_probe = True
            for step in run_steps(self.scenario, playback, Listener()):
                if world.observer_error:
                    raise world.observer_error
                if step.error and not step.assertion:
                    message = f"{self.file}: {step.error.path}: {step.error.message}"
                    raise SparklightError(step.error.code, message, step.error.path)


class _WatchedDriver(Driver):
    def __init__(self, simulation: Simulation, observe: Observer) -> None:
        super().__init__(simulation)
        self._watched = _Watched(simulation, observe)

    def step(self, frames: int) -> None:
        self._watched.step(frames)


@dataclass(frozen=True)
class ReplayCase:
    label: str
    file: Path
    replay: Replay
    needs: tuple[str, ...] = ()

    def play(self, observe: Observer, threads: int) -> None:
        """Its inputs are played, and its hashes are not compared: the digest is this machine's."""
        require_same_version(self.replay)
        self.replay._play(_WatchedDriver(self.replay.start(threads), observe))


def _case_of(file: Path) -> ScenarioCase | ReplayCase:
    if Entry(file).is_replay or format_of(file) == REPLAY.name:
        return ReplayCase(f"scenario/{Entry(file).name() if Entry(file).is_replay else file.name}", file, Replay(file))
    scenario = load_scenario(file)
    return ScenarioCase(f"scenario/{scenario.name}", scenario, file)


def scenario_cases(paths: Iterable[str | os.PathLike[str]]) -> list[ScenarioCase | ReplayCase]:
    """A replay counts only if its file is named."""
    cases: dict[str, ScenarioCase | ReplayCase] = {}
    for file in find_scenarios(paths, Options().out):
        if isinstance(file, LoadError):
            raise SparklightError(file.code, file.message)
        case = _case_of(file)
        if (owner := cases.setdefault(case.label, case)) is not case:
            name = case.label.removeprefix("scenario/")
            message = f'{file} and {owner.file} share the name "{name}"; each scenario needs its own'
            raise SparklightError("E_SCENARIO_SCHEMA", message, "/name")
    return list(cases.values())
