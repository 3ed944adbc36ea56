"""How a part of `game/` joins a world. Its state is in regions, so it hashes, saves and rolls back with the rest.

Code is named as `"module:attribute"`, from `sparklight.game`, and is imported only once a world needs it.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from sparklight._state.fields import Layout

# Given a layout's name, a row's values and units_per_meter, it returns the field at fault and why, or None.
# For a component that can be a list and has a shape or type, it may read only that, and the fields that depend on it.
Check = Callable[[str, Mapping[str, Any], float], tuple[str, str] | None]


class Hook(NamedTuple):
    """A function that is called only while one of `regions` has rows."""

    function: str
    regions: tuple[str, ...]


class Stage(NamedTuple):
    """A part of each frame: `function(core)`, while one of `regions` has rows. It follows the game's systems."""

    function: str
    regions: tuple[str, ...]
    before_systems: bool = False
    while_paused: bool = False


class Key(NamedTuple):
    """A key of scenes that is also a path and a key of dumps. It is null while its `regions` are empty."""

    place: str  # A `Place`. Loading a level writes the scene's value to it, or None.
    regions: tuple[str, ...]
    schema: str  # A function that gives its JSON Schema. Any "$defs" in that are moved to the scene's.
    meaning: str


@dataclass(frozen=True)
class Feature:
    components: Mapping[int, tuple[Layout, ...]] = field(default_factory=dict)  # By dimensions; no layout is in both.
    placeless: tuple[str, ...] = ()  # Those of them that need no Transform.
    singles: tuple[Layout, ...] = ()  # Regions of one row or none, which are in `core.singles`.
    lists: tuple[Layout, ...] = ()  # Regions of any rows, which are in `core.store.regions`.
    checks: Mapping[str, Check] = field(default_factory=dict)  # By layout.
    audits: tuple[Hook, ...] = ()  # `function(core)` raises Invalid if a state from outside is unsafe to run.
    stages: tuple[Stage, ...] = ()
    painters: tuple[Hook, ...] = ()  # `function(core, sheet)` adds to a `world.drawing.Sheet`.
    keys: Mapping[str, Key] = field(default_factory=dict)
    readers: Mapping[str, str] = field(default_factory=dict)  # By suffix: `function(file)` gives a scene's JSON.


@cache
def named(name: str) -> Any:
    module, _, attribute = name.partition(":")
    return getattr(import_module(f"sparklight.game.{module}"), attribute)
