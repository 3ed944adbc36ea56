"""Writes files so that no reader sees half of one, and so that a kill or a full disk leaves the earlier one."""

import errno
import os
import stat
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO

from sparklight.errors import SparklightError

_superseded: ContextVar[tuple[set[Path], ...]] = ContextVar("superseded", default=())


def write_atomic(path: Path, data: bytes, *, durable: bool = False) -> None:
    with replacing(path, durable=durable) as stream:
        stream.write(data)


def write_or_refuse(path: Path, data: bytes, code: str = "E_SCENARIO_IO") -> None:
    with coded_write_errors(path, code):
        write_atomic(path, data)


@contextmanager
def coded_write_errors(path: Path, code: str = "E_SCENARIO_IO") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SparklightError(code, f"cannot write {path}: {error.strerror or error}") from None


@contextmanager
def replacing(path: Path, *, durable: bool = False) -> Iterator[BinaryIO]:
    """What is written replaces the file whole or not at all. Makes its folders, and raises OSError.

    If `durable`, that holds across a power cut too, at the cost of a wait for the disk.
    """
    try:
        file, mode = real_file(path)
        file.parent.mkdir(parents=True, exist_ok=True)
        temporary, stream = _claim_temporary(file)
    except FileExistsError as error:
        raise NotADirectoryError(errno.ENOTDIR, "a file is in its way") from error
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
        temporary.replace(file)
    except BaseException:
        with suppress(OSError):
            stream.close()
        _remove_abandoned(temporary, needs_lock=False)
        raise
    stream.close()
    for earlier in _superseded.get():
        earlier.discard(path)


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
    """Its name follows from the file's, so the next write finds one that a kill left. A lock marks it as in use."""
    stem = zlib.crc32(os.fsencode(path.name))  # Short, so that it fits wherever the final name does.
    number = 0
    while True:
        temporary = path.parent / f".{stem:08x}{number:08x}.tmp"
        try:
            stream = temporary.open("xb")
        except FileExistsError:
            number += not _remove_abandoned(temporary)
            continue
        _lock(stream, wait=True)  # Where there are no locks, no other writer removes it either.
        if os.fstat(stream.fileno()).st_nlink or _is_named(stream, temporary):
            return temporary, stream
        stream.close()  # Another writer took it for abandoned, just before the lock.


def _remove_abandoned(temporary: Path, *, needs_lock: bool = True) -> bool:
    """Unless it `needs_lock`, it is removed on a file system that has none, too."""
    with suppress(OSError):
        if sys.platform == "win32":  # It deletes no open file.
            temporary.unlink()
            return True
        if stat.S_ISREG(temporary.lstat().st_mode):
            with temporary.open("rb") as stream:
                if (_lock(stream, wait=False) or not needs_lock) and _is_named(stream, temporary):
                    temporary.unlink()
                    return True
    return False


def _lock(stream: BinaryIO, *, wait: bool) -> bool:
    """False if there are no locks here. Raises BlockingIOError if another has it."""
    if sys.platform == "win32":
        return False
    try:
        import fcntl

        fcntl.flock(stream, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
    except BlockingIOError:
        raise
    except (ImportError, OSError):
        return False
    return True


def _is_named(stream: BinaryIO, path: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(stream.fileno()), path.stat())
    except FileNotFoundError:
        return False


@contextmanager
def superseding(folder: Path, patterns: Iterable[str]) -> Iterator[None]:
    """Afterwards, deletes the matching files that were not written again. A kill or a full disk leaves them all."""
    earlier: set[Path] = set()
    with suppress(OSError, ValueError):
        earlier.update(path for each in patterns for path in folder.glob(each))
    token = _superseded.set((*_superseded.get(), earlier))
    try:
        yield
    except BaseException as error:
        if _is_want_of_room(error) or not isinstance(error, Exception):
            earlier.clear()
        raise
    finally:
        _superseded.reset(token)
        for path in earlier:
            with suppress(OSError):
                path.unlink()
                if path.parent != folder:
                    path.parent.rmdir()


def _is_want_of_room(error: BaseException | None) -> bool:
    while error and not isinstance(error, OSError):
        error = error.__context__
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
