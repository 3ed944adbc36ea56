# These expect the default floating-point mode.

cdef double shortest(float value) except? -1
cdef double wrap_angle(double angle) noexcept

# This works in any.

cdef int shortest_each(const float* values, double* results, int count) except -1
