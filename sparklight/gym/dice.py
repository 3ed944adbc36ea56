"""Random numbers for a batch, in which each world's follow from its own seed and from nothing else."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sparklight import dmath
from sparklight.errors import SparklightError

_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


def _mixed(words: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """SplitMix64's finaliser."""
    words = (words ^ words >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    words = (words ^ words >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return words ^ words >> np.uint64(31)


def next_seeds(seeds: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Those of the episodes that follow."""
    return _mixed(seeds + _GOLDEN_RATIO)


class Dice:
    """Each draw has a row for each world that is starting an episode, and in it the shape of its arguments."""

    def __init__(self, seeds: NDArray[np.uint64]) -> None:
        self._keys, self._drawn = _mixed(~seeds)[:, None], 0

    def __len__(self) -> int:
        return len(self._keys)

    def uniform(self, low: ArrayLike = 0.0, high: ArrayLike = 1.0) -> NDArray[np.float64]:
        """From `low` up to `high`."""
        span = np.subtract(high, low, dtype=np.float64)
        return np.asarray(low, np.float64) + span * self._fractions(span.shape)

    def normal(self, mean: ArrayLike = 0.0, deviation: ArrayLike = 1.0) -> NDArray[np.float64]:
        shape = np.broadcast(mean, deviation).shape
        radius = np.sqrt(-2 * dmath.log(1 - self._fractions(shape)))  # NumPy's own logarithm differs by machine.
        spread = radius * dmath.cos(math.tau * self._fractions(shape))
        return np.asarray(mean, np.float64) + np.asarray(deviation, np.float64) * spread

    def integers(self, low: ArrayLike, high: ArrayLike) -> NDArray[np.int64]:
        """From `low` to `high` − 1."""
        span = np.subtract(high, low)
        if span.dtype.kind not in "iu" or (span < 1).any():
            raise SparklightError("E_BAD_VALUE", f"integers: expected whole numbers, low < high, not {low!r}, {high!r}")
        return np.asarray(low, np.int64) + (span * self._fractions(span.shape)).astype(np.int64)

    def choice(self, options: ArrayLike) -> NDArray[Any]:
        """One of the rows of `options`."""
        rows = np.atleast_1d(options)
        return rows[self.integers(0, len(rows))]

    def _fractions(self, shape: tuple[int, ...]) -> NDArray[np.float64]:
        first, self._drawn = self._drawn, self._drawn + math.prod(shape)
        words = _mixed(self._keys + np.arange(first, self._drawn, dtype=np.uint64) * _GOLDEN_RATIO)
        return ((words >> np.uint64(11)) * 2.0**-53).reshape(len(self), *shape)
