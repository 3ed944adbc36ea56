# The taps that depend on the dimensions: thrusters, touches and rays.

from libc.stdint cimport int64_t, uint32_t

from sparklight._physics.graph cimport CONTACTS, edge_row, far_node, first_edge, next_edge
from sparklight._state.memory cimport IndexList
from sparklight.gym._taps cimport Wire


cdef inline Vec vec_from(const float* parts) noexcept nogil:
    return (<const Vec*>parts)[0]


cdef inline bint is_placed(const Space* space, int64_t slot) noexcept nogil:
    return 0 <= slot and slot + 1 < space.node_count and transform_of(space, slot + 1) != NULL


cdef inline Push push_of(const Wire* wire, const Space* space, uint32_t node, double throttle) noexcept nogil:
    """In the world's frame."""
    cdef Push push = no_push(False, wire.has_point)
    cdef Vec force = turned(space.poses[node].turn, vec_from(wire.direction))
    cdef int axis
    for axis in range(AXES):
        push.linear[axis] = <double>(&force.x)[axis] * throttle
    push.point = to_outer(space.poses[node], vec_from(wire.point))
    return push


cdef inline bint is_in_range(const Push* push, double limit) noexcept nogil:
    """A body at the edge of the world can hold its thruster past it, where that does nothing."""
    cdef int axis
    for axis in range(AXES if push.has_point else 0):
        if fabs(<double>(&push.point.x)[axis]) > limit:
            return False
    return True


cdef int thrust(const Wire* wire, Physics physics, uint32_t node, double throttle, double limit) except -1 nogil:
    """1 if the force is too large for the body."""
    cdef Push push = push_of(wire, physics.space, node, throttle)
    if not is_in_range(&push, limit):
        return 0
    cdef Outcome outcome = outcome_of(physics.space, node, push)
    cdef BodyRow* body
    if not outcome.has_effect or outcome.is_too_large:
        return outcome.is_too_large
    body = edit_body(physics.space, node)
    body.force, body.torque = outcome.linear, outcome.angular
    physics.take_drive(node, EFFECT_WAKE)
    return 0


cdef bint touches(const Space* space, uint32_t node, uint32_t other) noexcept nogil:
    """`other` is 0 for any solid."""
    cdef uint32_t edge = first_edge(&space.graph, CONTACTS, node)
    cdef Touching touching
    while edge:
        if not other or far_node(&space.graph, CONTACTS, edge) == other:
            if other and not contact_at(&space.ledger, edge_row(edge)).points:  # A sensor's overlap.
                return True
            if find_touching(space, edge_row(edge), &touching):
                return True
        edge = next_edge(&space.graph, CONTACTS, edge)
    return False


cdef int measure_ray(const Wire* wire, Space* space, uint32_t node, double* distance) except -1 nogil:
    cdef IndexList itself = IndexList(&node, 1, 1)
    cdef Filter only = Filter(wire.mask, False, &itself, 0)
    cdef Vec heading = vec_from(wire.direction)
    cdef Hit hit
    if wire.turns:
        heading = turned(space.poses[node].turn, heading)
    cast_ray(space, space.poses[node].position, heading, wire.distance, &only, &hit, NULL)
    distance[0] = hit.distance if hit.proxy else wire.distance
    return 0
