"""Scenes as Gymnasium environments: one world, or many in one native call. It needs the extra `gym`."""

from importlib.util import find_spec

if find_spec("gymnasium") is None:
    raise ModuleNotFoundError('sparklight.gym needs Gymnasium: pip install "sparklight[gym]"', name="gymnasium")

from sparklight.gym.dice import Dice
from sparklight.gym.env import Env
from sparklight.gym.episodes import EnvSnapshot
from sparklight.gym.task import Events, Pixels, Ray, Readings, Task, Thrust, Touching
from sparklight.gym.vector import VectorEnv

__all__ = [
    "Dice",
    "Env",
    "EnvSnapshot",
    "Events",
    "Pixels",
    "Ray",
    "Readings",
    "Task",
    "Thrust",
    "Touching",
    "VectorEnv",
]
