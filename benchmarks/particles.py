"""100,000 particles, with births and deaths in every step: `python benchmarks/particles.py`. Exit 1 on a miss."""

import statistics
import time
from collections.abc import Callable

from targets import Scoreboard

import sparklight as sl

COUNT = 100_000


def fountains(emitters: int, dimensions: int) -> sl.World:
    """They live for a second on average, so about 1,667 die and as many are born in each step."""
    world = sl.World({"version": 1, "dimensions": dimensions})
    pull = (0, -10, 0)[:dimensions]
    for _ in range(emitters):
        fields = {"lifetime": (0.5, 1.5), "speed": (2, 12), "spread": 1, "drag": 0.5, "end_color": "#ff000000"}
        world.spawn(None, [sl.Emitter(rate=COUNT / emitters, acceleration=pull, size=0.1, **fields)])
    world.step(180)
    return world


def milliseconds(call: Callable[[], object], rounds: int) -> float:
    times = []
    for _ in range(rounds):
        start = time.thread_time()
        call()
        times.append(time.thread_time() - start)
    return 1000 * statistics.median(times)


def main() -> None:
    board = Scoreboard()
    for emitters in (1, 100):
        world = fountains(emitters, 2)
        alive = world.column(sl.Emitter, "alive").sum()
        board.at_most(f"a step of {emitters} emitters, in ms", milliseconds(world.step, 500), 0.4, f"{alive:,} alive")
    print(f"a 640×360 picture of them: {milliseconds(lambda: sl.render_frame(world, 640, 360), 20):.1f} ms")
    print(f"a step in 3D: {milliseconds(fountains(1, 3).step, 500):.2f} ms")
    board.exit()


if __name__ == "__main__":
    main()
