"""The perspective camera, as `_raster/d3/lens.pxd` has it. In its view, x is right, y is down and z is ahead."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparklight.render.camera import Perspective

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

_OFF_CENTRE = np.array([0.0010355, 0.00064])


class Lens:
    """Its lengths are metres. Without a fine depth buffer it must give up what is very near, to tell apart the far."""

    def __init__(self, camera: Perspective, width: int, height: int, units_per_meter: float, is_fine: bool) -> None:
        self.eye, self.meters_a_unit, self._is_fine = np.array(camera.position), 1 / units_per_meter, is_fine
        sight = np.array(camera.target) - self.eye
        self.axes = axes_along(sight, np.array(camera.up))
        self.focal = height / 2 / math.tan(camera.fov_y / 2)
        self.size = np.array([width, height])
        self.centre = self.size / 2 - _OFF_CENTRE
        self.spread = (self.size / 2 + 1) / self.focal  # How far the picture reaches to each side, a metre ahead.
        self.near = 0.001 if is_fine else min(max(math.hypot(*sight) * self.meters_a_unit / 100, 0.001), 0.1)

    def placing(self, axes: Floats) -> dict[str, Any]:
        """The uniforms that put vertices along these axes, from the eye."""
        origin, scaled = self.eye.astype(np.float32), axes * self.meters_a_unit
        return {"origin": origin, "axes": scaled, "shift": scaled @ (origin - self.eye)}

    def projection(self, tile: tuple[int, int, int, int], nearer: float = 0) -> Floats:
        """For a part of the picture. Depth is `near` / z, so there is no far limit. `nearer` adds that share."""
        size = np.array(tile[2:])
        (across, down), (left, top) = 2 * self.focal / size, 2 * (self.centre - tile[:2]) / size - 1
        depth = self.near * (1 + nearer)
        ahead = (0, depth) if self._is_fine else (-1 + np.sign(nearer) * 2**-21, 2 * depth)
        return np.array([[across, 0, left, 0], [0, down, top, 0], [0, 0, *ahead], [0, 0, 1, 0]])


def heading_of(way: Floats) -> Floats:
    return way / (math.hypot(*way) or 1)


def axes_along(forward: Floats, up: Floats) -> Floats:
    """Rows for right, down and forward. Where `up` lies along `forward`, −z or else y takes its place."""
    forward = heading_of(forward)
    right: Floats = np.cross(forward, heading_of(up))
    if not abs(right).max() > 1e-9:
        right = np.cross(forward, (0, 0, -1) if abs(forward[2]) < 0.9 else (0, 1, 0))
    right = heading_of(right)
    return np.array([right, np.cross(forward, right), forward])
