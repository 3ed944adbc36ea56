# What a force, a torque or an impulse does to a body.

from libc.float cimport FLT_MAX
from libc.math cimport fabs
from libc.stdint cimport uint32_t
from libc.string cimport memset

from sparklight._physics.graph cimport DYNAMIC

# The solver multiplies speeds by masses and lever arms, and its sums must stay within float32.
cdef double MOST_METERS_A_SECOND = 1e15


cdef struct Push:
    bint is_impulse  # Or else a force, which lasts a step.
    bint has_point
    double linear[AXES]
    double angular[SPINS]
    Vec point


cdef struct Outcome:
    # The body's velocities after an impulse, or its force and torque after a force.
    bint has_effect
    bint is_too_large
    Vec linear
    Spin angular


cdef inline Push no_push(bint is_impulse, bint has_point) noexcept nogil:
    cdef Push push
    memset(&push, 0, sizeof(push))
    push.is_impulse, push.has_point = is_impulse, has_point
    return push


cdef inline double size_of(const double* parts, int count) noexcept nogil:
    cdef double size = 0
    cdef int i
    for i in range(count):
        size += fabs(parts[i])
    return size


cdef inline void add_to(double* parts, const void* floats, int count) noexcept nogil:
    cdef int i
    for i in range(count):
        parts[i] += <double>(<const float*>floats)[i]


cdef inline void round_into(void* floats, const double* parts, int count) noexcept nogil:
    cdef int i
    for i in range(count):
        (<float*>floats)[i] = <float>parts[i]


cdef Outcome outcome_of(const Space* space, uint32_t node, Push push) noexcept nogil:
    cdef Outcome outcome
    outcome.has_effect = outcome.is_too_large = False
    if space.graph.nodes[node].motion != DYNAMIC:
        return outcome
    cdef const BodyRow* body = body_of(space, node)
    cdef const Mass* mass = &space.masses[node]
    cdef double per_mass = mass.inverse_mass
    cdef double[SPINS] spin
    cdef int axis
    if not can_turn(mass):
        memset(push.angular, 0, sizeof(push.angular))
    elif push.has_point:
        add_moment(push.angular, minus(minus(push.point, space.poses[node].position),
                                       turned(space.poses[node].turn, mass.center)), push.linear)
    outcome.has_effect = size_of(push.linear, AXES) + size_of(push.angular, SPINS) != 0
    if not push.is_impulse:
        add_to(push.angular, &body.torque, SPINS)
    spin_gain(mass, space.poses[node].turn, push.angular, spin)
    if push.is_impulse:
        for axis in range(AXES):
            push.linear[axis] *= per_mass
        add_to(spin, &body.angular_velocity, SPINS)
        push.angular, per_mass = spin, 1
    add_to(push.linear, &body.velocity if push.is_impulse else &body.force, AXES)
    cdef double size = size_of(push.linear, AXES)
    outcome.is_too_large = outcome.has_effect and not (  # Written so that a NaN fails.
        size + size_of(push.angular, SPINS) <= <double>FLT_MAX and size_of(spin, SPINS) <= MOST_METERS_A_SECOND
        and size * per_mass <= MOST_METERS_A_SECOND * <double>space.scale.meter
    )
    if outcome.has_effect and not outcome.is_too_large:
        round_into(&outcome.linear, push.linear, AXES)
        round_into(&outcome.angular, push.angular, SPINS)
    return outcome
