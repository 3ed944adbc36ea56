"""A user's own simulation, named as `file.py:function`."""

import importlib.util
import inspect
import os
import sys
import threading
from pathlib import Path
from types import ModuleType
from typing import Any

from sparklight.errors import SparklightError
from sparklight.files import resolve
from sparklight.words import suggest
from sparklight.world.guard import coded_errors
from sparklight.world.simulation import Simulation

_games: dict[Path, dict[str, ModuleType]] = {}  # By folder, latest last: its modules that are put away.
_importing = threading.RLock()  # Else a second thread would find a module that is only half run.


def split(folder: Path, factory: str) -> tuple[Path, str]:
    """Its file, and its name there. `game.rules:make` stands for `game/rules.py:make`."""
    place, _, name = factory.rpartition(":")
    if not place or not name.isidentifier():
        raise SparklightError("E_SCRIPT", f'a simulation is named as "game.py:make", and not "{factory}"')
    return resolve(folder, place if place.endswith(".py") else place.replace(".", "/") + ".py"), name


def make(folder: Path, factory: str, seed: int, threads: int = 1) -> Simulation:
    """The factory gets `seed` and `threads` if it has parameters of those names."""
    file, name = split(folder, factory)
    if not file.is_file():
        raise SparklightError("E_SCRIPT", f"cannot read the simulation's file {file}: there is no such file")
    with coded_errors():
        members = vars(module_of(file))
        if not callable(function := members.get(name)):
            raise SparklightError("E_SCRIPT", f'{file} has no function or class "{name}"{suggest(name, members)}')
        wanted = inspect.signature(function).parameters
        simulation: Any = function(
            **{key: value for key, value in (("seed", seed), ("threads", threads)) if key in wanted}
        )
    if not callable(getattr(simulation, "step", None)):
        raise SparklightError("E_SCRIPT", f"{factory} gave a {type(simulation).__name__}, which has no `step` method")
    return simulation  # type: ignore[no-any-return]


def _turn_to(folder: Path) -> None:
    """Two games may each have a `config.py`. The other's is put away until that game plays again."""
    if _games and next(reversed(_games)) == folder:
        return
    for other, put_away in _games.items():
        # Listing its items in place could collect a world, which takes its scripts out of it.
        for name, module in sys.modules.copy().items() if other != folder else ():
            top, file = name.partition(".")[0], getattr(module, "__dict__", {}).get("__file__")
            is_theirs = file and (Path(file) == other / f"{top}.py" or Path(file).is_relative_to(other / top))
            if is_theirs and top != "__main__" and ((folder / f"{top}.py").exists() or (folder / top).is_dir()):
                put_away[name] = sys.modules.pop(name)
    sys.modules.update(_games.pop(folder, {}))
    places = [index for index, each in enumerate(sys.path) if Path(each) in _games or Path(each) == folder]
    sys.path.insert(min(places, default=len(sys.path)), str(folder))
    sys.path[:] = dict.fromkeys(sys.path)
    _games[folder] = {}


def forget_games() -> None:
    """After their folders were taken off the import path."""
    _games.clear()


def module_of(file: Path) -> ModuleType:
    """Imported once in a process, as any module is. Its folder joins the import path, for its neighbours."""
    with _importing:
        return _imported(file)


def _imported(file: Path) -> ModuleType:
    _turn_to(file.parent)
    name = file.stem
    while name in sys.modules:
        known = getattr(sys.modules[name], "__file__", None)
        if known and os.path.realpath(known) == os.path.realpath(file):
            return sys.modules[name]
        name += "_"  # Another game has a file of this name.
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module
