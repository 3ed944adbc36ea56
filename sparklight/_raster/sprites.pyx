"""Draws a list of sprites, lowest layer first."""

from cpython.bytearray cimport PyByteArray_AsString
from libc.math cimport fabs
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memset

from sparklight._raster.brush cimport Brush, Spans, TexelAxis
from sparklight._raster.canvas cimport Canvas, View, clamp, column_of, first_past, row_of
from sparklight._raster.coverage cimport Axis, Placement, cover_ellipse, cover_rect
from sparklight._raster.draw_list cimport (
    SPRITE_CIRCLE, SPRITE_FLIP_X, SPRITE_FLIP_Y, SPRITE_LINEAR, SPRITE_TRANSPOSE, SpriteRow,
)
from sparklight._dmath.float_mode cimport enter_float_mode, leave_float_mode
from sparklight.dmath cimport c_sin_cos


cdef struct Texture:
    const uint32_t *texels  # NULL draws white
    int32_t width
    int32_t height
    bint is_loaded


cdef struct Extent:
    # A sprite's region along one axis, in texels, and the size of the texture that it may stick out of.
    double start
    double length
    double size
    bint is_flipped


cdef const uint32_t *order_by_layer(const SpriteRow *rows, uint32_t count, uint32_t *order) noexcept nogil:
    """Row numbers, by a stable radix sort on the bytes in which layers differ. `order` has room for 2 * count."""
    cdef uint32_t *spare = order + count
    cdef uint32_t i, digit, total, spread = 0
    cdef uint32_t[256] places
    cdef int32_t lowest = INT32_MAX
    cdef int shift
    for i in range(count):
        order[i] = i
        lowest = min(lowest, rows[i].layer)
    for i in range(count):
        spread |= <uint32_t>rows[i].layer - <uint32_t>lowest
    for shift in range(0, 32, 8):
        if spread >> shift & 255 == 0:
            continue
        memset(places, 0, sizeof(places))
        for i in range(count):
            places[(<uint32_t>rows[i].layer - <uint32_t>lowest) >> shift & 255] += 1
        total = 0
        for digit in range(256):
            places[digit], total = total, total + places[digit]
        for i in range(count):
            digit = (<uint32_t>rows[order[i]].layer - <uint32_t>lowest) >> shift & 255
            spare[places[digit]] = order[i]
            places[digit] += 1
        order, spare = spare, order
    return order


cdef inline bint place_sprite(const View *view, const SpriteRow *row, Placement *place, Spans *spans) noexcept nogil:
    """Fills in the placement and the spans' rows. False if no pixel can be covered."""
    cdef double sine = 0, cosine = 1
    if row.rotation:
        c_sin_cos(<double>row.rotation, &sine, &cosine)
    cdef double offset_x = <double>row.offset_x, offset_y = <double>row.offset_y
    cdef double half_width = 0.5 * view.zoom * <double>row.width, half_height = 0.5 * view.zoom * <double>row.height
    if not (half_width > 0 and half_height > 0):
        return False
    place.column = column_of(view, <double>row.x + (cosine * offset_x - sine * offset_y))
    place.row = row_of(view, <double>row.y + (sine * offset_x + cosine * offset_y))

    cdef double reach_x = fabs(cosine) * half_width + fabs(sine) * half_height
    cdef double reach_y = fabs(sine) * half_width + fabs(cosine) * half_height
    place.left = first_past(place.column - reach_x, view.width)
    place.right = first_past(place.column + reach_x, view.width)
    spans.top = first_past(place.row - reach_y, view.height)
    spans.count = first_past(place.row + reach_y, view.height) - spans.top
    if place.left >= place.right or spans.count <= 0:
        return False
    place.across.per_column, place.across.per_row = cosine / half_width, -sine / half_width
    place.down.per_column, place.down.per_row = sine / half_height, cosine / half_height
    return True


cdef inline int32_t map_texels(
    const View *view, const Placement *place, const Spans *spans, Axis axis, Extent extent, bint linear, TexelAxis *out
) noexcept nogil:
    """Fills in `out`, whose coordinates count from the texel that is returned."""
    cdef double scale = -0.5 * extent.length if extent.is_flipped else 0.5 * extent.length
    cdef double per_column = axis.per_column * scale, per_row = axis.per_row * scale
    cdef double origin = extent.start + 0.5 * extent.length
    origin += per_column * (place.left - place.column) + per_row * (spans.top - place.row)
    if linear:  # Count from texel centres, and undo the nudge, since there are no ties to break.
        origin -= 0.5 + per_column * view.nudge_x + per_row * view.nudge_y

    # Counting from the first visible texel keeps float32 precise on a big texture seen from close by.
    cdef double lowest = origin + min(0.0, per_column * (place.right - place.left)) + min(0.0, per_row * spans.count)
    cdef double last = clamp(extent.start + extent.length - 1, 0, extent.size - 1)
    cdef int32_t first = <int32_t>clamp(lowest, clamp(extent.start, 0, last), last)
    out.origin, out.last = <float>(origin - first), <float>(last - first)
    out.per_column, out.per_row = <float>per_column, <float>per_row
    return first


cdef inline void map_texture(
    const View *view, const Placement *place, const Spans *spans, const SpriteRow *row, Texture texture, Brush *brush
) noexcept nogil:
    cdef Extent x = Extent(0, texture.width, texture.width, row.flags & SPRITE_FLIP_X)
    cdef Extent y = Extent(0, texture.height, texture.height, row.flags & SPRITE_FLIP_Y)
    cdef Axis across = place.across, down = place.down
    if row.flags & SPRITE_TRANSPOSE:
        across, down, x.is_flipped, y.is_flipped = down, across, y.is_flipped, x.is_flipped
    if row.region[2] != 0:
        x.start, y.start, x.length, y.length = row.region[0], row.region[1], row.region[2], row.region[3]
    brush.linear = row.flags & SPRITE_LINEAR
    brush.left = place.left
    brush.texture_width = texture.width
    cdef int32_t first_column = map_texels(view, place, spans, across, x, brush.linear, &brush.u)
    cdef int32_t first_row = map_texels(view, place, spans, down, y, brush.linear, &brush.v)
    brush.texels = texture.texels + first_row * texture.width + first_column


cdef inline void draw_sprite(Canvas canvas, const SpriteRow *row, const Texture *textures) noexcept nogil:
    cdef Placement place
    cdef Brush brush
    if row.color & 255 == 0 or not place_sprite(&canvas.view, row, &place, &canvas.spans):
        return
    if row.flags & SPRITE_CIRCLE:
        cover_ellipse(place, canvas.spans)
    else:
        cover_rect(place, canvas.spans)
    memset(&brush, 0, sizeof(brush))
    brush.color = row.color
    if row.texture >= 0 and textures[row.texture].texels != NULL:
        map_texture(&canvas.view, &place, &canvas.spans, row, textures[row.texture], &brush)
    canvas.paint(&canvas.spans, &brush)


cdef inline bint region_sticks_out(const int32_t *region, const Texture *texture) noexcept nogil:
    if texture.texels == NULL or region[2] == 0:
        return False
    return (
        min(region[0], region[1]) < 0
        or <int64_t>region[0] + region[2] > texture.width
        or <int64_t>region[1] + region[3] > texture.height
    )


cdef void bind(Texture *texture, image) except *:
    texture.is_loaded = True
    if image is None:
        return
    cdef bytes texels
    texels, texture.width, texture.height = image
    if min(texture.width, texture.height) < 1 or len(texels) != <int64_t>4 * texture.width * texture.height:
        raise ValueError("a texture's bytes do not match its size")
    texture.texels = <const uint32_t *><const char *>texels


def draw_sprites(Canvas canvas not None, bytes sprites not None, int texture_count, load_texture):
    """Draws packed `SpriteRow`s. Returns, by texture index, the first region that sticks out of that texture.

    `load_texture(index)` gives `(RGBA bytes, width, height)` or None. It is called once for each texture in use.
    """
    if len(sprites) % sizeof(SpriteRow):
        raise ValueError("the draw list does not hold whole rows")
    cdef const SpriteRow *rows = <const SpriteRow *><const char *>sprites
    cdef uint32_t i, count = len(sprites) // sizeof(SpriteRow)
    table, scratch = bytearray(texture_count * sizeof(Texture)), bytearray(2 * sizeof(uint32_t) * count)
    cdef Texture *textures = <Texture *>PyByteArray_AsString(table)
    cdef const uint32_t *order = <uint32_t *>PyByteArray_AsString(scratch)

    cdef int32_t index
    images, stray_regions = [], {}  # `images` keeps the texels alive
    for i in range(count):
        index = rows[i].texture
        if index < 0:
            continue
        if index >= texture_count:
            raise ValueError(f"sprite {i} names texture {index} of {texture_count}")
        if not textures[index].is_loaded:
            images.append(load_texture(index))
            bind(&textures[index], images[len(images) - 1])
        if region_sticks_out(rows[i].region, &textures[index]) and index not in stray_regions:
            stray_regions[index] = [rows[i].region[k] for k in range(4)]

    cdef uint64_t mode = enter_float_mode()
    with nogil:
        order = order_by_layer(rows, count, <uint32_t *>order)
        for i in range(count):
            draw_sprite(canvas, &rows[order[i]], textures)
    leave_float_mode(mode)
    return stray_regions
