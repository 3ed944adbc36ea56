"""Runs one fuzzer in a process of its own, starts it again when it dies, and keeps what it finds."""

import hashlib
import json
import re
import signal
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from os import environ
from pathlib import Path
from tempfile import TemporaryDirectory

from crosscheck.host import Failed, say
from crosscheck.target import Python
from fuzzers.worker import ACCEPTED, REFUSED, Job

TOOLS = Path(__file__).resolve().parents[1]


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    findings: dict[str, Path] = field(default_factory=dict)  # The first input of each kind.


def kind_of(report: str) -> str:
    """What went wrong and where, without the values, so that one fault is one finding."""
    if found := re.search(r"SUMMARY: (\w+Sanitizer: \S+ \S+)|(\S+ runtime error)", report):
        return found[1] or found[2]
    places = [f"{Path(file).name}:{line}" for file, line in re.findall(r'File "([^"]+)", line (\d+)', report)] or [""]
    last = report.strip().splitlines()[-1]
    if "most recent call first" in report:
        return f"{last} at {places[0]}"
    names = re.findall(r"^([\w.]+)(?::|$)", report, re.MULTILINE)
    return f"{names[-1] if names else last} at {places[-1]}"


def outcomes(python: Python, job: Job) -> Iterator[tuple[str, bytes]]:
    """Of one process. If that dies, the last is its death."""
    folder = Path(job.folder)
    variables = {**environ, **python.environment, "TMPDIR": job.folder, "OPENBLAS_NUM_THREADS": "1"}
    variables["PYTHONPATH"] += f":{TOOLS}"
    command = [*python.command, "-m", "fuzzers.worker", json.dumps(job)]
    with (
        (folder / "errors").open("w+", errors="replace") as errors,
        subprocess.Popen(command, cwd=folder, env=variables, stdout=subprocess.PIPE, stderr=errors) as worker,
    ):
        for line in worker.stdout or ():
            outcome, digits = json.loads(line)
            yield outcome, bytes.fromhex(digits)
        if code := worker.wait():
            errors.seek(0)
            report = errors.read()[-20_000:]
            if not (current := folder / "current").exists():
                raise Failed(f"the fuzzer of {job.name} itself failed:\n{report}")
            ending = "a hang" if -code in (signal.SIGPROF, signal.SIGALRM) else f"a crash with the status {code}"
            yield f"{report}\n{ending}\n", current.read_bytes()
            current.unlink()


def fuzz(python: Python, job: Job, out: Path) -> Tally:
    tally, deadline = Tally(), time.monotonic() + job.seconds
    with TemporaryDirectory(prefix="fuzz-") as folder:
        while not tally.counts or (not job.again and time.monotonic() < deadline):
            rest = job._replace(folder=folder, first=tally.counts.total(), seconds=deadline - time.monotonic())
            for outcome, data in outcomes(python, rest):
                is_fine = outcome in (ACCEPTED, REFUSED)
                tally.counts[outcome if is_fine else "failed"] += 1
                if not is_fine and (kind := kind_of(outcome)) not in tally.findings:
                    tally.findings[kind] = _saved(job, data, outcome, out)
                    say(outcome if job.again else f"{job.name}: {kind}: {tally.findings[kind]}")
    return tally


def _saved(job: Job, data: bytes, report: str, out: Path) -> Path:
    if job.again:
        return Path(job.again)
    out.mkdir(parents=True, exist_ok=True)
    file = out / f"{job.name}-{hashlib.sha256(data).hexdigest()[:10]}.input"
    file.write_bytes(data)
    file.with_suffix(".txt").write_text(report, "utf-8", "backslashreplace")
    return file
