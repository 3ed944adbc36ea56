from libc.stdint cimport int32_t, uint32_t

from sparklight._raster.brush cimport Paint, Spans


cdef struct View:
    # Maps the world to raster coordinates, in which y points down and pixel (i, j) is sampled at exactly (i, j).
    double x
    double y
    double zoom
    double centre_column
    double centre_row
    double nudge_x  # how far the sample lies from the pixel's true centre
    double nudge_y
    int32_t width
    int32_t height


cdef class Canvas:
    cdef readonly object pixels
    cdef object span_memory
    cdef View view
    cdef Spans spans
    cdef Paint paint


cdef inline double column_of(const View *view, double x) noexcept nogil:
    return (x - view.x) * view.zoom + view.centre_column


cdef inline double row_of(const View *view, double y) noexcept nogil:
    return (view.y - y) * view.zoom + view.centre_row


cdef inline double clamp(double x, double low, double high) noexcept nogil:
    """NaN becomes `low`, so the result is always safe to cast."""
    x = x if x > low else low
    return x if x < high else high


cdef inline int32_t first_past(double edge, int32_t limit) noexcept nogil:
    """The first of the samples 0..limit that lies beyond `edge`. Shapes that share an edge share no sample."""
    return <int32_t>clamp(edge + 1, 0, limit)
