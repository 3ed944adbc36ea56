"""Joints outside the solver: their place in the graph, their anchors, and their readings after an edit."""

from libc.stdint cimport int64_t
from libc.string cimport memset

from sparklight._physics.d2.bodies cimport unsettle_parts
from sparklight._physics.d2.narrow_phase cimport velocity_at
from sparklight._physics.d2.rows cimport JOINT_DISTANCE, JOINT_PRISMATIC, JOINT_REVOLUTE, JOINT_WELD, JOINT_WHEEL
from sparklight._physics.d2.space cimport body_of, joint_at, transform_of
from sparklight._physics.d2.vectors cimport (
    Vec,
    dot,
    length_of,
    minus,
    to_inner,
    to_outer,
    turned,
    unit,
    unturned,
    vec,
)
from sparklight._physics.graph cimport (
    GENERAL_JOINT,
    JOINTS,
    KEEPS_APART,
    KEEPS_AWAKE,
    NO_COLOR,
    PIN_JOINT,
    WORLD,
    add_link,
    choose_color,
    remove_link,
)
from sparklight._physics.numbers cimport ONE, ZERO, greater, magnitude
from sparklight._physics.wide cimport wrap_angle
from sparklight._state.region cimport edit_row
from sparklight._state.store cimport slot_of


cdef bint describe_joint(const Space* space, const JointRow* joint, Link* link) noexcept nogil:
    """Fills in the link that a row asks for. False if it does not name two different things that have a place."""
    cdef int64_t a = slot_of(space.entities, joint.a - 1) if joint.a else -1
    cdef int64_t b = slot_of(space.entities, joint.b - 1) if joint.b else -1
    if a < 0 or a == b or transform_of(space, a + 1) == NULL:
        return False
    if joint.b and (b < 0 or transform_of(space, b + 1) == NULL):
        return False
    # The second node moves relative to the first.
    link.nodes[0], link.nodes[1] = (a + 1, b + 1) if joint.b else (<int64_t>WORLD, a + 1)
    link.proxies[0] = link.proxies[1] = 0
    cdef bint is_plain = not (joint.has_limits or joint.has_motor or joint.has_spring or joint.effort != ZERO)
    link.color, link.kernel = joint.color, PIN_JOINT if joint.type == JOINT_REVOLUTE and is_plain else GENERAL_JOINT
    link.flags = 0 if joint.collide else KEEPS_APART
    if joint.effort != ZERO or (joint.has_motor and joint.motor_speed != ZERO and joint.motor_max_force > ZERO):
        link.flags |= KEEPS_AWAKE
    return True


cdef int link_joint(Space* space, uint32_t row, const Link* link) except -1 nogil:
    add_link(&space.graph, JOINTS, row, link)
    space.solids[joint_at(space, row).owner].joint_row = row + 1
    unsettle_parts(space, link.nodes[0])
    return unsettle_parts(space, link.nodes[1])


cdef int unlink_joint(Space* space, uint32_t row) except -1 nogil:
    cdef const Link* link = &space.graph.links[<int>JOINTS][row]
    remove_link(&space.graph, JOINTS, row)
    unsettle_parts(space, link.nodes[0])
    return unsettle_parts(space, link.nodes[1])


cdef inline void forget_loads(JointRow* joint) noexcept nogil:
    memset(joint.impulses, 0, sizeof(joint.impulses))
    joint.reaction_force, joint.reaction_torque = vec(ZERO, ZERO), ZERO


cdef int color_joint(Space* space, uint32_t row) except -1 nogil:
    """Gives a joint that has no link a colour and a link."""
    cdef JointRow* joint = <JointRow*>edit_row(space.joints, row)
    cdef Link link
    if not describe_joint(space, joint, &link):
        return 0
    joint.color = link.color = choose_color(&space.graph, link.nodes[0], link.nodes[1])
    if joint.color == NO_COLOR:
        forget_loads(joint)
    link_joint(space, row, &link)
    take_readings(space, row)
    return 0


cdef void fasten(Space* space, uint32_t row, const Link* link) noexcept nogil:
    """Ties the world's anchors and axis to the bodies as they lie now, which makes this the joint's zero."""
    cdef JointRow* joint = <JointRow*>edit_row(space.joints, row)
    cdef uint32_t first = link.nodes[0], second = link.nodes[1]
    cdef bint is_distance = joint.type == JOINT_DISTANCE
    if not joint.has_anchor:
        joint.anchor = space.poses[first if is_distance and joint.b else second].position
    cdef Vec start = joint.anchor, end = joint.anchor, axis = vec(ONE, ZERO)
    if is_distance:
        if not joint.has_anchor_b:
            joint.anchor_b = space.poses[second if joint.b else first].position
        start, end = (joint.anchor, joint.anchor_b) if joint.b else (joint.anchor_b, joint.anchor)
        if not joint.has_length:
            joint.length = length_of(minus(end, start))
    elif joint.type == JOINT_PRISMATIC or joint.type == JOINT_WHEEL:
        if not joint.has_axis:
            joint.axis = vec(ZERO, ONE) if joint.type == JOINT_WHEEL else axis
        # Scaled first, since the square of a very long or short axis is no float32.
        axis = unit(vec(joint.axis.x / greater(magnitude(joint.axis.x), magnitude(joint.axis.y)),
                        joint.axis.y / greater(magnitude(joint.axis.x), magnitude(joint.axis.y))))
    joint.local_anchors[0] = to_inner(space.poses[first], start)
    joint.local_anchors[1] = to_inner(space.poses[second], end)
    joint.local_axis = unturned(space.poses[first].turn, axis)
    joint.rest_angle, joint.last_angle = space.angles[second] - space.angles[first], ZERO
    forget_loads(joint)


cdef inline float spin_of(const Space* space, uint32_t node) noexcept nogil:
    return body_of(space, node).angular_velocity if space.graph.awake_index[node] else ZERO


cdef void take_readings(Space* space, uint32_t row) noexcept nogil:
    """Brings `position` and `speed` up to date, as a step does."""
    cdef JointRow* joint = <JointRow*>edit_row(space.joints, row)
    cdef const Link* link = &space.graph.links[<int>JOINTS][row]
    cdef uint32_t first = link.nodes[0], second = link.nodes[1]
    cdef Vec end = to_outer(space.poses[second], joint.local_anchors[1])
    cdef Vec gap = minus(end, to_outer(space.poses[first], joint.local_anchors[0]))
    cdef Vec axis = unit(gap) if joint.type == JOINT_DISTANCE else turned(space.poses[first].turn, joint.local_axis)
    if not magnitude(joint.last_angle) < <float>1e9:
        joint.last_angle = ZERO
    joint.last_angle += wrap_angle(space.angles[second] - space.angles[first] - joint.rest_angle - joint.last_angle)
    joint.position, joint.speed = joint.last_angle, spin_of(space, second) - spin_of(space, first)
    if joint.type != JOINT_REVOLUTE and joint.type != JOINT_WELD:
        joint.position = dot(gap, axis)
    if joint.type == JOINT_PRISMATIC or joint.type == JOINT_DISTANCE:
        joint.speed = dot(minus(velocity_at(space, second, end), velocity_at(space, first, end)), axis)
    if not magnitude(joint.speed) < <float>1e30:
        joint.speed = ZERO
