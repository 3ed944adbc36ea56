"""What `gate run` checks on one machine. A check gives a status, and hash lines for other machines to match."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from sparklight.errors import SparklightError
from sparklight.harness.case import Case
from sparklight.harness.digest import BUILT_IN, find_cases, obstacle, run_case
from sparklight.harness.gate.answers import FAILED, PASSED, SKIPPED
from sparklight.harness.pins import check_pins
from sparklight.words import suggest

_REPLICA_THREADS = 3
_TIMED = ("frame_time", "frame_budget")  # An emulator would fail these with every bit right.


class Outcome(NamedTuple):
    status: str
    reason: str = ""
    hashes: Sequence[str] = ()


class Job(NamedTuple):
    """A check that has yet to run. `file` is the scenario that it plays, if it plays one."""

    name: str
    work: Callable[[], Outcome]
    file: Path | None = None

    def run(self) -> Outcome:
        try:
            return self.work()
        except SparklightError as error:
            return Outcome(FAILED, str(error))


def find_jobs(paths: Sequence[str], fuzz: int, only: Sequence[str]) -> list[Job]:
    """Every check, or those that `only` names. A name may end in `*`."""
    cases = find_cases(fuzz=fuzz, scenarios=paths)
    generated, scenarios = cases[len(BUILT_IN) :][:fuzz], cases[len(BUILT_IN) + fuzz :]
    jobs = [Job(f"digest/{case.label}", partial(_replicas, [case])) for case in BUILT_IN]
    if generated:  # The name holds their number, so that the manifest fixes it.
        jobs.append(Job(f"fuzz/{fuzz}", partial(_replicas, generated)))
    jobs.append(Job("pins", _pins))
    jobs += [Job(case.label, partial(_scenario, case), getattr(case, "file", None)) for case in scenarios]
    for pattern in only:
        if not any(_matches(job, pattern) for job in jobs):
            hint = suggest(pattern, [job.name for job in jobs]) or "; --list prints the names"
            raise SparklightError("E_BAD_VALUE", f'no check is called "{pattern}"{hint}')
    return [job for job in jobs if not only or any(_matches(job, pattern) for pattern in only)]


def _matches(job: Job, pattern: str) -> bool:
    return job.name.startswith(pattern[:-1]) if pattern.endswith("*") else job.name == pattern


def _replicas(cases: Sequence[Case]) -> Outcome:
    hashes, differing = [], []
    for case in cases:
        digest = run_case(case)
        if digest.skipped:
            return Outcome(SKIPPED, digest.skipped)
        hashes.append(str(digest))
        if run_case(case, threads=_REPLICA_THREADS) != digest:
            differing.append(case.label)
    if differing:
        return Outcome(FAILED, f"a second run, on {_REPLICA_THREADS} threads, differs: {', '.join(differing)}", hashes)
    return Outcome(PASSED, hashes=hashes)


def _pins() -> Outcome:
    """A case that cannot run here has its own check, which is skipped."""
    faults = check_pins(cases=[case for case in BUILT_IN if case.pinned and not obstacle(case)])
    return Outcome(FAILED, "; ".join(faults)) if faults else Outcome(PASSED)


def _scenario(case: Case) -> Outcome:
    if reason := obstacle(case):
        return Outcome(SKIPPED, reason)
    from sparklight.harness.scenarios import ScenarioCase
    from sparklight.scenario import run_file

    assert isinstance(case, ScenarioCase)
    with TemporaryDirectory() as folder:
        report = run_file(case.file, out=folder, keep_going=True, write_report=False)
    hashes = [f"{case.label} {report.chain_digest}", f"{case.label}:end {report.hash}"]
    hashes += [f"{case.label}/{capture.name} {capture.hash}" for capture in report.captures]
    judged = [(step, each) for step in report.steps for each in step.all_assertions if each.kind not in _TIMED]
    undone = [(step, step.error) for step in report.steps if step.error and not step.assertion]
    failures = [(error.code, step.index, error.message) for step, error in undone]
    failures += [(each.code, step.index, each.message) for step, each in judged if each.code]
    if failures:
        return Outcome(FAILED, "{} at /steps/{}: {}".format(*min(failures, key=lambda each: each[1])), hashes)
    skips = [each.message for _, each in judged if each.status == "skipped"]
    return Outcome(SKIPPED, skips[0], hashes) if skips else Outcome(PASSED, hashes=hashes)
