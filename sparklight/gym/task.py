"""What users write to make a task of a scene."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Required, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sparklight.gym.dice import Dice


def _freeze(part: object, *vectors: str) -> None:
    """Controls and sensors are keys of dicts, so their vectors become tuples."""
    for name in vectors:
        if isinstance(vector := getattr(part, name), Iterable):
            object.__setattr__(part, name, tuple(vector))


@dataclass(frozen=True)
class Thrust:
    """A control: `force` times the action, at `point` or else the centre of mass. Both are in the body's frame."""

    entity: str
    force: Sequence[float]
    point: Sequence[float] | None = None

    def __post_init__(self) -> None:
        _freeze(self, "force", "point")


@dataclass(frozen=True)
class Touching:
    """A sensor: 1 while the entity touches a solid; or, given `other`, touches or overlaps that entity."""

    entity: str
    other: str | None = None


@dataclass(frozen=True)
class Ray:
    """A sensor: how far a ray from the entity's origin gets, up to `distance`. It `turns` with the entity."""

    entity: str
    direction: Sequence[float]
    distance: float
    mask: int | None = None
    turns: bool = True

    def __post_init__(self) -> None:
        _freeze(self, "direction")


@dataclass(frozen=True)
class Events:
    """A sensor: how many events of a kind there were, in all the frames of the last step."""

    kind: str
    target: str | None = None


@dataclass(frozen=True)
class Pixels:
    """The world's picture as the observation: height × width × 3 bytes, or × 1 if it is `gray`."""

    width: int
    height: int
    gray: bool = False
    camera: Mapping[str, object] | None = None


Control: TypeAlias = str | Thrust
Sensor: TypeAlias = str | Touching | Ray | Events
Sensors: TypeAlias = Mapping[str, Sensor] | Sequence[Sensor]
Numbers: TypeAlias = NDArray[np.float64]
Readings: TypeAlias = Mapping[Any, Numbers]  # By a sensor's name: a row for each world.


class Task(TypedDict, total=False):
    """The keywords that `Env` and `VectorEnv` share. Its functions work on arrays with a row for each world."""

    actions: Required[Mapping[Any, tuple[ArrayLike, ArrayLike]] | Sequence[Control] | Sequence[Mapping[Any, ArrayLike]]]
    observations: Required[Sensors | Pixels]
    info: Sensors
    reward: Callable[[Readings, NDArray[Any], Readings], ArrayLike]
    terminated: Callable[[Readings], ArrayLike]
    reset: Callable[[Dice], Mapping[str, ArrayLike]]
    frame_skip: int
    max_episode_steps: int | None
    render_mode: str | None
    render_size: tuple[int, int]
