"""The worlds of an environment. They are stepped in one native call where that can be, and else one by one."""

from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from itertools import accumulate
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sparklight import simd
from sparklight._state.problems import shown
from sparklight.errors import SparklightError
from sparklight.gym._taps import Tap
from sparklight.gym.controls import Controls, value_for
from sparklight.gym.plans import Plan, refusal
from sparklight.gym.sensors import Sensors
from sparklight.gym.task import Numbers
from sparklight.world import snapshots
from sparklight.world.snapshots import Snapshot
from sparklight.world.world import World

if TYPE_CHECKING:
    from sparklight.gym._batch_2d import Batch

# A small world fills few lanes, and wider ones only take more of the cache that a batch is short of.
_FEW_ENTITIES = 32
_FOUR_LANES = "sse2" if simd.SELECTED.startswith("avx") else simd.SELECTED
_FRAMES_A_CALL = 32  # Ctrl-C is heard between calls.


def begin(world: World) -> World:
    """Lets a game that builds its level in `on_start` systems do so."""
    if world.frame == 0 and any(system.on_start for system in world._core.program.systems):
        world.step()
    return world


class Worlds:
    """With `threads` of None, they are only ever edited through World's own methods, so a recorder misses nothing."""

    def __init__(self, origin: World, count: int, controls: Controls, sensors: Sensors, threads: int | None) -> None:
        self.origin, self.threads = origin, threads
        self.controls, self.sensors = _with_columns(controls.plans), _with_columns(sensors.plans)
        self.widths = controls.width, sensors.width
        self.each = [origin.clone() for _ in range(count)]
        self.python_reason = origin._core.need_for_python() or next(self._slow_parts(), None)
        self._connect()

    def _slow_parts(self) -> Iterator[str]:
        yield from (f"it sets {plan.path}" for plan, _ in self.controls if plan.way == "path")
        if type(self.origin).step is not World.step:
            yield f"{type(self.origin).__name__} has a step of its own"
        core = self.origin._core
        for plan, _ in self.sensors:  # A broken joint's bodies are named only in its event's text.
            is_of_breaks = plan.way == "events" and plan.name == "joint_break"
            if is_of_breaks and plan.entity is not None and not core.joint.has(core.find(plan.entity)):
                yield f"it counts the broken joints of {plan.entity}"

    def _connect(self) -> None:
        core = self.origin._core
        if self.threads is not None and len(core.store.entities) <= _FEW_ENTITIES:
            for world in self.each:
                world._core.physics.use_lanes(_FOUR_LANES)
        self._start, self._frozen = self.origin.snapshot(), core.freeze()
        self._taps = {column: Tap(core, plan, column) for plan, column in self.controls if plan.way != "path"}
        sensors = [Tap(core, plan, column) for plan, column in self.sensors if plan.way != "path"]
        self._paths = [(plan, column) for plan, column in self.sensors if plan.way == "path"]
        self._events = [(plan, column) for plan, column in self.sensors if plan.way == "events"]
        self._batch: Batch = import_module(f"sparklight.gym._batch_{core.dimensions}d").Batch(
            tuple(world._core for world in self.each), list(self._taps.values()), sensors, *self.widths
        )

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._connect()

    @property
    def is_native(self) -> bool:
        return self.threads is not None and self.python_reason is None

    def restart(self, rows: list[int], seeds: list[int], edits: Mapping[str, NDArray[Any]]) -> None:
        """`edits` has, for each path, a value for each of the rows."""
        values = {path: iter(column.tolist()) for path, column in edits.items()}
        if self.is_native:
            self.python_reason = self._batch.restart(rows, self._frozen, seeds, values)
            return
        for row, seed in zip(rows, seeds, strict=True):
            world = self.each[row]
            world.restore(self._start)
            world.set("/seed", seed)
            begin(world)
            for path, column in values.items():
                world.set(path, next(column))

    def step(self, inputs: Numbers, resting: NDArray[np.bool_], frames: int) -> Numbers:
        """Steps all but the resting, and reads all."""
        values, rows = np.zeros((len(self.each), self.widths[1])), range(len(self.each))
        if self.is_native:
            for left in range(frames, 0, -_FRAMES_A_CALL):
                refused = self._batch.run(inputs, resting, min(left, _FRAMES_A_CALL), self.threads or 1, values)
                if refused is not None:
                    entity = next(plan.entity for plan, column in self.controls if column == refused)
                    raise refusal(f"force: it is too large for {shown(entity)}, whose motion would overflow float32")
        else:
            for row in np.flatnonzero(~resting).tolist():
                self._step_one(row, inputs[row].tolist(), frames, values[row])
            self._batch.read(rows, values)
        self._read_paths(rows, values)
        return values

    def read(self, rows: list[int], values: Numbers) -> None:
        values[rows] = 0
        self._batch.read(rows, values)
        self._read_paths(rows, values)

    def _step_one(self, row: int, inputs: list[float], frames: int, values: Numbers) -> None:
        world = self.each[row]
        for _ in range(frames):
            for plan, column in self.controls:
                if plan.way == "action":
                    world.set_action(plan.name, inputs[column])
                elif plan.way == "thrust":
                    if inputs[column] and (push := self._batch.aim(row, self._taps[column], inputs[column])):
                        _unless_gone(world.apply_force, plan.entity, *push)
                elif _unless_gone(world.get, plan.path) is not None:  # Else `set` might make it anew, or refuse.
                    world.set(plan.path, value_for(plan, inputs[column : column + plan.width]))
            world.step()
            for plan, column in self._events:
                values[column] += len(world.events(plan.name, plan.entity))

    def _read_paths(self, rows: Sequence[int], values: Numbers) -> None:
        for plan, column in self._paths:
            for row in rows:
                value = _unless_gone(self.each[row].get, plan.path)
                if value is None:
                    continue
                numbers = value if isinstance(value, list) else [value]
                if len(numbers) != plan.width or not all(isinstance(number, int | float) for number in numbers):
                    expected = f"{plan.width} numbers" if plan.is_vector else "a number"
                    raise refusal(f"{plan.path} held {expected} at first, and now holds {shown(value)}", plan.path)
                values[row, column : column + plan.width] = numbers

    def caught_up(self, row: int) -> World:
        """The world, with a journal that leads to its state. Native steps write none."""
        if self.threads is not None:
            snapshots.restart_journal(self.each[row]._core, True)
        return self.each[row]

    def restore(self, row: int, state: Snapshot) -> None:
        self.each[row].restore(state)
        self.python_reason = self.python_reason or self.each[row]._core.need_for_python()


def _with_columns(plans: list[Plan]) -> list[tuple[Plan, int]]:
    return list(zip(plans, accumulate((plan.width for plan in plans), initial=0), strict=False))


def _unless_gone(call: Any, *arguments: Any) -> Any:
    try:
        return call(*arguments)
    except SparklightError as error:
        if error.code != "E_PATH_NOT_FOUND":
            raise
        return None
