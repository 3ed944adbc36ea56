"""Smooth shapes on Pillow, in a scene's own coordinates: metres from the centre, y up."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from PIL import Image, ImageChops, ImageColor, ImageDraw

from .palette import INK

Point = tuple[float, float]
Outline = Sequence[Point]

PIXELS_PER_METER = 32  # The samples' zoom, so that a texel is a pixel.
SCREEN = (20, 11.25)
_OVERSAMPLING = 4  # Pillow does not anti-alias, so shapes are drawn large and reduced.
_SCALE = PIXELS_PER_METER * _OVERSAMPLING


def arc(x: float, y: float, rx: float, ry: float, start: float, end: float) -> list[Point]:
    """Angles are in degrees."""
    angles = (math.radians(start + (end - start) * step / 40) for step in range(41))
    return [(x + rx * math.cos(angle), y + ry * math.sin(angle)) for angle in angles]


def oval(x: float, y: float, rx: float, ry: float | None = None) -> list[Point]:
    return arc(x, y, rx, ry or rx, 0, 360)


def box(x: float, y: float, width: float, height: float, radius: float = 0) -> list[Point]:
    dx, dy = width / 2 - radius, height / 2 - radius
    corners = [(x + dx, y + dy), (x - dx, y + dy), (x - dx, y - dy), (x + dx, y - dy)]
    return [point for turn, at in enumerate(corners) for point in arc(*at, radius, radius, 90 * turn, 90 * turn + 90)]


def star(x: float, y: float, outer: float, inner: float, tips: int = 4) -> list[Point]:
    spokes = [(inner if step % 2 else outer, math.pi * step / tips) for step in range(2 * tips)]
    return [(x + reach * math.sin(angle), y + reach * math.cos(angle)) for reach, angle in spokes]


def moved(outline: Outline, dx: float, dy: float, scale: float = 1) -> list[Point]:
    return [(x * scale + dx, y * scale + dy) for x, y in outline]


class Canvas:
    def __init__(self, width: float, height: float) -> None:
        self.width, self.height = width, height
        size = [round(side * PIXELS_PER_METER) * _OVERSAMPLING for side in (width, height)]
        self.image = Image.new("RGBA", (size[0], size[1]))

    def fill(self, outline: Outline, color: str) -> None:
        self._paint(outline, color, None)

    def line(self, points: Outline, color: str, width: float = 0.05) -> None:
        self._paint(points, color, width)

    def solid(self, outline: Outline, color: str, edge: float = 0.05) -> None:
        """A filled shape with a dark edge, which is how everything that matters to play is drawn."""
        self.fill(outline, color)
        self.line([*outline, outline[0]], INK, edge)

    def gradient(self, *colors: str) -> None:
        """Covers the canvas, from top to bottom."""
        stops = np.array([ImageColor.getcolor(color, "RGBA") for color in colors])
        rows = np.linspace(0, len(colors) - 1, self.image.height)
        column = np.stack([np.interp(rows, range(len(colors)), channel) for channel in stops.T], axis=-1)
        self.image.alpha_composite(Image.fromarray(column[:, None].astype(np.uint8)).resize(self.image.size))

    def glow(self, x: float, y: float, radius: float, color: str, opacity: float) -> None:
        axis = np.linspace(-1, 1, round(2 * radius * _SCALE))
        falloff = np.clip(1 - np.hypot(axis[:, None], axis), 0, 1) ** 2
        left, top = self._pixel((x - radius, y + radius))
        self._stamp(Image.fromarray((255 * opacity * falloff).astype(np.uint8)), color, round(left), round(top))

    @contextmanager
    def inside(self, outline: Outline) -> Iterator[None]:
        """Clips what is drawn meanwhile."""
        below, self.image = self.image, Image.new("RGBA", self.image.size)
        yield
        mask = Image.new("L", below.size)
        ImageDraw.Draw(mask).polygon([self._pixel(point) for point in outline], fill=255)
        self.image.putalpha(ImageChops.multiply(mask, self.image.getchannel("A")))
        self.image = Image.alpha_composite(below, self.image)

    def finished(self) -> Image.Image:
        return self.image.reduce(_OVERSAMPLING)

    def _pixel(self, point: Point) -> Point:
        return self.image.width / 2 + point[0] * _SCALE, self.image.height / 2 - point[1] * _SCALE

    def _paint(self, points: Outline, color: str, width: float | None) -> None:
        pixels, radius = np.array([self._pixel(point) for point in points]), (width or 0) * _SCALE / 2
        corner = np.floor(pixels.min(axis=0) - radius)
        mask = Image.new("L", tuple(int(side) + 2 for side in pixels.max(axis=0) + radius - corner))  # type: ignore[arg-type]
        pen, path = ImageDraw.Draw(mask), [(x, y) for x, y in pixels - corner]
        opacity = int(color[7:] or "ff", 16)
        if width is None:
            pen.polygon(path, fill=opacity)
        else:
            pen.line(path, fill=opacity, width=round(2 * radius))
            for x, y in path:
                pen.ellipse((x - radius + 0.5, y - radius + 0.5, x + radius - 0.5, y + radius - 0.5), fill=opacity)
        self._stamp(mask, color, int(corner[0]), int(corner[1]))

    def _stamp(self, mask: Image.Image, color: str, left: int, top: int) -> None:
        patch = Image.new("RGBA", mask.size, color[:7])
        patch.putalpha(mask)
        self.image.alpha_composite(patch, (left, top))


def strip(frames: Sequence[Canvas]) -> Canvas:
    """Frames of one size, side by side, for a sprite's `region` to choose from."""
    sheet = Canvas(frames[0].width * len(frames), frames[0].height)
    for index, frame in enumerate(frames):
        sheet.image.paste(frame.image, (index * frame.image.width, 0))
    return sheet
