"""Float32 values as users see them."""

from libc.float cimport FLT_MAX
from libc.math cimport fabs
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from sparklight._dmath.float_mode cimport enter_float_mode, leave_float_mode


cdef enum:
    LAST_EXACT_POWER = 22
    WHOLE_EXPONENT = 150  # With this biased exponent, the gap from one float32 to the next is 1.
    USUAL_EXPONENTS = 39  # With so many below it, a float32 times the powers of ten in its `Grids` is exact.


cdef struct Grids:
    # For one exponent, the powers of ten whose inverses are just coarser and just finer than the gap between floats.
    double powers[2]
    double reach  # Half of that gap, in steps of the coarser grid.


cdef double PI = 3.141592653589793
cdef double ROUNDER = 6755399441055744.0  # 1.5 × 2^52: adding it leaves no bits for a fraction.
cdef volatile double TINY = 1e-30
cdef double[LAST_EXACT_POWER + 1] POWERS = [float(10**n) for n in range(23)]
cdef Grids[USUAL_EXPONENTS] GRIDS = [grids_for(2ULL << n) for n in range(USUAL_EXPONENTS)]


cdef dict grids_for(gaps_in_one):
    coarse = int("1".ljust(len(str(gaps_in_one)), "0"))
    return {"powers": [coarse, 10 * coarse], "reach": coarse / (2 * gaps_in_one)}


cdef inline double times_power(double value, int exponent) noexcept:
    """Correctly rounded, since both operands are exact."""
    return value * POWERS[exponent] if exponent >= 0 else value / POWERS[-exponent]


cdef double shortest_by_text(float size) except -1:
    cdef double candidate
    for digits in range(9):
        mantissa, _, exponent = format(<double>size, f".{digits}e").replace(".", "").partition("e")
        for above in range(2):
            candidate = float(f"{int(mantissa) + above}e{int(exponent) - digits}")
            if <float>candidate == size:
                return candidate
    return size


cdef inline bint find_usual(float value, double* result) noexcept:
    """Zero, and sizes from 2^−16 to 2^23 but for the powers of two, whose neighbours are unevenly far.

    At most one decimal of the coarser grid rounds to the value, and at least one of the finer. Nobody can predict
    which grid a position needs, so that is no branch.
    """
    cdef uint32_t bits
    memcpy(&bits, &value, 4)
    cdef uint32_t rank = WHOLE_EXPONENT - 1 - (bits >> 23 & 0xFF)
    if rank >= USUAL_EXPONENTS or bits & 0x7FFFFF == 0:
        result[0] = value
        return bits & 0x7FFFFFFF == 0
    cdef double steps = <double>value * GRIDS[rank].powers[0]
    cdef double power = GRIDS[rank].powers[fabs(steps + ROUNDER - ROUNDER - steps) > GRIDS[rank].reach]
    result[0] = (<double>value * power + ROUNDER - ROUNDER) / power
    return True


cdef inline double shortest_positive(float size) except -1:
    cdef uint32_t bits
    memcpy(&bits, &size, 4)
    # The power of ten that leaves five or six digits before the point; 1233 / 4096 is log10(2).
    cdef int scale = 43 - ((<int>(bits >> 23) + 1) * 1233 + 1921 >> 12)
    if not -LAST_EXACT_POWER <= scale <= LAST_EXACT_POWER - 5:
        return shortest_by_text(size)
    # Every decimal of six digits or fewer survives float32, so no shorter try could give another answer.
    scale += times_power(size, scale) < 1e5
    cdef double digits, candidate
    for scale in range(scale, scale + 4):
        digits = times_power(size, scale) + ROUNDER - ROUNDER
        candidate = times_power(digits, -scale)
        if <float>candidate == size:
            return candidate
        if bits & 0x7FFFFF == 0 and <float>times_power(digits + 1, -scale) == size:
            return times_power(digits + 1, -scale)  # A power of two has more room above it than below.
    return size


cdef double shortest(float value) except? -1:
    """The float64 with the fewest decimal digits that rounds to this float32."""
    cdef double result
    if find_usual(value, &result):
        return result
    if <double>value > 0 and value <= FLT_MAX:
        return shortest_positive(value)
    return -shortest_positive(-value) if <double>value < 0 and value >= -FLT_MAX else <double>value


cdef int shortest_each(const float* values, double* results, int count) except -1:
    cdef bint is_done = 1 + TINY == 1 - TINY  # Only the rounding matters here, and asking the processor is slower.
    cdef int i
    for i in range(count):
        is_done &= find_usual(values[i], results + i)
    return 0 if is_done else shortest_in_default_mode(values, results, count)


cdef int shortest_in_default_mode(const float* values, double* results, int count) except -1:
    cdef uint64_t mode = enter_float_mode()
    cdef int i
    try:
        for i in range(count):  # The search may run a finalizer, which could move the values.
            results[i] = values[i]
        for i in range(count):
            results[i] = shortest(<float>results[i])
    finally:
        leave_float_mode(mode)
    return 0


cdef double wrap_angle(double angle) noexcept:
    """The finite angle, less whole turns, in −π..π. Each subtraction is exact."""
    cdef double rest = -angle if angle < 0 else angle, turns = 2 * PI
    if rest < 4 and <float>rest <= <float>PI:
        return angle
    while turns <= rest / 2:
        turns *= 2
    while turns > PI:
        if rest >= turns:
            rest -= turns
        turns /= 2
    if rest > PI:
        rest -= 2 * PI
    return 0 - rest if angle < 0 else rest


def as_float32(double value):
    """The value rounded to float32, with no more digits than identify it."""
    return shortest(<float>value)
