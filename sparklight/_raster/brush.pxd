# What a paint kernel is given: where to paint, and with what.

from libc.stdint cimport int32_t, uint32_t


cdef enum:
    # A kernel rewrites, unchanged, up to this many pixels past a span's end, so an image has that much spare room.
    SPARE_PIXELS = 8


cdef struct Spans:
    # Row `top + i` of the image is covered from column `starts[i]` up to, but not including, `ends[i]`.
    uint32_t *pixels
    int32_t image_width
    int32_t top
    int32_t count
    int32_t *starts
    int32_t *ends


cdef struct TexelAxis:
    # The texel coordinate of a pixel is origin + per_column * (column - left) + per_row * (row - top),
    # clamped to 0..last.
    float origin
    float per_column
    float per_row
    float last


cdef struct Brush:
    uint32_t color  # 0xRRGGBBAA
    const uint32_t *texels  # NULL for a plain colour
    int32_t texture_width
    bint linear
    int32_t left
    TexelAxis u
    TexelAxis v


ctypedef void (*Paint)(const Spans *spans, const Brush *brush) noexcept nogil
