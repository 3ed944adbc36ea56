from libc.stdint cimport uint32_t, uint64_t


cdef enum:
    MAX_WORKERS = 64
    SHARE_BITS = 16
    WHOLE = 65536


cdef struct Share:
    # A stretch of a task, out of WHOLE. Being a fraction, it cuts several lists at like places, so that a worker
    # meets the same bodies in each.
    uint32_t start
    uint32_t end
    uint32_t worker


ctypedef int (*Task)(void* context, Share share) except -1 nogil

cdef uint32_t borrow_workers(uint32_t wanted) noexcept nogil
cdef void return_workers(uint32_t workers) noexcept nogil
cdef int run_shared(uint32_t workers, Task task, void* context, uint32_t slices) except -1 nogil


cdef inline uint32_t share_start(Share share, uint32_t count) noexcept nogil:
    return <uint64_t>count * share.start >> SHARE_BITS


cdef inline uint32_t share_end(Share share, uint32_t count) noexcept nogil:
    return <uint64_t>count * share.end >> SHARE_BITS


cdef inline int run_task(uint32_t workers, Task task, void* context, uint32_t slices) except -1 nogil:
    """Runs a task that is worth cutting into so many slices. How it is cut must not change what it computes."""
    if workers == 1 or slices < 2:
        return task(context, Share(0, WHOLE, 0))
    return run_shared(workers, task, context, slices)
