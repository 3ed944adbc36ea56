# Distances between convex parts. Each dimension measures them in its own distance.pyx.

from .convex cimport Convex, farthest_along
from .vectors cimport Pose, Vec, dot, opposite, unturned


cdef struct Gap:
    float distance  # Between the surfaces; negative where they overlap.
    Vec normal  # From the first shape toward the second, in the first's frame.
    Vec point  # On the first shape's surface.
    int face  # For a point: the face that it is nearest to, or −1 for an edge or a corner.


cdef Gap gap_to_point(const Convex* shape, Vec point) noexcept nogil
cdef Gap gap_between(const Convex* a, const Convex* b, Pose b_in_a) noexcept nogil
cdef float cast_at(const Convex* shape, Vec origin, Vec direction, float limit, Vec* normal) noexcept nogil


cdef inline float gap_along(const Convex* a, const Convex* b, Pose b_in_a, Vec normal) noexcept nogil:
    """The room between two shapes along one direction of a's frame. No distance between them is less."""
    cdef float b_begins = dot(normal, b_in_a.position) - farthest_along(b, opposite(unturned(b_in_a.turn, normal)))
    return b_begins - farthest_along(a, normal) - a.radius - b.radius
