from libc.stdint cimport uint32_t

from sparklight._physics.d2.space cimport Space


cdef int reserve_nodes_for(Space* space, uint32_t count) except -1 nogil
cdef uint32_t motion_of(const Space* space, uint32_t node) noexcept nogil
cdef int change_motion(Space* space, uint32_t node, uint32_t motion) except -1 nogil
cdef void take_mass(Space* space, uint32_t node) noexcept nogil
cdef int place(Space* space, uint32_t node, bint is_new) except -1 nogil
cdef int refit_parts(Space* space, uint32_t node, bint all_of_them) except -1 nogil
cdef int wake(Space* space, uint32_t node) except -1 nogil
cdef int wake_neighbours(Space* space, uint32_t node) except -1 nogil
cdef int wake_overlapping(Space* space, uint32_t node, float padding) except -1 nogil
cdef int wake_ahead_of_platforms(Space* space) except -1 nogil
cdef int unsettle_parts(Space* space, uint32_t node) except -1 nogil
