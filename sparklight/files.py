"""Finds the files that users name."""

import os
import re
import sys
import unicodedata
from contextlib import suppress
from pathlib import Path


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


def holds_no_game(folder: Path) -> bool:
    """What a search of a game's folder passes over: installed packages, our template among them, and our own output."""
    return folder.name in ("__pycache__", "node_modules", "site-packages", "sparklight-out") or any(
        os.path.lexists(folder / mark) for mark in ("pyvenv.cfg", "conda-meta")
    )


def split_color_key(name: str) -> tuple[str, bytes]:
    """A texture's file, and the RGB bytes of the `#rrggbb` that may follow its suffix."""
    found = re.fullmatch(r"(.+\.\w+)#([0-9a-fA-F]{6})", name) if "#" in name else None
    return (found[1], bytes.fromhex(found[2])) if found else (name, b"")
