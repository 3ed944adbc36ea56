# Where a grid's cells lie in the world.

cimport cython

from sparklight._dmath.float_mode cimport enter_float_mode, leave_float_mode
from sparklight._state.vectors cimport new_vector
from sparklight.dmath cimport c_hypot, c_sin_cos


@cython.final
cdef class Lattice:
    """In 2D, columns run along x and rows down y, before the turn. In 3D they lie flat, and rows run along z."""

    cdef readonly int32_t width, height, dimensions
    cdef double origin[3]
    cdef double cell_width, cell_height, sine, cosine, downward

    def __cinit__(self, int32_t width, int32_t height, tuple origin not None, tuple cell_size not None, double turn):
        assert len(origin) in (2, 3)
        self.width, self.height, self.dimensions = width, height, len(origin)
        for axis, part in enumerate(origin):
            self.origin[axis] = part
        self.cell_width, self.cell_height = cell_size
        self.downward = -1 if self.dimensions == 2 else 1
        cdef uint64_t mode = enter_float_mode()
        c_sin_cos(turn, &self.sine, &self.cosine)
        leave_float_mode(mode)

    cdef inline int32_t find(self, const double* point) noexcept:
        cdef double x = point[0] - self.origin[0], y = point[self.dimensions - 1] - self.origin[self.dimensions - 1]
        cdef double column = (x * self.cosine + y * self.sine) / self.cell_width
        cdef double row = self.downward * (y * self.cosine - x * self.sine) / self.cell_height
        if not (0 <= column < self.width and 0 <= row < self.height):
            return -1
        return <int32_t>row * self.width + <int32_t>column

    def cell_at(self, tuple point not None):
        """−1 for a point outside."""
        cdef double[3] parts
        for axis in range(self.dimensions):
            parts[axis] = point[axis]
        cdef uint64_t mode = enter_float_mode()
        cdef int32_t cell = self.find(parts)
        leave_float_mode(mode)
        return cell

    def cells_at(self, bytes points not None):
        """The same for packed float64 points, as packed intp."""
        cdef Py_ssize_t i, count = len(points) // (8 * self.dimensions)
        cdef bytes packed = PyBytes_FromStringAndSize(NULL, count * sizeof(Py_ssize_t))
        cdef Py_ssize_t* cells = <Py_ssize_t*>PyBytes_AS_STRING(packed)
        cdef uint64_t mode = enter_float_mode()
        for i in range(count):
            cells[i] = self.find(<const double*>PyBytes_AS_STRING(points) + i * self.dimensions)
        leave_float_mode(mode)
        return packed

    cdef object vector(self, double columns, double rows, bint is_direction):
        """A point so many cells from the origin, or the direction of it."""
        cdef uint64_t mode = enter_float_mode()
        cdef double across = columns * self.cell_width, up = self.downward * rows * self.cell_height
        cdef double length = c_hypot(across, up) if is_direction and (columns or rows) else 1
        cdef double[3] parts = [0, 0, 0]
        cdef int axis
        parts[0] = (across * self.cosine - up * self.sine) / length
        parts[self.dimensions - 1] = (across * self.sine + up * self.cosine) / length
        for axis in range(3):
            parts[axis] += 0 if is_direction else self.origin[axis]  # Adding 0 turns −0 into 0.
        leave_float_mode(mode)
        return new_vector(self.dimensions, parts[0], parts[1], parts[2])

    def center(self, int32_t cell):
        return self.vector(cell % self.width + 0.5, cell // self.width + 0.5, False)

    def directions(self):
        """The unit vector of each step, and then the zero of none."""
        cdef int step
        return (*[self.vector(ACROSS[step], DOWN[step], True) for step in range(8)], self.vector(0, 0, True))
