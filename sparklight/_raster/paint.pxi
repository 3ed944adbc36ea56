# Fills spans with a colour or a texture, SL_WIDTH pixels at a time. Lanes are independent, so the width never shows.

from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport int32_t, uint32_t

from sparklight._raster.brush cimport Brush, Spans


cdef extern from "sparklight/_raster/pixel_lanes.h" nogil:
    enum: LANES "SL_WIDTH"
    ctypedef unsigned int words "sl_words"
    ctypedef float reals "sl_reals"
    words load "px_load"(const uint32_t *source)
    void store "px_store"(uint32_t *target, words pixels)
    words gather "px_gather"(const uint32_t *source, words index)
    words all_words "px_words"(uint32_t x)
    reals all_reals "px_reals"(float x)
    words lane_numbers "px_lane_numbers"()
    words is_less "px_is_less"(words a, words b)
    words truncate "px_truncate"(reals x)
    reals to_reals "px_to_reals"(words x)
    reals larger "px_max"(reals a, reals b)
    reals smaller "px_min"(reals a, reals b)
    words multiply_pairs "px_multiply_pairs"(words a, words b)
    words pairs_over_255 "px_pairs_over_255"(words x)


cdef enum Source:
    SOLID
    TRANSLUCENT
    NEAREST
    TINTED
    LINEAR


cdef struct Colors:
    # Two 8-bit channels to a word, each with room for a product.
    words red_blue
    words green_alpha


cdef struct Sampler:
    const uint32_t *texels
    words width
    reals last_u
    reals last_v


cdef inline Colors unpack(words pixels) noexcept nogil:
    cdef Colors colors
    colors.red_blue = pixels & 0x00FF00FFU
    colors.green_alpha = pixels >> 8 & 0x00FF00FFU
    return colors


cdef inline Colors tinted(Colors colors, Colors tint) noexcept nogil:
    colors.red_blue = pairs_over_255(multiply_pairs(colors.red_blue, tint.red_blue))
    colors.green_alpha = pairs_over_255(multiply_pairs(colors.green_alpha, tint.green_alpha))
    return colors


cdef inline words blend(Colors source, words pixels, words covered) noexcept nogil:
    """round((source * a + below * (255 - a)) / 255), opaque. Lanes not covered get a = 0, which changes nothing."""
    cdef Colors below = unpack(pixels)
    cdef words alpha = (source.green_alpha >> 16 | source.green_alpha & 0xFFFF0000U) & covered
    cdef words rest = alpha ^ 0x00FF00FFU
    cdef words red_blue = multiply_pairs(source.red_blue, alpha) + multiply_pairs(below.red_blue, rest)
    cdef words green = multiply_pairs(source.green_alpha, alpha) + multiply_pairs(below.green_alpha, rest)
    return pairs_over_255(red_blue) | pairs_over_255(green) << 8 | 0xFF000000U


cdef inline reals clamp(reals x, reals last) noexcept nogil:
    """NaN becomes 0, so no coordinate can read outside the texture."""
    return smaller(larger(x, all_reals(0)), last)


cdef inline Colors sample_nearest(const Sampler *sampler, reals u, reals v) noexcept nogil:
    cdef words column = truncate(clamp(u, sampler.last_u)), row = truncate(clamp(v, sampler.last_v))
    return unpack(gather(sampler.texels, row * sampler.width + column))


cdef inline void add_texel(reals *sums, words texel, reals weight) noexcept nogil:
    # Colours count by their alpha, so the hidden colour of a clear texel cannot darken an edge.
    weight = weight * to_reals(texel >> 24)
    sums[0] += weight * to_reals(texel & 255U)
    sums[1] += weight * to_reals(texel >> 8 & 255U)
    sums[2] += weight * to_reals(texel >> 16 & 255U)
    sums[3] += weight


cdef inline words nearest_word(reals x) noexcept nogil:
    return truncate(x + all_reals(0.5))


cdef inline Colors sample_linear(const Sampler *sampler, reals u, reals v) noexcept nogil:
    cdef reals one = all_reals(1)
    u = clamp(u, sampler.last_u)
    v = clamp(v, sampler.last_v)
    cdef words left = truncate(u), top = truncate(v)
    cdef reals across = u - to_reals(left), down = v - to_reals(top)
    cdef words right = truncate(smaller(to_reals(left) + one, sampler.last_u))
    cdef words bottom = truncate(smaller(to_reals(top) + one, sampler.last_v)) * sampler.width
    top = top * sampler.width

    cdef reals[4] sums
    sums[0] = sums[1] = sums[2] = sums[3] = all_reals(0)
    add_texel(sums, gather(sampler.texels, top + left), (one - across) * (one - down))
    add_texel(sums, gather(sampler.texels, top + right), across * (one - down))
    add_texel(sums, gather(sampler.texels, bottom + left), (one - across) * down)
    add_texel(sums, gather(sampler.texels, bottom + right), across * down)

    # Below a half the alpha rounds to 0, and the colour no longer matters.
    cdef reals scale = one / larger(sums[3], all_reals(0.25))
    cdef Colors colors
    colors.red_blue = nearest_word(sums[0] * scale) | nearest_word(sums[2] * scale) << 16
    colors.green_alpha = nearest_word(sums[1] * scale) | nearest_word(sums[3]) << 16
    return colors


cdef inline void paint_from(Source source, Spans spans, Brush brush) noexcept nogil:
    # The structs come by value so that the compiler knows that a store to a pixel cannot change them.
    cdef uint32_t rgba = brush.color
    cdef words color = all_words(rgba >> 24 | rgba >> 8 & 0xFF00U | rgba << 8 & 0xFF0000U | rgba << 24)
    cdef Colors tint = unpack(color), colors = tint
    cdef Sampler sampler
    sampler.texels = brush.texels
    sampler.width = all_words(brush.texture_width)
    sampler.last_u = all_reals(brush.u.last)
    sampler.last_v = all_reals(brush.v.last)

    cdef uint32_t *line = spans.pixels + spans.top * spans.image_width + brush.left
    cdef int32_t row, x, end
    cdef words columns, covered
    cdef reals row_u, row_v, u, v
    for row in range(spans.count):
        x = spans.starts[row] - brush.left
        end = spans.ends[row] - brush.left
        columns = all_words(x) + lane_numbers()
        row_u = all_reals(brush.u.origin + brush.u.per_row * <float>row)
        row_v = all_reals(brush.v.origin + brush.v.per_row * <float>row)
        while x < end:
            covered = is_less(columns, all_words(end))
            if source == SOLID:
                store(line + x, color & covered | load(line + x) & ~covered)
            else:
                if source != TRANSLUCENT:
                    u = row_u + all_reals(brush.u.per_column) * to_reals(columns)
                    v = row_v + all_reals(brush.v.per_column) * to_reals(columns)
                    colors = sample_linear(&sampler, u, v) if source == LINEAR else sample_nearest(&sampler, u, v)
                if source == TINTED or source == LINEAR:
                    colors = tinted(colors, tint)
                store(line + x, blend(colors, load(line + x), covered))
            x += LANES
            columns += all_words(LANES)
        line += spans.image_width


cdef void paint(const Spans *spans, const Brush *brush) noexcept nogil:
    if brush.texels == NULL and brush.color & 255 == 255:
        paint_from(SOLID, spans[0], brush[0])
    elif brush.texels == NULL:
        paint_from(TRANSLUCENT, spans[0], brush[0])
    elif brush.linear:
        paint_from(LINEAR, spans[0], brush[0])
    elif brush.color == 0xFFFFFFFFU:
        paint_from(NEAREST, spans[0], brush[0])
    else:
        paint_from(TINTED, spans[0], brush[0])


PAINT = PyCapsule_New(<void *>paint, "sparklight.paint", NULL)
