"""Lets code that serves both dimensions tell either's physics of an edit, with no Python call."""


cdef class EditListener:
    cpdef edited(self, uint32_t slot, uint32_t effects):
        raise NotImplementedError
