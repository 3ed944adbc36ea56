"""A trace lists every frame's region hashes. Two of them show where two runs part."""

import os
import re
from collections.abc import Callable, Iterator
from itertools import count, zip_longest
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from sparklight.build import SIM_VERSION
from sparklight.errors import SparklightError
from sparklight.harness.case import Case, Hashed
from sparklight.harness.digest import obstacle, run_case
from sparklight.reading import read_lines
from sparklight.seals import chain_digest
from sparklight.world import arguments

_HEADER = re.compile(r"trace (\S+) sim_version (\d+)")
_FRAME = re.compile(r"(\d{1,18}) ([0-9a-f]{16})((?: [^\s=]+=[0-9a-f]{16})*)")
_END = re.compile(r"end [0-9a-f]{64}")
_Frame = tuple[str, dict[str, str]]


class Divergence(NamedTuple):
    """The first frame that differs, counted from 1, and its regions that do. `str` explains it."""

    frame: int
    regions: tuple[str, ...]
    detail: str

    def __str__(self) -> str:
        return f"first difference at frame {self.frame}: {self.detail}"


def write_trace(case: Case, write: Callable[[str], object], *, threads: int = 1) -> None:
    """Plays a case, and gives `write` each line of its trace."""
    arguments.function(write, "write")
    if reason := obstacle(case):
        raise SparklightError("E_BAD_VALUE", f"{case.label} cannot run here: it {reason}")
    frames = count(1)

    def observe(state: Hashed) -> None:
        regions = "".join(f" {quote(name)}={digits}" for name, digits in state.region_hashes().items())
        write(f"{next(frames)} {state.hash()}{regions}")

    write(f"trace {quote(case.label)} sim_version {SIM_VERSION}")
    write(f"end {run_case(case, threads=threads, observe=observe).chain}")


def compare_traces(first: str | os.PathLike[str], second: str | os.PathLike[str]) -> Divergence | None:
    """Where the traces in two files first differ, or None if they agree to their ends."""
    files = [Path(arguments.path_text(each)) for each in (first, second)]
    (label, version, ours), (other_label, other_version, theirs) = map(_read, files)
    if label != other_label:
        raise SparklightError("E_BAD_VALUE", f"{first} is a trace of {label}, and {second} of {other_label}")
    if version != other_version:
        raise SparklightError("E_SIM_VERSION", f"{first} has sim_version {version}, and {second} has {other_version}")
    for frame, (a, b) in enumerate(zip_longest(ours, theirs), 1):
        if a is None or b is None:
            return Divergence(frame, (), f"the run in {first if a is None else second} has ended before it")
        if a != b:
            return _divergence(frame, a, b)
    return None


def _divergence(frame: int, a: _Frame, b: _Frame) -> Divergence:
    names = tuple(name for name in a[1] | b[1] if a[1].get(name) != b[1].get(name))
    if not names:
        return Divergence(frame, (), f"the regions agree, but the state hash is {a[0]} against {b[0]}")
    detail = f"region {names[0]} is {a[1].get(names[0], 'absent')} against {b[1].get(names[0], 'absent')}"
    return Divergence(frame, names, detail + (f"; also different: {', '.join(names[1:])}" if names[1:] else ""))


def _read(path: Path) -> tuple[str, str, Iterator[_Frame]]:
    lines = iter(read_lines(path))
    for _, line in lines:  # An emulator's notices may come first.
        if header := _HEADER.fullmatch(line):
            return unquote(header[1]), header[2], _frames(path, lines)
    raise SparklightError("E_BAD_VALUE", f"{path} is not the output of `sparklight digest --locate LABEL`")


def _frames(path: Path, lines: Iterator[tuple[int, str]]) -> Iterator[_Frame]:
    hashes: list[int] = []
    for frame, (number, line) in enumerate(lines, 1):
        if _END.fullmatch(line):
            if any(_HEADER.fullmatch(later) for _, later in lines):
                raise SparklightError("E_BAD_VALUE", f"{path} holds more than one trace; give each its own file")
            if line != f"end {chain_digest(hashes)}":
                raise SparklightError("E_BAD_VALUE", f"{path} is damaged: its end line is not that of its frames")
            return
        found = _FRAME.fullmatch(line)
        if not found or int(found[1]) != frame:
            raise SparklightError("E_BAD_VALUE", f"{path}, line {number}: expected the hashes of frame {frame}")
        hashes.append(int(found[2], 16))
        yield found[2], {unquote(pair[:-17]): pair[-16:] for pair in found[3].split()}
    raise SparklightError("E_BAD_VALUE", f"{path} is cut short: it has no end line")
