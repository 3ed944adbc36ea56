"""Walk along x on four legs. The actions are the angles that the eight servos pull toward."""

from pathlib import Path

import numpy as np

from sparklight.gym import Dice, Readings, Task, Touching

SCENE = Path(__file__).with_name("walker.scene.json")

LEGS = ("FrontLeft", "FrontRight", "BackLeft", "BackRight")
JOINTS = [leg + joint for leg in LEGS for joint in ("Hip", "Knee")]
SECONDS_A_STEP = 3 / 60


def reset(dice: Dice) -> dict[str, np.ndarray]:
    return {"/entities/Torso/Body/velocity": dice.uniform((-0.5, 0, -0.5), (0.5, 0, 0.5))}


def has_fallen(now: Readings) -> np.ndarray:
    x, _, z, _ = now["rotation"].T
    uprightness = 1 - 2 * (x * x + z * z)
    return (now["height"] < 0.35) | (uprightness < 0.6)


def reward(before: Readings, action: np.ndarray, after: Readings) -> np.ndarray:
    speed = (after["distance"] - before["distance"]) / SECONDS_A_STEP
    return speed - 0.02 * np.square(action).sum(axis=1) - 10.0 * has_fallen(after)


TASK: Task = {
    "actions": {f"/entities/{joint}/Joint/spring/target": (-0.8, 0.8) for joint in JOINTS},
    "observations": {
        "height": "/entities/Torso/Transform/position/1",
        "rotation": "/entities/Torso/Transform/rotation",
        "velocity": "/entities/Torso/Body/velocity",
        "spin": "/entities/Torso/Body/angular_velocity",
        **{
            f"{joint}.{field}": f"/entities/{joint}/Joint/{field}"
            for joint in JOINTS
            for field in ("position", "speed")
        },
        **{f"{leg}.foot": Touching(f"{leg}Shin", "Ground") for leg in LEGS},
    },
    "info": {"distance": "/entities/Torso/Transform/position/0"},
    "reward": reward,
    "terminated": has_fallen,
    "reset": reset,
    "frame_skip": 3,
    "max_episode_steps": 160,
}
