"""Immutable vectors of float64. They use only + − × ÷ and `dmath`, which give the same bits on every machine."""

cimport cython
from cpython.long cimport PyLong_AsLongAndOverflow

from sparklight.dmath cimport c_atan2, c_sin_cos, c_sqrt


cdef Vector operand(Vector like, other):
    """`other` as a vector of the same size, or None."""
    if isinstance(other, Vector):
        return other if (<Vector>other).size == like.size else None
    if isinstance(other, (tuple, list)) and len(other) == like.size:
        return new_vector(like.size, other[0], other[1], other[2] if like.size == 3 else 0)
    return None


cdef Vector partner(Vector like, other):
    cdef Vector found = operand(like, other)
    if found is None:
        raise TypeError(f"expected a vector of {like.size} numbers, not {other!r}")
    return found


cdef object combined(Vector a, Vector b, double sign):
    if a is None or b is None:
        return NotImplemented
    return new_vector(
        a.size, a.parts[0] + sign * b.parts[0], a.parts[1] + sign * b.parts[1], a.parts[2] + sign * b.parts[2]
    )


cdef Vector scaled(Vector a, double factor):
    return new_vector(a.size, a.parts[0] * factor, a.parts[1] * factor, a.parts[2] * factor if a.size == 3 else 0)


cdef Vector divided(Vector a, double divisor):
    if divisor == 0:
        raise ZeroDivisionError("vector division by zero")
    return new_vector(a.size, a.parts[0] / divisor, a.parts[1] / divisor, a.parts[2] / divisor if a.size == 3 else 0)


cdef inline double dot(Vector a, Vector b) noexcept:
    return a.parts[0] * b.parts[0] + a.parts[1] * b.parts[1] + a.parts[2] * b.parts[2] + 0  # Never −0.


cdef inline double share_along(Vector a, Vector line) noexcept:
    return dot(a, line) / dot(line, line) if dot(line, line) else 0


cdef inline tuple as_tuple(Vector a):
    if a.size == 3:
        return a.parts[0], a.parts[1], a.parts[2]
    return a.parts[0], a.parts[1]


cdef inline bint is_scalar(value):
    return isinstance(value, (float, int)) or (hasattr(value, "__float__") and not hasattr(value, "__len__"))


@cython.final
@cython.freelist(2)
cdef class Parts:
    """The iterator behind `x, y = vector`."""

    cdef double[3] values
    cdef int place, count

    def __iter__(self):
        return self

    def __next__(self):
        if self.place == self.count:
            raise StopIteration
        self.place += 1
        return self.values[self.place - 1]


@cython.freelist(16)
cdef class Vector:
    """What Vec2 and Vec3 share. A tuple or list of numbers serves as the other side of an operation."""

    __array_priority__ = -1.0  # Between NumPy's scalars and its arrays, so that a scalar times a vector is a vector.

    @property
    def x(self):
        return self.parts[0]

    @property
    def y(self):
        return self.parts[1]

    def __setattr__(self, name, value):
        raise AttributeError(f"a vector is immutable, so its {name} cannot be set; assign a whole new one in its place")

    def __len__(self):
        return self.size

    def __iter__(self):
        cdef Parts parts = Parts.__new__(Parts)
        parts.values, parts.count = self.parts, self.size
        return parts

    def __getitem__(self, index):
        cdef int is_huge
        cdef long place = PyLong_AsLongAndOverflow(index, &is_huge) if type(index) is int else -1
        return self.parts[place] if 0 <= place < self.size else as_tuple(self)[index]

    def __eq__(self, other):
        if isinstance(other, (Vector, tuple, list)):
            return as_tuple(self) == tuple(other)
        return NotImplemented

    def __hash__(self):
        return hash(as_tuple(self))

    def __repr__(self):
        return f"Vec{self.size}{as_tuple(self)}"

    def __reduce__(self):
        return type(self), as_tuple(self)

    def __add__(self, other):
        return combined(self, operand(self, other), 1)

    def __radd__(self, other):
        return combined(operand(self, other), self, 1)

    def __sub__(self, other):
        return combined(self, operand(self, other), -1)

    def __rsub__(self, other):
        return combined(operand(self, other), self, -1)

    def __mul__(self, factor):
        return scaled(self, factor) if is_scalar(factor) else NotImplemented

    def __rmul__(self, factor):
        return scaled(self, factor) if is_scalar(factor) else NotImplemented

    def __truediv__(self, divisor):
        return divided(self, divisor) if is_scalar(divisor) else NotImplemented

    def __neg__(self):
        return scaled(self, -1)

    def dot(self, other):
        return dot(self, partner(self, other))

    def length(self):
        return c_sqrt(dot(self, self))

    def normalized(self):
        """The vector of length 1 in this direction. Zero stays zero."""
        cdef double length = c_sqrt(dot(self, self))
        return divided(self, length) if length else self

    def distance_to(self, other):
        cdef Vector gap = combined(partner(self, other), self, -1)
        return c_sqrt(dot(gap, gap))

    def lerp(self, other, double share):
        """The point that is this share of the way to `other`: exactly this one at 0, and that one at 1."""
        return combined(scaled(self, 1 - share), scaled(partner(self, other), share), 1)

    def limited(self, double length):
        """This vector, shortened to `length` if it is longer."""
        if not length >= 0:
            raise ValueError(f"a length cannot be {length}")
        cdef double own = c_sqrt(dot(self, self))
        return scaled(self, length / own) if own > length else self

    def projected(self, onto):
        """The part of this vector that lies along another. Along zero there is none."""
        cdef Vector line = partner(self, onto)
        return scaled(line, share_along(self, line))

    def reflected(self, normal):
        """This vector, bounced off a surface. The normal may have any length."""
        cdef Vector line = partner(self, normal)
        return combined(self, line, -2 * share_along(self, line))


@cython.final
cdef class Vec2(Vector):
    """An immutable pair of floats."""

    def __cinit__(self, double x=0, double y=0):
        self.size, self.parts[0], self.parts[1] = 2, x, y

    def cross(self, other):
        """Positive when `other` lies counter-clockwise of this vector."""
        cdef Vector b = partner(self, other)
        return self.parts[0] * b.parts[1] - self.parts[1] * b.parts[0]

    @staticmethod
    def from_angle(double angle):
        """The unit vector that lies `angle` radians counter-clockwise of the x axis."""
        cdef double sine, cosine
        c_sin_cos(angle, &sine, &cosine)
        return new_vector(2, cosine, sine, 0)

    def angle(self):
        """From the x axis, from −π to π."""
        return c_atan2(self.parts[1], self.parts[0])

    def angle_to(self, other):
        """The turn to `other`, from −π to π. Counter-clockwise is positive."""
        return c_atan2(self.cross(other), dot(self, partner(self, other)))

    def rotated(self, double angle):
        """Counter-clockwise, in radians."""
        cdef double x = self.parts[0], y = self.parts[1], sine, cosine
        c_sin_cos(angle, &sine, &cosine)
        return new_vector(2, x * cosine - y * sine, x * sine + y * cosine, 0)

    def perpendicular(self):
        """Turned counter-clockwise by exactly a quarter."""
        return new_vector(2, 0 - self.parts[1], self.parts[0], 0)


@cython.final
cdef class Vec3(Vector):
    """An immutable triple of floats."""

    def __cinit__(self, double x=0, double y=0, double z=0):
        self.size, self.parts[0], self.parts[1], self.parts[2] = 3, x, y, z

    @property
    def z(self):
        return self.parts[2]

    def cross(self, other):
        cdef Vector given = partner(self, other)
        cdef const double* a = self.parts
        cdef const double* b = given.parts
        return new_vector(3, a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])

    def angle_to(self, other):
        """The angle between them, from 0 to π."""
        return c_atan2(self.cross(other).length(), dot(self, partner(self, other)))
