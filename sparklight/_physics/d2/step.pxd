from libc.stdint cimport uint64_t

from sparklight._physics.d2.character.crowd cimport Crowd
from sparklight._physics.d2.space cimport Space


cdef void take_settings(Space* space, const void* row) noexcept nogil
cdef int step_space(Space* space, Crowd* crowd, uint64_t frame, double* seconds) except -1 nogil
