from libc.stdint cimport uint8_t, uint32_t

from sparklight._state.cells cimport Cell, Context


cdef class Codec:
    cdef readonly object layout
    cdef readonly dict cells  # The fields that users see, by name.
    cdef readonly dict keys  # Each key of the object that users see, with its first cell.
    cdef readonly Cell variant
    cdef readonly frozenset read_only
    cdef list order
    cdef dict groups
    cdef bytes defaults
    cdef uint32_t row_size
    cdef int effects

    cpdef dict decode(self, Context context, bytes row, bint given_only=*)
    cpdef bytes encode(self, Context context, dict values, bytes old)
    cdef int encode_cell(self, Context context, Cell cell, uint8_t* row, value, bint is_rewrite) except -1
    cdef dict open_groups(self, uint8_t* row, dict values, list problems)
    cdef int check_keys(self, dict values, list problems) except -1
    cdef int changes(self, const uint8_t* old, const uint8_t* new) noexcept
    cdef str foreign(self, Cell cell, const uint8_t* row)
    cpdef str refusal(self, str key)
    cpdef int verify(self, Context context, bytes row) except -1


cdef inline bint belongs(Codec codec, Cell cell, const uint8_t* row) noexcept:
    """Whether the field exists with the row's shape or type."""
    return codec.variant is None or cell.variants >> row[codec.variant.offset] & 1


cdef inline bint is_open(Codec codec, Cell cell, const uint8_t* row) noexcept:
    """Whether it exists, and not in an object that is null."""
    return belongs(codec, cell, row) and (cell.gate < 0 or row[cell.gate])


cdef inline bint has_value(Codec codec, Cell cell, const uint8_t* row) noexcept:
    return is_open(codec, cell, row) and (cell.flag < 0 or cell.computed or row[cell.flag])
