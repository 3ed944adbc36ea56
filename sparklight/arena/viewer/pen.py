"""Draws flat things over a picture, as the engine's UI does. Places are pixels from the top left."""

import math
import struct
from collections.abc import Sequence
from functools import lru_cache

from sparklight.arena.viewer.words import shortened
from sparklight.game.ui import font
from sparklight.game.ui._kernels import placed
from sparklight.game.ui.lettering import NO_ENTITY, Lettering, letter
from sparklight.game.ui.typesetting import lines_of
from sparklight.world.drawing import Size

_SPRITE = struct.Struct("7fI6i2I")  # A SpriteRow.
_LINEAR, _MOST_LAYERS = 8, 20


def em_of(size: Size) -> int:
    return max(9, round(6 + min(size[0] / 128, size[1] / 72)))


@lru_cache(maxsize=256)
def _lettering(text: str, em: float, color: int, side: str) -> Lettering:
    style = {"size": em, "color": f"#{color:06x}", "shadow": "#000000d0", "outline": None}
    return letter(lines_of(text), style | {"text_align": side, "line_height": 1}, 1, (0, 0), 1)


class Pen:
    def __init__(self, size: Size) -> None:
        self.size, self.em = size, em_of(size)
        self.rows: list[bytes] = []
        self.textures: dict[str, int] = {}

    def width_of(self, text: str, scale: float = 1) -> float:
        return lines_of(text).width * self.em * scale

    def fitted(self, text: str, room: float, scale: float = 1, tail: int = 0) -> str:
        return shortened(text, room, lambda each: self.width_of(each, scale), tail)

    def text(self, x: float, y: float, text: str, color: int, side: str = "left", scale: float = 1) -> None:
        """`y` is level with its middle."""
        sprites, atlas = _lettering(text, round(self.em * scale), color, side)
        self.rows.append(placed(sprites, round(x), -round(y), 0, 0, self._texture(atlas), NO_ENTITY))

    def box(self, x: float, y: float, width: float, height: float, color: int, opacity: float = 1) -> None:
        x, y, width, height = round(x), round(y), math.ceil(width), math.ceil(height)
        self._sprite((x + width / 2, -y - height / 2, 0, width, height), color, opacity)

    def bar(self, x: float, y: float, width: float, height: float, share: float, color: int) -> None:
        self.box(x, y, width, height, color, 0.2)
        self.box(x, y, width * share, height, color)

    def line(self, x: float, y: float, to_x: float, to_y: float, width: float, color: int) -> None:
        shape = (math.atan2(y - to_y, to_x - x), math.hypot(to_x - x, to_y - y) + width / 2, width)
        self._sprite(((x + to_x) / 2, -(y + to_y) / 2, *shape), color, 1)

    def disc(self, x: float, y: float, radius: float, color: int, opacity: float = 1) -> None:
        """The font's own, which has a smooth edge."""
        if -radius < x < self.size[0] + radius and -radius < y < self.size[1] + radius:
            atlas = font.at_least(min(2 * radius, 32))
            region = (*atlas.disc, atlas.size, atlas.size)
            self._sprite((x, -y, 0, 2 * radius, 2 * radius), color, opacity, self._texture(atlas.file), region)

    def glow(self, x: float, y: float, radius: float, color: int, opacity: float) -> None:
        radius = min(radius, self.size[1] / 2)
        layers = min(6 + int(radius / 8), _MOST_LAYERS)
        for layer in range(layers, 0, -1):
            share = layer / layers
            self.disc(x, y, radius * share, color, opacity * (0.3 + 2.8 * (1 - share) ** 2) / layers)

    def _texture(self, file: str) -> int:
        return self.textures.setdefault(file, len(self.textures))

    def _sprite(
        self, shape: Sequence[float], color: int, opacity: float, texture: int = -1, region: Sequence[int] = (0,) * 4
    ) -> None:
        if min(shape[3:]) > 0 and (alpha := round(255 * min(opacity, 1))) > 0:
            self.rows.append(_SPRITE.pack(*shape, 0, 0, color << 8 | alpha, 0, texture, *region, _LINEAR, NO_ENTITY))
