# A kinematic body whose Transform is animated gets there by velocity, so that it carries and pushes what it touches.
#
# The velocity lasts from before the systems until the animations have played, which then write the exact pose.

cdef enum:
    KINEMATIC = 1  # Among the choices of a Body's type.
    SPIN = 3  # In place of an axis.


cdef inline int64_t steerable_slot(Run run, Target target, uint32_t owner) except -2:
    """The slot of the kinematic body whose pose it is, or −1."""
    if not target.is_pose:
        return -1
    cdef int64_t slot = owner if target.entity is None else run.core.find(target.entity)
    cdef uint32_t found = find_row(run.cache.bodies.rows, slot) if slot >= 0 else 0
    if not found or row_data(run.cache.bodies, found)[run.cache.body_type.offset] != KINEMATIC:
        return -1
    return -1 if find_row(run.cache.characters.rows, slot) else slot


cdef inline double within_lap(Stretch* stretch, double period) noexcept:
    """Cuts a step short at the end of a lap, where values may jump. Returns the share of the step that is left."""
    cdef double whole = stretch.end - stretch.start
    if stretch.end < 0 and stretch.start == 0:
        stretch.start, stretch.end = period, period + stretch.end
    stretch.end = clamped(stretch.end, 0, period)
    return (stretch.end - stretch.start) / whole if stretch.end != stretch.start else 1


cdef int steer_body(Run run, Target target, uint32_t slot, Value before, Value after, double share) except -1:
    """Makes it move as from one value to the other in this share of a step."""
    cdef double rate = run.step_hz / share, sine
    cdef uint32_t i
    cdef Value turn
    if not memcmp(before.parts, after.parts, sizeof(before.parts)):
        return 0
    if target.way == STRAIGHT:
        for i in range(target.count):
            set_motion(run, slot, target.first + i, 0, (after.parts[i] - before.parts[i]) * rate)
            note_steered(run, slot, target.first + i)
    elif target.way == ANGLE:
        set_motion(run, slot, SPIN, 0, wrap_angle(after.parts[0] - before.parts[0]) * rate)
        note_steered(run, slot, SPIN)
    else:
        before.parts[3] = -before.parts[3]
        turn = product(unit(after), unit(before))
        sine = c_sqrt(turn.parts[0] * turn.parts[0] + turn.parts[1] * turn.parts[1] + turn.parts[2] * turn.parts[2])
        rate *= 2 * c_atan2(sine, abs(turn.parts[3])) / sine if sine > 0 else 0
        for i in range(3):
            set_motion(run, slot, SPIN, i, turn.parts[i] * (-rate if turn.parts[3] < 0 else rate))
        note_steered(run, slot, SPIN)
    run.core.physics.edited(slot, WAKE)
    return 0


cdef void set_motion(Run run, uint32_t slot, uint32_t axis, uint32_t spin_axis, double speed) noexcept:
    cdef uint8_t* body = edit_data(run.cache.bodies, find_row(run.cache.bodies.rows, slot))
    cdef float* motion = <float*>(body + (run.cache.spin.offset if axis == SPIN else run.cache.velocity.offset))
    motion[spin_axis if axis == SPIN else axis] = <float>clamped(speed, -1e15, 1e15)


cdef int note_steered(Run run, uint32_t slot, uint32_t axis) except -1:
    set_count(&run.cache.steered.rows, run.cache.steered.rows.count + 1)
    cdef SteeredRow* row = <SteeredRow*>edit_row(&run.cache.steered.rows, run.cache.steered.rows.count - 1)
    row.entity, row.axis = id_of(&run.core.store.entities.rows, slot) + 1, axis
    return 0


cdef int halt_steered(Run run) except -1:
    """Takes the velocities back, so that a body whose animation is gone does not fly on."""
    cdef const SteeredRow* row
    cdef uint32_t index, i
    cdef int64_t slot
    if not run.cache.steered.rows.count:
        return 0
    for index in range(run.cache.steered.rows.count):
        row = <const SteeredRow*>row_at(&run.cache.steered.rows, index)
        slot = slot_of(&run.core.store.entities.rows, row.entity - 1)
        if slot >= 0 and run.cache.bodies.has(slot) and (row.axis == SPIN or row.axis < run.cache.velocity.count):
            for i in range(run.cache.spin.count if row.axis == SPIN else 1):
                set_motion(run, slot, row.axis, i, 0)
            run.core.physics.edited(slot, WAKE)
    return set_count(&run.cache.steered.rows, 0)
