# These expect the default floating-point mode, which the engine sets on entry.

cdef double c_sin(double x) noexcept nogil
cdef double c_cos(double x) noexcept nogil
cdef void c_sin_cos(double x, double *sine, double *cosine) noexcept nogil
cdef double c_atan(double x) noexcept nogil
cdef double c_atan2(double y, double x) noexcept nogil
cdef double c_sqrt(double x) noexcept nogil
