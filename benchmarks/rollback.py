"""What a rollback costs, and what two players send: `python benchmarks/rollback.py`. Exit 1 on a miss."""

import runpy
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

import courses
import courses_3d
from racers import sparklight_world
from targets import Scoreboard

import sparklight as sl
from sparklight import net
from sparklight.net.inputs import Entry, Inputs
from sparklight.net.timeline import Timeline

RACING = Path(__file__).resolve().parents[1] / "samples" / "racing"
DEPTH, ROUNDS, FRAMES = 8, 40, 1800
COURSES = {
    "a 2D pyramid": lambda: courses.pyramid(45),
    "a 2D heap": lambda: courses.heap(1000),
    "3D cubes in a tumbler": courses_3d.tumbler,
}
LINKS = {
    "a perfect link": {},
    "100 ms, 10% loss": {"latency_ms": 100, "jitter_ms": 20, "loss": 0.1},
    "300 ms, 30% loss": {"latency_ms": 300, "jitter_ms": 50, "loss": 0.3},
}


def cpu_seconds(call: Callable[[], object]) -> float:
    start = time.thread_time()
    call()
    return time.thread_time() - start


def score_rollback(board: Scoreboard, title: str, course: courses.Course) -> None:
    """A session's own rollback, with its snapshot and hash of each frame, against a twin that only steps."""
    world, stats = sparklight_world(course), net.Stats()
    world.step(30)
    twin, timeline = world.clone(), Timeline(world, stats)
    timeline.inputs = Inputs(1, world.frame)
    ratios, steps = [], []
    for number in range(ROUNDS):
        late = Entry(0, timeline.frame, (("move", float(number)),))
        for _ in range(DEPTH):
            timeline.step()
        timeline.inputs.add(late)
        rollback = cpu_seconds(timeline.correct)
        timeline.inputs.mark(0, timeline.frame)
        timeline.confirm()
        timeline.forget_before(timeline.frame)

        twin.set_action("move", number)
        steps.append(cpu_seconds(partial(twin.step, DEPTH)) / DEPTH)
        ratios.append(rollback / steps[-1])
    awake = sum(body.awake for _, body in world.query(sl.Body))
    assert world.hash() == twin.hash() and stats.resimulated_frames == ROUNDS * DEPTH and awake >= 1000
    detail = f"{awake:,} awake, {statistics.median(steps) * 1e6:.0f} µs a step"
    board.at_most(f"{DEPTH} frames of {title}, in steps", statistics.median(ratios), 10, detail)


def score_traffic(board: Scoreboard, title: str, link: net.Link, controls: Callable[[sl.World, int], dict]) -> None:
    match = net.LocalMatch(partial(sl.World.load, RACING / "scenes/main.scene.json"), 2, link, max_rollback=40)
    for _ in range(FRAMES):
        for player, peer in enumerate(match.peers):
            for name, value in controls(peer.simulation, player).items():
                match.set_action(name, value, player)
        match.step()
    match.settle()
    most = max(peer.stats.bytes_sent for peer in match.peers)
    board.at_most(f"{title}, in kB/s", most / link.time / 1000, 4, f"{FRAMES / link.time:.0f} frames a second")


def main() -> None:
    board, dice = Scoreboard(), Random(0)
    for title, course in COURSES.items():
        score_rollback(board, title, course())
    hands = {
        "a race": runpy.run_path(str(RACING / "scripts/pilot.py"))["controls"],
        "two restless axes": lambda *_: {name: dice.randint(-256, 256) / 256 for name in ("steer", "throttle")},
    }
    for hand, controls in hands.items():
        for name, faults in LINKS.items():
            score_traffic(board, f"{hand}, {name}", net.Link(**faults), controls)
    board.exit()


if __name__ == "__main__":
    main()
