"""Elo ratings, as the Bradley–Terry model's most likely fit to all the results at once.

The results enter only as counts, so their order cannot matter. The fit uses + − × ÷, `dmath` and exact sums, and no
BLAS, so its bits are the same on every machine.
"""

from collections.abc import Iterable
from math import fsum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparklight import dmath
from sparklight._dmath.float_mode import DefaultFloatMode

Array = NDArray[np.float64]
MEAN = 1500
_POINTS = 400 / dmath.log(10.0)  # For each unit of log-odds: 400 points are odds of ten to one.
_DEVIATIONS = 1.96  # Of a 95% interval.
_CLOSE_ENOUGH, _MOST_STEPS = 1e-10, 1000


class Game(NamedTuple):
    first: str
    second: str
    winner: str | None


class Rating(NamedTuple):
    elo: float
    margin: float


def fit(games: Iterable[Game]) -> dict[str, Rating]:
    """For each name that played. Each also gets one draw with an imagined bot, which keeps a perfect score finite."""
    games = list(games)
    names = sorted({name for game in games for name in game[:2]})
    if not names:
        return {}
    place, size = {name: index for index, name in enumerate(names)}, len(names)
    points = np.zeros((size + 1, size + 1))  # What a row's bot took from a column's. The last is the imagined one.
    points[size, :size] = points[:size, size] = 0.5
    for first, second, winner in games:
        for own, other in ((first, second), (second, first)):
            points[place[own], place[other]] += 0.5 if winner is None else winner == own
    with DefaultFloatMode():
        strengths, covariance = _most_likely(points)
        elos = MEAN + (strengths - fsum(strengths) / size) * _POINTS
        with_mean = _row_sums(covariance) / size
        variances = covariance.diagonal() - 2 * with_mean + fsum(with_mean) / size  # Of a distance from the mean.
        margins = dmath.sqrt(variances) * (_DEVIATIONS * _POINTS)
    return dict(zip(names, map(Rating, elos.tolist(), margins.tolist()), strict=True))


def _most_likely(points: Array) -> tuple[Array, Array]:
    """By Newton's method, with the last bot held at zero. A step that moves no log-odds by over 1 always gains."""
    meetings, strengths = points + points.T, np.zeros(len(points))
    for _ in range(_MOST_STEPS):
        odds = dmath.exp(strengths)
        chances = odds[:, None] / (odds[:, None] + odds)
        weights = meetings * chances * chances.T
        covariance = _inverse((np.diag(_row_sums(weights)) - weights)[:-1, :-1])
        step = np.append(_row_sums(covariance * _row_sums(points - meetings * chances)[:-1]), 0.0)
        reach = step.max() - step.min()
        strengths = strengths + step / max(reach, 1.0)
        if reach < _CLOSE_ENOUGH:
            break
    return strengths[:-1], covariance


def _row_sums(matrix: Array) -> Array:
    return np.array([fsum(row) for row in matrix.tolist()])


def _inverse(matrix: Array) -> Array:
    """By Gauss–Jordan. It is positive definite, so it needs no pivoting."""
    size = len(matrix)
    both = np.hstack([matrix, np.eye(size)])
    for index in range(size):
        row = both[index] / both[index, index]
        both = both - both[:, index, None] * row
        both[index] = row
    return both[:, size:]
