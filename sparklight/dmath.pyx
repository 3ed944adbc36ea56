"""Float64 functions that give the same bits on every machine, within one unit in the last place.

They use only IEEE 754's basic operations. Special values follow C99, and a domain error gives NaN.
"""

from libc.float cimport DBL_MAX
from libc.math cimport fabs
from libc.math cimport sqrt as hardware_sqrt
from libc.stdint cimport int32_t, uint32_t, uint64_t

from sparklight._state.float_mode cimport enter_float_mode, leave_float_mode

include "dmath_tables.pxi"
include "dmath_pairs.pxi"

cdef enum:
    SERIES_TERMS = 8
    WINDOW_WORDS = 6  # 192 bits of 2/pi leave 75 after the worst cancellation of any double


cdef union Bits:
    double number
    uint64_t bits


cdef inline uint64_t bits_of(double x) noexcept nogil:
    cdef Bits both
    both.number = x
    return both.bits


cdef inline double from_bits(uint64_t bits) noexcept nogil:
    cdef Bits both
    both.bits = bits
    return both.number


cdef inline double power_of_two(int exponent) noexcept nogil:
    return from_bits(<uint64_t>(exponent + 1023) << 52)


cdef inline bint has_minus_sign(double x) noexcept nogil:
    return bits_of(x) >> 63


cdef inline double not_a_number() noexcept nogil:
    """Always the same one: processors differ in the sign and payload of those that they make."""
    return from_bits(0x7FF8000000000000ULL)


cdef inline double series(const double *terms, double x) noexcept nogil:
    cdef double total = terms[SERIES_TERMS - 1]
    cdef int i
    for i in range(SERIES_TERMS - 2, -1, -1):
        total = total * x + terms[i]
    return total


cdef inline uint64_t two_over_pi_word(int first_bit) noexcept nogil:
    cdef int word = first_bit >> 5
    cdef uint64_t both = <uint64_t>TWO_OVER_PI_BITS[word] << 32 | TWO_OVER_PI_BITS[word + 1]
    return <uint32_t>(both >> (32 - (first_bit & 31)))


cdef void quarter_turns(double x, uint32_t *words) noexcept nogil:
    """x * 2/pi modulo 4, in fixed point with two whole bits, lowest word first (Payne and Hanek)."""
    cdef uint64_t mantissa = bits_of(x) & 0xFFFFFFFFFFFFFULL | 0x10000000000000ULL
    cdef int exponent = <int>(bits_of(x) >> 52) - 1075
    # Earlier bits of 2/pi only add whole turns. The table starts with 64 zeros.
    cdef int first_bit = 64 + exponent - 2
    cdef uint64_t carry = 0, word, low
    cdef int i
    for i in range(WINDOW_WORDS):
        word = two_over_pi_word(first_bit + 32 * (WINDOW_WORDS - 1 - i))
        low = word * <uint32_t>mantissa + <uint32_t>carry
        words[i] = <uint32_t>low
        carry = word * (mantissa >> 32) + (carry >> 32) + (low >> 32)


cdef int reduce_exactly(double x, Pair *rest) noexcept nogil:
    cdef uint32_t[WINDOW_WORDS] words
    quarter_turns(x, words)
    cdef uint32_t top = words[WINDOW_WORDS - 1]
    cdef int rounds_up = top >> 29 & 1
    cdef int i
    if rounds_up:
        for i in range(WINDOW_WORDS):
            words[i] = ~words[i]
    words[WINDOW_WORDS - 1] &= 0x1FFFFFFFU

    cdef Pair fraction = pair(0, 0)
    for i in range(WINDOW_WORDS):
        fraction = add(fraction, pair(words[i] * power_of_two(32 * (i - WINDOW_WORDS) + 2), 0))
    rest[0] = multiply(negated(fraction) if rounds_up else fraction, pair(HALF_PI, HALF_PI_LOW))
    return <int>(top >> 30) + rounds_up


cdef inline int reduce(double x, Pair *rest) noexcept nogil:
    """Splits a finite x >= 0 into quarter turns, right modulo 4, and a rest within about pi/4."""
    cdef int32_t turns
    if x <= HALF_PI / 2:
        rest[0] = pair(x, 0)
        return 0
    if x < power_of_two(20):
        # Cody and Waite: the first two pieces are short enough for their products to be exact.
        turns = <int32_t>(x * TWO_OVER_PI + 0.5)
        rest[0] = exact_sum(x - turns * HALF_PI_PIECES[0], -turns * HALF_PI_PIECES[1])
        rest[0] = exact_sum(rest.high, rest.low - turns * HALF_PI_PIECES[2])
        if fabs(rest.high) > power_of_two(-30):
            return turns
    return reduce_exactly(x, rest)


cdef inline double sin_near_zero(Pair x) noexcept nogil:
    cdef double square = x.high * x.high
    return x.high + (x.high * square * series(SIN_SERIES, square) + x.low * (1 - 0.5 * square))


cdef inline double cos_near_zero(Pair x) noexcept nogil:
    cdef Pair square = exact_product(x.high, x.high)
    cdef Pair head = exact_sum(1, -0.5 * square.high)
    cdef double tail = square.high * square.high * series(COS_SERIES, square.high)
    return head.high + (head.low + (tail - (0.5 * square.low + x.high * x.low)))


cdef inline double sin_of_turns(int turns, Pair rest) noexcept nogil:
    cdef double value = cos_near_zero(rest) if turns & 1 else sin_near_zero(rest)
    return -value if turns & 2 else value


cdef double c_sin(double x) noexcept nogil:
    cdef Pair rest
    if not fabs(x) <= DBL_MAX:
        return not_a_number()
    cdef int turns = reduce(fabs(x), &rest)
    return sin_of_turns(turns + 2 * has_minus_sign(x), rest)


cdef double c_cos(double x) noexcept nogil:
    cdef Pair rest
    if not fabs(x) <= DBL_MAX:
        return not_a_number()
    cdef int turns = reduce(fabs(x), &rest)
    return sin_of_turns(turns + 1, rest)


cdef void c_sin_cos(double x, double *sine, double *cosine) noexcept nogil:
    cdef Pair rest
    if not fabs(x) <= DBL_MAX:
        sine[0] = cosine[0] = not_a_number()
        return
    cdef int turns = reduce(fabs(x), &rest)
    cdef double s = sin_near_zero(rest), c = cos_near_zero(rest)
    # A table, since a branch on the quadrant of arbitrary angles is mispredicted.
    cdef double[4] by_turns = [s, c, -s, -c]
    sine[0] = by_turns[(turns + 2 * has_minus_sign(x)) & 3]
    cosine[0] = by_turns[(turns + 1) & 3]


cdef Pair first_octant_angle(double rise, double run) noexcept nogil:
    """atan(rise / run), for 0 <= rise <= run."""
    if rise == run:  # also two zeros or two infinities, which have no quotient
        return pair(HALF_PI / 2, HALF_PI_LOW / 2) if rise else pair(0, 0)
    if rise / run < power_of_two(-60):
        return pair(rise / run, 0)
    # Exact products need room for their low halves, and for splitting their factors.
    cdef double scale = power_of_two(-500 if run > power_of_two(400) else 500 if run < power_of_two(-400) else 0)
    cdef Pair slope = divide(pair(rise * scale, 0), pair(run * scale, 0))

    # atan(s) = atan(k) + atan((s - k) / (1 + s k)), with k the nearest slope in the table.
    cdef int step = <int>(slope.high * ATAN_STEPS + 0.5)
    cdef double known = step / ATAN_STEPS
    cdef Pair rest = divide(add(slope, pair(-known, 0)), add(pair(1, 0), multiply(slope, pair(known, 0))))
    cdef double square = rest.high * rest.high
    rest.low += rest.high * square * series(ATAN_SERIES, square)
    return add(pair(ATAN_HIGH[step], ATAN_LOW[step]), rest)


cdef double c_atan2(double y, double x) noexcept nogil:
    cdef Pair angle
    if x != x or y != y:
        return not_a_number()
    if fabs(y) <= fabs(x):
        angle = first_octant_angle(fabs(y), fabs(x))
    else:
        angle = add(pair(HALF_PI, HALF_PI_LOW), negated(first_octant_angle(fabs(x), fabs(y))))
    if has_minus_sign(x):
        angle = add(pair(2 * HALF_PI, 2 * HALF_PI_LOW), negated(angle))
    return -angle.high if has_minus_sign(y) else angle.high


cdef double c_atan(double x) noexcept nogil:
    return c_atan2(x, 1)


cdef double c_sqrt(double x) noexcept nogil:
    return hardware_sqrt(x) if x >= 0 else not_a_number()


ctypedef double (*Function)(double x) noexcept nogil


cdef inline object in_default_mode(Function function, double x):
    cdef uint64_t mode = enter_float_mode()
    try:
        return function(x)
    finally:
        leave_float_mode(mode)


def sin(double x, /):
    """The sine of x radians."""
    return in_default_mode(c_sin, x)


def cos(double x, /):
    """The cosine of x radians."""
    return in_default_mode(c_cos, x)


def sin_cos(double x, /):
    """`(sin(x), cos(x))`, for little more than the price of one."""
    cdef double sine, cosine
    cdef uint64_t mode = enter_float_mode()
    c_sin_cos(x, &sine, &cosine)
    leave_float_mode(mode)
    return sine, cosine


def atan(double x, /):
    """The angle from -pi/2 to pi/2 whose tangent is x."""
    return in_default_mode(c_atan, x)


def atan2(double y, double x, /):
    """The angle of the vector (x, y), from -pi to pi."""
    cdef uint64_t mode = enter_float_mode()
    try:
        return c_atan2(y, x)
    finally:
        leave_float_mode(mode)


def sqrt(double x, /):
    """The correctly rounded square root; NaN below zero."""
    return in_default_mode(c_sqrt, x)
