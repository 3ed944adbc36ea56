"""One-step requests to a real server, one at a time: `python benchmarks/bridge.py`. Exit 1 on a miss."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from targets import Scoreboard

import sparklight as sl

SCENE = Path(__file__).parents[1] / "samples" / "platformer" / "scenes" / "river.scene.json"
ROUNDS, REQUESTS = 15, 2000
ECHO = """
import socket
server = socket.create_server(("127.0.0.1", 0))
print('{"port": %d}' % server.getsockname()[1], flush=True)
driver = server.accept()[0]
while driver.recv(4096):
    driver.sendall(b'{"ok": true}\\n')
"""


def rate(game: sl.Bridge) -> float:
    """The hero runs to and fro, and jumps."""
    game.reset()
    start = time.perf_counter()
    for index in range(REQUESTS):
        game.step(held=["D" if index % 40 < 20 else "A"], tap=["Space"] * (index % 50 == 0))
    return REQUESTS / (time.perf_counter() - start)


@contextmanager
def connected(*words: str) -> Iterator[sl.Bridge]:
    with subprocess.Popen([sys.executable, *words], stdout=subprocess.PIPE) as server:
        try:
            with sl.Bridge.connect(json.loads(server.stdout.readline())["port"]) as game:
                yield game
        finally:
            server.terminate()


def main() -> None:
    with connected("-m", "sparklight", "serve", str(SCENE), "--port", "0") as game, connected("-c", ECHO) as echo:
        rates, ceilings = zip(*((rate(game), rate(echo)) for _ in range(ROUNDS)), strict=True)
    print(f"to a Python server that does nothing: {statistics.median(ceilings):,.0f} a second")
    board = Scoreboard()
    spread = f"{min(rates):,.0f} to {max(rates):,.0f}"
    board.at_least("one-step requests a second", statistics.median(rates), 5000, spread)
    board.exit()


if __name__ == "__main__":
    main()
