"""Set a lander down gently on its pad. The actions: 0 coasts, 1 fires the main engine, 2 and 3 a side one."""

from pathlib import Path

import numpy as np

from sparklight.gym import Dice, Readings, Task, Thrust, Touching

SCENE = Path(__file__).with_name("lander.scene.json")

PARTS = {"Lander": (0, 10), "LeftLeg": (-0.7, 9.4), "RightLeg": (0.7, 9.4)}
PAD = np.array([0, 1])  # Where the lander's origin is when it stands in the middle.
FUEL = np.array([0, 0.1, 0.02, 0.02])

MAIN = Thrust("Lander", force=(0, 50))
SIDE = Thrust("Lander", force=(6, 0), point=(0, 0.5))


def reset(dice: Dice) -> dict[str, np.ndarray]:
    shift, velocity = dice.uniform((-4, -1), (4, 1)), dice.uniform((-2, -2), (2, 0))
    edits = {f"/entities/{part}/Transform/position": shift + place for part, place in PARTS.items()}
    return edits | {f"/entities/{part}/Body/velocity": velocity for part in PARTS}


def length(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(vectors[:, 0] ** 2 + vectors[:, 1] ** 2)


def has_crashed(now: Readings) -> np.ndarray:
    return (now["hull"] > 0) | (length(now["position"]) > 16)


def has_stopped(now: Readings) -> np.ndarray:
    return (now["left_foot"] * now["right_foot"] > 0) & (length(now["velocity"]) < 0.1)


def has_landed(now: Readings) -> np.ndarray:
    return has_stopped(now) & (np.abs(now["position"][:, 0]) < 2) & ~has_crashed(now)


def promise(now: Readings) -> np.ndarray:
    """Higher when it is near the pad, slow and upright."""
    return -10 * length(now["position"] - PAD) - 10 * length(now["velocity"]) - 50 * np.abs(now["angle"])


def reward(before: Readings, action: np.ndarray, after: Readings) -> np.ndarray:
    impact = length(before["velocity"]) * (after["left_foot"] + after["right_foot"] > 0)
    ending = 100.0 * has_landed(after) - 100.0 * has_crashed(after)
    return promise(after) - promise(before) - FUEL[action] - 5 * np.maximum(impact - 1.5, 0) ** 2 + ending


def terminated(now: Readings) -> np.ndarray:
    return has_crashed(now) | has_stopped(now)


TASK: Task = {
    "actions": [{}, {MAIN: 1}, {SIDE: -1}, {SIDE: 1}],
    "observations": {
        "position": "/entities/Lander/Transform/position",
        "velocity": "/entities/Lander/Body/velocity",
        "angle": "/entities/Lander/Transform/rotation",
        "spin": "/entities/Lander/Body/angular_velocity",
        "left_foot": Touching("LeftLeg"),
        "right_foot": Touching("RightLeg"),
    },
    "info": {"hull": Touching("Lander")},
    "reward": reward,
    "terminated": terminated,
    "reset": reset,
    "frame_skip": 2,
    "max_episode_steps": 400,
}
