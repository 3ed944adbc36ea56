from libc.stdint cimport uint64_t


cdef class Reference:
    cdef readonly uint64_t id


cpdef double to_number(value) except? -1
cpdef object to_integer(value, low, high)
cpdef bint to_bool(value) except -1
cpdef str to_text(value)
cdef bint is_list(value) except -1
cpdef object to_list(value)
cpdef dict to_dict(value)
cpdef object to_json(value, int depth=*)
cpdef str json_text(value)
cpdef object json_value(str text)
