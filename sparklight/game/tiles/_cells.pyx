"""The loops over a tile map's cells. `cells` is a list of rows from the top, each `width` native uint32 as bytes."""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from sparklight._physics.d2.rows cimport ColliderRow
from sparklight._raster.draw_list cimport SPRITE_LINEAR, SpriteRow
from sparklight._state.keymap cimport KeyMap, map_get, map_put
from sparklight._state.memory cimport release, reserve


cdef enum:
    ACROSS = 1  # The low bits of a kind of collision say which neighbours of its kind a cell merges with.
    DOWN = 2
    MOST_DRAWN = 1 << 22
    FARTHEST_CELL = 1 << 30

JOINS_ACROSS, JOINS_DOWN = ACROSS, DOWN
SPRITE_BYTES, ENTITY_WORD = sizeof(SpriteRow), sizeof(SpriteRow) // 4 - 1


cdef struct Look:  # As `palette.LOOK` packs it, but for the texture. Lengths are in cells, from the cell's bottom left.
    double left
    double bottom
    double width
    double height
    uint32_t color
    int32_t region[4]
    uint32_t flags
    int32_t texture


cdef struct Axis:  # What is in sight along the rows, or down the columns, in cells.
    double low
    double high
    double reach  # How far a tile's picture can stick out of its cell.
    double cell_size
    bint repeats
    bint is_reversed


cdef struct View:
    Axis across
    Axis down
    float x
    float y
    float rotation
    uint32_t color
    int32_t layer
    uint32_t entity
    bint is_linear


cdef struct Range:
    int64_t first
    int64_t end


cdef struct Block:
    uint32_t kind
    uint32_t column
    uint32_t row
    uint32_t width
    uint32_t height


@cython.final
cdef class Memo:
    """Asks a function about each different cell once."""

    cdef KeyMap known
    cdef object function
    cdef uint64_t last_key
    cdef uint32_t last_answer

    def __cinit__(self, function):
        self.function = function

    def __dealloc__(self):
        release(self.known.entries)

    cdef inline int64_t answer(self, uint32_t cell) except -1:
        cdef uint64_t key = <uint64_t>cell + 1
        if key != self.last_key:
            self.last_answer = map_get(&self.known, key)
            if not self.last_answer:
                self.last_answer = self.function(cell) + 1
                map_put(&self.known, key, self.last_answer)
            self.last_key = key
        return self.last_answer - 1


@cython.final
cdef class Looks:
    """The looks that one drawing has met."""

    cdef Look* items
    cdef uint32_t count, capacity, tint
    cdef object look_of

    def __cinit__(self, look_of, uint32_t tint):
        self.look_of, self.tint = look_of, tint

    def __dealloc__(self):
        release(self.items)

    def add(self, cell):
        """One more than the place of the cell's look, or 0 if it has none."""
        cdef bytes packed
        found = self.look_of(cell)
        if found is None:
            return 0
        reserve(&self.items, &self.capacity, self.count + 1, sizeof(Look))
        cdef Look* look = &self.items[self.count]
        texture, packed = found
        assert len(packed) <= sizeof(Look)
        memcpy(look, PyBytes_AS_STRING(packed), len(packed))
        look.texture, look.color = texture, tinted(look.color, self.tint)
        self.count += 1
        return self.count


cdef inline const uint32_t* row_of(list cells, Py_ssize_t row, Py_ssize_t width) except NULL:
    cdef bytes found = <bytes?>cells[row]
    assert len(found) == 4 * width
    return <const uint32_t*>PyBytes_AS_STRING(found)


cdef uint32_t tinted(uint32_t color, uint32_t tint) noexcept:
    cdef uint32_t result = 0, shift
    for shift in range(0, 32, 8):
        result |= ((color >> shift & 255) * (tint >> shift & 255) + 127) // 255 << shift
    return result


cdef inline double within(double x, double low, double high) noexcept:
    x = x if x > low else low
    return x if x < high else high


cdef Range range_of(Axis axis, int64_t count) noexcept:
    cdef double least = -FARTHEST_CELL if axis.repeats else 0, most = FARTHEST_CELL if axis.repeats else count
    cdef double low = axis.low - axis.reach - 1, high = axis.high + axis.reach + 1
    return Range(<int64_t>within(low, least, most), <int64_t>within(high, least, most))


cdef double rounder_for(Axis axis, Range cells, int64_t stride) noexcept:
    """Adding this and taking it away rounds an edge so that float32 holds each tile's centre and size exactly.

    Neighbours then share their edges to the bit, and leave no seam at any zoom.
    """
    cdef double farthest = (max(-cells.first, cells.end) + (axis.reach + 1) * stride) * axis.cell_size, bound = 1
    while bound > farthest and bound > 1e-30:
        bound /= 2
    while bound <= farthest and bound < 1e30:
        bound *= 2
    return bound * 1.5 * (1 << 29)


cdef inline int64_t nth(Range cells, int64_t done, int64_t stride, bint is_reversed) noexcept:
    return cells.end - stride - done if is_reversed else cells.first + done


cdef inline int64_t wrapped(int64_t index, int64_t count) noexcept:
    return index if 0 <= index < count else (index % count + count) % count


cdef inline bint place(Axis axis, double rounder, double start, double end, float* middle, float* size) noexcept:
    if end < axis.low or start > axis.high:
        return False
    start, end = (start * axis.cell_size + rounder) - rounder, (end * axis.cell_size + rounder) - rounder
    middle[0], size[0] = <float>((start + end) / 2), <float>(end - start)
    return True


def sprite_rows(list cells not None, int64_t width, look_of, View view):
    """Packed SpriteRows of the tiles in sight. `look_of(cell)` gives a texture's index and a packed look, or None."""
    cdef int64_t height = len(cells), stride = 1, down, across, row, column, found
    cdef Range columns = range_of(view.across, width), rows = range_of(view.down, height)
    cdef int64_t wide = columns.end - columns.first, tall = rows.end - rows.first
    if min(width, height, wide, tall) <= 0:
        return b""
    while (wide // stride + 1) * (tall // stride + 1) > MOST_DRAWN:  # From so far away, one cell can stand for many.
        stride *= 2
    wide, tall = (wide + stride - 1) // stride, (tall + stride - 1) // stride
    cdef double x_rounder = rounder_for(view.across, columns, stride)
    cdef double y_rounder = rounder_for(view.down, rows, stride)
    cdef Looks looks = Looks(look_of, view.color)
    cdef Memo memo = Memo(looks.add)
    cdef bytes packed = PyBytes_FromStringAndSize(NULL, wide * tall * sizeof(SpriteRow))
    cdef SpriteRow* out = <SpriteRow*>PyBytes_AS_STRING(packed)
    cdef const uint32_t* line
    cdef const Look* look
    for down in range(tall):
        row = nth(rows, down * stride, stride, view.down.is_reversed)
        line = row_of(cells, wrapped(row, height), width)
        for across in range(wide):
            column = nth(columns, across * stride, stride, view.across.is_reversed)
            found = memo.answer(line[wrapped(column, width)])
            look = &looks.items[found - 1] if found else NULL
            if look != NULL and place(
                view.across, x_rounder, column + look.left, (column + look.width * stride) + look.left,
                &out.offset_x, &out.width,
            ) and place(
                view.down, y_rounder, (row + (1 - look.height) * stride) - look.bottom, (row + stride) - look.bottom,
                &out.offset_y, &out.height,
            ):
                dress(out, look, &view)
                out += 1
    return packed[:<char*>out - PyBytes_AS_STRING(packed)]


cdef inline void dress(SpriteRow* out, const Look* look, const View* view) noexcept:
    out.x, out.y, out.rotation, out.offset_y = view.x, view.y, view.rotation, -out.offset_y
    out.color, out.layer, out.texture, out.entity = look.color, view.layer, look.texture, view.entity
    out.flags = look.flags | view.is_linear * SPRITE_LINEAR
    memcpy(out.region, look.region, sizeof(out.region))


def merged_blocks(list cells not None, uint32_t width, kind_of, uint32_t most):
    """Packed rectangles of cells of one kind, other than 0; or None if there are more than `most`.

    Each is a run along a row, with the equal runs below it. So an edit changes only the rectangles beside it.
    """
    cdef Memo memo = Memo(kind_of)
    cdef bytes starts = PyBytes_FromStringAndSize(NULL, <Py_ssize_t>4 * width + 4)
    cdef uint32_t* latest = <uint32_t*>PyBytes_AS_STRING(starts)  # One more than the last block begun in each column.
    cdef uint32_t count = 0, capacity = 0, row, column, end, kind
    cdef Block* blocks = NULL
    cdef Block* above
    cdef const uint32_t* line
    memset(latest, 0, len(starts))
    try:
        for row in range(len(cells)):
            line, end = row_of(cells, row, width), 0
            while end < width:
                column, end = end, end + 1
                kind = memo.answer(line[column])
                while end < width and (kind & ACROSS or not kind) and memo.answer(line[end]) == kind:
                    end += 1
                above = &blocks[latest[column] - 1] if kind & DOWN and latest[column] else NULL
                if above and (above.kind == kind and above.width == end - column and above.row + above.height == row):
                    above.height += 1
                elif kind:
                    if count == most:
                        return None
                    reserve(&blocks, &capacity, count + 1, sizeof(Block))
                    blocks[count] = Block(kind, column, row, end - column, 1)
                    count = latest[column] = count + 1
        return PyBytes_FromStringAndSize(<char*>blocks, count * sizeof(Block))
    finally:
        release(blocks)


def collider_rows(bytes blocks not None, dict pieces not None, double cell_width, double cell_height, Py_ssize_t most):
    """The blocks' rows, or None if there are more than `most`. `pieces` has each kind's, for a cell at the origin."""
    cdef const Block* block
    cdef ColliderRow* collider
    cdef list rows = []
    cdef bytes piece, row
    cdef size_t i
    for i in range(len(blocks) // sizeof(Block)):
        block = <const Block*>PyBytes_AS_STRING(blocks) + i
        for piece in pieces[block.kind]:
            assert len(piece) == sizeof(ColliderRow)
            row = PyBytes_FromStringAndSize(PyBytes_AS_STRING(piece), sizeof(ColliderRow))
            collider = <ColliderRow*>PyBytes_AS_STRING(row)
            collider.offset.x = <float>(<double>collider.offset.x + (block.column + 0.5 * block.width) * cell_width)
            collider.offset.y = <float>(<double>collider.offset.y - (block.row + 0.5 * block.height) * cell_height)
            if block.width > 1:
                collider.size.x = <float>(block.width * cell_width)
            if block.height > 1:
                collider.size.y = <float>(block.height * cell_height)
            rows.append(row)
        if len(rows) > most:
            return None
    return rows


def translated(list cells not None, uint32_t width, byte_of):
    """A byte for each cell, row by row."""
    cdef Memo memo = Memo(byte_of)
    cdef bytes result = PyBytes_FromStringAndSize(NULL, <Py_ssize_t>width * len(cells))
    cdef uint8_t* out = <uint8_t*>PyBytes_AS_STRING(result)
    cdef const uint32_t* line
    cdef size_t row, column
    for row in range(len(cells)):
        line = row_of(cells, row, width)
        for column in range(width):
            out[row * width + column] = <uint8_t>memo.answer(line[column])
    return result
