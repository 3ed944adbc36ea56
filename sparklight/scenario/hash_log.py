"""`--state-hash-log`: a line of JSON for each frame, with its hash and those of its regions."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from sparklight.scenario.artifacts import writing_to
from sparklight.scenario.playback import Playback
from sparklight.writing import replacing

PART = "state-hashes.jsonl"  # In a scenario's own folder, until the run ends.


@contextmanager
def logging_hashes(playback: Playback, name: str) -> Iterator[None]:
    regions = getattr(playback.simulation, "region_hashes", dict)
    with writing_to(playback.folder):
        playback.folder.mkdir(parents=True, exist_ok=True)
        file = (playback.folder / PART).open("w", encoding="utf-8", newline="\n")

    def log() -> None:
        line = {"scenario": name, "frame": playback.frames_run, "hash": f"{playback.hashes[-1]:016x}"}
        text = json.dumps(line | {"regions": regions()}, separators=(",", ":"))
        with writing_to(playback.folder):
            print(text, file=file)

    playback.after_frame = log
    try:
        yield
        with writing_to(playback.folder):
            file.close()
    except BaseException:
        with suppress(OSError):
            file.close()
        with suppress(OSError):
            (playback.folder / PART).unlink()
        raise


def join(folders: Sequence[Path], log: Path) -> None:
    """If no scenario could be run, an earlier log stays."""
    if not folders:
        return
    parts = [part for each in folders if (part := each / PART).exists()]
    with writing_to(log.parent):
        try:
            with replacing(log) as whole:
                for part in parts:
                    with part.open("rb") as lines:  # A worker that was stopped leaves half a line.
                        whole.writelines(line for line in lines if line.endswith(b"\n"))
        finally:
            for part in set(parts) - {log}:
                part.unlink()
