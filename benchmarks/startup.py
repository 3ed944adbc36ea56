"""The CPU time of a whole process that imports Sparklight or asks for help. It needs a Unix."""

import os
import resource
import subprocess
import sys
import tempfile

from targets import Scoreboard

from sparklight.cli.listing import COMMANDS

ROUNDS, MOST_MS = 5, 100

FOR_COMPARISON = {
    "Python alone": ["-c", "pass"],
    "import sparklight, and make a World": ["-c", "import sparklight; sparklight.World()"],
}
WITH_TARGETS = {
    "import sparklight": ["-c", "import sparklight"],
    "sparklight --help": ["-m", "sparklight", "--help"],
    **{f"sparklight {name} --help": ["-m", "sparklight", name, "--help"] for name in COMMANDS},
}


def cpu_ms(arguments: list[str], environment: dict[str, str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, *arguments], env=environment, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) * 1e3


def measure_startup(board: Scoreboard) -> None:
    """The first round leaves compiled bytecode, which pip gives every installation."""
    with tempfile.TemporaryDirectory() as cache:
        environment = {**os.environ, "PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
        runs = FOR_COMPARISON | WITH_TARGETS
        rounds = [{label: cpu_ms(words, environment) for label, words in runs.items()} for _ in range(ROUNDS)]
    best = {label: min(each[label] for each in rounds) for label in runs}
    for label in FOR_COMPARISON:
        print(f"{'':7}{label:52}{best[label]:10.4g}")
    for label in WITH_TARGETS:
        board.at_most(label, best[label], MOST_MS)


if __name__ == "__main__":
    scores = Scoreboard()
    measure_startup(scores)
    scores.exit()
