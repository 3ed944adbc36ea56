"""float32 arithmetic that is the same everywhere. A bare literal is a double in Cython, hence the named ones."""

cdef extern from "<math.h>" nogil:
    const float ZERO "0.0f"
    const float QUARTER "0.25f"
    const float HALF "0.5f"
    const float ONE "1.0f"
    const float TWO "2.0f"
    const float PI "3.14159274f"
    const float TAU "6.28318548f"
    const float TINY "1e-30f"  # Below this a divisor counts as zero.
    const float VAST "1e30f"  # Stands for "no limit", and stays finite in sums.

    # Both compile to one exact instruction.
    float root "sqrtf"(float x)
    float magnitude "fabsf"(float x)


cdef inline float lesser(float a, float b) noexcept nogil:
    return a if a < b else b


cdef inline float greater(float a, float b) noexcept nogil:
    return a if a > b else b


cdef inline float clamp(float x, float low, float high) noexcept nogil:
    return lesser(greater(x, low), high)


cdef inline float inverse(float x) noexcept nogil:
    """1 / x, or 0 for a mass or stiffness of nothing."""
    return ONE / x if x > TINY else ZERO
