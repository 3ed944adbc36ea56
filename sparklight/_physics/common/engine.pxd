from libc.stdint cimport uint32_t, uint64_t

from sparklight._physics.listener cimport EditListener
from sparklight._state.region cimport Region
from sparklight._state.store cimport Store

from .character.crowd cimport Crowd
from .family cimport Family
from .parts cimport Workshop
from .space cimport CLOCK_COUNT, Space
from .step cimport Addition


cdef class Physics(EditListener):
    cdef Space* space
    cdef Crowd crowd
    cdef Addition addition
    cdef Family family
    cdef Store store
    cdef Region settings
    cdef Workshop workshop
    cdef uint32_t threads
    cdef bint keeps_lanes
    cdef double seconds[<int>CLOCK_COUNT]
    cdef public bint is_profiling

    cdef uint32_t node_of(self, uint32_t slot) except 0
    cpdef edited(self, uint32_t slot, uint32_t effects)
    cdef int take_drive(self, uint32_t node, uint32_t effects) except -1 nogil
    cdef int advance(self, uint64_t frame) except -1 nogil
    cdef list broken_joints(self)
    cdef int start_caches(self, float margin_scale) except -1
    cdef int freeze_lost_bodies(self) except -1
    cdef void release_caches(self) noexcept
