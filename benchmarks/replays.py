"""What recording, seeking and --jobs cost: `python benchmarks/replays.py`. Exit 1 on a miss.

It needs two quiet cores.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from random import Random

from targets import Scoreboard

import sparklight as sl

SAMPLES = Path(__file__).resolve().parents[1] / "samples"
BREAKOUT = SAMPLES / "breakout/scenarios/breakout-clears-bricks.scenario.json"
HOUR = 60 * 60 * 60


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def score_recording(board: Scoreboard, out: Path) -> None:
    def play(record: bool) -> float:
        return seconds(lambda: sl.run_file(BREAKOUT, out=out, render=False, record=record))

    def pair(is_reversed: bool) -> tuple[float, float]:
        return (play(True), play(False))[::-1] if is_reversed else (play(False), play(True))

    # In a fixed order, the garbage collector's full passes can fall on the same side in every pair.
    dice = Random(0)
    pairs = [pair(dice.random() < 0.5) for _ in range(301)]  # With 101, the median moves by a fifth.
    plain = statistics.median(each[0] for each in pairs)
    extra = statistics.median(recorded / played - 1 for played, recorded in pairs)
    board.at_most("breakout's replay, in kB", next(out.rglob("run.replay")).stat().st_size / 1000, 150)
    board.at_most("recording, in % over playing", 100 * extra, 15, f"playing takes {plain * 1000:.0f} ms")


def record_an_hour(file: Path) -> None:
    """Game after game, with a bot at the paddle."""
    world = sl.World.load(SAMPLES / "breakout/scenes/main.scene.json", seed=1)
    with sl.record(world, file):
        for frame in range(HOUR):
            if world.get("/resources/Game/phase") in ("WON", "LOST"):
                world.load_scene("main.scene.json")
                world.set("/resources/Game", {})
            offset = (0.5, -0.7, 0, 0.8, -0.4)[frame // 97 % 5]
            world.set_action("serve", frame % 60 == 0)
            world.set("/entities/Paddle/Paddle/target_x", world.get("/entities/Ball/Transform/position/0") + offset)
            world.step()


def score_seeking(board: Scoreboard, file: Path) -> None:
    record_an_hour(file)
    opening, replay, dice = seconds(lambda: sl.Replay(file)), sl.Replay(file), Random(0)
    hashes, times = replay.hashes(), []
    for frame in (dice.choice(replay.keyframes[1:]) - 1 for _ in range(40)):  # Each is the furthest from a keyframe.
        start = time.perf_counter()
        world = replay.seek(frame)
        times.append(1000 * (time.perf_counter() - start))
        assert world.hash() == hashes[frame]
    detail = (
        f"median {statistics.median(times):.0f}; opening {file.stat().st_size / 1e6:.1f} MB takes {opening * 1000:.0f}"
    )
    board.at_most("the slowest of 40 seeks in an hour, in ms", max(times), 100, detail)


def score_jobs(board: Scoreboard, folder: Path) -> None:
    scenario = json.loads(BREAKOUT.read_text("utf-8")) | {"scene": str(SAMPLES / "breakout/scenes/main.scene.json")}
    count = round(5 / seconds(lambda: sl.run_file(BREAKOUT, out=folder / "out", render=False))) * 2
    for index in range(count):
        file = folder / "scenarios" / str(index % 2) / f"{index}.scenario.json"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(scenario | {"name": f"game-{index}"}), "utf-8")

    def run(*commands: list[str]) -> float:
        start, quiet = time.perf_counter(), subprocess.DEVNULL
        program = [sys.executable, "-m", "sparklight", "run", "--no-render", "--out", str(folder / "out")]
        running = [subprocess.Popen([*program, *each], stdout=quiet, stderr=quiet) for each in commands]
        assert {each.wait() for each in running} == {0}
        return time.perf_counter() - start

    whole, halves = str(folder / "scenarios"), [[str(folder / "scenarios" / each)] for each in "01"]
    rounds = [(run([whole]), run(*halves), run([whole, "--jobs", "2"])) for _ in range(3)]
    alone, apart, jobs = map(statistics.median, zip(*rounds, strict=True))
    detail = f"{alone:.1f} s of scenarios: {alone / jobs:.2f}× and {alone / apart:.2f}×"
    board.at_least("--jobs 2, in % of two processes' speed-up", 100 * apart / jobs, 85, detail)


def main() -> None:
    board = Scoreboard()
    with tempfile.TemporaryDirectory() as folder:
        score_recording(board, Path(folder, "recorded"))
        score_seeking(board, Path(folder, "hour.replay"))
        score_jobs(board, Path(folder))
    board.exit()


if __name__ == "__main__":
    main()
