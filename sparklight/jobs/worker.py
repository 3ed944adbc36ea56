"""A worker process. Tasks come on its standard input, and results leave on its standard output."""

import os
import pickle
import sys
import traceback
from contextlib import suppress

from sparklight.errors import SparklightError


def main() -> None:
    tasks, results, home = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"), os.getcwd()  # noqa: PTH109
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # Whatever a game prints.
    while True:
        try:
            task = pickle.load(tasks)
        except EOFError:
            os._exit(0)  # A game's threads must not keep the process.
        sys.stdout = sys.stderr = open(2, "w", 1, errors="backslashreplace", closefd=False)  # noqa: SIM115
        try:
            answer = True, task.run()
        except SparklightError as error:
            answer = False, error
        except Exception:
            answer = False, RuntimeError(f"in a worker:\n{traceback.format_exc()}")
        with suppress(OSError, ValueError):
            sys.stdout.flush()
            os.chdir(home)
        try:
            pickle.dump(answer, results)
            results.flush()
        except BrokenPipeError:  # Whoever asked has been killed.
            os._exit(0)


if __name__ == "__main__":
    main()
