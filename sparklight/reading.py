"""Reads a file's bytes or its lines, up to a limit, or says why it cannot."""

import json
import os
import re
import stat
from pathlib import Path

from sparklight.errors import SparklightError
from sparklight.words import suggest

MAX_BYTES = 256 * 2**20


def read_bytes(path: Path, io_code: str, most: int = MAX_BYTES) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):  # opening a pipe could wait for ever
            cause = "it is a folder" if stat.S_ISDIR(status.st_mode) else "it is not a regular file"
            raise SparklightError(io_code, f"cannot read {path}: {cause}")
        if status.st_size > most:
            raise SparklightError("E_LIMIT", f"{path} has {status.st_size:,} bytes; the limit is {most >> 20} MiB")
        return path.read_bytes()
    except FileNotFoundError:
        cause = "it is a link to nothing" if path.is_symlink() else f"there is no such file{_near_name(path)}"
        raise SparklightError(io_code, f"cannot read {path}: {cause}") from None
    except OSError as error:
        raise SparklightError(io_code, f"cannot read {path}: {error.strerror or error}") from None
    except ValueError:
        raise SparklightError(io_code, f"cannot read {str(path)!r}: it is not a valid file name") from None


def size_of(path: Path) -> int:
    """0 for a file that cannot be read. Reading it says why."""
    try:
        return path.stat().st_size
    except (OSError, ValueError):
        return 0


def _near_name(path: Path) -> str:
    try:
        ending = "".join(path.suffixes[-2:]).casefold()
        return suggest(path.name, [each for each in os.listdir(path.parent) if ending in each.casefold()])  # noqa: PTH208
    except OSError:
        return ""


def read_lines(path: str | os.PathLike[str], io_code: str = "E_BAD_VALUE") -> list[tuple[int, str]]:
    """Each line that is not blank, with its number. A pipe will do, and a bad byte reads as U+FFFD."""
    try:
        with Path(path).open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            data = b"" if size > MAX_BYTES else file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        raise SparklightError(io_code, f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    if max(size, len(data)) > MAX_BYTES:
        raise SparklightError("E_LIMIT", f"{path} is past the limit of 256 MiB")
    text = data.decode(json.detect_encoding(data), "replace").lstrip("\ufeff").rstrip("\0\x1a")
    return [(number, kept) for number, line in enumerate(re.split(r"\r\n?|\n", text), 1) if (kept := line.strip())]
