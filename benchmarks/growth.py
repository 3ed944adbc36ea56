"""CPU time at a usual size and at ten times that: `python benchmarks/growth.py [WORD...]`. Exit 1 if one outgrows it.

Work in step with its input takes 10 times as long, and quadratic work 100 times.
"""

import gc
import sys
import tempfile
import time
from contextlib import chdir

from growth_cases import CASES, Case
from targets import Scoreboard

MOST_RATIO = 20  # The larger size outgrows the processor's caches.
TRIES = 3


def seconds(case: Case, size: int) -> float:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        work = case(size)
        gc.collect()
        start = time.process_time()
        work()
        return time.process_time() - start


def main(words: list[str]) -> None:
    board = Scoreboard()
    for name, (case, size) in CASES.items():
        if words and not any(word in name for word in words):
            continue
        seconds(case, 5)  # It imports what it needs.
        for _ in range(TRIES):  # Other work on the machine only ever slows a try.
            usual, large = seconds(case, size), seconds(case, 10 * size)
            if large / usual <= MOST_RATIO:
                break
        board.at_most(name, large / usual, MOST_RATIO, f"{10 * size:,} in {1000 * large:.0f} ms")
    board.exit()


if __name__ == "__main__":
    main(sys.argv[1:])
