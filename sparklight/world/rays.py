"""What a batch of rays returns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Hits:
    """A row for each ray. A miss has −1 for its id and collider, an infinite distance, and zeros for the rest."""

    ids: NDArray[np.int64]
    colliders: NDArray[np.int32]
    points: NDArray[np.float32]
    normals: NDArray[np.float32]
    distances: NDArray[np.float32]

    @property
    def hit(self) -> NDArray[np.bool_]:
        """Whether each ray met anything."""
        return self.ids >= 0
