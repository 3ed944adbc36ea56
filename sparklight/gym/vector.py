"""Many worlds as a Gymnasium vector environment."""

import copy
import os
import threading
from collections.abc import Sequence
from typing import Any, Self, Unpack

import numpy as np
from gymnasium import vector
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from sparklight._state.problems import shown
from sparklight._state.values import to_integer
from sparklight.errors import SparklightError
from sparklight.gym.episodes import EnvSnapshot, Episodes, Flags, Scene, check_options, checked_seed
from sparklight.gym.plans import refusal
from sparklight.gym.task import Numbers, Task
from sparklight.world.arguments import checked
from sparklight.world.program import MAX_THREADS
from sparklight.world.world import World

MAX_WORLDS = 65_536


class VectorEnv(vector.VectorEnv[NDArray[Any], Any, NDArray[Any]]):
    """World i of `reset(seed=s)` plays exactly as an `Env` does after `reset(seed=s + i)`, for any `threads`."""

    def __init__(
        self,
        scene: Scene,
        num_envs: int,
        *,
        threads: int | None = None,
        autoreset_mode: vector.AutoresetMode | str = vector.AutoresetMode.NEXT_STEP,
        **task: Unpack[Task],
    ) -> None:
        self.num_envs = checked("num_envs", to_integer, num_envs, 1, 2**63)
        if self.num_envs > MAX_WORLDS:
            raise SparklightError("E_LIMIT", f"num_envs is at most {MAX_WORLDS:,}, not {self.num_envs:,}")
        threads = _cores() if threads is None else checked("threads", to_integer, threads, 1, MAX_THREADS)
        self._mode = _autoreset_mode(autoreset_mode)
        episodes = self._episodes = Episodes(scene, self.num_envs, threads, task)
        self._lock = threading.RLock()  # A step lets go of the GIL.
        self.single_action_space, self.single_observation_space = episodes.controls.space, episodes.sensors.space
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.metadata, self.render_mode = episodes.metadata | {"autoreset_mode": self._mode}, episodes.render_mode

    @property
    def python_reason(self) -> str | None:
        """None while a step is one native call. Otherwise, why the worlds are stepped one by one in Python."""
        return self._episodes.worlds.python_reason

    def world(self, index: int) -> World:
        """A copy of one world as it is now."""
        with self._lock:
            return self._episodes.worlds.caught_up(checked("index", to_integer, index, 0, self.num_envs - 1)).clone()

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[Any], dict[str, Any]]:
        """`options={"reset_mask": flags}` resets only some worlds."""
        check_options(options, ("reset_mask",))
        seeds = self._seeds(seed)
        with self._lock:
            rows = self._rows_in(options["reset_mask"]) if options else np.arange(self.num_envs)
            super().reset(seed=seeds[0])
            self._episodes.start(rows, [seeds[row] for row in rows], self.np_random)
            return self._episodes.observe(), self._info()

    def step(self, actions: Any) -> tuple[NDArray[Any], Numbers, Flags, Flags, dict[str, Any]]:
        episodes = self._episodes
        with self._lock:
            outcome = episodes.step(actions, (self.num_envs,), self._mode)
            final = self._restart_now() if self._mode is vector.AutoresetMode.SAME_STEP else {}
            return episodes.observe(), *outcome, self._info() | final

    def render(self) -> Any:
        with self._lock:
            return self._episodes.render()

    def snapshot(self) -> EnvSnapshot:
        """Every world, its episode so far, and all that decides the episodes to come."""
        with self._lock:
            return self._episodes.snapshot(self.np_random)

    def restore(self, snapshot: EnvSnapshot) -> None:
        """Goes back, or forward, to a snapshot of this environment or of one made alike."""
        with self._lock:
            self._episodes.restore(snapshot, self.np_random)

    def clone(self) -> Self:
        """An environment with the same state and future."""
        return copy.deepcopy(self)

    def __copy__(self) -> Self:
        return self.clone()

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:  # The worlds are copied here, since a pickle would read them after the lock has gone.
            state = vars(self) | {"_episodes": copy.deepcopy(self._episodes)}
        del state["_lock"]
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.RLock())

    def _info(self, flags: Flags | None = None) -> dict[str, Any]:
        """In Gymnasium's form, where `_name` says which worlds have `name`."""
        info: dict[str, Any] = self._episodes.sensors.info(self._episodes.values)
        return info | {f"_{name}": np.ones(self.num_envs, np.bool_) if flags is None else flags.copy() for name in info}

    def _restart_now(self) -> dict[str, Any]:
        """Returns what `info` says of the episodes that ended."""
        ended = self._episodes.are_over.copy()
        rows = np.flatnonzero(ended)
        if not len(rows):
            return {}
        last = np.full(self.num_envs, None, object)
        last[rows] = np.fromiter(self._episodes.observe(rows), object, len(rows))
        final = {"final_obs": last, "_final_obs": ended, "final_info": self._info(ended), "_final_info": ended.copy()}
        self._episodes.start(rows, [], self.np_random)
        return final

    def _seeds(self, seed: Any) -> list[int | None]:
        if not isinstance(seed, list | tuple | range) and not np.ndim(seed):
            first = checked_seed(seed)
            return [None if first is None else (first + row) % 2**64 for row in range(self.num_envs)]
        if len(seed) != self.num_envs:
            raise refusal(f"seed: a list must have {self.num_envs}, one for each world, not {len(seed)}")
        return [checked_seed(each) for each in seed]

    def _rows_in(self, mask: Any) -> NDArray[np.intp]:
        if not isinstance(mask, np.ndarray) or mask.dtype != np.bool_ or mask.shape != (self.num_envs,):
            raise refusal(f"reset_mask: expected an array of {self.num_envs} bools, not {shown(mask)}")
        if not mask.all():
            self._episodes.require_running("reset_mask")
        return np.flatnonzero(mask)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _autoreset_mode(mode: Any) -> vector.AutoresetMode:
    try:
        return vector.AutoresetMode(mode)
    except ValueError:
        names = ", ".join(f'"{each.value}"' for each in vector.AutoresetMode)
        raise refusal(f"autoreset_mode: expected one of {names}, not {shown(mode)}") from None
