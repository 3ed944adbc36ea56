"""A step of the colony sample, with its 10,000 ants: `python benchmarks/colony.py`. Exit 1 on a miss."""

import statistics
import time
from pathlib import Path

from targets import Scoreboard

import sparklight as sl

SCENE = Path(__file__).parents[1] / "samples" / "colony" / "scenes" / "main.scene.json"
ROUNDS, FRAMES = 7, 900


def step_times(world: sl.World) -> list[float]:
    """In ms, while the scout is sent from heap to heap."""
    times = []
    world.reset()
    world.step(60)
    for frame in range(FRAMES):
        world.set_action("next", frame % 200 == 0)
        world.set_action("send", frame % 200 == 1)
        start = time.thread_time()
        world.step()
        times.append(1000 * (time.thread_time() - start))
    return times


def main() -> None:
    world = sl.World.load(SCENE)
    rounds = [step_times(world) for _ in range(ROUNDS)]
    means, times = sorted(map(statistics.mean, rounds)), [each for one in rounds for each in one]
    colony, board = world.get("/resources/Colony"), Scoreboard()
    detail = "{ants:,} ants, {born:,} born, {died:,} died".format(**colony)
    board.at_most("the colony's mean step, in ms", statistics.median(means), 4, detail)
    print(f"the {ROUNDS} rounds' means go from {means[0]:.2f} to {means[-1]:.2f} ms")
    print(f"median {statistics.median(times):.2f} ms, 99th percentile {statistics.quantiles(times, n=100)[-1]:.2f} ms")
    board.exit()


if __name__ == "__main__":
    main()
