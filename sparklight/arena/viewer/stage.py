"""Puts models and thin rods into the rows that the engine's 3D renderers draw."""

import math
import struct
from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from pathlib import Path
from random import Random

import numpy as np

from sparklight._raster.d3.models import Model, triangle_model
from sparklight._state.quaternions import Quat
from sparklight._state.vectors import Vec3
from sparklight.arena.viewer.camera import FOV_Y, Lens
from sparklight.arena.viewer.pen import Pen
from sparklight.world.drawing import Scenery

SPACE = 0x070A16
BOX = 0
FUSELAGE, WINGS, CONE = range(4, 7)  # After the renderers' own.
_INSTANCE, _LIGHT = struct.Struct("20f2Ii2I"), struct.Struct("4I5f")  # Of _raster/d3/draw_list.pxd.
_UNLIT, _NO_ENTITY = 1, 0xFFFFFFFF
_UNITS_TO_TARGET, _UNITS_TO_STARS, _STARS = 100, 20_000, 700


def _skin(*rings: list[tuple[float, float, float]]) -> Model:
    """Over rings that have equally many points."""
    count, triangles = len(rings[0]), []
    for start in range(0, count * (len(rings) - 1), count):
        for a, b in pairwise([*range(start, start + count), start]):
            triangles += [(a, b, b + count), (a, b + count, a + count)]
    return triangle_model([point for ring in rings for point in ring], triangles, None, False, False)


def _ring(x: float, radius: float, squash: float = 1) -> list[tuple[float, float, float]]:
    return [(x, squash * radius * math.sin(k * math.tau / 6), radius * math.cos(k * math.tau / 6)) for k in range(6)]


@cache
def _models() -> list[Model]:
    """Each points along +x, and about fills a sphere of radius 1."""
    fuselage = _skin(
        *(_ring(x, radius, 0.9) for x, radius in ((1.25, 0), (0.3, 0.24), (-0.5, 0.33), (-0.8, 0.2), (-0.8, 0)))
    )
    points, triangles = list[tuple[float, float, float]](), list[tuple[int, int, int]]()
    for y, z in ((-0.2, 1), (-0.2, -1), (0.72, 0)):  # Two wings and a fin, each a thin wedge.
        triangles += [(len(points) + a, len(points) + b, len(points) + 3) for a, b in ((0, 1), (1, 2), (2, 0))]
        points += [(0.8, 0, 0), (-0.6, 0.14 * z, -0.14 * y), (-0.6, -0.14 * z, 0.14 * y), (-0.95, y, z)]
    cone = _skin(_ring(0, 0), _ring(0.15, 0.16), _ring(1, 0))
    return [fuselage, triangle_model(points, triangles, None, False, False), cone]


def mixed(first: int, second: int, share: float) -> int:
    channels = zip(first.to_bytes(3), second.to_bytes(3), strict=True)
    return int.from_bytes(bytes(round(a + (b - a) * share) for a, b in channels))


def _row(
    model: int, at: Iterable[float], turn: Iterable[float], scale: Iterable[float], color: int, flags: int
) -> bytes:
    return _INSTANCE.pack(
        *at, *turn, 0, 0, 0, 0, 0, 0, 1, *scale, 0, 1, 1, model, color << 8 | 255, -1, flags, _NO_ENTITY
    )


@cache
def _stars(focal: float) -> bytes:
    random, rows = Random(1), []
    for _ in range(_STARS):
        at, glow = Vec3(*(random.gauss() for _ in range(3))).normalized() * _UNITS_TO_STARS, random.random() ** 3
        half = (0.45 + 0.3 * glow) * _UNITS_TO_STARS / min(focal, 900)
        rows.append(_row(BOX, at, Quat(), [half] * 3, mixed(0x303A58, 0xAAB6D8, glow), _UNLIT))
    return b"".join(rows)


class Stage:
    """Its rows count from the eye, in units of the camera's distance, so that float32 does at any place and scale."""

    def __init__(self, lens: Lens) -> None:
        self.lens, self._eye, self._scale = lens, lens.eye, _UNITS_TO_TARGET / lens.distance
        self._rows = [_stars(round(lens.focal, -2) or 100)]
        self._rods: list[tuple[float, ...]] = []

    def model(self, model: int, at: Vec3, turn: Quat, size: Vec3, color: int, glows: bool = False) -> None:
        self._rows.append(_row(model, (at - self._eye) * self._scale, turn, size * self._scale, color, _UNLIT * glows))

    def rod(self, start: Iterable[float], end: Iterable[float], pixels: float, color: int, strength: float = 1) -> None:
        """It is so many pixels wide where it is nearest. With less strength, it fades into space."""
        if strength > 0.04:
            self._rods.append((*start, *end, pixels, color, min(strength, 1)))

    def _rod_rows(self) -> bytes:
        rods = np.array(self._rods, float).reshape(-1, 9)
        rods = rods[(rods[:, :3] != rods[:, 3:6]).any(axis=1)]
        start, along = (rods[:, :3] - tuple(self._eye)) * self._scale, (rods[:, 3:6] - rods[:, :3]) * self._scale
        length = np.maximum(np.linalg.norm(along, axis=1), 1e-30)
        nearest = start + along * np.clip(-(start * along).sum(axis=1) / length**2, 0, 1)[:, None]
        half_width = np.linalg.norm(nearest, axis=1) * rods[:, 6] / self.lens.focal / 2.4
        x, y, z = (along / np.where(along[:, 1] < 0, -length, length)[:, None]).T
        turn = np.stack([z, 0 * x, -x, 1 + y], axis=1)  # From +y to the rod.
        rows = np.tile(np.frombuffer(_row(BOX, Vec3(), Quat(), Vec3(), 0, _UNLIT), np.float32), (len(rods), 1))
        rows[:, :3], rows[:, 3:7] = start + along / 2, turn / np.linalg.norm(turn, axis=1)[:, None]
        rows[:, 14:17] = np.stack([half_width, length / 2, half_width], axis=1)
        for shift in (0, 8, 16):
            own, behind = rods[:, 7].astype(np.int64) >> shift & 255, SPACE >> shift & 255
            rows.view(np.uint32)[:, 21] |= (behind + (own - behind) * rods[:, 8]).astype(np.uint32) << shift + 8
        return rows.tobytes()

    def scenery(self, pen: Pen) -> Scenery:
        lens = self.lens
        sunlight = (lens.ahead * 0.7 - lens.up + lens.right * 0.5).normalized()
        lights = _LIGHT.pack(0, 0xC8D6FFFF, 0xA0A8C8FF, False, 0.5, 0, 0, 0, 0)
        lights += _LIGHT.pack(1, 0xFFF4E4FF, 0, False, 0.9, 0, *sunlight)
        camera = {"position": [0, 0, 0], "target": list(lens.ahead), "up": list(lens.up), "fov_y": FOV_Y}
        instances, overlay = b"".join(self._rows) + self._rod_rows(), b"".join(pen.rows)
        return Scenery(
            instances, _models(), lights, 1, overlay, [], list(pen.textures), Path(), SPACE, camera, lens.size
        )
