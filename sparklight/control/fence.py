"""Keeps what a driver writes inside some folders, and off files of other kinds."""

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from sparklight.errors import SparklightError
from sparklight.files import resolve
from sparklight.jsonfile import read_json
from sparklight.scenario.places import FileKind
from sparklight.storage.container import SNAPSHOT

_KEYS = {"scenario": {"version", "name", "steps"}, "dump": {"not_saved", "entities"}}


class Fence:
    def __init__(self, allowed: Iterable[str | os.PathLike[str]] = ()) -> None:
        self._here = Path.cwd()  # A script may change it.
        self._folders = [Path(os.path.realpath(each)) for each in (self._here, tempfile.gettempdir(), *allowed)]
        self._written: dict[Path, FileKind] = {}

    def to_read(self, path: str) -> Path:
        try:
            return Path(os.path.realpath(resolve(self._here, path)))
        except (OSError, ValueError):
            raise SparklightError("E_BRIDGE_IO", f"{path[:200]!r} is not a valid file name") from None

    def to_write(self, path: str, kind: FileKind) -> Path:
        file = self.to_read(path)
        if not any(file.is_relative_to(folder) for folder in self._folders):
            places = ", ".join(map(str, self._folders))
            raise SparklightError("E_BRIDGE_DENIED", f"{file} is outside {places}; --allow DIR adds a folder")
        try:
            if os.path.lexists(file) and not self._may_replace(file, kind):
                raise SparklightError("E_BRIDGE_DENIED", f"{file} is there already, and is not a {kind}")
        except OSError as error:
            raise SparklightError("E_BRIDGE_IO", f"cannot write {file}: {error.strerror or error}") from None
        self._written[file] = kind
        return file

    def _may_replace(self, file: Path, kind: FileKind) -> bool:
        if not file.is_file():
            return False
        with file.open("rb") as stream:
            start = stream.read(len(SNAPSHOT.first_line))
        if not start:  # Made to reserve the name, as `mkstemp` does.
            return True
        if kind == "snapshot":
            return start.startswith(SNAPSHOT.first_line.split()[0])
        if kind == "picture":
            return _is_picture(file)
        try:
            content = read_json(file, "E_BRIDGE_IO", "E_BRIDGE_IO")
        except SparklightError:
            return False
        # The dump of a game on another engine has no keys of ours.
        return self._written.get(file) == kind or (isinstance(content, dict) and _KEYS[kind] <= content.keys())


def _is_picture(file: Path) -> bool:
    from PIL import Image

    try:
        Image.open(file).close()
    except Exception:  # Pillow's decoders raise many unrelated types.
        return False
    return True
