# Arithmetic on unevaluated sums of two doubles, which carry about 106 bits (Dekker, Knuth).

cdef struct Pair:
    double high
    double low


cdef inline Pair pair(double high, double low) noexcept nogil:
    cdef Pair result
    result.high = high
    result.low = low
    return result


cdef inline Pair negated(Pair a) noexcept nogil:
    return pair(-a.high, -a.low)


cdef inline Pair exact_sum(double a, double b) noexcept nogil:
    cdef double total = a + b
    cdef double b_part = total - a
    return pair(total, (a - (total - b_part)) + (b - b_part))


cdef inline Pair halves(double a) noexcept nogil:
    """Two parts of 26 bits, whose products are exact."""
    cdef double spread = a * 134217729.0
    cdef double high = spread - (spread - a)
    return pair(high, a - high)


cdef inline Pair exact_product(double a, double b) noexcept nogil:
    cdef Pair x = halves(a), y = halves(b)
    cdef double product = a * b
    return pair(product, ((x.high * y.high - product) + x.high * y.low + x.low * y.high) + x.low * y.low)


cdef inline Pair add(Pair a, Pair b) noexcept nogil:
    cdef Pair total = exact_sum(a.high, b.high)
    return exact_sum(total.high, total.low + (a.low + b.low))


cdef inline Pair multiply(Pair a, Pair b) noexcept nogil:
    cdef Pair product = exact_product(a.high, b.high)
    return exact_sum(product.high, product.low + (a.high * b.low + a.low * b.high))


cdef inline Pair divide(Pair a, Pair b) noexcept nogil:
    cdef double quotient = a.high / b.high
    cdef Pair back = exact_product(quotient, b.high)
    return pair(quotient, (((a.high - back.high) - back.low) + (a.low - quotient * b.low)) / b.high)
