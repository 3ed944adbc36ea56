"""What the steps `save_snapshot` and `load_snapshot` do."""

from pathlib import Path

from sparklight.scenario.places import inside
from sparklight.scenario.playback import Playback
from sparklight.storage.snapshot_files import SnapshotFile, write_snapshot


def save(playback: Playback, path: str) -> None:
    file = playback.places.to_write(path, "snapshot")
    write_snapshot(playback.simulation, playback.game(), file)
    playback.hands.saved(file)
    playback.saved[file] = playback.member("snapshot")()


def load(playback: Playback, path: str) -> None:
    file = inside(playback.folder, path)
    if file in playback.saved:  # The same state, and a recording then needs no copy of it.
        SnapshotFile(file)
        playback.member("restore")(playback.saved[file])
    else:
        pour(playback, file)
    if playback.hands.was_used:
        playback.hands.loaded(file)


def pour(playback: Playback, file: Path) -> None:
    stored = SnapshotFile(file)
    stored.pour_into(playback.simulation)
    for change in stored.game.changed_scripts():
        playback.warn(f"{change} since {file} was saved")
