"""A tile layer's cells, in any of Tiled's encodings."""

import binascii
import re
import sys
import zlib
from array import array
from typing import Any, NamedTuple

from sparklight._state.problems import shown
from sparklight.game.tiles.layouts import MOST_CELLS, MOST_ROWS
from sparklight.game.tiles.tiled.documents import Node

MOST_IN_A_FILE = 2 * MOST_CELLS
HEXAGONAL_TURN = 1 << 28  # Tiled leaves this bit in a map that was hexagonal once.

_FARTHEST = 2**31
_WITHOUT_HEXAGONAL_TURN = bytes(byte & ~(HEXAGONAL_TURN >> 24) for byte in range(256))


class Area(NamedTuple):
    """In cells."""

    left: int
    top: int
    width: int
    height: int


def area_of(root: Node, layers: list[Node]) -> Area:
    """The map's own, or of an infinite one, that of all its chunks. Too many cells are refused before any is read."""
    parts = [area for layer in layers for _, area in _parts(root, layer)]
    whole = Area(0, 0, root.integer("width", 0), root.integer("height", 0))
    if parts and any("chunks" in layer for layer in layers):
        left, top = min(each.left for each in parts), min(each.top for each in parts)
        right, bottom = max(each.left + each.width for each in parts), max(each.top + each.height for each in parts)
        whole = Area(left, top, right - left, bottom - top)
    if layers and _cells_in(whole) > MOST_CELLS:
        message = f"a map has at most {MOST_CELLS:,} cells, and this one is {whole.width:,} by {whole.height:,}"
        root.fail(message, is_limit=True)
    if (total := max(_cells_in(whole) * len(layers), sum(map(_cells_in, parts)))) > MOST_IN_A_FILE:
        root.fail(f"its layers have {total:,} cells, and the most is {MOST_IN_A_FILE:,}", is_limit=True)
    if (rows := whole.height * len(layers)) > MOST_ROWS:
        root.fail(f"its layers have {rows:,} rows, and the most is {MOST_ROWS:,}", is_limit=True)
    return whole


def _cells_in(area: Area) -> int:
    return max(area.width, 1) * max(area.height, 1)


def _parts(root: Node, layer: Node) -> list[tuple[Node, Area]]:
    def area(node: Node, width: int | None = None, height: int | None = None) -> Area:
        left, top = (node.integer(key, 0, -_FARTHEST, _FARTHEST) for key in "xy")
        return Area(left, top, node.integer("width", width), node.integer("height", height))

    if "chunks" in layer or (root.flag("infinite") and not str(layer.values.get("data") or "").strip()):
        return [(chunk, area(chunk)) for chunk in layer.children("chunks")]
    return [(layer, area(layer, root.integer("width"), root.integer("height")))]


def rows_of(root: Node, layer: Node, whole: Area) -> list[list[int]]:
    rows = [[0] * whole.width for _ in range(whole.height)]
    for node, (left, top, width, height) in _parts(root, layer):
        cells, left, top = _numbers(layer, node, width * height), left - whole.left, top - whole.top
        first, end = max(0, -left), min(width, whole.width - left)  # Old versions let a layer stick out of its map.
        for row in range(max(0, -top), min(height, whole.height - top)) if first < end else ():
            rows[top + row][left + first : left + end] = cells[row * width + first : row * width + end]
    return rows


def _numbers(layer: Node, node: Node, count: int) -> "array[int]":
    """`node` is the layer, or one of its chunks."""
    data, encoding = node.values.get("data") or [], layer.choice("encoding", ("", "csv", "base64"), "")
    if encoding == "base64" and type(data) is str:
        packed = bytearray(_unpacked(layer, node, data, 4 * count))
    else:
        packed = bytearray(_in_file_order(_listed(node, data)))
    if len(packed) != 4 * count:
        node.fail(f"expected {count:,} cells, not {len(packed) / 4:,.10g}", "data")
    packed[3::4] = packed[3::4].translate(_WITHOUT_HEXAGONAL_TURN)
    return _in_file_order(array("I", packed))


def _in_file_order(cells: "array[int]") -> "array[int]":
    """To little-endian, or back."""
    if sys.byteorder == "big":
        cells.byteswap()
    return cells


def _listed(node: Node, data: Any) -> "array[int]":
    if type(data) is str:
        data = data.replace(",", " ").split()
    if type(data) is not list:
        node.fail("expected a list of numbers, or a string", "data")
    kinds = set(map(type, data))
    try:
        if kinds <= {int} or kinds == {str}:
            return array("I", map(int, data))
    except (ValueError, OverflowError):
        pass
    for index, cell in enumerate(data):
        if not (
            type(cell) in (int, float, str) and re.fullmatch(r"[0-9]{1,10}(\.0*)?", str(cell)) and float(cell) < 2**32
        ):
            node.fail(f"cell {index:,} is {shown(cell)}, and not a whole number below 2^32", "data")
    return array("I", (int(float(cell)) for cell in data))


def _unpacked(layer: Node, node: Node, text: str, size: int) -> bytes:
    compression = layer.choice("compression", ("", "zlib", "gzip", "zstd"), "")
    try:
        data = binascii.a2b_base64("".join(text.split()), strict_mode=True)
    except ValueError as error:
        node.fail(f"this is not base64: {error}", "data")
    if not compression:
        return data
    stream, damage = _zstd(layer) if compression == "zstd" else (zlib.decompressobj(32 + zlib.MAX_WBITS), zlib.error)
    try:
        data = stream.decompress(data, size + 1)
    except damage as error:
        node.fail(f"its {compression} stream is damaged: {error}", "data")
    if len(data) > size:
        node.fail(f"it unpacks to more than the {size // 4:,} cells that it has room for", "data", is_limit=True)
    if not stream.eof:
        node.fail(f"its {compression} stream is cut short", "data")
    return data


def _zstd(layer: Node) -> tuple[Any, type[Exception]]:
    try:
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd
    except ImportError:
        layer.fail("this Python has no zstd: install backports.zstd, or save the map with zlib", "compression")
    return zstd.ZstdDecompressor(), zstd.ZstdError
