"""When two moving parts meet. Each round finds the axis that parts them, and moves on to when that one closes."""

from sparklight._physics.broad_phase cimport pair_key
from sparklight._physics.d2.distance cimport gap_along, gap_between
from sparklight._physics.d2.manifolds cimport Manifold, collide
from sparklight._physics.d2.space cimport is_set
from sparklight._physics.d2.surfaces cimport one_way_lets_through, smooth_seams
from sparklight._physics.d2.vectors cimport seen_from
from sparklight._physics.numbers cimport HALF, greater
from sparklight._physics.tuning cimport FAST_SHARE
from sparklight._state.keymap cimport map_get


cdef extern from * nogil:
    const float DEEPEST_SHARE "0.75f"  # Of the mover's inner radius. Whatever happens, its centre stays outside.

cdef enum:
    MAX_AXES = 12
    MAX_REFINEMENTS = 24


cdef inline Pose relative_at(const Path* target, const Path* mover, float time) noexcept nogil:
    return seen_from(pose_at(target, time), pose_at(mover, time))


cdef float close_axis(const Path* target, const Path* mover, const Meeting* meeting, float last, float goal,
                      float tolerance) noexcept nogil:
    """When the room along the meeting's axis has shrunk to the goal, by false position and halving in turn."""
    cdef float early = meeting.time, late = ONE, early_room = meeting.gap.distance - goal, late_room = last - goal
    cdef float time, room
    cdef int attempt
    for attempt in range(MAX_REFINEMENTS):
        time = early + (late - early) * (HALF if attempt % 3 == 2 else early_room / (early_room - late_room))
        room = gap_along(target.shape, mover.shape, relative_at(target, mover, time), meeting.gap.normal) - goal
        if magnitude(room) <= tolerance:
            return time
        if room > ZERO:
            early, early_room = time, room
        else:
            late, late_room = time, room
    return early


cdef bint find_meeting(const Space* space, const Path* target, const Path* mover, bint is_sensor, float latest,
                       Meeting* meeting) noexcept nogil:
    """Finds when the mover is a little way into the target, unless that is after `latest`."""
    cdef float inner = greater(mover.shape.inner, space.scale.slop), depth = lesser(space.scale.slop, inner * QUARTER)
    cdef float tolerance = depth * QUARTER, goal = -tolerance, last
    cdef Pose end = relative_at(target, mover, ONE)
    cdef int _
    meeting.time, meeting.floor = ZERO, -depth
    meeting.gap = gap_between(target.shape, mover.shape, seen_from(target.start, mover.start))
    if meeting.gap.distance < (ZERO if is_sensor else -inner):  # Too deep to tell which side it came from.
        return False
    if not is_sensor:
        goal = greater(lesser(meeting.gap.distance, ZERO) - depth, -inner * DEEPEST_SHARE)
        meeting.floor = greater(goal - inner * FAST_SHARE, -inner * DEEPEST_SHARE)
    for _ in range(MAX_AXES):
        last = gap_along(target.shape, mover.shape, end, meeting.gap.normal)
        if not (last < meeting.floor and last < meeting.gap.distance):
            return False
        if meeting.gap.distance <= goal + tolerance * <float>1.5:
            break
        meeting.time = close_axis(target, mover, meeting, last, goal, tolerance)
        if not meeting.time <= latest:
            return False
        meeting.gap = gap_between(target.shape, mover.shape, relative_at(target, mover, meeting.time))
    return True


cdef int is_real(const Space* space, uint32_t a, uint32_t b, const Path* target, const Path* mover,
                 const Meeting* meeting, Vec* normal, IndexList* scratch) except -1 nogil:
    """Whether seams and one-way sides let a meeting stand. If so, gives its normal in the world."""
    cdef Pose b_in_a = relative_at(target, mover, meeting.time)
    cdef Manifold manifold
    collide(target.shape, mover.shape, b_in_a, space.scale.slop, space.scale.reach, &manifold)
    if not manifold.count:  # The rounds ran out short of the goal, and it is safer to stop there than to go on.
        normal[0] = turned(pose_at(target, meeting.time).turn, meeting.gap.normal)
        return True
    if space.broad.proxies[a].is_static or space.solids[space.broad.proxies[a].node].part_count > 1:
        smooth_seams(space, a, b, b_in_a, &manifold, scratch)
        if not manifold.count:
            return False
        if gap_along(target.shape, mover.shape, relative_at(target, mover, ONE), manifold.normal) >= meeting.floor:
            return False
    normal[0] = turned(pose_at(target, meeting.time).turn, manifold.normal)
    if is_set(space.parts[a].up) or is_set(space.parts[b].up):
        if not map_get(&space.broad.contact_rows, pair_key(a, b)):  # It must not have been on its way through.
            return not one_way_lets_through(space, a, b, b_in_a, &manifold, space.scale.slop, True)
    return True
