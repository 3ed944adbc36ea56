"""The one allocator of regions and caches. Blocks start on a cache line, which the widest lanes need."""

from libc.stdlib cimport calloc, free
from libc.string cimport memcpy


cdef extern from "sparklight/_state/portable.h" nogil:
    const bint SL_MAPS_PAGES
    void* map_pages "sl_map_pages"(size_t size, bint are_huge)
    void unmap_pages "sl_unmap_pages"(void* pages, size_t size)

cdef extern from * nogil:
    """
    #ifdef __GNUC__
    #define sl_count(counter) __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED)
    #else
    #define sl_count(counter) (++*(counter))
    #endif
    """
    void count_from_any_thread "sl_count"(size_t* counter)

cdef struct Header:
    # Just before each block.
    void* start
    size_t mapped_bytes

cdef enum:
    ALIGNMENT = 64
    MAPPED_FROM = 1 << 18
    HUGE_FROM = 1 << 22
    SMALL_SORT = 24

cdef size_t allocations = 0


def allocation_count():
    """How many blocks this process has asked for so far."""
    return allocations


cdef int out_of_memory() except -1 with gil:
    raise MemoryError()


cdef int resize(void* array_address, size_t old_bytes, size_t new_bytes) except -1 nogil:
    """Moves an array to a larger block, whose tail is zero. On failure the array stays as it was."""
    cdef void** array = <void**>array_address
    cdef size_t size = new_bytes + 2 * ALIGNMENT
    cdef bint is_mapped = SL_MAPS_PAGES and size >= MAPPED_FROM
    cdef uint8_t* start = <uint8_t*>(map_pages(size, size >= HUGE_FROM) if is_mapped else calloc(size, 1))
    if start == NULL:
        return out_of_memory()
    count_from_any_thread(&allocations)
    cdef uint8_t* block = start + 2 * ALIGNMENT - <size_t>start % ALIGNMENT
    (<Header*>block - 1)[0] = Header(start, size if is_mapped else 0)
    if old_bytes:
        memcpy(block, array[0], old_bytes)
    release(array[0])
    array[0] = block
    return 0


cdef void release(void* array) noexcept nogil:
    if array == NULL:
        return
    cdef Header header = (<Header*>array - 1)[0]
    if header.mapped_bytes:
        unmap_pages(header.start, header.mapped_bytes)
    else:
        free(header.start)


cdef int grow(void* array_address, uint32_t* capacity, size_t needed, size_t item_size) except -1 nogil:
    cdef uint64_t larger = <uint64_t>needed + needed // 2 + 4
    if larger > 0x7FFFFFFF or larger * item_size > (<size_t>-1) // 2:
        return out_of_memory()
    resize(array_address, capacity[0] * item_size, <size_t>larger * item_size)
    capacity[0] = <uint32_t>larger
    return 0


cdef void sift_down(uint64_t* keys, size_t root, size_t count) noexcept nogil:
    cdef uint64_t key = keys[root]
    cdef size_t child = 2 * root + 1
    while child < count:
        child += child + 1 < count and keys[child + 1] > keys[child]
        if keys[child] <= key:
            break
        keys[root] = keys[child]
        root, child = child, 2 * child + 1
    keys[root] = key


cdef void heap_sort(uint64_t* keys, size_t count) noexcept nogil:
    cdef size_t i
    for i in range(count // 2, 0, -1):
        sift_down(keys, i - 1, count)
    for i in range(count - 1, 0, -1):
        keys[0], keys[i] = keys[i], keys[0]
        sift_down(keys, 0, i)


cdef void quick_sort(uint64_t* keys, size_t count, int depth_left) noexcept nogil:
    cdef size_t i, smaller
    cdef uint64_t key, pivot
    while count > SMALL_SORT:
        if depth_left == 0:
            heap_sort(keys, count)
            return
        depth_left -= 1
        pivot = keys[count // 2]
        keys[count // 2] = keys[count - 1]
        smaller = 0
        for i in range(count - 1):  # Without a branch, which would be mispredicted half the time.
            key = keys[i]
            keys[i] = keys[smaller]
            keys[smaller] = key
            smaller += key < pivot
        keys[count - 1] = keys[smaller]
        keys[smaller] = pivot
        quick_sort(keys, smaller, depth_left)
        keys += smaller + 1
        count -= smaller + 1
    for i in range(1, count):
        key = keys[i]
        smaller = i
        while smaller and keys[smaller - 1] > key:
            keys[smaller] = keys[smaller - 1]
            smaller -= 1
        keys[smaller] = key


cdef void sort_keys(uint64_t* keys, size_t count) noexcept nogil:
    """Sorts in place. The C library's qsort may allocate, and calls a function for each comparison."""
    quick_sort(keys, count, 64)
