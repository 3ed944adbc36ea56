from sparklight._state.vectors cimport Vector
from sparklight.world._views cimport Entity


cdef class Finding:
    pass


cdef class Hit(Finding):
    cdef readonly Entity entity
    cdef readonly unsigned int collider
    cdef readonly Vector point
    cdef readonly Vector normal
    cdef readonly double distance


cdef class Overlap(Finding):
    cdef readonly Entity entity
    cdef readonly unsigned int collider


cdef class Contact(Finding):
    cdef readonly Entity other
    cdef readonly unsigned int collider
    cdef readonly unsigned int other_collider
    cdef readonly Vector point
    cdef readonly Vector normal
    cdef readonly double depth
    cdef readonly double impulse
