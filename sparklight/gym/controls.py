"""From an agent's actions to a number for each control."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from sparklight._state.problems import shown
from sparklight.errors import SparklightError
from sparklight.gym.plans import Plan, control_plan, refusal
from sparklight.gym.task import Numbers
from sparklight.world.world import World

LARGEST = float(np.finfo(np.float32).max)


class Controls:
    """Each has one column or, for a path to a vector, several. `world` is edited to try their values out."""

    def __init__(self, world: World, actions: Any) -> None:
        if isinstance(actions, str) or not isinstance(actions, Mapping | Sequence) or not actions:
            expected = "a list of controls, a dict of their ranges, or a list of choices"
            raise refusal(f"actions: expected {expected}, not {shown(actions)}")
        is_discrete = isinstance(actions, Sequence) and all(isinstance(each, Mapping) for each in actions)
        controls = list(dict.fromkeys(key for each in actions for key in each) if is_discrete else actions)
        scratch = world.clone()  # Trying a Thrust leaves a force behind.
        self.plans = [control_plan(scratch, control) for control in controls]
        self.width = sum(plan.width for plan in self.plans)
        self.space: spaces.Space[Any]
        if is_discrete:
            idle = [world.get(plan.path) if plan.path else 0 for plan in self.plans]
            rows = [[each.get(*pair) for pair in zip(controls, idle, strict=True)] for each in actions]
        else:
            ranges = [_pair(each, actions[each]) if isinstance(actions, Mapping) else (-1, 1) for each in controls]
            rows = [list(ends) for ends in zip(*ranges, strict=True)]
        # A row for each choice; or the least values, and the greatest.
        self._table = np.array([self._tried(world, controls, row) for row in rows], np.float64)
        if is_discrete:
            self.space = spaces.Discrete(len(rows))
        elif (self._table[0] > self._table[1]).any():
            raise refusal(f"actions: each range is (low, high) in that order, not {shown(actions)}")
        else:
            self.space = spaces.Box(self._table[0].astype(np.float32), self._table[1].astype(np.float32))

    def _tried(self, world: World, controls: list[Any], values: list[Any]) -> list[float]:
        row: list[float] = []
        for control, plan, value in zip(controls, self.plans, values, strict=True):
            numbers = as_numbers(f"actions: {shown(control)}", value)
            if numbers.shape not in ((), (plan.width,)) or not (np.abs(numbers) <= LARGEST).all():
                expected = f"{plan.width} finite numbers" if plan.is_vector else "a finite number"
                raise refusal(f"actions: {shown(control)} takes {expected}, not {shown(value)}")
            row += np.broadcast_to(numbers, plan.width).tolist()
            if plan.path:
                world.set(plan.path, value_for(plan, row[-plan.width :]))
            elif plan.way == "thrust":
                world.apply_force(str(plan.entity), [part * row[-1] for part in plan.direction])
        return row

    def decode(self, actions: Any, shape: tuple[int, ...]) -> tuple[NDArray[Any], Numbers]:
        """The actions as they count, and the controls' columns. `shape` is () for one action, or else (worlds,)."""
        given = _numeric("the action", actions)
        expected = shape if isinstance(self.space, spaces.Discrete) else (*shape, self.width)
        if given.shape != expected and not (given.size == 1 == np.prod(expected)):
            raise refusal(f"the action must have the shape {expected}, not {given.shape}")
        if given.dtype.kind == "f" and not np.isfinite(given).all():
            raise refusal(f"the action must be finite, and it holds {given[~np.isfinite(given)][0]}")
        if not isinstance(self.space, spaces.Discrete):
            given = given.reshape(-1, self.width).astype(np.float64, order="C")
            clipped = np.minimum(np.maximum(given, self._table[0]), self._table[1])
            return clipped, clipped
        given, last = given.reshape(-1), len(self._table) - 1
        choices = np.minimum(np.maximum(given, np.int64(0)), last).astype(np.int64)
        if np.count_nonzero(is_wrong := choices != given):
            raise refusal(f"the action must be a whole number from 0 to {last}, not {given[is_wrong][0]}")
        return choices, self._table.take(choices, axis=0)


def value_for(plan: Plan, numbers: list[float]) -> Any:
    """What to `set` at a plan's path."""
    if plan.kind is not float:
        numbers = [number > 0.5 if plan.kind is bool else round(number) for number in numbers]
    return numbers if plan.is_vector else numbers[0]


def as_numbers(name: str, value: Any) -> Numbers:
    return _numeric(name, value).astype(np.float64, copy=False)


def _numeric(name: str, value: Any) -> NDArray[Any]:
    try:
        array = np.asarray(value)
    except (TypeError, ValueError):
        array = None
    if array is None or array.dtype.kind not in "biuf":
        raise SparklightError("E_BAD_VALUE", f"{name} must be numbers, not {shown(value)}")
    return array


def _pair(control: object, ends: Any) -> tuple[Any, Any]:
    try:
        low, high = ends
    except (TypeError, ValueError):
        raise refusal(f"actions: {shown(control)} needs a range (low, high), not {shown(ends)}") from None
    return low, high
