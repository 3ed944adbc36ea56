"""Runs the checks on this machine, and writes its answer."""

import platform
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile

from sparklight.build import build_info
from sparklight.harness.gate.answers import CLEAN, DIRTY, SET_ASIDE, SUFFIX, UNKNOWN, Answer, Check, own_architecture
from sparklight.harness.gate.checkout import NoCheckout, find_checkout
from sparklight.harness.gate.checks import Job
from sparklight.harness.gate.inputs import files_read
from sparklight.writing import coded_write_errors, write_atomic


def write_answer(jobs: Sequence[Job], out: Path, say: Callable[[str], object]) -> tuple[Path, Answer]:
    answer = Answer(UNKNOWN, UNKNOWN, architecture=own_architecture())
    answer.notes.append("sparklight {version}, sim_version {sim_version}, {simd}".format_map(build_info()))
    answer.notes.append(f"Python {platform.python_version()} on {sys.platform}")
    # Absolute, since a script may change the working directory.
    file = out.absolute() / f"{answer.architecture}-{sys.platform}{SUFFIX}"
    with coded_write_errors(file):
        _prepare(file)
    with _watching_tree(answer, [job.file for job in jobs if job.file]), _no_bytecode():
        for job in jobs:
            outcome = job.run()
            answer.checks.append(Check(job.name, outcome.status, outcome.reason))
            answer.hashes += outcome.hashes
            say(str(answer.checks[-1]))
    answer.hashes.sort()  # So the order in which paths were given makes no difference.
    with coded_write_errors(file):
        write_atomic(file, str(answer).encode())
        _set_aside(file).unlink(missing_ok=True)
    return file, answer


def _prepare(file: Path) -> None:
    """Finds out now whether the folder can be written. An earlier answer is kept, but must not stand for this run."""
    if not file.parent.exists():
        write_atomic(file.parent / ".gitignore", f"/.gitignore\n*{SUFFIX}\n*{SUFFIX}{SET_ASIDE}\n".encode())
    TemporaryFile(dir=file.parent).close()
    with suppress(FileNotFoundError):
        file.replace(_set_aside(file))


def _set_aside(file: Path) -> Path:
    return file.with_name(file.name + SET_ASIDE)


@contextmanager
def _watching_tree(answer: Answer, scenarios: list[Path]) -> Iterator[None]:
    """Looks before and after, since the tree may change while the checks run."""
    try:
        checkout = find_checkout(scenarios[0] if scenarios else None)
        dirty = checkout.dirty_files(scenarios)
    except NoCheckout as reason:
        answer.notes.append(f"no commit: {reason}")
        yield
        return
    with files_read(scenarios) as inputs:
        yield
    try:
        dirty |= checkout.dirty_files(inputs)
    except NoCheckout as reason:
        dirty.add(f"HEAD ({reason})")
    answer.commit, answer.tree, answer.dirty = checkout.commit, DIRTY if dirty else CLEAN, sorted(dirty)


@contextmanager
def _no_bytecode() -> Iterator[None]:
    """Importing a game's modules must not dirty its tree."""
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield
    finally:
        sys.dont_write_bytecode = before
