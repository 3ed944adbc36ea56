"""Draws the tree. Edges fall between the picture's pixels, however the view is scaled."""

import math
import struct
from collections.abc import Sequence

from sparklight._core import Core
from sparklight.game.ui import font
from sparklight.game.ui._kernels import placed
from sparklight.game.ui.arranging import Item, arrangement_of
from sparklight.game.ui.lettering import NO_ENTITY, letter, rgba, warn_of_missing
from sparklight.game.ui.typesetting import SIDES
from sparklight.world.drawing import Sheet

_SPRITE = struct.Struct("7fI6i2I")  # A SpriteRow.
_LINEAR = 8
_WHOLE = (0, 0, 0, 0)

Edges = Sequence[float]  # Left, top, right and bottom.


def paint(core: Core, sheet: Sheet) -> None:
    if sheet.wants_ui:
        painter = _Painter(sheet)
        for item in arrangement_of(core).laid_out().values():
            painter.draw(item)


def _mixed(first: int, second: int, share: float) -> int:
    channels = zip(first.to_bytes(4), second.to_bytes(4), strict=True)
    return int.from_bytes(bytes(round(a + (b - a) * share) for a, b in channels))


def _background(item: Item) -> int:
    fields = item.fields
    plain = rgba(fields["background"], item.opacity)
    if fields["type"] != "button":
        return plain
    lit = rgba(fields["highlight"], item.opacity)
    if fields["pressed"]:
        return _mixed(lit, lit & 255, 0.3)
    return lit if fields["focused"] else _mixed(plain, lit, 0.4) if fields["hovered"] else plain


class _Painter:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.scale = sheet, sheet.sight.scale
        # The view is centred in the picture, so its corner may lie inside a pixel.
        sides = zip(sheet.sight.size or sheet.size, sheet.size, strict=True)
        self.corner = [(pixels - side * self.scale) / 2 for pixels, side in sides]
        self.origin = (-self.corner[0] / self.scale, self.corner[1] / self.scale)

    def draw(self, item: Item) -> None:
        fields, (x, y, width, height) = item.fields, item.rect
        if not item.opacity:
            return
        left, top, right, bottom = fields["padding"]
        inner = (x + left, y + top, x + width - right, y + height - bottom)
        self.box((x, y, x + width, y + height), _background(item), fields["radius"])
        if item.lines:
            warn_of_missing(self.sheet, item.lines)
            origin = self.pixel(inner[0] + (inner[2] - inner[0]) * SIDES[fields["text_align"]], 0)
            middle = self.pixel((inner[1] + inner[3]) / 2, 1)
            sprites, atlas = letter(item.lines, fields, item.opacity, (origin, middle), self.scale)
            self.sheet.overlay.append(placed(sprites, *self.origin, 0, 0, self.sheet.texture(atlas), NO_ENTITY))
        elif fields["type"] == "image":
            self.image(item, inner)
        elif fields["type"] == "bar":
            end = inner[0] + (inner[2] - inner[0]) * min(max(fields["value"] / fields["max"], 0), 1)
            radius = fields["radius"] - min(fields["padding"])
            self.box((*inner[:2], end, inner[3]), rgba(fields["color"], item.opacity), radius)

    def image(self, item: Item, inner: Edges) -> None:
        fields, (left, top, right, bottom) = item.fields, inner
        texture = self.sheet.texture(fields["texture"]) if fields["texture"] else -1
        color, flags = rgba(fields["color"], item.opacity), _LINEAR * (fields["filter"] == "linear")
        stride = (right - left + fields["gap"]) / max(fields["count"], 1)
        for copy in range(fields["count"]):
            edges = (left + copy * stride, top, left + (copy + 1) * stride - fields["gap"], bottom)
            self.sprite(self.snapped(edges), color, texture, fields["region"] or _WHOLE, flags)

    def box(self, edges: Edges, color: int, radius: float) -> None:
        left, top, right, bottom = self.snapped(edges)
        reach = min(round(radius * self.scale), (right - left) // 2, (bottom - top) // 2)
        if reach < 1 or not color & 255:
            self.sprite((left, top, right, bottom), color)
            return
        self.sprite((left + reach, top, right - reach, top + reach), color)
        self.sprite((left, top + reach, right, bottom - reach), color)
        self.sprite((left + reach, bottom - reach, right - reach, bottom), color)
        atlas = font.at_least(2 * reach)
        texture, half = self.sheet.texture(atlas.file), atlas.size // 2
        for row, y in enumerate((top, bottom - reach)):
            for column, x in enumerate((left, right - reach)):
                quarter = (atlas.disc[0] + column * half, atlas.disc[1] + row * half, half, half)
                self.sprite((x, y, x + reach, y + reach), color, texture, quarter, _LINEAR)

    def pixel(self, logical: float, axis: int) -> float:
        return self.corner[axis] + logical * self.scale

    def snapped(self, edges: Edges) -> list[int]:
        return [math.floor(self.pixel(edge, i % 2) + 0.5) for i, edge in enumerate(edges)]

    def sprite(
        self, pixels: Edges, color: int, texture: int = -1, region: Sequence[int] = _WHOLE, flags: int = 0
    ) -> None:
        left, top, right, bottom = (edge / self.scale for edge in pixels)
        if right > left and bottom > top and color & 255:
            shape = (right - left, bottom - top, (left + right) / 2, -(top + bottom) / 2)
            row = _SPRITE.pack(*self.origin, 0, *shape, color, 0, texture, *region, flags, NO_ENTITY)
            self.sheet.overlay.append(row)
