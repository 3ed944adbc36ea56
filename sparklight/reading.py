"""Reads text files of lines, as people save them."""

import json
import os
import re
from pathlib import Path

from sparklight.errors import SparklightError
from sparklight.jsonfile import MAX_BYTES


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
