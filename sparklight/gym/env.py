"""One world as a Gymnasium environment."""

import copy
from typing import Any, Self, Unpack

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray

from sparklight.gym.episodes import EnvSnapshot, Episodes, Scene, check_options, checked_seed
from sparklight.gym.task import Task
from sparklight.world.world import World


class Env(gymnasium.Env[NDArray[Any], Any]):
    """`scene` is a file, a dict, or a World, whose present state every episode starts from."""

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"]}  # noqa: RUF012

    def __init__(self, scene: Scene, **task: Unpack[Task]) -> None:
        episodes = self._episodes = Episodes(scene, 1, None, task)
        self.action_space, self.observation_space = episodes.controls.space, episodes.sensors.space
        self.metadata, self.render_mode = episodes.metadata, episodes.render_mode

    @property
    def world(self) -> World:
        """The live world, to read, edit, draw or record."""
        return self._episodes.worlds.each[0]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[Any], dict[str, Any]]:
        check_options(options, ())
        seed = checked_seed(seed)
        super().reset(seed=seed)
        self._episodes.start(np.arange(1), [seed], self.np_random)
        return self._episodes.observe()[0], self._info()

    def step(self, action: Any) -> tuple[NDArray[Any], float, bool, bool, dict[str, Any]]:
        rewards, terminated, truncated = self._episodes.step(action, (), AutoresetMode.DISABLED)
        return self._episodes.observe()[0], float(rewards[0]), bool(terminated[0]), bool(truncated[0]), self._info()

    def render(self) -> Any:
        frames = self._episodes.render()
        return None if frames is None else frames[0]

    def snapshot(self) -> EnvSnapshot:
        """The world, the episode so far, and all that decides the episodes to come."""
        return self._episodes.snapshot(self.np_random)

    def restore(self, snapshot: EnvSnapshot) -> None:
        """Goes back, or forward, to a snapshot of this environment or of one made alike."""
        self._episodes.restore(snapshot, self.np_random)

    def clone(self) -> Self:
        """An environment with the same state and future."""
        return copy.deepcopy(self)

    def __copy__(self) -> Self:
        return self.clone()

    def _info(self) -> dict[str, Any]:
        return {name: rows[0] for name, rows in self._episodes.sensors.info(self._episodes.values).items()}
