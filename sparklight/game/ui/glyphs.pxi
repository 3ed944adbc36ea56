# Makes a sprite of each shape of a text, and puts those where the text is.

from libc.stdint cimport int32_t, int64_t

from sparklight._raster.draw_list cimport SPRITE_LINEAR, SpriteRow
from sparklight._state.component cimport Component
from sparklight._state.region cimport component_of
from sparklight.world._query cimport owners_of


cdef struct Piece:  # In ems, with y down.
    double shape
    double x
    double baseline


cdef struct Box:  # In texels, with y up from the baseline.
    int32_t region[4]
    int32_t left
    int32_t top


cdef inline double nearest_whole(double number) noexcept:
    """A half goes up."""
    if not -1e15 < number < 1e15:
        return number
    cdef double whole = <double><int64_t>(number + 0.5)
    return whole - 1 if whole > number + 0.5 else whole


def glyph_rows(bytes pieces not None, bytes boxes not None, tuple origin, tuple sizes, list passes, bint snaps_x):
    """Packed SpriteRows that have only their offsets for a place. Baselines fall between two rows of pixels.

    `origin` is in pixels, with y down. `sizes` has the pixels in an em, across a texel and down one, and in a unit
    of the rows. Each of `passes` draws the whole text: it has a shift in pixels, and a colour.
    """
    cdef double x, y, em, across, down, unit, shift_x, shift_y, left, top
    (x, y), (em, across, down, unit) = origin, sizes
    cdef size_t i, shape, count = len(pieces) // sizeof(Piece)
    cdef bytes packed = bytes(count * len(passes) * sizeof(SpriteRow))
    cdef SpriteRow* row = <SpriteRow*>PyBytes_AS_STRING(packed)
    cdef const Piece* piece
    cdef const Box* box
    cdef uint32_t color
    for shift_x, shift_y, color in passes:
        for i in range(count):
            piece = <const Piece*>PyBytes_AS_STRING(pieces) + i
            shape = <size_t>piece.shape
            if shape >= len(boxes) // sizeof(Box):
                raise IndexError(shape)
            box = <const Box*>PyBytes_AS_STRING(boxes) + shape
            left = x + piece.x * em
            left = (nearest_whole(left) if snaps_x else left) + shift_x + box.left * across
            top = nearest_whole(y + piece.baseline * em) + shift_y - box.top * down
            row.width, row.height = <float>(box.region[2] * across / unit), <float>(box.region[3] * down / unit)
            row.offset_x = <float>((left + 0.5 * box.region[2] * across) / unit)
            row.offset_y = <float>(-(top + 0.5 * box.region[3] * down) / unit)
            row.color, row.flags = color, SPRITE_LINEAR
            memcpy(row.region, box.region, sizeof(row.region))
            row += 1
    return packed


def placed(bytes sprites not None, double x, double y, double rotation, int32_t layer, int32_t texture, uint32_t slot):
    cdef bytes packed = PyBytes_FromStringAndSize(NULL, len(sprites))
    cdef SpriteRow* rows = <SpriteRow*>PyBytes_AS_STRING(packed)
    cdef size_t i
    memcpy(rows, PyBytes_AS_STRING(sprites), len(sprites))
    for i in range(len(sprites) // sizeof(SpriteRow)):
        rows[i].x, rows[i].y, rows[i].rotation = <float>x, <float>y, <float>rotation
        rows[i].layer, rows[i].texture, rows[i].entity = layer, texture, slot
    return packed


def posed_rows(Core core not None, Component component not None):
    """In entity order: each owner's slot, its row with the header zeroed, and its position and rotation."""
    cdef bytes owners = owners_of(component)
    cdef uint32_t position = core.transform.codec.layout.offsets["position"], i, k, slot
    cdef uint32_t rotation = core.transform.codec.layout.offsets["rotation"], turns = 1 if core.dimensions == 2 else 4
    cdef const uint8_t* transform
    cdef list found = []
    header = bytes(component.header_size)
    for i in range(len(owners) // 8):
        slot = (<uint64_t*>PyBytes_AS_STRING(owners))[i]
        transform = <const uint8_t*>component_of(core.transform.rows, slot)
        found.append((
            slot,
            header + (<char*>component_of(component.rows, slot))[component.header_size:component.rows.row_size],
            [(<const float*>(transform + position))[k] for k in range(<uint32_t>core.dimensions)],
            [(<const float*>(transform + rotation))[k] for k in range(turns)],
        ))
    return found
