"""Checks of the numbers and vectors that physics is asked about. Each refusal names the argument."""

from libc.float cimport DBL_MAX
from libc.math cimport fabs, sqrt

from sparklight._physics.d2.vectors cimport vec
from sparklight._state.values cimport to_list, to_number
from sparklight._state.vectors cimport Vec2

from sparklight._state.problems import Invalid, coded, shown
from sparklight.errors import SparklightError


cdef object refusal(str name, bad):
    """The error for an Invalid. Its paths start from the argument, so they are no paths into the world."""
    error = coded("E_BAD_VALUE", [problem._replace(path=name + problem.path) for problem in bad.problems])
    return SparklightError(error.code, error.message)


cdef double number_from(str name, value) except? -1:
    try:
        return to_number(value)
    except Invalid as bad:
        raise refusal(name, bad) from None


cdef double distance_from(str name, value) except? -1:
    """It may be infinite."""
    if isinstance(value, float) and <double>value >= 0:
        return value
    cdef double distance = number_from(name, value)
    if distance < 0:
        raise SparklightError("E_BAD_VALUE", f"{name}: it must be 0 or more, not {distance:g}")
    return distance


cdef Pair pair_from(str name, value) except *:
    cdef const double* parts
    if type(value) is Vec2:
        parts = (<Vec2>value).parts
        if fabs(parts[0]) <= DBL_MAX and fabs(parts[1]) <= DBL_MAX:
            return Pair(parts[0], parts[1])
    try:
        given = to_list(value)
        if len(given) != 2:
            raise Invalid(f"expected [x, y], not {shown(given)}")
        x, y = given
        return Pair(to_number(x), to_number(y))
    except Invalid as bad:
        raise refusal(name, bad) from None


cdef Vec point_from(str name, value, double limit) except *:
    cdef Pair point = pair_from(name, value)
    if max(fabs(point.x), fabs(point.y)) > limit:
        raise SparklightError("E_LIMIT", f"{name}: {[point.x, point.y]} is past the limit of ±{limit:,.9g}")
    return vec(<float>point.x, <float>point.y)


cdef Vec direction_from(str name, value) except *:
    cdef Pair direction = pair_from(name, value)
    if direction.x == 0 and direction.y == 0:
        raise SparklightError("E_BAD_VALUE", f"{name}: it cannot be zero")
    return unit_of(direction)


cdef Vec unit_of(Pair direction) noexcept nogil:
    cdef double size = max(fabs(direction.x), fabs(direction.y))  # Dividing by it keeps the squares in range.
    cdef double x = direction.x / size, y = direction.y / size
    size = sqrt(x * x + y * y)
    return vec(<float>(x / size), <float>(y / size))
