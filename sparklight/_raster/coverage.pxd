# Which pixels a sprite covers, as one span a row. All in raster coordinates, and in float64,
# which holds any product of a float32 size and a zoom.

from libc.math cimport fabs, sqrt
from libc.stdint cimport int32_t

from sparklight._raster.brush cimport Spans
from sparklight._raster.canvas cimport first_past


cdef struct Axis:
    # One of a sprite's own coordinates, which runs from -1 to 1 across it: its change for each column and row.
    double per_column
    double per_row


cdef struct Placement:
    double column  # of the centre
    double row
    Axis across  # left to right on the upright sprite
    Axis down
    int32_t left  # the columns of its box within the image; the rows are in the spans
    int32_t right


cdef struct Band:
    # Where one coordinate is within -1..1: around a line through the centre, `reach` columns to each side.
    double slope
    double reach


cdef inline Band band_of(Axis axis) noexcept nogil:
    cdef Band band
    if axis.per_column == 0:  # It is level, and the box has already bounded its rows.
        band.slope, band.reach = 0, 1e300
    else:
        band.slope, band.reach = -axis.per_row / axis.per_column, 1 / fabs(axis.per_column)
    return band


cdef inline void cover_rect(Placement place, Spans spans) noexcept nogil:
    cdef Band a = band_of(place.across), b = band_of(place.down)
    cdef double rise, a_middle, b_middle
    cdef int32_t i
    for i in range(spans.count):
        rise = (spans.top + i) - place.row
        a_middle, b_middle = a.slope * rise, b.slope * rise
        spans.starts[i] = first_past(place.column + max(a_middle - a.reach, b_middle - b.reach), spans.image_width)
        spans.ends[i] = first_past(place.column + min(a_middle + a.reach, b_middle + b.reach), spans.image_width)


cdef inline void cover_ellipse(Placement place, Spans spans) noexcept nogil:
    # Solves across^2 + down^2 = 1 for the column, in a form with no cancellation for thin ellipses.
    cdef Axis a = place.across, b = place.down
    cdef double width_squared = 1 / (a.per_column * a.per_column + b.per_column * b.per_column)
    cdef double slope = -(a.per_column * a.per_row + b.per_column * b.per_row) * width_squared
    cdef double narrowing = (a.per_row * b.per_column - b.per_row * a.per_column) * width_squared
    cdef double rise, reach
    cdef int32_t i
    for i in range(spans.count):
        rise = (spans.top + i) - place.row
        reach = sqrt(max(0.0, width_squared - (narrowing * rise) * (narrowing * rise)))
        spans.starts[i] = first_past(place.column + (slope * rise - reach), spans.image_width)
        spans.ends[i] = first_past(place.column + (slope * rise + reach), spans.image_width)
