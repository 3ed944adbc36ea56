"""The engine's own simulations that are no World. A stored run holds all that one is made from, as its `setup`.

Its writer is not trusted: it must be whole and unedited, and verifying it checks its keyframes too.
"""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol, cast

from sparklight.world.simulation import Simulation

# Each module has `from_setup(setup, modules)`, and is imported only when a file names its kind. What that makes has
# `summary()`: more keys for the report of a verified replay, with lines for people under `account`.
KINDS = {"arena": "sparklight.arena.replays"}
VIEWERS = {"arena": "sparklight.arena.viewer.kind"}


class Viewer(Protocol):
    """The module that shows a kind's replays."""

    def write_video(self, replay: Any, file: Path, size: tuple[int, int], first: int, last: int) -> tuple[int, float]:
        """As `exports.write_video`."""

    def watch(self, replay: Any, settings: Any) -> dict[str, Any]:
        """Opens a window with the settings of `play`. Returns keys for its report."""


def viewer(kind: str) -> Viewer:
    return cast(Viewer, import_module(VIEWERS[kind]))


def make(kind: str, setup: Any, modules: Sequence[Path]) -> Simulation:
    simulation: Simulation = import_module(KINDS[kind]).from_setup(setup, modules)
    return simulation
