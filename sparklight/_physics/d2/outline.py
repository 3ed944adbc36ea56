"""Checks polygons' outlines, and cuts concave ones into convex parts. Uses only + − × on floats."""

from collections.abc import Sequence
from itertools import pairwise

from sparklight.errors import SparklightError

Point = tuple[float, float]

MAX_POLYGON_POINTS = 1024
MAX_PART_POINTS = 32  # As in geometry.pxd.


class BadOutline(ValueError):
    """Says what is wrong with a list of points."""


def _turn(a: Point, b: Point, c: Point) -> float:
    """Positive if the way from a over b to c bends left."""
    return (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0])


def _squared_distance(a: Point, b: Point) -> float:
    x, y = a[0] - b[0], a[1] - b[1]
    return x * x + y * y


def distinct_points(points: Sequence[Sequence[float]], closed: bool) -> list[Point]:
    """Drops a point that repeats the one before it, as drawing tools leave them."""
    kept: list[Point] = []
    for x, y in points:
        if not kept or kept[-1] != (x, y):
            kept.append((float(x), float(y)))
    if closed and len(kept) > 1 and kept[0] == kept[-1]:
        kept.pop()
    return kept


def chain_corners(points: Sequence[Sequence[float]], loop: bool) -> list[Point]:
    """The ends of a chain's segments, in order; a loop's first comes again at the end."""
    corners, least = distinct_points(points, loop), 3 if loop else 2
    if len(corners) < least:
        raise BadOutline(f"a {'looped ' if loop else ''}chain needs {least} different points, not {len(corners)}")
    return [*corners, corners[0]] if loop else corners


def _segments_meet(a: Point, b: Point, c: Point, d: Point) -> bool:
    if max(a[1], b[1]) < min(c[1], d[1]) or max(c[1], d[1]) < min(a[1], b[1]):
        return False
    return _turn(a, b, c) * _turn(a, b, d) <= 0 and _turn(c, d, a) * _turn(c, d, b) <= 0


def _check_simple(ring: list[Point]) -> None:
    count = len(ring)
    edges = sorted((min(ends), max(ends), index) for index, ends in enumerate(pairwise([*ring, ring[0]])))
    for position, (a, b, index) in enumerate(edges):
        for c, d, other in edges[position + 1 :]:
            if c[0] > b[0]:
                break
            if (index - other) % count not in (1, count - 1) and _segments_meet(a, b, c, d):
                first, second = (f"{[*start]} to {[*end]}" for start, end in ((a, b), (c, d)))
                raise BadOutline(f"the outline crosses or touches itself: the edge from {first} meets {second}")


def polygon_ring(points: Sequence[Sequence[float]]) -> list[Point]:
    """A simple polygon's corners, counter-clockwise, without those that lie on a straight edge."""
    if len(points) > MAX_POLYGON_POINTS:
        message = f"a polygon has at most {MAX_POLYGON_POINTS} points, not {len(points)}; a chain can have more"
        raise SparklightError("E_LIMIT", message)
    ring = distinct_points(points, closed=True)
    if len(ring) < 3:
        raise BadOutline(f"a polygon needs 3 different points, not {len(ring)}")
    corners = [(ring[i - 1], ring[i], ring[(i + 1) % len(ring)]) for i in range(len(ring))]
    if all(_turn(*corner) == 0 for corner in corners):
        raise BadOutline("the polygon has no area: its points lie on one line")
    for a, b, c in corners:
        if _turn(a, b, c) == 0 and (b[0] - a[0]) * (c[0] - b[0]) + (b[1] - a[1]) * (c[1] - b[1]) < 0:
            raise BadOutline(f"the outline doubles back on itself at {[*b]}")
    ring = [corner[1] for corner in corners if _turn(*corner) != 0]
    _check_simple(ring)
    area = span = 0.0
    for b, c in pairwise(ring[1:]):
        area += _turn(ring[0], b, c)
        span = max(span, _squared_distance(ring[0], b), _squared_distance(ring[0], c))
    if abs(area) <= 1e-6 * span:
        raise BadOutline("the polygon has almost no area: its points lie nearly on one line")
    return ring if area > 0 else ring[::-1]


def _cut_ears(ring: list[Point]) -> list[list[int]]:
    """Triangles of indices. The ear with the shortest cut goes first, which avoids slivers."""
    count = len(ring)
    before, after = [(i - 1) % count for i in range(count)], [(i + 1) % count for i in range(count)]
    reflex = {i for i in range(count) if _turn(ring[i - 1], ring[i], ring[after[i]]) <= 0}

    def cost(i: int) -> tuple[int, float, int]:
        a, b, c = ring[before[i]], ring[i], ring[after[i]]
        if i in reflex:
            return 2, 0.0, i
        others = (ring[k] for k in reflex if k not in (before[i], after[i]))
        is_blocked = any(_turn(c, a, p) >= 0 and _turn(a, b, p) >= 0 and _turn(b, c, p) >= 0 for p in others)
        return is_blocked, _squared_distance(a, c), i

    costs, triangles = {i: cost(i) for i in range(count)}, []
    while len(costs) > 2:
        if min(costs.values())[0]:  # What blocked an ear may be gone by now.
            costs = {i: cost(i) for i in costs}
        ear = min(costs.values())[2]
        a, c = before[ear], after[ear]
        triangles.append([a, ear, c])
        after[a], before[c] = c, a
        del costs[ear]
        reflex.discard(ear)
        reflex.difference_update([i for i in (a, c) if _turn(ring[before[i]], ring[i], ring[after[i]]) > 0])
        costs[a], costs[c] = cost(a), cost(c)
    return triangles


def _is_convex(corners: list[Point]) -> bool:
    return all(_turn(corners[i - 2], corners[i - 1], corners[i]) >= 0 for i in range(len(corners)))


def convex_parts(ring: list[Point]) -> list[list[Point]]:
    """Hertel and Mehlhorn's method: cut into triangles, then undo each cut that is not needed, longest first."""
    if len(ring) <= MAX_PART_POINTS and _is_convex(ring):
        return [ring]
    parts = dict(enumerate(_cut_ears(ring)))
    owners = {edge: key for key, part in parts.items() for edge in pairwise([*part, part[0]])}
    cuts = [(a, b) for a, b in owners if a < b and (b, a) in owners]
    for a, b in sorted(cuts, key=lambda cut: (-_squared_distance(ring[cut[0]], ring[cut[1]]), cut)):
        kept, gone = owners[a, b], owners[b, a]
        first, second = parts[kept], parts[gone]
        i, k = first.index(b), second.index(a)
        merged = (first[i:] + first[:i])[:-1] + (second[k:] + second[:k])[:-1]
        if len(merged) <= MAX_PART_POINTS and _is_convex([ring[index] for index in merged]):
            parts[kept] = merged
            del parts[gone]
            owners.update(dict.fromkeys(pairwise([*merged, merged[0]]), kept))
    outlines = ([ring[index] for index in part] for part in parts.values())
    corners = ([p[i - 1] for i in range(len(p)) if _turn(p[i - 2], p[i - 1], p[i]) > 0] for p in outlines)
    return [part for part in corners if len(part) >= 3]
