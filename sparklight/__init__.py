"""A deterministic game engine that can be tested without looking at it."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if find_spec("sparklight._core") is None:
    from sparklight._checkout import report_unbuilt

    report_unbuilt()

from sparklight._state.quaternions import Quat
from sparklight._state.vectors import Vec2, Vec3
from sparklight.build import VERSION as __version__
from sparklight.build import build_info
from sparklight.errors import SparklightError, SparklightWarning
from sparklight.world import built_in
from sparklight.world._events import Event
from sparklight.world._findings import Contact, Hit, Overlap
from sparklight.world._random import Random
from sparklight.world._views import Entity
from sparklight.world.built_in import *  # noqa: F403
from sparklight.world.declarations import answer, component, resource, system
from sparklight.world.ragdolls import Ragdoll, ragdoll
from sparklight.world.rays import Hits
from sparklight.world.snapshots import Snapshot
from sparklight.world.world import World

if TYPE_CHECKING:
    from sparklight.control import Bridge, BridgeError
    from sparklight.game.crowds.navigation import FlowField, NavGrid, Route
    from sparklight.game.crowds.neighbours import SpatialGrid
    from sparklight.render import Frame, check_golden, render_frame
    from sparklight.scenario import run_file, run_suite
    from sparklight.storage import Replay, load_snapshot, record, save_snapshot, verify_replay, verify_snapshot
    from sparklight.window import play

# These load at first use, so that a world needs only the standard library.
_LAZY = {
    "Frame": "sparklight.render",
    "SpatialGrid": "sparklight.game.crowds.neighbours",
    "check_golden": "sparklight.render",
    "play": "sparklight.window",
    "render_frame": "sparklight.render",
    "run_file": "sparklight.scenario",
    "run_suite": "sparklight.scenario",
    **dict.fromkeys(("Bridge", "BridgeError"), "sparklight.control"),
    **dict.fromkeys(("FlowField", "NavGrid", "Route"), "sparklight.game.crowds.navigation"),
    **dict.fromkeys(
        ("Replay", "load_snapshot", "record", "save_snapshot", "verify_replay", "verify_snapshot"), "sparklight.storage"
    ),
}

__all__ = [
    "Bridge",
    "BridgeError",
    "Contact",
    "Entity",
    "Event",
    "FlowField",
    "Frame",
    "Hit",
    "Hits",
    "NavGrid",
    "Overlap",
    "Quat",
    "Ragdoll",
    "Random",
    "Replay",
    "Route",
    "Snapshot",
    "SparklightError",
    "SparklightWarning",
    "SpatialGrid",
    "Vec2",
    "Vec3",
    "World",
    "__version__",
    "answer",
    "build_info",
    "check_golden",
    "component",
    "load_snapshot",
    "play",
    "ragdoll",
    "record",
    "render_frame",
    "resource",
    "run_file",
    "run_suite",
    "save_snapshot",
    "system",
    "verify_replay",
    "verify_snapshot",
]
__all__ += built_in.__all__

if not TYPE_CHECKING:  # Else a type checker would accept any name at all.

    def __getattr__(name: str) -> Any:
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(_LAZY[name]), name)
        return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
