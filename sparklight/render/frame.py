"""A rendered picture."""

from __future__ import annotations

import os
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from sparklight import simd
from sparklight._raster.canvas import Canvas, new_pixels
from sparklight._raster.overlay import draw_overlay
from sparklight._state.hashing import hash_bytes
from sparklight.errors import SparklightError
from sparklight.render import arguments
from sparklight.render.camera import Camera

if TYPE_CHECKING:
    from sparklight.render.images import Pixels


class Frame:
    """An opaque sRGB picture, as `render_frame` gives it."""

    def __init__(self, width: int, height: int, camera: Camera, background: int) -> None:
        self.warnings: list[str] = []
        self._width, self._height, self._camera = width, height, camera
        self._memory = new_pixels(width, height, background)

    @property
    def width(self) -> int:
        return self._width

    @property
    def height(self) -> int:
        return self._height

    @property
    def pixels(self) -> Pixels:
        """Height × width × RGBA bytes, row 0 on top. It is a view of the frame, not a copy."""
        import numpy as np

        return np.frombuffer(self._rgba(), np.uint8).reshape(self._height, self._width, 4)

    @property
    def hash(self) -> str:
        """16 hex digits of the size and the pixels."""
        return f"{hash_bytes(self._rgba(), self._width << 32 | self._height):016x}"

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a PNG, or the format that the suffix names, and makes its folders."""
        from sparklight.render.images import write_image

        target = arguments.file_path(path)
        write_image(target, self.pixels, target.suffix)

    def overlay(self, *, lines: bytes = b"", polygons: bytes = b"", points: bytes = b"") -> None:
        """Draws convex polygons and then line segments over the picture, through the camera that took it.

        Each argument is a buffer of packed rows, in `struct` notation: a line is `5fI` (x0, y0, x1, y1, thickness in
        pixels, 0xRRGGBBAA), a polygon `2I` (how many of the next points it takes, 0xRRGGBBAA), and a point `2f`.
        """
        try:
            draw_overlay(self._canvas(), *(memoryview(rows).tobytes() for rows in (lines, polygons, points)))
        except (TypeError, ValueError) as error:
            raise SparklightError("E_BAD_VALUE", f"cannot draw the overlay: {error}") from error

    def __repr__(self) -> str:
        return f"<Frame {self._width}x{self._height} {self.hash}>"

    def _repr_png_(self) -> bytes:
        from sparklight.render.images import encode

        return encode(self.pixels)

    def _rgba(self) -> memoryview:
        return memoryview(self._memory)[: 4 * self._width * self._height]

    def _canvas(self, camera: Camera | None = None) -> Canvas:
        return Canvas(self._memory, self._width, self._height, *(camera or self._camera), kernel("paint").PAINT)

    def _letterboxed(self, width: int, height: int) -> Frame:
        """Itself in the middle of a black frame."""
        if (width, height) == (self._width, self._height):
            return self
        outer, rows, size = Frame(width, height, self._camera, 0), self._rgba(), 4 * self._width
        outer.warnings = self.warnings
        for row in range(self._height):
            start = 4 * ((row + (height - self._height) // 2) * width + (width - self._width) // 2)
            outer._memory[start : start + size] = rows[row * size : (row + 1) * size]
        return outer


def kernel(name: str) -> ModuleType:
    """A module of `_raster` for the SIMD path in use. Runs of pixels are too short to fill sixteen lanes."""
    return import_module(f"sparklight._raster.{name}_{'avx2' if simd.SELECTED == 'avx512' else simd.SELECTED}")
