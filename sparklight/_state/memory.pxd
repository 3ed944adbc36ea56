"""Growable arrays for code that runs without the GIL. They never shrink, so a steady state allocates nothing."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t


cdef extern from "sparklight/_state/portable.h" nogil:
    const bint SL_BIG_ENDIAN
    int lowest_bit "sl_lowest_bit"(uint64_t bits)
    void prefetch "sl_prefetch"(const void* address)
    void share_byte "sl_share_byte"(uint8_t* address, uint8_t value)
    uint8_t peek_byte "sl_peek_byte"(const uint8_t* address)


cdef struct IndexList:
    uint32_t* items
    uint32_t count
    uint32_t capacity


cdef int resize(void* array_address, size_t old_bytes, size_t new_bytes) except -1 nogil
cdef int grow(void* array_address, uint32_t* capacity, size_t needed, size_t item_size) except -1 nogil
cdef void release(void* array) noexcept nogil
cdef void sort_keys(uint64_t* keys, size_t count) noexcept nogil


cdef inline int reserve(void* array_address, uint32_t* capacity, size_t needed, size_t item_size) except -1 nogil:
    """Makes room for `needed` items in the array whose pointer is at `array_address`. New items are zero."""
    return grow(array_address, capacity, needed, item_size) if needed > capacity[0] else 0


cdef inline int push(IndexList* indices, uint32_t item) except -1 nogil:
    reserve(&indices.items, &indices.capacity, indices.count + 1, sizeof(uint32_t))
    indices.items[indices.count] = item
    indices.count += 1
    return 0
