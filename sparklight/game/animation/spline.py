"""A smooth curve through points, measured so that it can be travelled at a steady speed."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

from sparklight._state.vectors import Vec3
from sparklight.dmath import sqrt

_PIECES = 32  # The straight pieces by which the curve between two points is measured.
_REFINEMENTS = 2


class Spline:
    """A centripetal Catmull-Rom curve, which makes no loops or cusps of its own between two points."""

    def __init__(self, given: Sequence[Vec3], is_closed: bool) -> None:
        points = [given[0], *(point for before, point in pairwise(given) if point != before)]
        if is_closed:
            ring = points[:-1] if points[-1] == points[0] else points
            points = [ring[-1], *ring, *ring[:2]]
        else:
            points = [points[0] * 2 - points[1], *points, points[-1] * 2 - points[-2]]
        self._cubics = [_cubic(*points[index : index + 4]) for index in range(len(points) - 3)]
        self._places = [self._place(index / _PIECES) for index in range(len(self._cubics) * _PIECES + 1)]
        self._distances = [0.0]
        for before, after in pairwise(self._places):
            self._distances.append(self._distances[-1] + (after - before).length())
        self.length = self._distances[-1]

    def at(self, distance: float) -> tuple[Vec3, Vec3]:
        """The point at a distance from 0 to `length`, and a vector along the curve there."""
        piece = min(bisect_right(self._distances, distance), len(self._distances) - 1) - 1
        wanted, whole = distance - self._distances[piece], self._distances[piece + 1] - self._distances[piece]
        share = wanted / whole if whole else 0.0
        for _ in range(_REFINEMENTS if whole else 0):  # The curve's own pace changes within a piece.
            reached = (self._place((piece + share) / _PIECES) - self._places[piece]).length()
            share = min(max(share + (wanted - reached) / whole, 0.0), 1.0)
        (_, b, c, d), t = self._cubic_at((piece + share) / _PIECES)
        return self._place((piece + share) / _PIECES), b + (c * 2 + d * (3 * t)) * t

    def _cubic_at(self, place: float) -> tuple[tuple[Vec3, ...], float]:
        index = min(int(place), len(self._cubics) - 1)
        return self._cubics[index], place - index

    def _place(self, place: float) -> Vec3:
        (a, b, c, d), t = self._cubic_at(place)
        return a + (b + (c + d * t) * t) * t


def _cubic(before: Vec3, start: Vec3, end: Vec3, after: Vec3) -> tuple[Vec3, ...]:
    """The coefficients of the curve from `start` to `end`, from the constant up."""
    first, own, last = (sqrt((b - a).length()) or 1.0 for a, b in pairwise((before, start, end, after)))
    chord = end - start
    leaving = chord + ((start - before) / first - (end - before) / (first + own)) * own
    arriving = chord + ((after - end) / last - (after - start) / (own + last)) * own
    return start, leaving, chord * 3 - leaving * 2 - arriving, leaving + arriving - chord * 2
