"""Lays the tree out in the view's pixels: widths, then the heights that wrapping gives, then places."""

import math
from typing import Any

from sparklight._core import Core
from sparklight.game.ui._kernels import CODEC, copy_rows
from sparklight.game.ui.layouts import ANCHORS, NODE
from sparklight.game.ui.nodes import depth_of
from sparklight.game.ui.typesetting import NO_LIMIT, Lines, lines_of, widest_word
from sparklight.game.view.layouts import DEFAULT_VIEW
from sparklight.game.view.size import view_of

X, Y = 0, 1
_SIDES = ("width", "height")
_BAR_SIZE, _IMAGE_SIZE = (100, 10), (32, 32)
_DISABLED = 0.4  # The opacity of such a button.
_SHARES = {"start": 0, "center": 0.5, "end": 1, "stretch": 0, "between": 0}
_ANCHOR_SHARES = {name: (i % 3 / 2, i // 3 % 3 / 2) for i, name in enumerate(ANCHORS)}
_VIEW = {"padding": (0, 0, 0, 0), "direction": "column", "gap": 0, "justify": "start", "align": "start", "anchor": None}


class Item:
    """A node that shows. Each pair is across and down."""

    __slots__ = ("anchored", "fields", "flow", "index", "least", "lines", "opacity", "parent", "place", "size")

    def __init__(self, index: int, fields: dict[str, Any], parent: "Item | None") -> None:
        self.index, self.fields, self.parent = index, fields, parent
        self.flow: list[Item] = []  # The children in its row or column.
        self.anchored: list[Item] = []
        self.place, self.size = [0.0, 0.0], [0.0, 0.0]
        self.least = 0.0  # The width that it can be squeezed to.
        self.lines: Lines | None = None
        self.opacity: float = parent.opacity * min(fields["opacity"], 1) if parent else 1
        if not fields.get("enabled", True):
            self.opacity *= _DISABLED

    @property
    def rect(self) -> list[float]:
        return self.place + self.size

    def padding(self, axis: int) -> float:
        return self.fields["padding"][axis] + self.fields["padding"][axis + 2]  # type: ignore[no-any-return]

    def runs_along(self, axis: int) -> bool:
        return (self.fields.get("direction") == "row") == (axis == X)

    def gaps(self) -> float:
        return self.fields["gap"] * (len(self.flow) - 1) if self.flow else 0

    def is_within(self, outer: "Item") -> bool:
        return self is outer or (self.parent is not None and self.parent.is_within(outer))


class Arrangement:
    """The nodes that show, and the buttons among them that respond."""

    def __init__(self, core: Core, rows: list[bytes], view: tuple[int, int], known: dict[bytes, Any]) -> None:
        self.rows, self.view = rows, view
        self.decoded = {row: known.get(row) or CODEC.decode(core, row) for row in rows}
        self.items: dict[int, Item] = {}  # By row, which is the order of drawing.
        self.root, self.is_laid_out = self._plant(), False
        modal = next((each for each in reversed(self.items.values()) if each.fields.get("modal")), self.root)
        self.buttons = [each for each in self.items.values() if each.fields.get("enabled") and each.is_within(modal)]

    def laid_out(self) -> dict[int, Item]:
        """The items, with their rectangles. A step without input has no need of those."""
        for axis in () if self.is_laid_out else (X, Y):
            for item in reversed(self.items.values()):
                _measure(item, axis)
            self.root.size[axis] = self.view[axis]
            for item in (self.root, *self.items.values()):
                if item.flow or item.anchored:
                    _size_children(item, axis)
                    _place_children(item, axis)
        self.is_laid_out = True
        return self.items

    def _plant(self) -> Item:
        root = Item(-1, _VIEW, None)
        line = [root]  # The last node that shows, and those that it is inside.
        for index, row in enumerate(self.rows):
            fields, depth = self.decoded[row], depth_of(row)
            del line[depth + 1 :]
            if fields["visible"] and len(line) > depth:
                item = self.items[index] = Item(index, fields, line[depth])
                (line[depth].anchored if fields["anchor"] or not depth else line[depth].flow).append(item)
                line.append(item)
        return root


def arrangement_of(core: Core) -> Arrangement:
    """A row's bytes say all of it, so the last arrangement serves for as long as they are the same."""
    rows, view, last = copy_rows(core), view_of(core) or DEFAULT_VIEW, core.caches.get(NODE.name)
    if last is None or last.rows != rows or last.view != view:
        last = core.caches[NODE.name] = Arrangement(core, rows, view, last.decoded if last else {})
    return last


def _measure(item: Item, axis: int) -> None:
    """The size that it would like. Its children have theirs, and before any height is measured, it has its width."""
    given, padding = item.fields[_SIDES[axis]], item.padding(axis)
    wanted, least = _content(item, axis)
    if item.flow:
        gaps, total = (item.gaps(), math.fsum) if item.runs_along(axis) else (0, max)
        wanted = max(wanted, gaps + total([each.size[axis] for each in item.flow]))
        least = max(least, gaps + total([each.least for each in item.flow]))
    is_given = given is not None and not (axis == X and item.fields["type"] == "image")
    item.size[axis] = given if is_given else wanted + padding
    item.least = given if is_given else least + padding


def _content(item: Item, axis: int) -> tuple[float, float]:
    """What its own text, image or bar wants, and the least that it needs."""
    fields = item.fields
    if "text" in fields:
        text, size = fields["text"], fields["size"]
        if axis == X:
            wanted = math.ceil(lines_of(text).width * size)
            return wanted, math.ceil(widest_word(text) * size) if fields["wrap"] else wanted
        item.lines = lines_of(text, (item.size[X] - item.padding(X)) / size if fields["wrap"] else NO_LIMIT)
        wanted = math.ceil(len(item.lines.texts) * fields["line_height"] * size - 1e-4)
    elif fields["type"] == "image":
        wanted = _one_copy(item, axis)
        if axis == X:
            wanted = max((wanted + fields["gap"]) * fields["count"] - fields["gap"], 0)
    else:
        wanted = _BAR_SIZE[axis] if fields["type"] == "bar" else 0
    return wanted, wanted


def _one_copy(image: Item, axis: int) -> Any:
    """An image's file has no say in the layout, so a side that is not given follows from its region."""
    region, own, other = image.fields["region"], image.fields[_SIDES[axis]], image.fields[_SIDES[1 - axis]]
    natural = region[2:] if region else _IMAGE_SIZE
    if own is not None:
        return max(own - image.padding(axis), 0)
    if other is None:
        return natural[axis]
    return max(other - image.padding(1 - axis), 0) * natural[axis] / natural[1 - axis]


def _size_children(item: Item, axis: int) -> None:
    room, is_along = max(item.size[axis] - item.padding(axis), 0), item.runs_along(axis)
    for child in item.anchored if is_along else item.anchored + item.flow:
        is_anchored = child.fields["anchor"] is not None or item.parent is None
        fills = child.fields["anchor"] == "fill" if is_anchored else item.fields["align"] == "stretch"
        if fills and child.fields[_SIDES[axis]] is None:
            child.size[axis] = room
        elif axis == X:
            child.size[X] = max(child.least, min(child.size[X], room))
    if not is_along:
        return
    spare = _spare(item, axis)
    if spare >= 0:
        weights = [each.fields["grow"] for each in item.flow]
    else:
        weights = [each.size[X] - each.least if axis == X else 0 for each in item.flow]
    if total := math.fsum(weights):
        for child, weight in zip(item.flow, weights, strict=True):
            child.size[axis] += max(spare, -total) * weight / total


def _spare(item: Item, axis: int) -> float:
    return item.size[axis] - item.padding(axis) - item.gaps() - math.fsum([each.size[axis] for each in item.flow])


def _place_children(item: Item, axis: int) -> None:
    fields = item.fields
    start, room = item.place[axis] + fields["padding"][axis], item.size[axis] - item.padding(axis)

    def put(child: Item, distance: float) -> None:
        child.place[axis] = start + distance + child.fields["offset"][axis]

    for child in item.anchored:
        put(child, _share(room - child.size[axis], _ANCHOR_SHARES[child.fields["anchor"] or "top_left"][axis]))
    if not item.runs_along(axis):
        for child in item.flow:
            put(child, _share(room - child.size[axis], _SHARES[fields["align"]]))
        return
    spare, between = _spare(item, axis), fields["justify"] == "between" and len(item.flow) > 1
    distance = _share(spare, _SHARES[fields["justify"]])
    for child in item.flow:
        put(child, distance)
        distance += child.size[axis] + fields["gap"] + (max(spare, 0) / (len(item.flow) - 1) if between else 0)


def _share(spare: float, share: float) -> float:
    """What is centred keeps to whole pixels."""
    return math.floor(spare * share) if share == 0.5 else spare * share
