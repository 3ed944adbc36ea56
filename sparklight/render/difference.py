"""Measures and draws the difference between two pictures of one size."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from sparklight.render.images import Pixels
from sparklight.render.tolerance import Box, Diff

Floats = NDArray[np.float64]

_D65_WHITE = np.array([0.95047, 1.0, 1.08883])
_XYZ_FROM_LINEAR = np.array(
    [[0.4124564, 0.3575761, 0.1804375], [0.2126729, 0.7151522, 0.0721750], [0.0193339, 0.1191920, 0.9503041]]
)
_PIXELS_A_BATCH = 1 << 16  # bounds the memory of the float64 work

_TOLERATED_COLOR = (140, 120, 0)
_DIMMEST_RED, _DELTA_E_OF_FULL_RED = 150, 50


def _lab(srgb: Floats) -> Floats:
    linear = np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
    ratio = linear @ _XYZ_FROM_LINEAR.T / _D65_WHITE
    x, y, z = np.where(ratio > (6 / 29) ** 3, np.cbrt(ratio), ratio * (29 / 6) ** 2 / 3 + 4 / 29).T
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=-1)


def _over(backdrop: float, rgba: Pixels) -> Floats:
    alpha = rgba[:, 3:] / 255
    return np.asarray(rgba[:, :3] / 255 * alpha + backdrop * (1 - alpha))


def delta_e(first: Pixels, second: Pixels) -> Floats:
    """The CIE76 distance between rows of RGBA. With transparency, the worse of on black and on white."""
    distances = np.zeros(len(first))
    for start in range(0, len(first), _PIXELS_A_BATCH):
        batch = slice(start, start + _PIXELS_A_BATCH)
        a, b, out = first[batch], second[batch], distances[batch]
        is_opaque = min(a[:, 3].min(), b[:, 3].min()) == 255
        for backdrop in (0,) if is_opaque else (0, 1):
            np.maximum(out, np.linalg.norm(_lab(_over(backdrop, a)) - _lab(_over(backdrop, b)), axis=1), out=out)
    return distances


class Difference:
    """The changed pixels of `actual` outside `ignore`. Colour distances are worked out for those alone."""

    def __init__(self, actual: Pixels, golden: Pixels, ignore: Iterable[Box], pixel_delta_e: float) -> None:
        self._actual, self._golden = actual, golden
        counts = np.ones(actual.shape[:2], bool)
        for x, y, width, height in ignore:
            counts[max(y, 0) : max(y + height, 0), max(x, 0) : max(x + width, 0)] = False
        self.compared_pixels = int(np.count_nonzero(counts))
        self._changed = counts & (actual.view(np.uint32) != golden.view(np.uint32))[..., 0]
        if not self._changed.any():
            self.diff = Diff()
            return
        self._distances = delta_e(actual[self._changed], golden[self._changed])
        self._differs = self._distances > pixel_delta_e
        self.diff = Diff(
            len(self._distances), int(self._differs.sum()), float(self._distances.max()), float(self._distances.mean())
        )

    def where(self) -> str:
        """The box around the changes, and the worst of them. There must be one."""
        rows, columns = np.nonzero(self._changed)
        box = [int(columns.min()), int(rows.min()), int(np.ptp(columns)) + 1, int(np.ptp(rows)) + 1]
        worst = self._distances.argmax()
        x, y = columns[worst], rows[worst]
        found, expected = (pixels[y, x].tobytes().hex() for pixels in (self._actual, self._golden))
        return (
            f"The changes lie in the box {box}; the largest is at ({x}, {y}):"
            f" expected #{expected}, found #{found} (delta E {self.diff.max_delta_e:.2f})"
        )

    def picture(self) -> Pixels:
        """Red where pixels differ, dark yellow where they only changed, and the golden in dim grey."""
        luma = (self._golden[..., :3] @ np.array([54, 183, 19], np.uint16)) >> 8
        image = np.full(self._golden.shape, 255, np.uint8)
        image[..., :3] = (luma // 3)[..., None]
        strength = np.minimum(self._distances / _DELTA_E_OF_FULL_RED, 1)
        marks = np.zeros((len(strength), 3), np.uint8)
        marks[:, 0] = _DIMMEST_RED + (255 - _DIMMEST_RED) * strength
        marks[~self._differs] = _TOLERATED_COLOR
        image[self._changed, :3] = marks
        return image
