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
    words gather "px_gather"(const uint32_t *source, const words *indices)
    void prefetch "sl_prefetch"(const void *address)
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


cdef enum:
    RUNS_A_BATCH = 64


cdef enum Style:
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


cdef struct Run:
    # LANES pixels of one row, and where to sample for them: `texel` for the nearest one, or else `u` and `v`.
    words covered
    words texel
    reals u
    reals v
    uint32_t *pixels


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


cdef inline void add_texel(reals *sums, const Sampler *sampler, words index, reals weight) noexcept nogil:
    cdef words texel = gather(sampler.texels, &index)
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
    cdef words left = truncate(u), top = truncate(v)
    cdef reals across = u - to_reals(left), down = v - to_reals(top)
    cdef words right = truncate(smaller(to_reals(left) + one, sampler.last_u))
    cdef words bottom = truncate(smaller(to_reals(top) + one, sampler.last_v)) * sampler.width
    top = top * sampler.width

    cdef reals[4] sums
    sums[0] = sums[1] = sums[2] = sums[3] = all_reals(0)
    add_texel(sums, sampler, top + left, (one - across) * (one - down))
    add_texel(sums, sampler, top + right, across * (one - down))
    add_texel(sums, sampler, bottom + left, (one - across) * down)
    add_texel(sums, sampler, bottom + right, across * down)

    # Below a half the alpha rounds to 0, and the colour no longer matters.
    cdef reals scale = one / larger(sums[3], all_reals(0.25))
    cdef Colors colors
    colors.red_blue = nearest_word(sums[0] * scale) | nearest_word(sums[2] * scale) << 16
    colors.green_alpha = nearest_word(sums[1] * scale) | nearest_word(sums[3]) << 16
    return colors


cdef inline void paint_runs(Style style, Run *runs, int count, Sampler sampler, Colors tint) noexcept nogil:
    cdef Colors colors
    cdef uint32_t *pixels
    cdef int i
    for i in range(count):
        if style == LINEAR:
            colors = sample_linear(&sampler, runs[i].u, runs[i].v)
        else:
            colors = unpack(gather(sampler.texels, &runs[i].texel))
        if style != NEAREST:
            colors = tinted(colors, tint)
        pixels = runs[i].pixels
        store(pixels, blend(colors, load(pixels), runs[i].covered))


cdef inline void paint_texture(Style style, Spans spans, Brush brush, Colors tint) noexcept nogil:
    # Runs are listed first and painted in batches. The uneven loop over spans then holds little work to lose to a
    # mispredicted branch, and the pixels have reached the cache by the time that they are needed.
    cdef Sampler sampler
    sampler.texels, sampler.width = brush.texels, all_words(brush.texture_width)
    sampler.last_u, sampler.last_v = all_reals(brush.u.last), all_reals(brush.v.last)
    cdef Run[RUNS_A_BATCH] runs
    cdef uint32_t *line = spans.pixels + spans.top * spans.image_width + brush.left
    cdef int32_t row, x, end, count = 0
    cdef words columns
    cdef reals row_u, row_v, u, v
    for row in range(spans.count):
        x, end = spans.starts[row] - brush.left, spans.ends[row] - brush.left
        columns = all_words(x) + lane_numbers()
        row_u = all_reals(brush.u.origin + brush.u.per_row * <float>row)
        row_v = all_reals(brush.v.origin + brush.v.per_row * <float>row)
        while x < end:
            prefetch(line + x + LANES - 1)
            runs[count].pixels, runs[count].covered = line + x, is_less(columns, all_words(end))
            u = clamp(row_u + all_reals(brush.u.per_column) * to_reals(columns), sampler.last_u)
            v = clamp(row_v + all_reals(brush.v.per_column) * to_reals(columns), sampler.last_v)
            if style == LINEAR:
                runs[count].u, runs[count].v = u, v
            else:
                runs[count].texel = truncate(v) * sampler.width + truncate(u)
            count += 1
            if count == RUNS_A_BATCH:
                paint_runs(style, runs, count, sampler, tint)
                count = 0
            x += LANES
            columns += all_words(LANES)
        line += spans.image_width
    paint_runs(style, runs, count, sampler, tint)


cdef inline void paint_color(bint is_opaque, Spans spans, words color) noexcept nogil:
    cdef uint32_t *line = spans.pixels + spans.top * spans.image_width
    cdef int32_t row, x, end
    cdef words columns, covered
    for row in range(spans.count):
        x, end = spans.starts[row], spans.ends[row]
        columns = all_words(x) + lane_numbers()
        while x < end:
            covered = is_less(columns, all_words(end))
            if is_opaque:
                store(line + x, color & covered | load(line + x) & ~covered)
            else:
                store(line + x, blend(unpack(color), load(line + x), covered))
            x += LANES
            columns += all_words(LANES)
        line += spans.image_width


cdef void paint(const Spans *spans, const Brush *brush) noexcept nogil:
    # Each call has a constant option, for which the compiler makes a loop of its own. The structs go by value,
    # so that it knows that a store to a pixel cannot change them.
    cdef uint32_t rgba = brush.color
    cdef words color = all_words(rgba >> 24 | rgba >> 8 & 0xFF00U | rgba << 8 & 0xFF0000U | rgba << 24)
    if brush.texels == NULL and rgba & 255 == 255:
        paint_color(True, spans[0], color)
    elif brush.texels == NULL:
        paint_color(False, spans[0], color)
    elif brush.linear:
        paint_texture(LINEAR, spans[0], brush[0], unpack(color))
    elif rgba == 0xFFFFFFFFU:
        paint_texture(NEAREST, spans[0], brush[0], unpack(color))
    else:
        paint_texture(TINTED, spans[0], brush[0], unpack(color))


PAINT = PyCapsule_New(<void *>paint, "sparklight.paint", NULL)
