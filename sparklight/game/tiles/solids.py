"""The colliders of a map's tiles, and how they merge."""

from collections.abc import Mapping
from typing import Any

from sparklight._core import Core
from sparklight._physics.d2.layouts import COLLIDER
from sparklight._state.problems import Invalid, Problem, gathered
from sparklight._state.values import json_text, to_dict
from sparklight.game.tiles import _cells
from sparklight.game.tiles.grid import Grid
from sparklight.game.tiles.layouts import FLIP_DIAGONAL, FLIP_X, FLIP_Y, MOST_COLLIDERS, NUMBER_BITS
from sparklight.game.tiles.palette import Palette, Tile, noting

Shape = dict[str, Any]  # A Collider's fields.

QUARTER_TURN = 1.5707963267948966
_JOIN_BITS = 2


class Solids:
    """Sorts cells into kinds of collision. Cells of one kind have equal colliders, whatever they look like."""

    def __init__(self, core: Core, palette: Palette, values: Mapping[str, Any]) -> None:
        """Raises Invalid, with paths from the TileMap."""
        self.palette, self.solid, self.shared = palette, values["solid"], values["collider"]
        self.kinds: dict[int, int] = {}  # By cell.
        self.shapes: dict[int, list[Shape]] = {0: []}  # By kind, around the cell's centre.
        self.by_text: dict[str, int] = {"[]": 0}
        problems: list[Problem] = []
        with noting(problems, "collider"):
            self.shared = to_dict(self.shared)
            self.whole_cell = self._checked(core, {})
        self.own: dict[int, list[tuple[Shape, bool]]] = {}  # By a tile's number.
        for code, tile in palette.tiles.items() if not problems else ():
            given, shapes = tile["collider"], self.own.setdefault(code, [])
            for index, each in enumerate(given if type(given) is list else [] if given is None else [given]):
                with noting(problems, "tiles", palette.key_of(code), "collider", *[index] * (type(given) is list)):
                    shapes.append(self._checked(core, to_dict(each)))
        if problems:
            raise gathered(problems)

    def _checked(self, core: Core, given: Shape) -> tuple[Shape, bool]:
        """With every field; and whether it is measured from the picture, as all but the cell's own box are."""
        values, collider = self.shared | given, core.built_in[COLLIDER.name]
        is_own = "shape" in values or "size" in values
        values = values if "shape" in values else {"shape": "box", "size": self.palette.cell_size} | values
        return collider.codec.decode(core, collider.stage(core, values, -1)[0]), is_own

    def kind(self, cell: int) -> int:
        """0 if it does not collide. Raises Invalid for a cell that stands for nothing."""
        if cell not in self.kinds:
            tile = self.palette.tile(cell)
            shapes = [] if tile is None else self._placed(cell, tile)
            kind = self.by_text.setdefault(json_text(shapes), len(self.by_text) << _JOIN_BITS | self._joins(shapes))
            self.kinds[cell], self.shapes[kind] = kind, shapes
        return self.kinds[cell]

    def _placed(self, cell: int, tile: Tile) -> list[Shape]:
        own = self.own.get(cell & NUMBER_BITS)
        if False in (self.solid, tile["solid"]) or not (own or self.solid or tile["solid"]):
            return []
        _, _, size, offset = self.palette.picture(cell, tile)
        shift = [
            at + (long - side) / 2 for at, long, side in zip(offset, size or (), self.palette.cell_size, strict=True)
        ]
        return [moved(flipped(shape, cell), shift) if is_own else shape for shape, is_own in own or [self.whole_cell]]

    def _joins(self, shapes: list[Shape]) -> int:
        if len(shapes) != 1 or shapes[0]["shape"] != "box" or shapes[0]["rotation"]:
            return 0
        sides = zip(shapes[0]["size"], self.palette.cell_size, strict=True)
        is_wide, is_tall = (abs(length - side) <= side * 1e-6 for length, side in sides)
        joins_down = is_tall and not shapes[0]["one_way"]
        return (_cells.JOINS_ACROSS if is_wide else 0) | (_cells.JOINS_DOWN if joins_down else 0)

    def blocks(self, cell: int) -> bool:
        """Whether a walker could not pass through it from every side."""
        shapes = self.shapes[self.kind(cell)]
        return any(each["enabled"] and not (each["sensor"] or each["one_way"]) for each in shapes)

    def colliders(self, core: Core, grid: Grid) -> list[bytes]:
        """The Collider's rows, in reading order."""
        collider, met = core.built_in[COLLIDER.name], {0}

        def kind_of(cell: int) -> int:
            try:
                kind = self.kind(cell)
            except Invalid as bad:
                column, row = grid.places_of(cell)[0]
                if grid.is_text:
                    raise Invalid(f"in column {column}, {bad.problems[0].message}", "rows", row) from None
                raise gathered(bad.under("rows", row, column)) from None
            met.add(kind)
            return kind

        blocks = _cells.merged_blocks(grid.cells, grid.width, kind_of, MOST_COLLIDERS)
        pieces = {kind: collider.stage(core, self.shapes[kind], -1) for kind in sorted(met) if kind}
        width, height = self.palette.cell_size
        rows = None if blocks is None else _cells.collider_rows(blocks, pieces, width, height, MOST_COLLIDERS)
        if rows is None:
            raise Invalid(f"even merged, its tiles make more than {MOST_COLLIDERS:,} colliders", "rows", is_limit=True)
        return rows


def moved(shape: Shape, shift: list[float]) -> Shape:
    return shape | {"offset": [at + by for at, by in zip(shape.get("offset", (0, 0)), shift, strict=True)]}


def flipped(shape: Shape, cell: int) -> Shape:
    """As the cell's bits flip its picture. A one-way side stays on top."""
    for bit in (FLIP_DIAGONAL, FLIP_X, FLIP_Y):
        if cell & bit:
            shape = _mirrored(shape, bit)
    return shape


def _mirrored(shape: Shape, bit: int) -> Shape:
    def mirror(point: list[float]) -> list[float]:
        x, y = point  # Taking from zero never gives -0, which would tell equal shapes apart.
        return [0 - y, 0 - x] if bit == FLIP_DIAGONAL else [0 - x, y] if bit == FLIP_X else [x, 0 - y]

    result: Shape = shape | {
        "offset": mirror(shape.get("offset", [0.0, 0.0])),
        "rotation": 0 - shape.get("rotation", 0.0),
    }
    if "points" in shape:
        result["points"] = list(map(mirror, shape["points"]))
    if bit == FLIP_DIAGONAL and shape["shape"] == "box":
        result["size"] = shape["size"][::-1]
    if bit == FLIP_DIAGONAL and shape["shape"] == "capsule":
        result["rotation"] += QUARTER_TURN
    return result
