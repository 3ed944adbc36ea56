"""Lanes. Cython sees a `wide` as a float, which gives it plain arithmetic; outside a kernel it is one."""

from libc.stdint cimport int32_t, uint32_t

from sparklight._physics.numbers cimport ONE, TAU, TINY, TWO, ZERO


cdef extern from "sparklight/_physics/wide.h" nogil:
    enum:
        WIDTH "SL_WIDTH"
    ctypedef float wide "sl_wide"
    ctypedef int32_t mask "sl_mask"
    ctypedef struct Quad "sl_quad":
        wide x, y, z, w

    wide splat "sl_splat"(double x)  # Rounds a literal to float32 first.
    wide all_of "sl_splat"(float x)
    mask less "sl_less"(wide a, wide b)
    wide select "sl_select"(mask condition, wide a, wide b)
    uint32_t bits_of "sl_bits"(mask condition)
    wide wide_min "sl_min"(wide a, wide b)
    wide wide_max "sl_max"(wide a, wide b)
    wide wide_abs "sl_abs"(wide a)
    wide wide_sqrt "sl_sqrt"(wide a)
    Quad gather "sl_gather"(const void* base, const uint32_t* indices, int stride, size_t scale)
    void scatter "sl_scatter"(void* base, const uint32_t* indices, int stride, size_t scale, Quad lanes)


cdef inline float* lanes_of(wide* value) noexcept nogil:
    return <float*>value


cdef inline wide wide_clamp(wide x, wide low, wide high) noexcept nogil:
    return wide_min(wide_max(x, low), high)


cdef inline wide wide_inverse(wide x) noexcept nogil:
    return select(less(all_of(TINY), x), all_of(ONE) / wide_max(x, all_of(TINY)), all_of(ZERO))


cdef inline wide nearest_whole(wide x) noexcept nogil:
    """Adding 1.5 × 2^23 pushes the fraction out of a float32."""
    return (x + splat(12582912.0)) - splat(12582912.0)


cdef inline wide wrap_angle(wide angle) noexcept nogil:
    """Into −π..π, give or take rounding. An angle well inside comes back as it is."""
    return angle - all_of(TAU) * nearest_whole(angle * splat(0.159154943))


cdef inline void cos_sin(wide angle, wide* cosine, wide* sine) noexcept nogil:
    """For an angle in −π..π: Taylor series about the nearest quarter turn, good to a float32's last digit."""
    cdef wide quarters = nearest_whole(angle * splat(0.636619772))
    cdef wide x = (angle - quarters * splat(1.57079637)) + quarters * splat(4.37113883e-8)
    cdef wide xx = x * x
    cdef wide s = x + x * xx * (splat(-1.0 / 6) + xx * (splat(1.0 / 120)
                                                        + xx * (splat(-1.0 / 5040) + xx * splat(1.0 / 362880))))
    cdef wide c = all_of(ONE) + xx * (splat(-0.5) + xx * (splat(1.0 / 24)
                                                          + xx * (splat(-1.0 / 720) + xx * splat(1.0 / 40320))))
    cdef wide quarter_cosine = all_of(ONE) - wide_abs(quarters)
    cdef wide quarter_sine = quarters * (all_of(TWO) - wide_abs(quarters))
    cosine[0] = quarter_cosine * c - quarter_sine * s
    sine[0] = quarter_cosine * s + quarter_sine * c
