"""Set a lander down gently on its pad. The actions: 0 coasts, 1 fires the main engine, 2 and 3 a side one."""

from pathlib import Path

import numpy as np

from sparklight.gym import Dice, Events, Readings, Task, Thrust, Touching

SCENE = Path(__file__).with_name("lander.scene.json")

PARTS = {"Lander": (0, 10), "LeftLeg": (-0.7, 9.4), "RightLeg": (0.7, 9.4)}
PAD = np.array([0, 1])  # Where the lander's origin is when it stands in the middle.
FUEL = np.array([0, 0.1, 0.03, 0.03])

MAIN = Thrust("Lander", force=(0, 50))
SIDE = Thrust("Lander", force=(20, 0), point=(0, -0.1))


def reset(dice: Dice) -> dict[str, np.ndarray]:
    shift, velocity = dice.uniform((-4, -1), (4, 1)), dice.uniform((-2, -2), (2, 0))
    edits = {f"/entities/{part}/Transform/position": shift + place for part, place in PARTS.items()}
    return edits | {f"/entities/{part}/Body/velocity": velocity for part in PARTS}


def length(vectors: np.ndarray) -> np.ndarray:
    x, y = vectors.T
    return np.sqrt(x * x + y * y)


def has_crashed(now: Readings) -> np.ndarray:
    return (now["hull"] > 0) | (length(now["position"]) > 16)


def has_stopped(now: Readings) -> np.ndarray:
    return (now["left_foot"] * now["right_foot"] > 0) & (length(now["velocity"]) < 0.1)


def trouble(now: Readings) -> np.ndarray:
    """Lower when it is near the pad, slow and upright."""
    return length(now["position"] - PAD) + length(now["velocity"]) + 5 * np.abs(now["angle"])


def reward(before: Readings, action: np.ndarray, after: Readings) -> np.ndarray:
    prize = np.maximum(150 - 30 * np.abs(after["position"][:, 0]), 0)
    ending = np.where(has_crashed(after), -100, prize * has_stopped(after))
    impact = length(before["velocity"]) * (after["bumps"] > 0)
    return 10 * (trouble(before) - trouble(after)) - FUEL[action] - 20 * impact + ending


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
    "info": {"hull": Touching("Lander"), "bumps": Events("collision_begin")},
    "reward": reward,
    "terminated": terminated,
    "reset": reset,
    "frame_skip": 2,
    "max_episode_steps": 400,
}
