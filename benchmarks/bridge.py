"""One-step requests to a real server, one at a time: `python benchmarks/bridge.py`. Exit 1 on a miss."""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

from targets import Scoreboard

import sparklight as sl

SCENE = Path(__file__).parents[1] / "samples" / "platformer" / "scenes" / "river.scene.json"
ROUNDS, REQUESTS = 9, 2000


def rate(game: sl.Bridge) -> float:
    """The hero runs to and fro, and jumps."""
    game.reset()
    start = time.perf_counter()
    for index in range(REQUESTS):
        game.step(held=["D" if index % 40 < 20 else "A"], tap=["Space"] * (index % 50 == 0))
    return REQUESTS / (time.perf_counter() - start)


def main() -> None:
    command = [sys.executable, "-m", "sparklight", "serve", str(SCENE), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            with sl.Bridge.connect(json.loads(server.stdout.readline())["port"]) as game:
                rates = [rate(game) for _ in range(ROUNDS)]
        finally:
            server.terminate()
    board = Scoreboard()
    spread = f"{min(rates):,.0f} to {max(rates):,.0f}"
    board.at_least("one-step requests a second", statistics.median(rates), 5000, spread)
    board.exit()


if __name__ == "__main__":
    main()
