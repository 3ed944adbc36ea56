"""Turns shapes into coverage, and packs that into an image."""

import math
from typing import NamedTuple

import numpy as np
from PIL import Image

from sparklight.game.ui.font import CAP_HEIGHT, EM, LARGEST_SMALL, X_HEIGHT, margin_of

_SCANS_A_ROW = 16
_OVERSHOOT = 28  # How far round letters pass the lines that flat ones end on.
_WEIGHT = 0.85  # Sprites blend in sRGB, which thins light text on a dark ground.
_LEVELS = 16


class Stamp(NamedTuple):
    coverage: np.ndarray
    left: int  # In texels from the shape's origin, with y up.
    top: int


def letter(edges: np.ndarray, size: int) -> Stamp:
    """A small one has two texels across a pixel, each as wide as a pixel, so it can start anywhere within one."""
    is_small = size <= LARGEST_SMALL
    xs, ys = edges[:, 0::2] * size / EM * (1 + is_small), _fitted(edges[:, 1::2], size)
    stamp = _filled(xs, ys, margin_of(size))
    coverage = stamp.coverage
    if is_small:
        coverage = (np.roll(coverage, 1, 1) + 6 * coverage + np.roll(coverage, -1, 1)) / 8
    return stamp._replace(coverage=coverage**_WEIGHT)


def disc(size: int) -> Stamp:
    """Its quarters are the corners of rounded boxes."""
    angles = np.linspace(0, 2 * math.pi, 257)
    xs, ys = (np.stack([each[:-1], each[1:]], 1) * size / 2 for each in (np.cos(angles), np.sin(angles)))
    return _filled(xs, ys, margin_of(size))


def _fitted(ys: np.ndarray, size: int) -> np.ndarray:
    """Heights in pixels, with the baseline, and the tops of small letters and of capitals, between two rows."""
    scale = size / EM
    overshoot = _OVERSHOOT * scale if size > LARGEST_SMALL else 0.01
    knots = {}
    for line, lean in ((0, 0), (X_HEIGHT, 0.15), (CAP_HEIGHT, 0.25)):
        side = 1 if line else -1
        knots[line] = math.floor(line * scale + 0.5 + lean)
        knots[line + side * _OVERSHOOT] = knots[line] + side * overshoot
    knots[-EM] = -size
    knots[CAP_HEIGHT + _OVERSHOOT + EM] = knots[CAP_HEIGHT + _OVERSHOOT] + size
    return np.interp(ys, sorted(knots), [knots[each] for each in sorted(knots)])


def _filled(xs: np.ndarray, ys: np.ndarray, margin: int) -> Stamp:
    """Exact across, and scanned down."""
    left, top = math.floor(xs.min() + 0.02) - margin, math.ceil(ys.max() - 0.02) + margin
    width, height = math.ceil(xs.max() - 0.02) + margin - left, top - math.floor(ys.min() + 0.02) + margin
    scans = (top - (np.arange(height * _SCANS_A_ROW) + 0.5) / _SCANS_A_ROW)[:, None]
    scan, edge = np.nonzero((ys[:, 0] <= scans) != (ys[:, 1] <= scans))
    (x0, x1), (y0, y1) = xs[edge].T, ys[edge].T
    crossing = x0 + (scans[scan, 0] - y0) / (y1 - y0) * (x1 - x0) - left
    column = crossing.astype(int)
    steps = np.zeros((len(scans), width + 1))
    np.add.at(steps, (scan, column), np.sign(y1 - y0) * (column + 1 - crossing))
    np.add.at(steps, (scan, column + 1), np.sign(y1 - y0) * (crossing - column))
    inside = np.abs(steps.cumsum(1)[:, :width]).clip(0, 1)
    return Stamp(inside.reshape(height, _SCANS_A_ROW, width).mean(1), left, top)


def packed(stamps: list[Stamp]) -> tuple[Image.Image, list[tuple[int, ...]]]:
    """A white image with the stamps in its alpha, on shelves; and each one's x, y, width, height, left and top."""
    width = 32 * math.ceil(math.sqrt(sum(each.coverage.size for each in stamps)) / 32)
    levels, boxes = np.zeros((2 * width, width), np.uint8), {}
    x = y = bottom = 0
    for number in sorted(range(len(stamps)), key=lambda each: -len(stamps[each].coverage)):
        coverage, left, top = stamps[number]
        down, across = coverage.shape
        if x + across > width:
            x, y = 0, bottom
        levels[y : y + down, x : x + across] = (coverage * (_LEVELS - 1)).round()
        boxes[number] = (x, y, across, down, left, top)
        x, bottom = x + across, max(bottom, y + down)
    image = Image.fromarray(levels[: 16 * math.ceil(bottom / 16)])
    image.putpalette(b"\xff" * 3 * _LEVELS)
    image.info["transparency"] = bytes(255 * level // (_LEVELS - 1) for level in range(_LEVELS))
    return image, [boxes[number] for number in range(len(stamps))]
