"""Finding the files that users name, and writing files so that no reader sees half of one."""

import errno
import os
import re
import stat
import sys
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


def resolve(base: Path, text: str) -> Path:
    """The absolute path that `text` names from the folder `base`, whether or not it exists.

    Backslashes are separators. If nothing has exactly that name, one that differs only by Unicode
    normalisation is taken: macOS and zip tools store "é" as two code points, and editors type one.
    """
    joined = base.absolute() / _as_system_name(text).replace("\\", "/")
    path = Path(os.path.normpath(joined))
    if ".." in joined.parts and not os.path.lexists(path) and os.path.lexists(joined):
        return Path(os.path.realpath(joined))  # The ".." leaves a linked folder, for the parent of the real one.
    if str(path).isascii() or os.path.lexists(path):
        return path
    found = Path(path.anchor)
    for part in path.parts[1:]:
        found /= _spelling_on_disk(found, part)
    return found


def _as_system_name(text: str) -> str:
    """In an ASCII locale, names on disk are still UTF-8."""
    with suppress(UnicodeError):
        if not text.isascii() and sys.getfilesystemencoding() == "ascii":
            return os.fsdecode(text.encode(errors="surrogateescape"))
    return text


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


def write_atomic(path: Path, data: bytes, *, durable: bool = False) -> None:
    with replacing(path, durable=durable) as stream:
        stream.write(data)


@contextmanager
def replacing(path: Path, *, durable: bool = False) -> Iterator[BinaryIO]:
    """What is written replaces the file whole or not at all. Makes its folders, and raises OSError.

    If `durable`, that holds across a power cut too, at the cost of a wait for the disk.
    """
    try:
        path, mode = real_file(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        temporary, stream = _claim_temporary(path)
    except ValueError as error:
        raise OSError(f"{str(path)!r} is not a valid file name") from error
    try:
        yield stream
        stream.flush()
        if durable:
            os.fsync(stream.fileno())
        if mode is not None:
            with suppress(OSError):  # Some file systems have no modes.
                temporary.chmod(mode)
        if sys.platform == "win32":  # It renames no open file.
            stream.close()
        temporary.replace(path)
    except BaseException:
        with suppress(OSError):
            if sys.platform == "win32":
                stream.close()
        with suppress(OSError):
            if sys.platform == "win32" or _is_named(stream, temporary):
                temporary.unlink()
        raise
    finally:
        with suppress(OSError):
            stream.close()


def real_file(path: Path) -> tuple[Path, int | None]:
    """What a write to `path` would replace, and its mode if it exists. A link stays a link, and a device a device."""
    try:
        mode = path.stat().st_mode
    except (FileNotFoundError, NotADirectoryError):
        return path, None
    if not stat.S_ISREG(mode):
        raise OSError("it is a folder" if stat.S_ISDIR(mode) else "it is not a plain file")
    return path.resolve() if path.is_symlink() else path, stat.S_IMODE(mode)


def _claim_temporary(path: Path) -> tuple[Path, BinaryIO]:
    """Its name follows from the file's, so the next write finds what a killed process left. A lock marks it as in use."""
    stem = zlib.crc32(os.fsencode(path.name))  # Short, so that it fits wherever the final name does.
    number = 0
    while True:
        temporary = path.parent / f".{stem:08x}{number:08x}.tmp"
        try:
            stream = temporary.open("xb")
        except FileExistsError:
            number += not _remove_abandoned(temporary)
            continue
        with suppress(OSError):  # Where there are no locks, no other writer removes it either.
            _lock(stream, wait=True)
        if os.fstat(stream.fileno()).st_nlink:  # Else another writer took it for abandoned, just before the lock.
            return temporary, stream
        stream.close()


def _remove_abandoned(temporary: Path) -> bool:
    with suppress(OSError):
        if sys.platform == "win32":  # It deletes no open file.
            temporary.unlink()
            return True
        if stat.S_ISREG(temporary.lstat().st_mode):
            with temporary.open("rb") as stream:
                _lock(stream, wait=False)
                if _is_named(stream, temporary):
                    temporary.unlink()
                    return True
    return False


def _lock(stream: BinaryIO, *, wait: bool) -> None:
    if sys.platform != "win32":
        try:
            import fcntl
        except ImportError:
            raise OSError("this platform has no locks") from None
        fcntl.flock(stream, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))


def _is_named(stream: BinaryIO, path: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(stream.fileno()), path.stat())
    except FileNotFoundError:
        return False


@contextmanager
def superseding(folder: Path, patterns: Iterable[str]) -> Iterator[None]:
    """Afterwards, deletes the matching files that were not written again. A kill or a full disk leaves them all."""
    earlier = {}
    with suppress(OSError, ValueError):
        earlier = {path: _stamp(path) for each in patterns for path in folder.glob(each)}
    try:
        yield
    except BaseException as error:
        if _is_want_of_room(error) or not isinstance(error, Exception):
            earlier = {}
        raise
    finally:
        for path, stamp in earlier.items():
            with suppress(OSError):
                if _stamp(path) == stamp:
                    path.unlink()
                    if path.parent != folder:
                        path.parent.rmdir()


def _stamp(path: Path) -> tuple[int, int]:
    status = path.lstat()
    return status.st_ino, status.st_mtime_ns


def _is_want_of_room(error: BaseException | None) -> bool:
    while error and not isinstance(error, OSError):
        error = error.__context__
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
