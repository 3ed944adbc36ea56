"""Float32 values as users see them."""

from libc.float cimport FLT_MAX
from libc.stdint cimport uint32_t
from libc.string cimport memcpy


cdef enum:
    LAST_EXACT_POWER = 22

cdef double PI = 3.141592653589793
cdef double ROUNDER = 4503599627370496.0  # 2^52: adding it leaves no bits for a fraction.
cdef double[LAST_EXACT_POWER + 1] POWERS = [float(10**n) for n in range(23)]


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


cdef inline double first_of_four(float size, const double* powers) noexcept:
    """The usual case of the loop below, with no branch: nobody can predict how many digits a position needs."""
    cdef double[5] candidates
    cdef int i, first = 0, all_missed = 1
    for i in range(4):
        candidates[i] = (<double>size * powers[i] + ROUNDER - ROUNDER) / powers[i]
        all_missed &= <float>candidates[i] != size
        first += all_missed
    candidates[4] = size
    return candidates[first]


cdef inline double shortest_positive(float size) except -1:
    cdef uint32_t bits
    memcpy(&bits, &size, 4)
    # The power of ten that leaves five or six digits before the point; 1233 / 4096 is log10(2).
    cdef int scale = 43 - ((<int>(bits >> 23) + 1) * 1233 + 1921 >> 12)
    if not -LAST_EXACT_POWER <= scale <= LAST_EXACT_POWER - 5:
        return shortest_by_text(size)
    # Every decimal of six digits or fewer survives float32, so no shorter try could give another answer.
    scale += times_power(size, scale) < 1e5
    if scale >= 0 and bits & 0x7FFFFF:
        return first_of_four(size, POWERS + scale)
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
    if <double>value > 0 and value <= FLT_MAX:
        return shortest_positive(value)
    return -shortest_positive(-value) if <double>value < 0 and value >= -FLT_MAX else <double>value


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
