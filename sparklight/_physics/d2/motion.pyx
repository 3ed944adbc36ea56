"""Bodies on their way into the solver and out of it, and their falling asleep."""

from libc.stdint cimport uint8_t, uint32_t

from sparklight._physics.d2.bodies cimport refit_parts
from sparklight._physics.d2.rows cimport BODY_DYNAMIC, BodyRow
from sparklight._physics.d2.space cimport Mass, Scale, Stride, Workbench, body_of, capped, edit_body, stride_at
from sparklight._physics.d2.vectors cimport Vec, plus, scaled, vec
from sparklight._physics.graph cimport set_awake
from sparklight._physics.islands cimport find_resting
from sparklight._physics.numbers cimport ONE, ZERO, clamp
from sparklight._physics.solver cimport Solver
from sparklight._physics.threads cimport Share, run_task, share_end, share_start
from sparklight._state.memory cimport push, reserve


cdef enum:
    BODIES_A_SLICE = 128

cdef struct MoveJob:
    Space* space
    bint checks_sleep


cdef inline Stride stride_of(float x, float y, float angular) noexcept nogil:
    return Stride(vec(x, y), angular, ZERO)


cdef int load_share(void* context, Share share) except -1 nogil:
    cdef Space* space = <Space*>context
    cdef Solver* solver = &space.solver
    cdef Scale scale = space.scale
    cdef Vec gravity = scaled(space.settings.gravity, scale.substep), velocity
    cdef const BodyRow* body
    cdef const Mass* mass
    cdef Stride pull, drag, start
    cdef float spin
    cdef uint32_t i, node, count = space.graph.awake.count
    for i in range(share_start(share, count), share_end(share, count)):
        node = space.graph.awake.items[i]
        body, mass = body_of(space, node), &space.masses[node]
        velocity = capped(body.velocity, scale.max_speed)
        spin = ZERO if body.fixed_rotation else clamp(body.angular_velocity, -scale.max_spin, scale.max_spin)
        start = stride_of(velocity.x, velocity.y, spin)
        pull, drag = stride_of(ZERO, ZERO, ZERO), Stride(vec(ONE, ONE), ONE, ONE)
        if body.type == BODY_DYNAMIC:
            pull.linear = plus(scaled(gravity, body.gravity_scale),
                               scaled(body.force, mass.inverse_mass * scale.substep))
            pull.angular = body.torque * (mass.inverse_inertia * scale.substep)
            if body.linear_damping + body.angular_damping > ZERO:
                drag.linear.x = drag.linear.y = ONE / (ONE + scale.substep * body.linear_damping)
                drag.angular = ONE / (ONE + scale.substep * body.angular_damping)
        stride_at(solver.initial_velocities, i + 1)[0] = start
        stride_at(solver.pulls, i + 1)[0] = pull
        stride_at(solver.drags, i + 1)[0] = drag
        stride_at(solver.moves, i + 1)[0] = stride_of(ZERO, ZERO, ZERO)
        start = stride_of(start.linear.x * drag.linear.x + pull.linear.x,
                          start.linear.y * drag.linear.y + pull.linear.y,
                          start.angular * drag.angular + pull.angular)
        start.inverse_mass = mass.inverse_mass
        stride_at(solver.velocities, i + 1)[0] = start
        stride_at(solver.unconstrained, i + 1)[0] = start
    return 0


cdef int load_bodies(Space* space) except -1 nogil:
    """Fills the solver's rows, with the first substep's gravity, forces and damping applied."""
    reserve(&space.marks, &space.mark_capacity, space.graph.awake.count + 1, sizeof(uint8_t))
    return run_task(space.workers, load_share, space, space.graph.awake.count // BODIES_A_SLICE)


cdef int move_share(void* context, Share share) except -1 nogil:
    cdef const MoveJob* job = <MoveJob*>context
    cdef uint32_t count = job.space.graph.awake.count
    return job.space.kernels.move_awake(job.space, share_start(share, count), share_end(share, count), job.checks_sleep,
                                        share.worker)


cdef int move_bodies(Space* space, bint checks_sleep) except -1 nogil:
    """Writes the step's outcome to the state. Bodies that left the world, or the numbers, are listed as lost."""
    cdef MoveJob job = MoveJob(space, checks_sleep)
    cdef uint32_t worker, i
    cdef Workbench* bench
    for worker in range(space.workers):
        space.benches[worker].changed.count = space.benches[worker].closing.count = 0
    run_task(space.workers, move_share, &job, space.graph.awake.count // BODIES_A_SLICE)
    for worker in range(space.workers):
        bench = &space.benches[worker]
        for i in range(bench.changed.count):
            refit_parts(space, bench.changed.items[i], False)
        for i in range(bench.closing.count):
            push(&space.lost, bench.closing.items[i])
    return 0


cdef int rest_idle_islands(Space* space) except -1 nogil:
    """Follows `move_bodies`, which marked the idle."""
    cdef uint32_t i
    cdef uint8_t any_is_idle = False
    cdef BodyRow* body
    for i in range(1, space.graph.awake.count + 1):
        any_is_idle |= space.marks[i]
    if not any_is_idle:
        return 0
    find_resting(&space.graph, space.marks, &space.spare, &space.nodes)
    for i in range(space.nodes.count):
        body = edit_body(space, space.nodes.items[i])
        body.awake, body.velocity, body.angular_velocity = False, vec(ZERO, ZERO), ZERO
        set_awake(&space.graph, space.nodes.items[i], False)
    return 0
