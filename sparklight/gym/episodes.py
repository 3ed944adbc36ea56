"""An episode in each of some worlds: all that `Env` and `VectorEnv` share."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray

from sparklight._state.problems import shown, unknown
from sparklight._state.values import to_integer
from sparklight.errors import SparklightError
from sparklight.gym.controls import Controls, as_numbers
from sparklight.gym.dice import Dice, next_seeds
from sparklight.gym.plans import Plan, refusal
from sparklight.gym.sensors import NamedColumns, Sensors, picture
from sparklight.gym.task import Numbers, Pixels, Task
from sparklight.gym.worlds import Worlds, begin
from sparklight.render.arguments import picture_size
from sparklight.world.arguments import checked
from sparklight.world.snapshots import Snapshot
from sparklight.world.world import World

Scene: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | World
Flags: TypeAlias = NDArray[np.bool_]

MAX_FRAME_SKIP = 10_000


class NotReset(SparklightError, ResetNeeded):
    """Gymnasium's own error too."""


@dataclass(frozen=True, eq=False, repr=False)
class EnvSnapshot:
    """An environment's whole state. It never changes, and can be pickled."""

    _worlds: tuple[Snapshot, ...]
    _arrays: tuple[NDArray[Any], ...]
    _generator: Mapping[str, Any]
    _sensors: tuple[Plan, ...]

    def __repr__(self) -> str:
        return f"<EnvSnapshot of {len(self._worlds)} × {self._worlds[0]}>"


class Episodes:
    def __init__(self, scene: Scene, count: int, threads: int | None, task: Task) -> None:
        _check_keys(task)
        self.reward, self.terminated, self.reset = task.get("reward"), task.get("terminated"), task.get("reset")
        self.frame_skip = _whole("frame_skip", task.get("frame_skip", 1), MAX_FRAME_SKIP)
        limit = task.get("max_episode_steps")
        self.most_steps = 2**62 if limit is None else _whole("max_episode_steps", limit, 2**62)
        self.render_mode, self.view = task.get("render_mode"), _view(task)
        origin = _origin(scene)
        trial = begin(origin.clone())
        self.sensors = Sensors(trial, task["observations"], task.get("info", ()))
        self.controls = Controls(trial, task["actions"])
        self.worlds = Worlds(origin, count, self.controls, self.sensors, threads)
        self.metadata = {"render_modes": ["rgb_array"], "render_fps": origin._core.step_hz / self.frame_skip}

        self.seeds, self.steps = np.zeros(count, np.uint64), np.zeros(count, np.int64)
        self.are_over, self.values = np.zeros(count, np.bool_), np.zeros((count, self.sensors.width))
        self.is_seeded = self.is_running = False

    def require_running(self, what: str) -> None:
        if not self.is_running:
            when = "after a step, a reset or a restore that did not finish" if self.is_seeded else "first"
            raise NotReset("E_BAD_VALUE", f"{what}: call reset() {when}")

    def start(self, rows: NDArray[np.intp], seeds: list[int | None], generator: np.random.Generator) -> None:
        """Where a seed is None, it follows from that of the last episode."""
        chosen = next_seeds(self.seeds[rows]) if self.is_seeded else generator.integers(0, 2**64, len(rows), np.uint64)
        for index, seed in enumerate(seeds):
            if seed is not None:
                chosen[index] = seed
        self.is_running = False
        self._restart(rows, chosen)
        self.values = self.values.copy()  # A task's functions may have kept the last.
        self.worlds.read(rows.tolist(), self.values)
        self.is_seeded = self.is_running = True

    def _restart(self, rows: NDArray[np.intp], seeds: NDArray[np.uint64]) -> None:
        edits = {} if self.reset is None else self.reset(Dice(seeds))
        if not isinstance(edits, Mapping):
            raise refusal(f"reset must return a dict of values by path, not {shown(edits)}")
        columns = {path: self._column(path, values, len(rows)) for path, values in edits.items()}
        self.worlds.restart(rows.tolist(), seeds.tolist(), columns)
        self.seeds[rows], self.steps[rows], self.are_over[rows] = seeds, 0, False

    def _column(self, path: str, values: Any, count: int) -> NDArray[Any]:
        """Only an array has a row for each world, so that `[0, 5]` means the same however many are starting."""
        if not isinstance(values, np.ndarray) or not values.ndim:
            same = np.empty(count, object)
            same.fill(values.item() if isinstance(values, np.ndarray) else values)
            return same
        if len(values) != count:
            advice = "give one value for all as a list or a number"
            raise refusal(f"reset: the array for {path} must have {count} rows, not {len(values)}; {advice}")
        return values

    def step(self, actions: Any, shape: tuple[int, ...], mode: AutoresetMode) -> tuple[Numbers, Flags, Flags]:
        """Worlds whose episodes are over begin anew in place of the NEXT_STEP; in the SAME_STEP, by `start`."""
        self.require_running("step")
        actions, inputs = self.controls.decode(actions, shape)
        self.is_running = False
        resting = self.are_over & (mode is AutoresetMode.NEXT_STEP)
        rows = resting.nonzero()[0]
        if len(rows):
            self._restart(rows, next_seeds(self.seeds[rows]))
        before = NamedColumns(self.sensors.columns, self.values)
        self.values = self.worlds.step(inputs, resting, self.frame_skip)
        after, stepped = NamedColumns(self.sensors.columns, self.values), ~resting
        rewards = self._for_each("reward", 0 if self.reward is None else self.reward(before, actions, after), stepped)
        ends = self._for_each("terminated", False if self.terminated is None else self.terminated(after), stepped)
        self.steps += stepped
        terminated, truncated = ends != 0, self.steps >= self.most_steps
        self.are_over = terminated | truncated
        self.is_running = mode is not AutoresetMode.SAME_STEP or not self.are_over.any()
        return rewards, terminated, truncated

    def _for_each(self, function: str, result: Any, stepped: Flags) -> Numbers:
        numbers = as_numbers(f"the result of {function}", result)
        if numbers.shape not in ((), stepped.shape):
            raise refusal(f"{function} must return the shape {stepped.shape}, one for each world, not {numbers.shape}")
        numbers = np.where(stepped, numbers, 0.0)
        if np.count_nonzero(np.isfinite(numbers)) < len(numbers):
            row = int(np.isfinite(numbers).argmin())
            raise refusal(f"{function} must return finite numbers, and gave {numbers[row]} for world {row}")
        return numbers

    def observe(self, rows: NDArray[np.intp] | None = None) -> NDArray[Any]:
        if self.sensors.pixels is None:
            return self.sensors.observed(self.values if rows is None else self.values[rows])
        worlds = self.worlds.each if rows is None else [self.worlds.each[row] for row in rows]
        return np.stack([picture(world, self.sensors.pixels) for world in worlds])

    def render(self) -> tuple[NDArray[np.uint8], ...] | None:
        return None if self.render_mode is None else tuple(picture(world, self.view) for world in self.worlds.each)

    def snapshot(self, generator: np.random.Generator) -> EnvSnapshot:
        self.require_running("snapshot")
        worlds = tuple(self.worlds.caught_up(row).snapshot() for row in range(len(self.seeds)))
        arrays = tuple(each.copy() for each in (self.seeds, self.steps, self.are_over, self.values))
        return EnvSnapshot(worlds, arrays, generator.bit_generator.state, tuple(self.sensors.plans))

    def restore(self, snapshot: EnvSnapshot, generator: np.random.Generator) -> None:
        if not isinstance(snapshot, EnvSnapshot):
            raise refusal(f"expected what an environment's snapshot() gave, not {shown(snapshot)}")
        if (shape := snapshot._arrays[-1].shape) != self.values.shape:
            theirs, ours = (f"{worlds} worlds with {width} readings" for worlds, width in (shape, self.values.shape))
            raise SparklightError("E_SNAPSHOT_MISMATCH", f"the snapshot is of {theirs}, and this has {ours}")
        if snapshot._sensors != tuple(self.sensors.plans):
            raise SparklightError("E_SNAPSHOT_MISMATCH", "the snapshot is of an environment with other sensors")
        if snapshot._generator["bit_generator"] != generator.bit_generator.state["bit_generator"]:
            raise SparklightError("E_SNAPSHOT_MISMATCH", "the snapshot is of an environment with another np_random")
        was_running, self.is_running = self.is_running, False
        for row, state in enumerate(snapshot._worlds):
            try:
                self.worlds.restore(row, state)
            except SparklightError:
                self.is_running = was_running and row == 0  # A world that refuses a state keeps its own.
                raise
        self.seeds, self.steps, self.are_over, self.values = (each.copy() for each in snapshot._arrays)
        generator.bit_generator.state = dict(snapshot._generator)
        self.is_seeded = self.is_running = True


def checked_seed(seed: object) -> int | None:
    return None if seed is None else checked("seed", to_integer, seed, 0, 2**64 - 1)


def check_options(options: Mapping[str, Any] | None, known: tuple[str, ...]) -> None:
    if options is not None and not isinstance(options, Mapping):
        raise refusal(f"options: expected a dict, not {shown(options)}")
    for key in options or ():
        if key not in known:
            raise refusal(f"options: {unknown('key', str(key), known)}")


def _whole(name: str, value: object, most: int) -> int:
    return checked(name, to_integer, value, 1, most)


def _origin(scene: Scene) -> World:
    if isinstance(scene, World):
        return scene.clone()
    return World(scene) if isinstance(scene, Mapping) else World.load(scene)


def _check_keys(task: Mapping[str, Any]) -> None:
    for key in task:
        if key not in Task.__annotations__:
            raise refusal(unknown("keyword", key, Task.__annotations__))
    for key in sorted(Task.__required_keys__ - task.keys()):
        raise refusal(f"an environment needs the keyword `{key}`")
    for key in ("reward", "terminated", "reset"):
        if task.get(key) is not None and not callable(task[key]):
            raise refusal(f"{key}: expected a function, not {shown(task[key])}")


def _view(task: Task) -> Pixels:
    mode, size = task.get("render_mode"), task.get("render_size", (640, 360))
    if mode not in (None, "rgb_array"):
        raise refusal(f'render_mode: expected None or "rgb_array", not {shown(mode)}')
    if not isinstance(size, tuple | list) or len(size) != 2:
        raise refusal(f"render_size: expected (width, height), not {shown(size)}")
    return Pixels(*picture_size(*size))
