"""The `digest` command, on the standard library alone, so that it also runs where click does not."""

import argparse
import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import TextIO

from sparklight.errors import SparklightError
from sparklight.harness.shell import Write, run_command


def _parser(program: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        program,
        description="Print `<label> <chain digest>` for each built-in case, generated scene and scenario.",
        epilog="Exit 0: done. 1: the traces differ. 2: bad input, or a case that stopped with an error.",
        allow_abbrev=False,
    )
    parser.add_argument("paths", nargs="*", metavar="PATH", help="A scenario, a folder of them, or a replay.")
    parser.add_argument("--fuzz", type=int, default=0, metavar="N", help="Add N generated scenes.")
    parser.add_argument("--threads", type=int, default=1, metavar="N", help="Step each world on N threads.")
    parser.add_argument("--list", action="store_true", help="Print the labels, and run nothing.")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--only", action="append", default=[], metavar="LABEL", help="Only these cases. Takes commas and a final *."
    )
    mode.add_argument("--locate", metavar="LABEL", help="Print a trace: every frame's region hashes.")
    mode.add_argument("--compare", nargs=2, metavar="FILE", help="Name the first frame and region that differ.")
    return parser


def main(arguments: Sequence[str] | None, program: str, claim_output: Callable[[], TextIO] = lambda: sys.stdout) -> int:
    """Runs the command, and returns its exit code."""
    options = _parser(program).parse_intermixed_args(arguments)
    return run_command(partial(_run, options), claim_output(), needs_reader=not options.compare)


def _run(options: argparse.Namespace, write: Write) -> int:
    from sparklight.harness import compare_traces, find_cases, run_case, write_trace

    if options.compare:
        divergence = compare_traces(*options.compare)
        write(divergence or "the traces agree")
        return 1 if divergence else 0
    is_trace = options.locate is not None
    labels = [options.locate] if is_trace else [label for given in options.only for label in given.split(",")]
    cases = find_cases(labels, fuzz=options.fuzz, scenarios=options.paths)
    if is_trace and len(cases) > 1:
        raise SparklightError("E_BAD_VALUE", f'--locate takes one case, and "{options.locate}" matches {len(cases)}')
    status = 0
    for case in cases:
        try:
            if options.list:
                write(case.label)
            elif is_trace:
                write_trace(case, write, threads=options.threads)
            else:
                write(run_case(case, threads=options.threads))
        except SparklightError as error:
            if not case.label.startswith("scenario/"):
                raise
            print(f"{case.label}: {error}", file=sys.stderr)  # As in `run`, the other scenarios still play.
            status = 2
    return status
