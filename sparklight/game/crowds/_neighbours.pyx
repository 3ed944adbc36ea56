"""Finds the points near a point. Bins only propose: an exact test decides, so their size reaches no result.

Callers hold the core, which sets the floating-point mode.
"""

cimport cython
from cpython.bytearray cimport PyByteArray_AsString, PyByteArray_FromStringAndSize
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.float cimport FLT_MAX
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.stdlib cimport qsort
from libc.string cimport memset

from sparklight._state.memory cimport IndexList, push, release, reserve, sort_keys
from sparklight._state.store cimport SLOT_BITS
from sparklight.dmath cimport c_sqrt

from sparklight.errors import SparklightError

include "_bins.pxi"


cdef enum:
    NO_ROW = 0x7FFFFFFF
    SAMPLES = 8
    MOST_COMPARED = 2048
    MOST_SIZES = 4
    MOST_PAIRS = 1 << 25

cdef struct Probe:
    double center[3]
    uint32_t own_row  # Which it does not find.

cdef struct Find:
    double square
    uint32_t row


cdef inline double square_to(const Probe* probe, const Item* item) noexcept:
    cdef double x = <double>item.position[0] - probe.center[0], y = <double>item.position[1] - probe.center[1]
    cdef double z = <double>item.position[2] - probe.center[2]
    return x * x + y * y + z * z


cdef int compare_finds(const void* first, const void* second) noexcept nogil:
    cdef Find a = (<const Find*>first)[0], b = (<const Find*>second)[0]
    return (a.square > b.square) - (a.square < b.square) or (a.row > b.row) - (a.row < b.row)


@cython.final
cdef class Points:
    """Entities' ids and float32 positions. Each question gives packed `centers`, and their entities' ids or None."""

    cdef readonly bytes ids, positions
    cdef int dimensions
    cdef uint32_t count
    cdef Bounds bounds
    cdef dict bins  # By the size of their cells.
    cdef double spacing  # A usual distance between neighbours, or 0 until it is needed.
    cdef IndexList runs, row_of_slot
    cdef Find* finds
    cdef uint32_t find_capacity

    def __cinit__(self, bytes ids not None, bytes positions not None, int dimensions):
        assert dimensions in (2, 3) and len(positions) == len(ids) // 8 * 4 * dimensions
        self.ids, self.positions, self.dimensions, self.count, self.bins = ids, positions, dimensions, len(ids) // 8, {}
        self.bounds = bounds_of(<const float*>PyBytes_AS_STRING(positions), self.count, dimensions)

    def __dealloc__(self):
        release(self.runs.items)
        release(self.row_of_slot.items)
        release(self.finds)

    cdef Bins bins_for(self, double reach, size_t questions):
        cdef double size = cell_size_for(&self.bounds, reach), known
        for known in self.bins if questions == 1 and size not in self.bins else ():
            if size / 8 <= known <= 2 * size:  # One question is not worth sorting every point again.
                return self.bins[known]
        if size not in self.bins:
            if len(self.bins) == MOST_SIZES:
                del self.bins[next(iter(self.bins))]
            self.bins[size] = new_bins(self.positions, self.dimensions, &self.bounds, size)
        return self.bins[size]

    cdef uint32_t row_of(self, uint64_t entity_id) except? 0:
        cdef const uint64_t* ids = <const uint64_t*>PyBytes_AS_STRING(self.ids)
        cdef IndexList* table = &self.row_of_slot
        cdef uint32_t row, slot
        while table.count < self.count:
            slot = ids[table.count] & ((1 << SLOT_BITS) - 1)
            reserve(&table.items, &table.capacity, max(slot + 1, self.count), sizeof(uint32_t))
            table.items[slot] = table.count
            table.count += 1
        slot = entity_id & ((1 << SLOT_BITS) - 1)
        row = table.items[slot] if slot < table.capacity else NO_ROW
        return row if row < self.count and ids[row] == entity_id else NO_ROW

    cdef inline int aim(self, Probe* probe, bytes centers, bytes ids, size_t i) except -1:
        cdef const float* center = <const float*>PyBytes_AS_STRING(centers) + i * self.dimensions
        probe.center[0], probe.center[1], probe.center[2] = center[0], center[1], 0
        if self.dimensions == 3:
            probe.center[2] = center[2]
        if ids is None or ids is self.ids:
            probe.own_row = NO_ROW if ids is None else i
        else:
            probe.own_row = self.row_of((<const uint64_t*>PyBytes_AS_STRING(ids))[i])
        return 0

    cdef size_t count_of(self, bytes centers, bytes ids) except? 0:
        cdef size_t count = len(centers) // (4 * self.dimensions)
        assert ids is None or <size_t>len(ids) == 8 * count
        return count

    cdef uint32_t collect(self, Bins bins, const Probe* probe, double radius) except? 0:
        """Fills `finds`, in no fixed order."""
        cdef uint32_t run, i, count = 0
        cdef double most = radius * radius
        cdef Find find
        reserve(&self.finds, &self.find_capacity, self.count + 1, sizeof(Find))
        list_runs(bins, probe.center, radius, &self.runs)
        for run in range(0, self.runs.count, 2):
            for i in range(self.runs.items[run], self.runs.items[run + 1]):
                find = Find(square_to(probe, &bins.items[i]), bins.items[i].row)
                self.finds[count] = find
                count += (find.square <= most) & (find.row != probe.own_row)
        return count

    def within(self, bytes center not None, bytes ids, double radius):
        """The rows near one centre, nearest first."""
        assert self.count_of(center, ids) == 1
        cdef Probe probe
        cdef uint32_t i, count
        self.aim(&probe, center, ids, 0)
        count = self.collect(self.bins_for(radius, 1), &probe, radius)
        qsort(self.finds, count, sizeof(Find), compare_finds)
        return [self.finds[i].row for i in range(count)]

    def counts(self, bytes centers not None, bytes ids, double radius):
        cdef size_t i, count = self.count_of(centers, ids)
        result = PyByteArray_FromStringAndSize(NULL, 8 * count)
        cdef int64_t* counts = <int64_t*>PyByteArray_AsString(result)
        cdef Bins bins = self.bins_for(radius, count)
        cdef Probe probe
        for i in range(count):
            self.aim(&probe, centers, ids, i)
            counts[i] = self.collect(bins, &probe, radius)
        return result

    def pairs(self, bytes centers not None, bytes ids, double radius):
        """Each centre's index over 32 bits of a row near it, as sorted int64."""
        cdef Bins bins = self.bins_for(radius, self.count_of(centers, ids))
        cdef Probe probe
        cdef uint64_t* pairs = NULL
        cdef uint32_t k, found, count = 0, capacity = 0
        cdef size_t i
        try:
            for i in range(self.count_of(centers, ids)):
                self.aim(&probe, centers, ids, i)
                found = self.collect(bins, &probe, radius)
                if count + found > MOST_PAIRS:
                    raise SparklightError("E_LIMIT", f"there are over {MOST_PAIRS:,} pairs; use a smaller radius")
                reserve(&pairs, &capacity, count + found + 1, sizeof(uint64_t))
                for k in range(found):
                    pairs[count + k] = <uint64_t>i << 32 | self.finds[k].row
                sort_keys(pairs + count, found)
                count += found
            return PyBytes_FromStringAndSize(<char*>pairs, <Py_ssize_t>8 * count)
        finally:
            release(pairs)

    def nearest(self, bytes centers not None, bytes ids, double radius):
        """For each centre a row, or −1, as int64."""
        cdef size_t i, count = self.count_of(centers, ids)
        result = PyByteArray_FromStringAndSize(NULL, 8 * count)
        cdef int64_t* rows = <int64_t*>PyByteArray_AsString(result)
        cdef Probe probe
        self.spacing = self.spacing or self.usual_spacing()
        cdef Bins bins = self.bins_for(min(radius, 1.5 * self.spacing), count)
        for i in range(count):
            self.aim(&probe, centers, ids, i)
            rows[i] = self.nearest_to(bins, &probe, radius)
        return result

    cdef int64_t nearest_to(self, Bins bins, const Probe* probe, double radius) except -2:
        """Looks twice as far past the edge of the bounds each time, until it finds one."""
        cdef double gap = c_sqrt(square_gap(&self.bounds, probe.center, -1)), beyond = bins.size, reach = -1
        cdef uint32_t i, count = 0
        while not count and reach < radius and self.count > (probe.own_row != NO_ROW):
            reach, beyond = min(gap + beyond, radius), 2 * beyond
            count = self.collect(bins, probe, reach)
        cdef Find best = self.finds[0] if count else Find(0, 0)
        for i in range(1, count):
            if compare_finds(&self.finds[i], &best) < 0:
                best = self.finds[i]
        return <int64_t>best.row if count else -1

    cdef double usual_spacing(self) except -1:
        """The median, over a few points, of the distance to the next other place. Strays do not sway it."""
        cdef const float* parts = <const float*>PyBytes_AS_STRING(self.positions)
        cdef float[SAMPLES] xs, ys, zs, least
        cdef float x, y, z, square
        cdef size_t stride = 1, thinning = 1
        cdef size_t sample, i, depth = self.dimensions - 1  # In 2D, y counts twice. It is only an estimate.
        for sample in range(SAMPLES if self.count else 0):
            i = <uint64_t>self.count * (2 * sample + 1) // (2 * SAMPLES) * self.dimensions
            xs[sample], ys[sample], zs[sample], least[sample] = parts[i], parts[i + 1], parts[i + depth], FLT_MAX
        while self.count // stride > MOST_COMPARED:  # One in 2^dimensions of the points lie twice as far apart.
            stride, thinning = stride << self.dimensions, 2 * thinning
        for _ in range(self.count // stride):
            for sample in range(SAMPLES):
                x, y, z = parts[0] - xs[sample], parts[1] - ys[sample], parts[depth] - zs[sample]
                square = x * x + y * y + z * z
                least[sample] = square if (square != <float>0) & (square < least[sample]) else least[sample]
            parts += stride * self.dimensions
        return c_sqrt(sorted(least)[SAMPLES // 2]) / thinning if self.count else 1
