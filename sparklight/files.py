"""Finding the files that users name, and writing files so that no reader sees half of one."""

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def resolve(base: Path, text: str) -> Path:
    """The absolute path that `text` names from the folder `base`, whether or not it exists.

    Backslashes are separators. If nothing has exactly that name, one that differs only by Unicode
    normalisation is taken: macOS and zip tools store "é" as two code points, and editors type one.
    """
    joined = base.absolute() / text.replace("\\", "/")
    path = Path(os.path.normpath(joined))
    if ".." in joined.parts and not os.path.lexists(path) and os.path.lexists(joined):
        return Path(os.path.realpath(joined))  # The ".." leaves a linked folder, for the parent of the real one.
    if str(path).isascii() or os.path.lexists(path):
        return path
    found = Path(path.anchor)
    for part in path.parts[1:]:
        found /= _spelling_on_disk(found, part)
    return found


def _spelling_on_disk(folder: Path, name: str) -> str:
    if name.isascii() or os.path.lexists(folder / name):
        return name
    wanted = unicodedata.normalize("NFC", name)
    with suppress(OSError, ValueError):
        for entry in sorted(folder.iterdir()):
            if unicodedata.normalize("NFC", entry.name) == wanted:
                return entry.name
    return name


def split_color_key(name: str) -> tuple[str, bytes]:
    """A texture's file, and the RGB bytes of the `#rrggbb` that may follow its suffix."""
    found = re.fullmatch(r"(.+\.\w+)#([0-9a-fA-F]{6})", name) if "#" in name else None
    return (found[1], bytes.fromhex(found[2])) if found else (name, b"")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary name to write to. If all goes well, that file then takes the place of this one. Raises OSError."""
    # The temporary name is short, so that it fits wherever the final one does.
    temporary = path.parent / f".{os.urandom(8).hex()}.tmp"
    try:
        yield temporary
        temporary.replace(path)
    finally:
        with suppress(OSError, ValueError):
            temporary.unlink()


def write_atomic(path: Path, data: bytes, *, durable: bool = False) -> None:
    """Replaces the file whole or not at all, and makes its folders. Raises OSError.

    If `durable`, that holds across a power cut too, at the cost of a wait for the disk.
    """
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as temporary, temporary.open("wb") as stream:
            stream.write(data)
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
    except ValueError as error:
        raise OSError(f"{str(path)!r} is not a valid file name") from error
