"""Finds the scenario files among the paths that a user gives."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from sparklight.files import holds_no_game, resolve
from sparklight.scenario.report import LoadError
from sparklight.world.arguments import path_text

SUFFIX, REPLAY_SUFFIX = ".scenario.json", ".replay"

# What macOS leaves beside a file on a foreign disk or in a zip, and Emacs's lock: neither is JSON.
LITTER_PREFIXES = ("._", ".#")


def locate(path: str | os.PathLike[str]) -> Path:
    """The absolute path. Backslashes are separators, unless the file's own name has one."""
    if os.path.lexists(text := path_text(path)):
        given = Path(text)
        return given.resolve() if ".." in given.parts else given.absolute()
    return resolve(Path(), text)


def find_scenarios(
    paths: Iterable[str | os.PathLike[str]], out: Path, with_replays: bool = False
) -> list[Path | LoadError]:
    """Each file once, in the order given; a folder's in sorted order, at any depth, but none in `out`."""
    found: list[Path | LoadError] = []
    visited: set[str] = set()
    roots = [locate(path) for path in paths]
    for root in roots:
        found.extend(_search(root, _identity(out), visited, (SUFFIX, REPLAY_SUFFIX)[: 1 + with_replays]))
    if not found:
        places = ", ".join(map(str, roots)) or "an empty list of paths"
        found.append(LoadError(str(roots[0]) if roots else "", "E_SCENARIO_IO", f"found no *{SUFFIX} in {places}"))
    return found


def _identity(path: Path) -> str:
    try:
        return os.path.realpath(path)
    except ValueError:
        return str(path)


def _search(path: Path, out: str, visited: set[str], suffixes: tuple[str, ...]) -> Iterator[Path | LoadError]:
    identity = _identity(path)
    if identity in visited:  # given twice, or a link back to a parent
        return
    visited.add(identity)
    if not os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises for a name that is too long
        yield path
        return
    try:
        with os.scandir(path) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError as error:
        yield LoadError(str(path), "E_SCENARIO_IO", f"cannot search {path}: {error.strerror}")
        return
    for entry in entries:
        child = path / entry.name
        if _is_folder(entry):
            if _identity(child) != out and not holds_no_game(child):
                yield from _search(child, out, visited, suffixes)
        elif entry.name.lower().endswith(suffixes) and not entry.name.startswith(LITTER_PREFIXES):
            yield from _search(child, out, visited, suffixes)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a link to itself
        return False
