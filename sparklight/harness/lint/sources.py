"""Finds Python files, reads them as people save them, and notes the comments that silence findings."""

import ast
import io
import json
import os
import re
import stat
import tokenize
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from sparklight.errors import SparklightError
from sparklight.files import holds_no_game

MAX_BYTES = 8 * 2**20

_SUFFIXES = (".py", ".pyw")
_TEST = re.compile(rb"^[ \t]*(?:async )?def test", re.MULTILINE)
_SILENCER = re.compile(r"#\s*sparklight:\s*ignore(?![\w-])([^#]*)")
_SILENCED_RULES = re.compile(r"[\s:=]*(?:[\[({]([^\])}]*)|([\w-]+(?:\s*,\s*[\w-]+)*))")


def python_files(folder: Path, on_error: Callable[[OSError], None]) -> list[Path]:
    """In sorted order, less hidden files and folders, environments and tests. Linked folders are searched once."""
    found, seen = [], set()
    for parent, folders, files in os.walk(folder, onerror=on_error, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if name[0] != "." and not holds_no_game(Path(parent, name)))
        found += [Path(parent, name) for name in files if name.lower().endswith(_SUFFIXES) and name[0] != "."]
    of_the_game = [path for path in found if not _is_test(path, folder)]
    is_of_tests = not of_the_game or folder.name == "tests"  # Then they are what was asked for.
    return sorted(found if is_of_tests else of_the_game, key=lambda path: path.parts)


def _is_test(file: Path, root: Path) -> bool:
    """A name alone is not enough, since `test_track.py` may be a racing game's script."""
    if file.name == "conftest.py" or "tests" in file.relative_to(root).parts:
        return True
    with suppress(SparklightError):
        return (file.stem.startswith("test") or file.stem.endswith("_test")) and bool(_TEST.search(_read(file)))
    return False


class Source:
    """A parsed file. Raises `E_SCRIPT` if it cannot be read or parsed, and `E_LIMIT` if it is too much."""

    def __init__(self, path: Path) -> None:
        try:
            text = _decode(_read(path))
            with warnings.catch_warnings(action="ignore"):
                self.tree = ast.parse(text)
        except SyntaxError as error:
            place = f", line {error.lineno}, column {error.offset or 1}" if error.lineno else ""
            raise SparklightError("E_SCRIPT", f"{path}{place}: {error.msg}") from None
        except (ValueError, LookupError) as error:
            raise SparklightError("E_SCRIPT", f"{path} is not Python text; save it as UTF-8 ({error})") from None
        except (RecursionError, MemoryError):
            raise SparklightError("E_LIMIT", f"{path} is nested more deeply than Python can parse") from None
        self._lines = text.split("\n")
        self._silenced: dict[int, set[str]] = {}
        if _SILENCER.search(text):
            for line, rules in _silencers(text):
                self._silenced.setdefault(line, set()).update(rules)

    def silences(self, rule: str, line: int) -> bool:
        return not self._silenced.get(line, set()).isdisjoint((rule, "*"))

    def column(self, node: ast.expr | ast.stmt) -> int:
        """In characters and from 1, where `ast` counts bytes from 0."""
        line = self._lines[node.lineno - 1]
        return 1 + (node.col_offset if line.isascii() else len(line.encode()[: node.col_offset].decode()))

    def excerpt(self, node: ast.expr) -> str:
        line = self._lines[node.lineno - 1]
        end = node.end_col_offset if node.end_lineno == node.lineno else None
        text = line[node.col_offset : end] if line.isascii() else line.encode()[node.col_offset : end].decode()
        return text if end and len(text) <= 40 else f"{text[:37]}..."


def _read(path: Path) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):  # Opening a pipe could wait for ever.
            raise SparklightError("E_SCRIPT", f"cannot read {path}: it is not a regular file")
        if status.st_size > MAX_BYTES:
            raise SparklightError("E_LIMIT", f"{path} has {status.st_size:,} bytes; the limit is 8 MiB")
        return path.read_bytes()
    except FileNotFoundError:
        raise SparklightError("E_SCRIPT", f"cannot read {path}: there is no such file or folder") from None
    except OSError as error:
        raise SparklightError("E_SCRIPT", f"cannot read {path}: {error.strerror or error}") from None


def _decode(data: bytes) -> str:
    encoding: str = json.detect_encoding(data)  # It knows UTF-16 and UTF-32, with a byte-order mark or without.
    if encoding == "utf-8":
        lines = iter(data.splitlines(keepends=True)[:2])
        encoding, _ = tokenize.detect_encoding(lambda: next(lines, b"").decode("ascii", "ignore").encode())
    return data.decode(encoding).lstrip("\ufeff").rstrip("\0\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _rules_named(text: str) -> list[str]:
    """Only a bare `ignore` means every rule, so that a slip of the brackets hides no more than it names."""
    if not text.strip():
        return ["*"]
    match = _SILENCED_RULES.match(text)
    return (match[1] or match[2] or "").replace(",", " ").split() if match else []


def _silencers(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each silenced line, with its rules. A comment on a line of its own is for the next line of code."""
    waiting: list[str] = []
    with suppress(tokenize.TokenError, SyntaxError):
        for token in tokenize.generate_tokens(io.StringIO(text).readline):
            if token.type != tokenize.COMMENT:
                if waiting and token.string.strip():
                    yield token.start[0], waiting
                    waiting = []
            elif match := _SILENCER.search(token.string):
                rules = _rules_named(match[1])
                if token.line[: token.start[1]].strip():
                    yield token.start[0], rules
                else:
                    waiting += rules
