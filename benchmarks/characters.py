"""Times a step with 1,000 characters on a tiled level: `python benchmarks/characters.py`."""

import statistics
import time
from typing import Any

import numpy as np

import sparklight as sl

SHAPES: dict[str, dict[str, Any]] = {
    "capsule": {"shape": "capsule", "radius": 0.4, "length": 0.8},
    "box": {"shape": "box", "size": [0.8, 1.6]},
}
A_FLOOR, SPACING = 50, 4


def crowded_level(count: int, shape: str) -> sl.World:
    """Floors of 1 m tiles, of which every fifth is a stair."""
    world = sl.World()
    for floor in range(count // A_FLOOR):
        for tile in range(-SPACING, SPACING * (A_FLOOR + 1)):
            position = (tile, 6 * floor + (0.2 if tile % 5 == 0 else 0))
            world.spawn(None, [sl.Transform(position=position), sl.Collider(shape="box", size=(1, 1))])
        for place in range(A_FLOOR):
            position = (SPACING * place, 6 * floor + 1.6)
            world.spawn(None, [sl.Transform(position=position), sl.Collider(**SHAPES[shape]), sl.Character()])
    world.step(60)
    return world


def measure(count: int = 1000, shape: str = "capsule", speed: float = 3) -> float:
    """The median milliseconds a step, while all walk to and fro."""
    world, seconds = crowded_level(count, shape), []
    for frame in range(240):
        velocities = np.tile([speed if frame // 30 % 2 else -speed, 0.0], (count, 1))
        world.set_column(sl.Character, "velocity", velocities)
        start = time.perf_counter()
        world.step()
        seconds.append(time.perf_counter() - start)
    assert world.column(sl.Character, "grounded").all()
    return 1000 * statistics.median(seconds)


if __name__ == "__main__":
    for shape in SHAPES:
        walking, standing = measure(shape=shape), measure(shape=shape, speed=0)
        print(f"{shape:8} walking {walking:5.2f} ms, standing {standing:5.2f} ms")
