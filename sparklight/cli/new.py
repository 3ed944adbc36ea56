"""`sparklight new`."""

import json
import os
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sparklight.cli.reporting import json_flag, report
from sparklight.cli.schemas import schema_files
from sparklight.errors import SparklightError
from sparklight.writing import write_atomic

if TYPE_CHECKING:
    from sparklight.cli.account import Account

_TEMPLATE = Path(__file__).parents[1] / "template"
_IGNORED = b"__pycache__/\n/build/\n/dist/\nsparklight-out/\n*.actual.png\n*.diff.png\n"
_OFTEN_THERE = ("README.md", ".gitignore")  # A fresh repository has its own, and those stay.

Files = dict[str, bytes]


@click.command("new")
@click.argument("folder")
@json_flag
def command(folder: str, always_json: bool) -> None:
    """Write a small playable game into FOLDER, with a scenario, its goldens and schemas for an editor.

    The folder may exist. No file in it is ever replaced.
    """

    def work(account: "Account", _: Any) -> tuple[Any, int]:
        from sparklight.world.arguments import absolute

        root = absolute(folder)
        files = _game_files(title=root.name)
        files = less_those_there(root, files | _goldens(files))
        write_all_or_none(root, files)
        account.say(f"Wrote a game in {root}. In that folder:")
        account.say("  sparklight play     plays it")
        account.say("  sparklight run .    tests it")
        return {"passed": True, "folder": str(root), "files": sorted(files)}, 0

    report(work, always_json)


def _game_files(title: str) -> Files:
    paths = (path for path in sorted(_TEMPLATE.rglob("*")) if path.is_file() and "__pycache__" not in path.parts)
    files = {path.relative_to(_TEMPLATE).as_posix(): path.read_bytes() for path in paths}
    literal = json.dumps(title.encode(errors="replace").decode(), ensure_ascii=False)  # Python reads it too.
    files["main.py"] = files["main.py"].replace(b'"Untitled"', literal.encode())
    return files | {".gitignore": _IGNORED} | {f"schemas/{name}": data for name, data in schema_files().items()}


def _goldens(files: Files) -> Files:
    """Drawn now, so that they are always this engine's."""
    from sparklight.scenario.suite import run_suite

    try:
        with tempfile.TemporaryDirectory() as scratch:
            game = Path(scratch, "game")
            write_all_or_none(game, files)
            suite = run_suite(game, update_goldens=True, write_report=False, out=Path(scratch, "out"))
            if not (suite.passed and suite.complete):
                raise SparklightError("E_ASSERT_FAILED", "the new game fails its own scenario; reinstall Sparklight")
            return {path.relative_to(game).as_posix(): path.read_bytes() for path in game.glob("*/goldens/*/*.png")}
    except OSError as error:
        raise SparklightError("E_SCENARIO_IO", f"cannot use a temporary folder: {error.strerror or error}") from None


def less_those_there(root: Path, files: Files) -> Files:
    """Files that a killed run has written already are no obstacle, so running it again finishes the job."""
    there = [name for name in files if os.path.lexists(root / name)]
    is_unfinished = len(there) < len(files)
    others = (name for name in there if not (is_unfinished and _holds(root / name, files[name])))
    if clashes := [name for name in others if name not in _OFTEN_THERE]:
        more = f" and {len(clashes) - 1} more of the game's files" if clashes[1:] else ""
        raise SparklightError("E_BAD_VALUE", f"{root} already has {clashes[0]}{more}; choose another folder")
    return {name: data for name, data in files.items() if name not in there}


def _holds(file: Path, data: bytes) -> bool:
    with suppress(OSError):
        return file.is_file() and file.stat().st_size == len(data) and file.read_bytes() == data
    return False


def write_all_or_none(root: Path, files: Files) -> None:
    paths = {root / name: data for name, data in files.items()}
    made = {each for path in paths for each in (path, *path.parents) if not os.path.lexists(each)}
    try:
        for path, data in paths.items():
            write_atomic(path, data)
    except BaseException as error:
        for each in sorted(made, reverse=True):
            with suppress(OSError, ValueError):
                each.unlink() if each in paths else each.rmdir()
        if isinstance(error, OSError):
            raise SparklightError("E_SCENARIO_IO", f"cannot write {path}: {error.strerror or error}") from None
        raise
