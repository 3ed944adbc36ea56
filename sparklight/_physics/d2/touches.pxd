from libc.stdint cimport uint32_t

from sparklight._physics.d2.space cimport Space
from sparklight._physics.d2.vectors cimport Vec


cdef struct Touching:
    uint32_t count
    Vec points[2]
    Vec normal  # From the contact's first part to its second.
    float depth
    float impulse


cdef bint find_touching(const Space* space, uint32_t row, Touching* touching) noexcept nogil
