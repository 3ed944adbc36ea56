"""The output folder: what a run leaves there, and what it must not leave from an earlier one."""

import json
import tempfile
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from sparklight.errors import SparklightError
from sparklight.render.pictures import save_picture, take_failure_picture
from sparklight.scenario.event_log import RECENT_EVENTS
from sparklight.scenario.playback import Playback
from sparklight.scenario.report import ScenarioReport, to_json
from sparklight.world.guard import coded_errors
from sparklight.writing import superseding, write_atomic

FAILURE_FRAME_SIZE = (640, 360)

# Only these are ever deleted, since users may keep files of their own in the output folder.
_OWN_FILES = (
    *("report.json", "world.json", "events.jsonl", "failure-frame.png", "*.actual.png", "*.diff.png"),
    *(f"desync-*/{side}.{kind}" for side in ("host", "peer") for kind in ("snapshot", "json")),
)


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        blocked = isinstance(error, (FileExistsError, NotADirectoryError))
        cause = "a file is in its way" if blocked else getattr(error, "strerror", None) or error
        raise SparklightError("E_SCENARIO_IO", f"cannot write to the output folder {folder}: {cause}") from error


def check_writable(out: Path) -> None:
    """Fails now, and not after a long scenario."""
    with writing_to(out):
        out.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out).close()


def superseding_run(folder: Path) -> AbstractContextManager[None]:
    return superseding(folder, _OWN_FILES)


def clear(folder: Path) -> None:
    with superseding_run(folder):
        pass


def clear_runs_of(files: Collection[str], out: Path) -> None:
    """A file that no longer loads may not even give its name, so its old output is found by the report in it."""
    if not files:
        return
    with suppress(OSError, ValueError):
        for report in out.glob("*/report.json"):
            with suppress(OSError, ValueError, LookupError, TypeError, SparklightError):
                if json.loads(report.read_bytes())["file"] in files:
                    clear(report.parent)


def write_report(report: ScenarioReport, folder: Path) -> None:
    with writing_to(folder):
        write_atomic(folder / "report.json", to_json(report, indent=2))


def write_evidence(playback: Playback) -> list[str]:
    """Leaves the world, its last events and its picture. One that cannot be made becomes a warning."""
    written = []
    for name, write in (("world.json", _world), ("events.jsonl", _events), ("failure-frame.png", _picture)):
        path = playback.folder / name
        try:
            with coded_errors():
                if write(playback, path):
                    written.append(str(path))
        except SparklightError as error:
            playback.warn(f"{name} was not written: {error.message}")
    return written


def _write(path: Path, data: bytes) -> bool:
    with writing_to(path.parent):
        write_atomic(path, data)
    return True


def _world(playback: Playback, path: Path) -> bool:
    return _write(path, to_json(playback.dump(), indent=2))


def _events(playback: Playback, path: Path) -> bool:
    # The frame in which a system raised never finished, so the log has not seen its events.
    events = [*playback.events.recent, *getattr(playback.simulation, "pending_events", tuple)()]
    return _write(path, b"".join(to_json(event.as_dict()) for event in events[-RECENT_EVENTS:]))


def _picture(playback: Playback, path: Path) -> bool:
    if playback.options.render:
        save_picture(take_failure_picture(playback.simulation, *FAILURE_FRAME_SIZE), path)
    return playback.options.render
