"""The public face of the pymunk importer."""

import sys
from collections.abc import Mapping
from typing import Any, NamedTuple

from sparklight.errors import SparklightError


class Conversion(NamedTuple):
    scene: dict[str, Any]
    left_out: list[str]  # A sentence for each thing that the scene lacks, or has only roughly.


def from_pymunk(
    space: Any,
    *,
    names: Mapping[Any, str] | None = None,
    units_per_meter: float | None = None,
    step_hz: int = 60,
    flip_y: bool = False,
) -> Conversion:
    """The scene that a `pymunk.Space` is in now. The space is only read.

    `names` maps bodies, constraints and static bodies' shapes to entity names. `units_per_meter` is guessed unless it
    is given. `flip_y` mirrors a game whose y points down, as pygame's does.
    """
    pymunk = sys.modules.get("pymunk")  # Whoever holds a space has imported it.
    if pymunk is None or not isinstance(space, pymunk.Space):
        raise SparklightError("E_BAD_VALUE", f"from_pymunk takes a pymunk.Space, and not a {type(space).__name__}")
    if not hasattr(space, "on_collision"):  # 7.0.0 gives its own version as 2.0.0.
        raise SparklightError("E_BAD_VALUE", f"from_pymunk needs pymunk 7 or later, and this is {pymunk.version}")
    from sparklight.adapters._pymunk.spaces import convert

    return Conversion(*convert(space, {} if names is None else names, units_per_meter, step_hz, flip_y))
