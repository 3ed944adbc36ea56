"""The jobs `profiles`, `targets`, `on`, `page` and `sanitize` of tools/dev.py."""

import argparse
import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

from crosscheck import sanitizers, targets
from crosscheck.browser import address_of, server_of
from crosscheck.host import Failed, Missing, emptied, say
from crosscheck.plants import PLANTS
from crosscheck.profiles import PROFILES
from crosscheck.report import Outcome, Verdict, attempt, exit_code, side_by_side, table
from crosscheck.runs import Run, is_skip, play
from crosscheck.target import Python, native_python
from crosscheck.targets import NATIVE, TARGETS
from crosscheck.wasm import Wasm


class BadInput(Exception):
    pass


def count(text: str) -> int:
    if not (text.isascii() and text.isdigit()) or int(text) > 100_000:
        raise argparse.ArgumentTypeError(f'expected a number from 0 to 100000, not "{text}"')
    return int(text)


def parser() -> argparse.ArgumentParser:
    codes = "Exit 0: all agreed. 1: something differed or failed. 2: bad input. 3: something was skipped."
    top = argparse.ArgumentParser("python tools/dev.py")
    jobs = top.add_subparsers(dest="job", required=True)
    profiles = jobs.add_parser("profiles", description="Compare ways to build and run on this machine.", epilog=codes)
    profiles.add_argument("names", nargs="*", metavar="NAME", help=f"Only these; takes *. {', '.join(PROFILES)}.")
    profiles.add_argument("--plants", action="store_true", help="Instead, plant faults that must be caught.")
    others = jobs.add_parser("targets", description="Compare wheels for other machines with this one's.", epilog=codes)
    others.add_argument("names", nargs="*", metavar="NAME", help=f"Only these. {', '.join(TARGETS)}.")
    others.add_argument("--emulated-fuzz", type=count, default=20, metavar="N", help="At most N of them under qemu.")
    for job in (profiles, others):
        job.add_argument("--fuzz", type=count, default=20, metavar="N", help="Add N generated scenes; 20 by default.")
        job.add_argument("--only", default="", metavar="LABEL", help="Only these cases. Takes commas and *.")
    on = jobs.add_parser("on", description="Run a target's Python, with the package built for it.")
    on.add_argument("target", choices=[NATIVE, *TARGETS])
    on.add_argument("arguments", nargs=argparse.REMAINDER, help="For Python. With none, it only builds.")
    page = jobs.add_parser("page", description="Build the page that prints digests in a browser, and serve it.")
    page.add_argument("--port", type=count, default=8000, help="On 127.0.0.1; 0 takes any free one.")
    return top


def matching(patterns: Sequence[str], names: Iterable[str], kind: str) -> list[str]:
    """All the names, if there is no pattern."""
    known = list(names)
    for pattern in patterns:
        if not any(fnmatchcase(name, pattern) for name in known):
            shown = ", ".join(name for name in known if "fuzz-" not in name)
            raise BadInput(f'no {kind} is called "{pattern}"; there are {shown}')
    return [name for name in known if not patterns or any(fnmatchcase(name, pattern) for pattern in patterns)]


def reference_run(options: argparse.Namespace, *more: str | Path) -> tuple[Run, Outcome]:
    python, scenes = native_python(), ("--fuzz", str(options.fuzz))
    patterns = [each for each in options.only.split(",") if each]
    labels = matching(patterns, play(python, [], *scenes, "--list").digests, "case") if patterns else []
    run = play(python, labels, *scenes, *more)
    played = sum(not is_skip(digest) for digest in run.digests.values())
    return run, Outcome(Verdict.REFERENCE, str(played), targets.described(run))


def compare_profiles(options: argparse.Namespace) -> dict[str, Outcome]:
    known = PLANTS if options.plants else PROFILES
    names = matching(options.names, known, "plant" if options.plants else "profile")
    reference, first = reference_run(options)
    outcomes = side_by_side(lambda name: attempt(name, partial(known[name], reference)), names)
    return {"native": first} | dict(zip(names, outcomes, strict=True))


def compare_targets(options: argparse.Namespace) -> dict[str, Outcome]:
    names = [name for name in matching(options.names, [NATIVE, *TARGETS], "target") if name != NATIVE]
    if not names:
        raise BadInput(f"{NATIVE} is this machine; name a target to compare it with: {', '.join(TARGETS)}")
    reference, first = reference_run(options, "--write", emptied(targets.snapshots_of("native")))

    def rows_of(name: str) -> list[tuple[str, Outcome]]:
        fuzz = min(options.fuzz, options.emulated_fuzz) if TARGETS[name].is_emulated else options.fuzz
        return list(targets.check(TARGETS[name], reference, fuzz))

    return {NATIVE: first} | {name: outcome for rows in side_by_side(rows_of, names) for name, outcome in rows}


def run_on(python: Python, arguments: list[str]) -> int:
    if not arguments:
        return 0
    command = [*python.command, *arguments]
    if python.needs_pipes:
        relay = 'set -o pipefail; [ -f /dev/stdin ] && exec < <(cat); { "$@" 2>&1 >&3 | cat >&2; } 3>&1 | cat'
        command = ["bash", "-c", relay, "relay", *command]
    return subprocess.call(command, env={**os.environ, **python.environment})


def serve_page(port: int) -> None:
    wasm = Wasm()
    folder = wasm.page_of(wasm.ready().site)
    try:
        server = server_of(folder, port)
    except (OSError, OverflowError) as error:
        raise BadInput(f"cannot serve on port {port}: {error}") from None
    say(f"Serving {folder} until Ctrl+C")
    print(address_of(server, 20), flush=True)
    with server:
        server.serve_forever()


def do(options: argparse.Namespace) -> int:
    if sys.platform != "linux":
        raise Missing("these jobs run on Linux; here, compare the output of `sparklight digest` instead")
    if options.job == "on":
        python = native_python() if options.target == NATIVE else TARGETS[options.target].ready()
        return run_on(python, options.arguments)
    if options.job == "page":
        serve_page(options.port)
        return 0
    outcomes = compare_profiles(options) if options.job == "profiles" else compare_targets(options)
    print(table(outcomes))
    return exit_code(outcomes.values())


def with_exit_codes(job: Callable[[], int]) -> int:
    try:
        return job()
    except BadInput as error:
        say(f"error: {error}")
        return 2
    except Missing as reason:
        say(f"SKIPPED: {reason}")
        return 3
    except (Failed, OSError) as reason:
        say(f"FAILED: {reason}")
        return 1
    except KeyboardInterrupt:
        return 130


def main(arguments: Sequence[str]) -> int:
    if list(arguments[:1]) == ["sanitize"]:  # Its arguments are pytest's.
        return with_exit_codes(partial(sanitizers.sanitize, arguments[1:]))
    return with_exit_codes(lambda: do(parser().parse_args(arguments)))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
