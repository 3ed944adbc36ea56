"""A deterministic game engine that can be tested without looking at it."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if find_spec("sparklight._core") is None:
    from sparklight._checkout import report_unbuilt

    report_unbuilt()

# Each name loads at first use. So a command's help does not wait for the engine, nor a world for NumPy.
_NAMES = {
    "_state.quaternions": ["Quat"],
    "_state.vectors": ["Vec2", "Vec3"],
    "build": ["build_info"],
    "control": ["Bridge", "BridgeError"],
    "errors": ["SparklightError", "SparklightWarning"],
    "game.crowds.navigation": ["FlowField", "NavGrid", "Route"],
    "game.crowds.neighbours": ["SpatialGrid"],
    "render": ["Frame", "check_golden", "render_frame"],
    "scenario": ["run_file", "run_suite"],
    "storage": ["Replay", "load_snapshot", "record", "save_snapshot", "verify_replay", "verify_snapshot"],
    "window": ["play"],
    "world._events": ["Event"],
    "world._findings": ["Contact", "Hit", "Overlap"],
    "world._random": ["Random"],
    "world._views": ["Entity"],
    "world.declarations": ["answer", "component", "resource", "system"],
    "world.ragdolls": ["Ragdoll", "ragdoll"],
    "world.rays": ["Hits"],
    "world.snapshots": ["Snapshot"],
    "world.world": ["World"],
}
_HOMES = {name: home for home, names in _NAMES.items() for name in names}

if TYPE_CHECKING:
    from sparklight import dmath as dmath
    from sparklight._state.quaternions import Quat as Quat
    from sparklight._state.vectors import Vec2 as Vec2
    from sparklight._state.vectors import Vec3 as Vec3
    from sparklight.build import build_info as build_info
    from sparklight.control import Bridge as Bridge
    from sparklight.control import BridgeError as BridgeError
    from sparklight.errors import SparklightError as SparklightError
    from sparklight.errors import SparklightWarning as SparklightWarning
    from sparklight.game.crowds.navigation import FlowField as FlowField
    from sparklight.game.crowds.navigation import NavGrid as NavGrid
    from sparklight.game.crowds.navigation import Route as Route
    from sparklight.game.crowds.neighbours import SpatialGrid as SpatialGrid
    from sparklight.render import Frame as Frame
    from sparklight.render import check_golden as check_golden
    from sparklight.render import render_frame as render_frame
    from sparklight.scenario import run_file as run_file
    from sparklight.scenario import run_suite as run_suite
    from sparklight.storage import Replay as Replay
    from sparklight.storage import load_snapshot as load_snapshot
    from sparklight.storage import record as record
    from sparklight.storage import save_snapshot as save_snapshot
    from sparklight.storage import verify_replay as verify_replay
    from sparklight.storage import verify_snapshot as verify_snapshot
    from sparklight.window import play as play
    from sparklight.world._events import Event as Event
    from sparklight.world._findings import Contact as Contact
    from sparklight.world._findings import Hit as Hit
    from sparklight.world._findings import Overlap as Overlap
    from sparklight.world._random import Random as Random
    from sparklight.world._views import Entity as Entity
    from sparklight.world.built_in import *  # noqa: F403
    from sparklight.world.declarations import answer as answer
    from sparklight.world.declarations import component as component
    from sparklight.world.declarations import resource as resource
    from sparklight.world.declarations import system as system
    from sparklight.world.ragdolls import Ragdoll as Ragdoll
    from sparklight.world.ragdolls import ragdoll as ragdoll
    from sparklight.world.rays import Hits as Hits
    from sparklight.world.snapshots import Snapshot as Snapshot
    from sparklight.world.world import World as World

    __version__: str
else:  # A type checker that saw this would accept any name at all.

    def __getattr__(name: str) -> Any:
        globals()[name] = _load(name)
        return globals()[name]


def _load(name: str) -> Any:
    if name in ("dmath", "errors"):
        return import_module(f"sparklight.{name}")
    if name == "__version__":
        return import_module("sparklight.build").VERSION
    if name in _HOMES or name == "__all__" or name[:1].isupper():
        import_module("sparklight.world")  # Threads that entered it by different modules would deadlock.
        built_in = import_module("sparklight.world.built_in")
        if name == "__all__":
            return sorted([*_HOMES, *built_in.__all__, "__version__"])
        if name in _HOMES:
            return getattr(import_module(f"sparklight.{_HOMES[name]}"), name)
        if name in built_in.__all__:
            return getattr(built_in, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *_load("__all__")})
