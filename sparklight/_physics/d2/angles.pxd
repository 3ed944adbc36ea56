"""For scalar code only: it is the kernels' cosine and sine at a width of one."""

from sparklight._physics.d2.vectors cimport Vec
from sparklight._physics.wide cimport cos_sin


cdef inline Vec turn_of(float angle) noexcept nogil:
    """For an angle in −π..π."""
    cdef Vec turn
    cos_sin(angle, &turn.x, &turn.y)
    return turn
