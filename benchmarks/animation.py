"""Times a step of 10,000 animated entities: `python benchmarks/animation.py`."""

import statistics
import time

import sparklight as sl

COUNT = 10_000
RUN = {"run": {"frames": [0, 1, 2, 3], "fps": 12}}
SWAY = {"sway": {"tracks": {"Transform/position": [[0, [0, 0]], [1, [2, 1]], [2, [0, 3]]]}, "ease": "in_out_quad"}}


def tween(path: str, to: object, ease: str = "linear") -> dict[str, object]:
    return {"Tween": {"path": path, "to": to, "duration": 3, "mode": "ping_pong", "ease": ease}}


# Each has its dimensions, the component that is timed, and what else its entities need.
CASES = {
    "sprite clips": (2, {"Animation": {"clips": RUN, "clip": "run", "frame_size": [16, 16]}}, {"Sprite": {}}),
    "keyframed positions": (2, {"Animation": {"clips": SWAY, "clip": "sway"}}, {"Sprite": {}}),
    "colour tweens": (2, tween("Sprite/color", "#ff000000"), {"Sprite": {}}),
    "position tweens": (2, tween("Transform/position", [5, 5], "out_cubic"), {"Sprite": {}}),
    "the same, by a sine": (2, tween("Transform/position", [5, 5], "in_out_sine"), {"Sprite": {}}),
    "quaternion tweens": (3, tween("Transform/rotation", [0, 0.8, 0, 0.6]), {"Transform": {}}),
    "timers": (2, {"Timer": {"duration": 60, "repeat": True}}, {}),
}


def measure(case: str, count: int = COUNT) -> float:
    """The median milliseconds a step. The entities are out of step with each other."""
    dimensions, timed, others = CASES[case]
    entities = [
        {"components": others | {name: {**values, "time": index / count} for name, values in timed.items()}}
        for index in range(count)
    ]
    world, seconds = sl.World({"version": 1, "dimensions": dimensions, "entities": entities}), []
    for _ in range(201):
        start = time.perf_counter()
        world.step()
        seconds.append(time.perf_counter() - start)
    return 1000 * statistics.median(seconds)


if __name__ == "__main__":
    for name in CASES:
        print(f"{COUNT:,} {name:20} {measure(name):6.3f} ms")
