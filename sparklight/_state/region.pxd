from libc.stdint cimport uint8_t, uint32_t, uint64_t

from sparklight._state.memory cimport peek_byte, share_byte


cdef enum:  # A chunk's marks.
    NEEDS_HASH = 1
    NEEDS_COPY = 2
    WAS_RESTORED = 4  # The last restore changed it. Whoever keeps a cache looks straight after that restore.


cdef struct Rows:
    uint8_t* data  # Moves when the region grows. Rows past `count` are zero.
    uint32_t count
    uint32_t capacity
    uint32_t row_size
    uint32_t chunk_shift
    uint8_t* marks
    uint64_t* chunk_hashes
    uint64_t* chunk_moments  # When each chunk was last seen to change.
    # Caches of a pool: a region whose rows are in use while their first word is not 0.
    uint64_t* free_bits
    uint32_t free_count
    uint32_t first_free_word
    # A cache of a component's table: for each entity slot, one more than its first row, or 0.
    uint32_t* row_of
    uint32_t slot_capacity


cdef struct RowHeader:
    uint32_t owner
    uint32_t next  # These two exist only where the layout has `many`.
    uint32_t index


cdef struct Origin:
    # Which region a buffer is a copy of, and as of when. Both are ticks of one counter; 0 is neither.
    uint64_t region
    uint64_t moment


cdef class Blob:
    cdef uint8_t* data
    cdef Origin origin
    cdef int size_class
    cdef readonly size_t size


cdef class Region:
    cdef Rows rows
    cdef readonly object layout
    cdef readonly str name
    cdef readonly bint hashed
    cdef readonly bint restored
    cdef uint64_t name_hash
    cdef uint64_t birth
    cdef Blob frozen
    cdef bytes swap_order

    cdef uint64_t digest(self) except? 0
    cdef void to_little_endian(self, uint8_t* target, const uint8_t* source, size_t size) noexcept
    cdef bint is_frozen(self) noexcept
    cdef Blob freeze(self)
    cdef int thaw(self, Blob blob) except -1
    cdef int repair(self) except -1


cdef class Pool(Region):
    pass


cdef class Table(Pool):
    cdef readonly bint many

    cdef uint8_t* add(self, uint32_t slot) except NULL
    cdef void remove(self, uint32_t slot) noexcept


cdef int set_count(Rows* rows, uint32_t count) except -1 nogil
cdef int take_row(Rows* rows) except -1 nogil
cdef void free_row(Rows* rows, uint32_t row, uint32_t bytes_to_clear) noexcept nogil


cdef inline void* row_at(const Rows* rows, uint32_t row) noexcept nogil:
    return rows.data + <size_t>row * rows.row_size


cdef inline void mark_row(Rows* rows, uint32_t row) noexcept nogil:
    """Every write to a row must come with this. Threads may call it at once."""
    cdef uint8_t* mark = &rows.marks[row >> rows.chunk_shift]
    if peek_byte(mark) != NEEDS_HASH | NEEDS_COPY:  # Looks first, so that threads do not fight over the line.
        share_byte(mark, NEEDS_HASH | NEEDS_COPY)


cdef inline void* edit_row(Rows* rows, uint32_t row) noexcept nogil:
    mark_row(rows, row)
    return row_at(rows, row)


cdef inline bint was_restored(const Rows* rows, uint32_t row) noexcept nogil:
    return rows.marks[row >> rows.chunk_shift] & WAS_RESTORED != 0


cdef inline uint32_t find_row(const Rows* rows, uint32_t slot) noexcept nogil:
    """One more than the entity's first row in a component's table, or 0."""
    return rows.row_of[slot] if slot < rows.slot_capacity else 0


cdef inline void* component_of(const Rows* rows, uint32_t slot) noexcept nogil:
    cdef uint32_t found = find_row(rows, slot)
    return row_at(rows, found - 1) if found else NULL
