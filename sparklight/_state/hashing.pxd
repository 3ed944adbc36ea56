from libc.stdint cimport uint64_t


cdef uint64_t xxh3(const void* data, size_t size, uint64_t seed) noexcept nogil
