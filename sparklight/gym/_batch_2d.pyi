from collections.abc import Iterable, Iterator
from typing import Any, Self, final

import numpy as np
from numpy.typing import NDArray

from sparklight._core import Core
from sparklight._state.store import Frozen
from sparklight.gym._taps import Tap

@final
class Batch:
    """Arrays have a row for each core, and `outputs` begins as zeros. `run` and `restart` tell no journal."""

    def __new__(
        cls, cores: tuple[Core, ...], controls: list[Tap], sensors: list[Tap], input_width: int, output_width: int
    ) -> Self: ...
    def run(
        self,
        inputs: NDArray[np.float64],
        resting: NDArray[np.bool_],
        frames: int,
        threads: int,
        outputs: NDArray[np.float64],
    ) -> int | None:
        """Steps all but the resting, and reads all, without the GIL. The caller keeps other threads away.

        Events are added to `outputs`. Returns the column of a thruster that was too strong for its body, if any was.
        """
    def read(self, rows: Iterable[int], outputs: NDArray[np.float64]) -> None:
        """Every sensor but those of events."""
    def restart(self, rows: list[int], frozen: Frozen, seeds: list[int], edits: dict[str, Iterator[Any]]) -> str | None:
        """Each path of `edits` has a value for each row. Returns the first `need_for_python` of those worlds."""
    def aim(self, row: int, tap: Tap, throttle: float) -> tuple[list[float], list[float] | None] | None:
        """A thruster's force and point, as `apply_force` takes them; None if it is gone, or out of range."""
