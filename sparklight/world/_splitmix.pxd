from libc.stdint cimport uint64_t


cdef extern from *:
    const uint64_t GOLDEN_RATIO "0x9E3779B97F4A7C15ULL"


cdef inline uint64_t mix(uint64_t word) noexcept nogil:
    """SplitMix64's finaliser: one to one, and each bit of the input reaches every bit of the result."""
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9ULL
    word = (word ^ word >> 27) * 0x94D049BB133111EBULL
    return word ^ word >> 31
