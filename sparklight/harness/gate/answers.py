"""The answer file: what one machine found, as lines of text."""

import platform
import re
import sys
import sysconfig
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from sparklight.errors import SparklightError
from sparklight.reading import read_lines
from sparklight.words import printable

SUFFIX, SET_ASIDE = ".answer", ".earlier"
HEADER = "sparklight-gate 1"
END = "end"

PASSED, FAILED, SKIPPED = "passed", "failed", "skipped"
CLEAN, DIRTY, UNKNOWN = "clean", "dirty", "unknown"

# Each name that systems give to an architecture, so that no machine counts twice.
ARCHITECTURES = {
    **dict.fromkeys(("x86_64", "x86-64", "amd64", "x64"), "x86_64"),
    **dict.fromkeys(("aarch64", "arm64"), "aarch64"),
    "s390x": "s390x",
    "wasm32": "wasm32",
}

_LINE = re.compile(r"(commit|tree|architecture|dirty|note|check|hash)(?:\s+(.*))?")
_ONCE = ("commit", "tree", "architecture")


class Check(NamedTuple):
    name: str
    status: str
    reason: str = ""

    def __str__(self) -> str:
        return " ".join(self).rstrip()


@dataclass
class Answer:
    """`hashes` are `<label> <digits>` lines. `notes` are for people, and are not judged."""

    commit: str = ""
    tree: str = ""
    dirty: list[str] = field(default_factory=list)
    architecture: str = ""
    notes: list[str] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    hashes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        lines = [HEADER, f"commit {self.commit}", f"tree {self.tree}", *(f"dirty {path}" for path in self.dirty)]
        lines += [f"architecture {self.architecture}", *(f"note {note}" for note in self.notes)]
        lines += [*(f"check {check}" for check in self.checks), *(f"hash {line}" for line in self.hashes), END]
        return "".join(f"{printable(line)}\n" for line in lines)


class Unusable(NamedTuple):
    """Why a file, or a part of one, is no evidence."""

    reason: str


def own_architecture() -> str:
    """That of this Python. The system's own word changes under `setarch`, and under emulation on Windows."""
    if sys.platform == "win32":
        name = sysconfig.get_platform().removeprefix("win-")
    elif "-" in (triplet := sysconfig.get_config_var("MULTIARCH") or ""):
        name = triplet.partition("-")[0]
    else:
        name = platform.machine() or UNKNOWN
    return ARCHITECTURES.get(name.lower(), name)


def is_answer(path: Path) -> bool:
    is_named = path.name.removesuffix(SET_ASIDE).endswith(SUFFIX)
    return is_named and path.is_file() and any(type(each) is Answer for _, each in read_answers(path))


def read_answers(path: Path) -> Iterator[tuple[str, Answer | Unusable]]:
    """At least one, each with the name of its place: a file may be several answers joined, or a folder of files."""
    try:
        files = sorted(path.rglob(f"*{SUFFIX}")) if path.is_dir() else [path]
    except OSError:
        files = [path]
    if not files:
        yield str(path), Unusable(f"the folder holds no *{SUFFIX} file")
    for file in files:
        try:
            parts = _split(read_lines(file))
        except SparklightError as error:
            yield str(file), Unusable(error.message.removeprefix(f"cannot read {file}: "))
            continue
        if not parts:
            yield str(file), Unusable("the file is empty")
        for part in parts:
            yield f"{file}:{part[0][0]}" if parts[1:] else str(file), _parse(part)


def _split(lines: list[tuple[int, str]]) -> list[list[tuple[int, str]]]:
    parts: list[list[tuple[int, str]]] = []
    for number, text in lines:
        line = unicodedata.normalize("NFC", text.lstrip("\ufeff"))  # Joining files leaves their marks inside.
        if line == HEADER or not parts:
            parts.append([])
        parts[-1].append((number, line))
    return parts


def _parse(lines: list[tuple[int, str]]) -> Answer | Unusable:
    if lines[0][1] != HEADER:
        return Unusable(f'it is not an answer, which begins with "{HEADER}"')
    if lines[-1][1] != END:
        has_end = any(line == END for _, line in lines)
        return Unusable("it goes on after its end mark" if has_end else "it has no end mark, so it was cut short")
    answer, seen = Answer(), set()
    for number, line in lines[1:-1]:
        if not (found := _LINE.fullmatch(line)):
            return Unusable(f"line {number} is damaged")
        key, value = found[1], found[2] or ""
        if key in seen:
            return Unusable(f"line {number} gives its {key} a second time")
        if key in _ONCE:
            seen.add(key)
            setattr(answer, key, value.lower())
        elif key == "check":
            answer.checks.append(Check(*[*value.split(maxsplit=2), "", ""][:3]))
        else:
            {"dirty": answer.dirty, "note": answer.notes, "hash": answer.hashes}[key].append(value)
    if answer.architecture not in ARCHITECTURES:
        known = ", ".join(dict.fromkeys(ARCHITECTURES.values()))
        return Unusable(f'its architecture, "{answer.architecture}", is none of {known}')
    answer.architecture = ARCHITECTURES[answer.architecture]
    return answer
