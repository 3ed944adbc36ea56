# Points sorted into cubic cells. The table of cells wraps round, so its size follows the count and not the extent.

cdef struct Item:
    float position[3]
    uint32_t row

cdef struct Bounds:
    double low[3]
    double high[3]

# No round number, or points on a lattice could all wrap into a few cells.
cdef double ODD_SIZE = 0.9174311926605504
cdef double SLACK = 1e-9  # Far more than rounding can lose.


@cython.final
cdef class Bins:
    cdef Bounds bounds
    cdef double size, scale
    cdef uint32_t sides[3]  # Of the table. Each is a power of two.
    cdef bytes storage
    cdef Item* items
    cdef uint32_t* starts  # Each cell's first item, and then the count.


cdef Bounds bounds_of(const float* parts, size_t count, int dimensions) noexcept:
    cdef Bounds bounds
    cdef float low, high
    cdef size_t i
    cdef int axis
    memset(&bounds, 0, sizeof(Bounds))
    for axis in range(dimensions if count else 0):
        low = high = parts[axis]
        for i in range(count):
            low, high = min(low, parts[i * dimensions + axis]), max(high, parts[i * dimensions + axis])
        bounds.low[axis], bounds.high[axis] = low, high
    return bounds


cdef double cell_size_for(const Bounds* bounds, double reach) noexcept:
    """Near `reach`, from a ladder of sizes, so that like questions share their bins."""
    cdef double extent = 1e-30, size = ODD_SIZE
    cdef int axis
    for axis in range(3):
        extent = max(extent, bounds.high[axis] - bounds.low[axis])
    cdef double wanted = min(max(reach, extent * 1e-12), 2 * extent)
    while size < 0.7 * wanted:
        size *= 2
    while size > 1.4 * wanted:
        size /= 2
    return size


cdef inline int64_t cell_along(Bins bins, int axis, double coordinate) noexcept:
    """It never falls as the coordinate rises."""
    coordinate = min(max(coordinate, bins.bounds.low[axis]), bins.bounds.high[axis])
    return <int64_t>((coordinate - bins.bounds.low[axis]) * bins.scale)


cdef uint32_t choose_sides(Bins bins, uint32_t count) noexcept:
    """Widens the table along the axis that wraps most, up to about four cells a point. It gives their number."""
    cdef uint32_t cells = 1
    cdef int axis, widest
    cdef double[3] laps
    for axis in range(3):
        bins.sides[axis], laps[axis] = 1, cell_along(bins, axis, bins.bounds.high[axis]) + 1
    while cells < 2 * count:
        widest = 0 if laps[0] >= max(laps[1], laps[2]) else 1 if laps[1] >= laps[2] else 2
        if laps[widest] <= 1:
            break
        bins.sides[widest], laps[widest], cells = 2 * bins.sides[widest], laps[widest] / 2, 2 * cells
    return cells


cdef Bins new_bins(bytes positions, int dimensions, const Bounds* bounds, double size):
    cdef Bins bins = Bins.__new__(Bins)
    cdef const float* parts = <const float*>PyBytes_AS_STRING(positions)
    cdef uint32_t row, cell, count = len(positions) // (4 * dimensions)
    cdef int axis
    bins.bounds, bins.size, bins.scale = bounds[0], size, 1 / size
    cdef uint32_t cells = choose_sides(bins, count)
    bins.storage = PyBytes_FromStringAndSize(NULL, count * sizeof(Item) + <size_t>4 * (cells + 2 + count))
    bins.items = <Item*>PyBytes_AS_STRING(bins.storage)
    bins.starts = <uint32_t*>(bins.items + count)
    cdef uint32_t* homes = bins.starts + cells + 2
    cdef Item* item
    memset(bins.starts, 0, <size_t>4 * (cells + 2))
    for row in range(count):
        cell = 0
        for axis in range(dimensions - 1, -1, -1):
            cell = cell * bins.sides[axis] + (
                cell_along(bins, axis, parts[row * dimensions + axis]) & (bins.sides[axis] - 1)
            )
        homes[row] = cell
        bins.starts[cell + 2] += 1
    for cell in range(cells):
        bins.starts[cell + 2] += bins.starts[cell + 1]
    for row in range(count):  # Each cell's cursor ends where the next cell starts.
        item = &bins.items[bins.starts[homes[row] + 1]]
        bins.starts[homes[row] + 1] += 1
        item.position[0], item.position[1], item.row = parts[row * dimensions], parts[row * dimensions + 1], row
        item.position[2] = parts[row * 3 + 2] if dimensions == 3 else <float>0
    return bins


cdef inline double square_gap(const Bounds* bounds, const double* center, int skipped_axis) noexcept:
    cdef double square = 0, gap
    cdef int axis
    for axis in range(3):
        gap = max(0.0, bounds.low[axis] - center[axis], center[axis] - bounds.high[axis])
        square += gap * gap if axis != skipped_axis else 0
    return square


cdef int list_runs(Bins bins, const double* center, double radius, IndexList* runs) except -1:
    """The start and the end of each run of items that could be within the radius. No item is in two."""
    cdef int64_t[3] first, last
    cdef double reach = radius * (1 + SLACK), square = reach * reach, gap = square_gap(&bins.bounds, center, -1)
    cdef int64_t y, z
    cdef int axis
    runs.count = 0
    if gap > square:
        return 0
    for axis in range(3):
        if gap:  # From outside, only a cap of the ball reaches the points.
            reach = c_sqrt(square - square_gap(&bins.bounds, center, axis))
        first[axis] = cell_along(bins, axis, center[axis] - reach)
        last[axis] = min(cell_along(bins, axis, center[axis] + reach), first[axis] + bins.sides[axis] - 1)
    cdef uint32_t width = bins.sides[0], left = first[0] & (width - 1), end = left + (last[0] - first[0]) + 1
    cdef const uint32_t* starts
    for z in range(first[2], last[2] + 1):
        for y in range(first[1], last[1] + 1):
            starts = bins.starts + ((z & (bins.sides[2] - 1)) * bins.sides[1] + (y & (bins.sides[1] - 1))) * width
            push(runs, starts[left])
            push(runs, starts[min(end, width)])
            if end > width:
                push(runs, starts[0])
                push(runs, starts[end - width])
    return 0
