"""The process that tries inputs. It writes each to a file first, so that one which kills it is not lost."""

import faulthandler
import json
import os
import resource
import signal
import sys
import time
import traceback
import warnings
from importlib import import_module
from itertools import count
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from fuzzers.reader import Reader

READERS = {
    "scenes": "scenes.Scenes",
    "maps": "maps.Maps",
    "scenarios": "scenarios.Scenarios",
    "batches": "scenarios.Batches",
    "requests": "scenarios.Requests",
    "snapshots": "stored.Snapshots",
    "replays": "stored.Replays",
    "answers": "answers.Answers",
    "packets": "packets.Packets",
    "configs": "arena.Configs",
    "bots": "arena.Bots",
    "matches": "arena.Matches",
}
ACCEPTED, REFUSED = "accepted", "refused"
MOST_BYTES = 2 << 30


class Job(NamedTuple):
    name: str
    folder: str
    seed: int
    first: int  # The number of the first input.
    seconds: float
    patience: float  # Seconds of processor time for one input.
    again: str | None  # A file to try, in place of new inputs.
    is_planted: bool


def reader_for(name: str, folder: Path) -> "Reader":
    module, _, kind = READERS[name].partition(".")
    reader: Reader = getattr(import_module(f"fuzzers.{module}"), kind)(folder)
    return reader


def outcome_of(reader: "Reader", data: bytes) -> str:
    """ACCEPTED, REFUSED, or a finding's traceback."""
    from fuzzers.reader import own_fault
    from sparklight import SparklightError

    reader.file.write_bytes(data)
    try:
        reader.use()
    except SparklightError as error:
        return "".join(traceback.format_exception(fault)) if (fault := own_fault(error)) else REFUSED
    except Exception:
        return traceback.format_exc()
    return ACCEPTED


def plant() -> None:
    """Takes away the checks of a snapshot's rows. Only an input that is sealed again can show that."""
    from sparklight.world import snapshots

    vars(snapshots).update(validate=lambda *_: None, _check=lambda _: None)


def work(job: Job) -> None:
    """Writes a line of JSON for each input: its outcome, and for a finding the input in hex."""
    lines = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # Scripts print.
    warnings.simplefilter("ignore")
    faulthandler.enable()
    for each in (signal.SIGPROF, signal.SIGALRM):  # Each shows where the hang is, and then ends the process.
        faulthandler.register(each, chain=True)
    if "ASAN_OPTIONS" not in os.environ:  # It maps terabytes, and has a limit of its own.
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    if job.is_planted:
        plant()
    reader, current = reader_for(job.name, Path(job.folder)), Path(job.folder, "current")
    deadline = time.monotonic() + job.seconds
    for number in count(job.first):
        data = Path(job.again).read_bytes() if job.again else reader.make(Random(f"{job.seed} {number}"))
        current.write_bytes(data)
        signal.setitimer(signal.ITIMER_PROF, job.patience)
        signal.setitimer(signal.ITIMER_REAL, 10 * job.patience)
        outcome = outcome_of(reader, data)
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.setitimer(signal.ITIMER_REAL, 0)
        current.unlink()
        print(json.dumps([outcome, "" if outcome in (ACCEPTED, REFUSED) else data.hex()]), file=lines)
        if job.again or time.monotonic() > deadline:
            return


if __name__ == "__main__":
    work(Job(*json.loads(sys.argv[1])))
