"""Python's way to the queries. A probe holds a filter, and gives entities as slots."""

from libc.math cimport sqrt
from libc.stdint cimport uint32_t, uint64_t

from sparklight._physics.broad_phase cimport Proxy
from sparklight._physics.d2.engine cimport Physics
from sparklight._physics.d2.queries cimport Filter, Hit, cast_ray
from sparklight._physics.d2.vectors cimport Vec, vec
from sparklight._physics.numbers cimport ZERO
from sparklight._state.float_mode cimport enter_float_mode, leave_float_mode
from sparklight._state.memory cimport IndexList, push, release


cdef inline Vec unit_of(double x, double y) noexcept nogil:
    cdef double size = max(abs(x), abs(y))
    x, y = x / size, y / size
    size = sqrt(x * x + y * y)
    return vec(<float>(x / size), <float>(y / size))


cdef class Probe:
    cdef Physics physics
    cdef Filter only
    cdef IndexList ignored

    def __cinit__(self, Physics physics not None, uint32_t mask, ignore, bint sensors):
        self.physics, self.only = physics, Filter(mask, sensors, &self.ignored)
        for slot in ignore:
            push(&self.ignored, slot + 1)

    def __dealloc__(self):
        release(self.ignored.items)

    cdef tuple describe(self, Hit hit):
        cdef const Proxy* proxy = &self.physics.space.broad.proxies[hit.proxy]
        return (proxy.node - 1, proxy.collider, (hit.point.x + ZERO, hit.point.y + ZERO),
                (hit.normal.x + ZERO, hit.normal.y + ZERO), hit.distance + ZERO)

    def raycast(self, origin, direction, float distance):
        cdef Hit hit
        cdef uint64_t mode = enter_float_mode()
        try:
            cast_ray(self.physics.space, vec(origin[0], origin[1]), unit_of(direction[0], direction[1]), distance,
                     &self.only, &hit, NULL)
        finally:
            leave_float_mode(mode)
        return self.describe(hit) if hit.proxy else None
