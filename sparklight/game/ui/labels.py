"""Draws the Text components."""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

from sparklight._core import Core
from sparklight.game.ui._kernels import placed, posed_rows
from sparklight.game.ui.layouts import TEXT_2D
from sparklight.game.ui.lettering import Lettering, letter, warn_of_missing
from sparklight.game.ui.typesetting import NO_LIMIT, Lines, lines_of
from sparklight.world.drawing import Sheet

_T = TypeVar("_T")


class Label(NamedTuple):
    fields: dict[str, Any]
    lines: Lines
    reach: float  # No ink lies further from its entity.


def paint(core: Core, sheet: Sheet) -> None:
    if core.dimensions == 2:
        _paint_flat(core, sheet)
    else:
        from sparklight.game.ui.signs import paint_signs

        paint_signs(sheet, _visible(core, sheet))


def _remembering(core: Core, name: str, make: Callable[[Any], _T]) -> Callable[[Any, Any], _T]:
    """`make`, with its results from the last picture at hand, by a key."""
    last, core.caches[name] = core.caches.get(name, {}), (kept := dict[Any, _T]())

    def recall(key: Any, source: Any) -> _T:
        if key not in kept:
            kept[key] = last[key] if key in last else make(source)
        return kept[key]

    return recall


def _visible(core: Core, sheet: Sheet) -> Iterator[tuple[int, bytes, Label, list[float], list[float]]]:
    """Each with its entity's slot, its row, and the entity's position and rotation."""
    component = core.built_in[TEXT_2D.name]

    def read(row: bytes) -> Label:
        fields = component.codec.decode(core, row)
        size, width = fields["size"], fields["width"]
        lines = lines_of(fields["text"], width / size if width else NO_LIMIT)
        reach = (lines.width + len(lines.texts) * fields["line_height"] / 2 + 1) * size
        return Label(fields, lines, reach + math.fsum(map(abs, fields["offset"])))

    label_of = _remembering(core, "labels", read)
    for slot, row, position, rotation in posed_rows(core, component):
        label = label_of(row, row)
        if label.fields["visible"]:
            if not label.fields["text"].isascii():
                warn_of_missing(sheet, label.lines)
            yield slot, row, label, position, rotation


def _paint_flat(core: Core, sheet: Sheet) -> None:
    sight = sheet.sight
    scale = sight.camera["zoom"] * (sight.scale if sheet.view else 1)
    left, bottom, right, top = sight.bounds or (-math.inf, -math.inf, math.inf, math.inf)
    size = sight.size or sheet.size
    corner_x, corner_y = (
        middle - side / 2 / scale for middle, side in zip(sight.camera["position"], size, strict=True)
    )

    def lettered(label: Label) -> Lettering:
        x, y = label.fields["offset"]
        return letter(label.lines, label.fields, 1, (x * scale, -y * scale), scale)

    lettering_of = _remembering(core, "lettering", lettered)
    for slot, row, label, (x, y), (rotation,) in _visible(core, sheet):
        fields, reach = label.fields, label.reach
        if not (left - reach < x < right + reach and bottom - reach < y < top + reach):
            continue
        if fields["upright"] or not rotation:  # Then it can keep to the picture's pixels, and be sharp.
            x, y = corner_x + round((x - corner_x) * scale) / scale, corner_y + round((y - corner_y) * scale) / scale
            rotation = 0
        sprites, atlas = lettering_of((row, scale), label)
        sheet.sprites.append(placed(sprites, x, y, rotation, fields["layer"], sheet.texture(atlas), slot))
