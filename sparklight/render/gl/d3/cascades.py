"""Fits shadow maps to slices of the view, so that near and far alike, a texel is about as small as a pixel."""

import math
from itertools import combinations, pairwise, product
from typing import NamedTuple

import numpy as np

from sparklight.render.gl.d3.cast import Boxes
from sparklight.render.gl.d3.lens import Floats, Lens

MOST_CASCADES = 6  # As in shadow.glsl.
_GROWTH = 3  # How many times as far a slice ends as it starts, if there are enough of them.
_DEEPEST = 4096  # The same for all of them together. The first also takes whatever is nearer.
_MARGIN_TEXELS = 8

_CORNERS = np.array(list(product((-1, 1), (-1, 1), (0, 1))))
_EDGES = np.array([pair for pair in combinations(range(8), 2) if (pair[0] ^ pair[1]).bit_count() == 1])


class Cascade(NamedTuple):
    """The depth in the view at which it ends, and its box in the sun's view."""

    end: float
    low: Floats
    size: Floats

    def projection(self) -> Floats:
        return np.vstack([np.column_stack([np.diag(2 / self.size), -2 * self.low / self.size - 1]), [0, 0, 0, 1]])


def fit_cascades(lens: Lens, sun_axes: Floats, receivers: Boxes, casters: Boxes, side: int) -> list[Cascade]:
    low, high = receivers.along(np.array([lens.axes[2], (0, 1, 0)]))
    heights = low[:, 1].min(), high[:, 1].max()
    depths = _visible_part(lens, lens.near, max(high[:, 0].max(), lens.near), heights) @ lens.axes[2]
    if not len(depths):
        return []
    closest = np.maximum(low[:, 0], receivers.distances() / math.hypot(1, *lens.spread)).min()
    low, high = casters.along(sun_axes)
    shaded = low.min(axis=0), np.array([*high.max(axis=0)[:2], np.inf])
    eye, cascades = sun_axes @ lens.eye * lens.meters_a_unit, []
    for start, end in pairwise(_splits(max(closest, depths.min()), depths.max())):
        corners = _visible_part(lens, start, end, heights) @ sun_axes.T
        least = np.maximum(corners.min(axis=0, initial=np.inf), shaded[0])
        most = np.minimum(corners.max(axis=0, initial=-np.inf), shaded[1])
        if (least <= most).all():
            least, size = _steadied(least + eye, np.maximum(most - least, end * 1e-6), side)
            cascades.append(Cascade(end, least - eye, size))
    return cascades


def _splits(nearest: float, farthest: float) -> list[float]:
    """They stay at powers of two times powers of the growth, so that they do not creep as the camera moves."""
    start = 2.0 ** math.floor(math.log2(max(nearest, farthest / _DEEPEST)))
    growth = max(_GROWTH, math.ceil((farthest / start) ** (1 / MOST_CASCADES)))
    ends = [start * growth**index for index in range(1, MOST_CASCADES)]
    return [nearest, *(end for end in ends if end < farthest), farthest * 1.001]


def _visible_part(lens: Lens, start: float, end: float, heights: tuple[float, float]) -> Floats:
    """The corners of what lies between two depths of the view and two heights, from the eye."""
    rays = np.column_stack([_CORNERS[:, :2] * lens.spread, np.ones(8)]) @ lens.axes
    corners = rays * np.where(_CORNERS[:, 2:], end, start)
    first, way = corners[_EDGES[:, 0]], corners[_EDGES[:, 1]] - corners[_EDGES[:, 0]]
    found = [corners[(heights[0] <= corners[:, 1]) & (corners[:, 1] <= heights[1])]]
    for height in heights:
        share = (height - first[:, 1:2]) / way[:, 1:2]
        found.append((first + share * way)[(share[:, 0] >= 0) & (share[:, 0] <= 1)])
    return np.concatenate(found)


def _steadied(low: Floats, size: Floats, side: int) -> tuple[Floats, Floats]:
    """A box around that one, whose texels keep their size and place in the world, so that edges do not shimmer."""
    size = np.maximum(size, size.max() / 64) * (1 + 4 * _MARGIN_TEXELS / side)
    size = 2 ** (np.ceil(4 * np.log2(size)) / 4)
    texel = size / side
    return (np.floor(low / texel) - _MARGIN_TEXELS) * texel, size
