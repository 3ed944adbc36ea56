"""The `gate` command, on the standard library alone, since answers come from machines that may have nothing else."""

import argparse
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TextIO

from sparklight.harness.shell import Write, run_command
from sparklight.words import printable

_ACTIONS = {
    "run": "Run the checks on this machine, and write its answer file.",
    "compare": "Judge the answers of two or more architectures.",
    "selftest": "Forge defective answers, and fail if compare lets one through.",
}


def main(arguments: Sequence[str], claim_output: Callable[[], TextIO] = lambda: sys.stdout) -> int:
    """Runs the command, and returns its exit code."""
    parser = argparse.ArgumentParser(
        "sparklight gate",
        description="Show that a commit gives the same bits on several architectures.",
        epilog="\n".join(f"  {name:10}{summary}" for name, summary in _ACTIONS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("action", choices=_ACTIONS, help="Each has its own --help.")
    action = {"run": _run, "compare": _compare, "selftest": _selftest}[parser.parse_args(arguments[:1]).action]
    options = _parser(arguments[0]).parse_intermixed_args(arguments[1:])
    return run_command(partial(action, options), claim_output(), needs_reader=False)


def _parser(action: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(f"sparklight gate {action}", description=_ACTIONS[action], allow_abbrev=False)
    add = parser.add_argument
    if action == "run":
        parser.epilog = "Prints the answer's path. Exit 0: every check passed. 1: one did not. 2: bad input."
        add("paths", nargs="*", metavar="PATH", help="A scenario, or a folder of them. Each is a check.")
        mode = parser.add_mutually_exclusive_group(required=True)
        mode.add_argument("--out", type=Path, metavar="DIR", help="Write DIR/<architecture>-<system>.answer.")
        mode.add_argument("--list", action="store_true", help="Print the checks' names, as a manifest, and run none.")
        add("--fuzz", type=int, default=20, metavar="N", help="Play N generated scenes; 20 by default.")
        add("--only", action="append", default=[], metavar="NAME", help="Only these. Takes commas and a final *.")
    elif action == "compare":
        parser.epilog = "Exit 0: PASS. 1: FAIL. 2: a bad commit or manifest. 3: SKIPPED, for want of usable evidence."
        add("answers", nargs="*", type=Path, metavar="ANSWER", help="An answer file, or a folder of them.")
        add("--commit", required=True, metavar="SHA", help="The commit to release: 7 hex digits of it or more.")
        add("--manifest", required=True, type=Path, metavar="FILE", help="The checks that must pass, one name a line.")
    return parser


def _say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def _run(options: argparse.Namespace, write: Write) -> int:
    from sparklight.harness.gate.answers import ARCHITECTURES, DIRTY, PASSED, UNKNOWN
    from sparklight.harness.gate.checks import find_jobs
    from sparklight.harness.gate.run import write_answer

    jobs = find_jobs(options.paths, options.fuzz, [name for given in options.only for name in given.split(",")])
    if options.list:
        write("\n".join(job.name for job in jobs))
        return 0
    file, answer = write_answer(jobs, options.out, _say)
    counts = Counter(check.status for check in answer.checks)
    _say(f"Checks on {answer.architecture}: {', '.join(f'{count} {status}' for status, count in counts.items())}.")
    _say("The manifest must list these names and no others. With --list in place of --out, this command prints one.")
    if answer.tree == DIRTY:
        _say(f"This answer will be refused: the tree is dirty. It names every file, such as {answer.dirty[0]}")
    elif answer.tree == UNKNOWN:
        _say(f"This answer will be refused: it has {answer.notes[-1]}")
    if answer.architecture not in ARCHITECTURES:
        _say(f"This answer will be refused: the gate does not know {answer.architecture}")
    write(file)
    return 0 if set(counts) == {PASSED} else 1


def _compare(options: argparse.Namespace, write: Write) -> int:
    from sparklight.harness.gate.verdict import judge

    verdict, summary, reasons = judge(options.commit, options.manifest, options.answers)
    write(f"{verdict.name}: {summary}")
    for reason in reasons:
        write(f"  {printable(reason)}")
    return int(verdict)


def _selftest(options: argparse.Namespace, write: Write) -> int:
    from sparklight.harness.gate.selftest import try_forgeries

    results = list(try_forgeries(lambda words: _compare(_parser("compare").parse_args(words), lambda line: None)))
    wrong = 0
    for (name, expected, *_), code in results:
        wrong += code != expected
        write(f"ok     {name}: exit {code}" if code == expected else f"WRONG  {name}: exit {code}, not {int(expected)}")
    write(f"{'FAIL' if wrong else 'PASS'}: compare judged {len(results) - wrong} of {len(results)} cases rightly")
    return 1 if wrong else 0
