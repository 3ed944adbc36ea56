"""A body's mass, centre and inertia, from those of its colliders."""

from sparklight._physics.d2.geometry cimport Geometry
from sparklight._physics.d2.rows cimport BODY_DYNAMIC
from sparklight._physics.d2.vectors cimport vec
from sparklight._physics.tuning cimport BARE_INERTIA, LEAST_MASS, MOST_MASS


cdef int weigh(BodyRow* body, list geometries, list masses, float meter) except -1:
    cdef double total = 0, center_x = 0, center_y = 0, inertia = 0, mass, x, y
    cdef Geometry geometry
    cdef Py_ssize_t index
    for index in range(len(geometries)):
        geometry, mass = geometries[index], masses[index]
        total += mass
        center_x, center_y = center_x + mass * geometry.centroid_x, center_y + mass * geometry.centroid_y
    if total > 0:
        center_x, center_y = center_x / total, center_y / total
    for index in range(len(geometries)):
        geometry, mass = geometries[index], masses[index]
        x, y = geometry.centroid_x - center_x, geometry.centroid_y - center_y
        inertia += mass * (geometry.spread + x * x + y * y)
    if body.type != BODY_DYNAMIC:
        total = inertia = center_x = center_y = 0  # With no mass it turns about its origin, as a door on its hinge.
    elif geometries:
        total = min(max(total, LEAST_MASS), MOST_MASS)
    else:  # With no inertia it could not turn, and so could not swing on a hinge.
        total, inertia = 1, BARE_INERTIA * <double>meter * <double>meter
    body.mass = <float>total
    if not body.has_center:
        body.center_of_mass = vec(<float>center_x, <float>center_y)
    if not body.has_inertia:
        body.inertia = <float>min(inertia, MOST_MASS)
    return 0
