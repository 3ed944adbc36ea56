"""What the harness's commands share: their output, and their exit codes. It needs only the standard library."""

import errno
import io
import os
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from typing import TextIO

from sparklight.errors import SparklightError, coding_shortages

Write = Callable[[object], None]


def run_command(work: Callable[[Write], int], output: TextIO, *, needs_reader: bool) -> int:
    """Returns the exit code. If the output's reader leaves, work that `needs_reader` stops, and other work goes on."""
    if isinstance(output, io.TextIOWrapper):  # The same bytes on every machine, so that `diff` compares them.
        output.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    try:
        with redirect_stdout(sys.stderr), coding_shortages():  # A game's scripts may print.
            return work(partial(_write, output, needs_reader))
    except SparklightError as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return 130


def _write(output: TextIO, needs_reader: bool, line: object) -> None:
    try:
        print(line, file=output, flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), output.fileno())  # Else Python's last flush would complain.
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows reports a closed pipe as EINVAL.
            print(f"E_BAD_VALUE: cannot write to standard output: {error.strerror}", file=sys.stderr)
            raise SystemExit(2) from None
        if needs_reader:
            raise SystemExit(0) from None
