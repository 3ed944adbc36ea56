from sparklight._physics.d2.vectors cimport Vec


cdef struct Pair:  # A vector as it was given, before it is rounded to float32.
    double x
    double y


cdef object refusal(str name, bad)
cdef double number_from(str name, value) except? -1
cdef double distance_from(str name, value) except? -1
cdef Pair pair_from(str name, value) except *
cdef Vec point_from(str name, value, double limit) except *
cdef Vec direction_from(str name, value) except *
cdef Vec unit_of(Pair direction) noexcept nogil
