"""Notices that a world's scripts have changed, and gives the world their new code."""

from contextlib import suppress
from pathlib import Path
from time import perf_counter

from sparklight._core import Core
from sparklight._dmath.float_mode import DefaultFloatMode
from sparklight.storage.game import Game
from sparklight.world import World, snapshots
from sparklight.world.program import Program
from sparklight.world.snapshots import Snapshot

_SECONDS_BETWEEN_LOOKS = 0.15

Sources = dict[Path, bytes | None]


class ScriptWatch:
    """A change counts once two looks agree on it, since an editor saves in more than one move."""

    def __init__(self, world: World) -> None:
        self._world, self._next_look = world, 0.0
        self.loaded()

    def loaded(self) -> None:
        self._tried: Sources = dict(self._world._core.program.package.sources)
        self._seen, self._is_broken = self._tried, False

    def failed(self) -> None:
        """The fault may lie in a file that only the new code imports, so any file beside the scripts counts now."""
        self._is_broken = True
        self._tried = self._seen = self._read() | self._tried

    def has_changed(self) -> bool:
        if perf_counter() < self._next_look:
            return False
        self._next_look = perf_counter() + _SECONDS_BETWEEN_LOOKS
        before, self._seen = self._seen, self._read()
        if self._seen != before or self._seen == self._tried:
            return False
        self._tried = self._seen
        return True

    def _read(self) -> Sources:
        known = self._world._core.program.package.sources
        sources: Sources = dict.fromkeys(known)
        for folder in dict.fromkeys(file.parent for file in known) if self._is_broken else ():
            sources |= dict.fromkeys([*folder.glob("*.py"), *folder.glob("*/*.py")])
        for file in sources:
            with suppress(OSError):
                sources[file] = file.read_bytes()
        return sources


def reloaded(world: World, state: Snapshot) -> Core:
    """A core with today's scripts and this state. New fields, components and resources get their defaults."""
    with DefaultFloatMode():
        core = Program(world._core.program.recipe).new_core()
        snapshots.restore(core, state, is_same_game=True)
        snapshots.restart_journal(core, True)  # The old commands would lead the new code elsewhere.
    return core


def restarted(world: World) -> Core:
    """A core at the start of today's scene, with today's scripts."""
    recipe = world._core.program.recipe
    fresh = Game.of_world(world).given(recipe.systems, recipe.components).start(recipe.threads)
    assert isinstance(fresh, World)
    return fresh._core


def adopt(world: World, core: Core) -> None:
    """In place, since the caller of `play` holds the world."""
    for name in ("_forces", "_probe"):
        vars(world).pop(name, None)
    world._start = None
    world._attach(core)
