from libc.stdint cimport int64_t, uint8_t, uint32_t

from sparklight._state.cells cimport Context
from sparklight._state.codec cimport Codec
from sparklight._state.region cimport Region, RowHeader, Rows, edit_row, find_row, row_at


cdef class Component:
    cdef readonly str name
    cdef readonly Region region
    cdef readonly Codec codec
    cdef readonly bint is_single
    cdef public bint needs_transform
    cdef readonly dict trees  # Decoded JSON fields, which live views edit in place.
    cdef list unsaved  # Those of them that their rows have yet to catch up with.
    cdef Rows* rows
    cdef bint many
    cdef int list_flag  # The offset of `_in_list`, or −1.
    cdef uint32_t header_size
    cdef object find_problem
    cdef set approved
    cdef double approved_units

    cpdef bint has(self, int64_t slot) noexcept
    cpdef int flush(self) except -1
    cpdef list copy_rows(self, int64_t slot)
    cpdef object read(self, Context context, int64_t slot=*)
    cpdef list stage(self, Context context, value, int64_t slot=*)
    cpdef int approve(self, Context context, bytes row) except -1
    cpdef int commit(self, list staged, int64_t slot=*) except -1


cdef inline uint32_t row_number(Component component, uint32_t slot, uint32_t index) noexcept:
    """One more than the row at `index` in the entity's list, or 0."""
    if component.is_single:
        return component.rows.count
    cdef uint32_t found = find_row(component.rows, slot)
    while index and found:
        found, index = (<RowHeader*>row_at(component.rows, found - 1)).next if component.many else 0, index - 1
    return found


cdef inline uint32_t next_row(Component component, uint32_t found) noexcept:
    return (<RowHeader*>row_at(component.rows, found - 1)).next if component.many else 0


cdef inline uint8_t* row_data(Component component, uint32_t found) noexcept:
    return <uint8_t*>row_at(component.rows, found - 1)


cdef inline uint8_t* edit_data(Component component, uint32_t found) noexcept:
    return <uint8_t*>edit_row(component.rows, found - 1)


cdef inline bint is_in_list(Component component, uint32_t found) noexcept:
    return component.list_flag >= 0 and row_data(component, found)[component.list_flag]
