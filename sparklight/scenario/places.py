"""Where the files that steps and ops name may be."""

from pathlib import Path, PureWindowsPath
from typing import Literal, Protocol

from sparklight.errors import SparklightError
from sparklight.files import resolve

FileKind = Literal["picture", "snapshot", "dump", "scenario"]


class Places(Protocol):
    def to_write(self, path: str, kind: FileKind) -> Path: ...
    def to_read(self, path: str) -> Path: ...


def inside(folder: Path, text: str) -> Path:
    path = PureWindowsPath(text)  # It knows both kinds of separator, and drives.
    if path.anchor or ".." in path.parts or not path.parts:
        message = f'"{text}" must be a file inside the scenario\'s output folder: a relative path with no ".."'
        raise SparklightError("E_SCENARIO_STEP", message)
    return folder.joinpath(*path.parts)


class OutputFolder:
    """A scenario writes only in its output folder. It reads what it wrote there, and else from its own folder."""

    def __init__(self, folder: Path, base: Path | None = None) -> None:
        self._folder, self._base = folder, base or folder
        self._written: dict[str, Path] = {}

    def to_write(self, path: str, kind: FileKind) -> Path:
        self._written[path] = inside(self._folder, path)
        return self._written[path]

    def to_read(self, path: str) -> Path:
        return self._written.get(path) or resolve(self._base, path)
