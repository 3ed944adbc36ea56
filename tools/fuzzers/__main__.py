"""The job `fuzz-readers` of tools/dev.py."""

import argparse
import secrets
import sys
from collections.abc import Sequence
from pathlib import Path

from crosscheck import sanitizers
from crosscheck.__main__ import BadInput, count, matching, with_exit_codes
from crosscheck.host import ROOT, Missing
from crosscheck.target import python_with
from fuzzers.campaign import fuzz
from fuzzers.worker import ACCEPTED, READERS, REFUSED, Job

PATIENCE, SANITIZED_PATIENCE = 10, 60  # Seconds of processor time, after which an input counts as a hang.


def parser() -> argparse.ArgumentParser:
    codes = "Exit 0: nothing was found. 1: something was. 2: bad input. 3: it cannot run here."
    top = argparse.ArgumentParser("python tools/dev.py fuzz-readers", description="Fuzz the readers.", epilog=codes)
    top.add_argument("names", nargs="*", metavar="NAME", help=f"Only these; takes *. {', '.join(READERS)}.")
    top.add_argument("--seconds", type=count, default=600, metavar="N", help="For each reader; 600 by default.")
    top.add_argument("--seed", type=count, default=secrets.randbelow(100_000), help="A new one by default.")
    top.add_argument("--sanitize", action="store_true", help="On the build of `sanitize address`.")
    top.add_argument("--again", nargs="+", type=Path, default=[], metavar="FILE", help="Only try these findings.")
    top.add_argument("--plant", action="store_true", help="Leave snapshots' rows unchecked, which must be found.")
    top.add_argument("--out", type=Path, default=ROOT / "build" / "findings", metavar="DIR", help="For findings.")
    return top


def do(options: argparse.Namespace) -> int:
    if sys.platform != "linux":
        raise Missing("the fuzzers run on Linux")
    for file in options.again:
        if not file.is_file() or file.name.partition("-")[0] not in READERS:
            raise BadInput(f"{file} is no finding: a file whose name begins with its reader's, and a dash")
    wanted: list[tuple[str, str | None]] = [
        (file.name.partition("-")[0], str(file.resolve())) for file in options.again
    ]
    wanted = wanted or [(name, None) for name in matching(options.names, READERS, "reader")]
    python = sanitizers.python_for("address") if options.sanitize else python_with(ROOT)
    patience, found = SANITIZED_PATIENCE if options.sanitize else PATIENCE, 0
    for name, again in wanted:
        job = Job(name, "", options.seed, 0, options.seconds, patience, again, options.plant)
        tally = fuzz(python, job, options.out)
        counts = ", ".join(f"{tally.counts[each]:,} {each}" for each in (ACCEPTED, REFUSED, "failed"))
        print(f"{again or f'{name}, seed {options.seed}'}: {counts}", flush=True)
        found += len(tally.findings)
    print(f"Findings: {found}")
    return 1 if found else 0


def main(arguments: Sequence[str]) -> int:
    return with_exit_codes(lambda: do(parser().parse_args(arguments)))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
