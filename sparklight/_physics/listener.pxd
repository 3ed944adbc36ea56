from libc.stdint cimport uint32_t


cdef class EditListener:
    cpdef edited(self, uint32_t slot, uint32_t effects)
