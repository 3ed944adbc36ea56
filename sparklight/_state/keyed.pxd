from libc.stdint cimport uint32_t, uint64_t

from sparklight._state.region cimport Region


cdef struct ActionRow:
    uint64_t name
    double value
    double previous


cdef class Keyed(Region):
    cdef uint32_t place_of(self, uint64_t key) noexcept nogil
    cdef void* find(self, uint64_t key) noexcept nogil
    cdef void* edit(self, uint64_t key) except NULL nogil
    cpdef int drop(self, uint64_t key) except -1


cdef class Actions(Keyed):
    cdef int put(self, uint64_t key, double value) except -1 nogil
    cdef int end_step(self) except -1 nogil


cdef int drop_rows(Region region, uint32_t start, uint32_t end) except -1 nogil
