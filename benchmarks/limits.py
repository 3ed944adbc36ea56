"""Input past each stated limit must be refused quickly, in little memory: `python benchmarks/limits.py [WORD...]`.

Each case runs in a fork, under caps on address space and CPU time, so it needs Linux. Exit 1 on a miss.
"""

import os
import resource
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path

from limit_cases import Case, cases
from targets import Scoreboard

MOST_SECONDS, MOST_MORE_BYTES = 2, 512 << 20


def attempt(case: Case) -> str:
    """The seconds that it took, and what it said."""
    refused = case.make()
    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * os.sysconf("SC_PAGE_SIZE")
    start = time.process_time()
    resource.setrlimit(resource.RLIMIT_AS, (in_use + MOST_MORE_BYTES,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (int(start) + 4 * MOST_SECONDS,) * 2)
    try:
        refused()
    except Exception as error:
        seconds, said = time.process_time() - start, str(error)
        is_right = case.says in said and "out of memory" not in said
        return f"{seconds if is_right else 'inf'} {getattr(error, 'code', type(error).__name__)}: ...{said[-60:]!r}"
    return "inf it was accepted"


def in_a_fork(case: Case) -> str:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        answer = Path("answer")
        answer.write_text("inf it was stopped")
        if (child := os.fork()) == 0:
            try:
                answer.write_text(attempt(case), "utf-8")
            except Exception as error:
                answer.write_text(f"inf {error!r}", "utf-8")
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        return answer.read_text("utf-8")


def main(words: list[str]) -> None:
    board = Scoreboard()
    for case in cases():
        if not words or any(word in case.name for word in words):
            seconds, _, said = in_a_fork(case).partition(" ")
            board.at_most(f"{case.name}, in s", float(seconds), MOST_SECONDS, said)
    board.exit()


if __name__ == "__main__":
    main(sys.argv[1:])
