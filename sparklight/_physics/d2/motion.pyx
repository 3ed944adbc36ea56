"""Bodies on their way into the solver and out of it, and their falling asleep."""

from libc.stdint cimport uint8_t, uint32_t

from sparklight._physics.broad_phase cimport Proxy
from sparklight._physics.d2.angles cimport turn_of
from sparklight._physics.d2.bodies cimport refit_parts
from sparklight._physics.d2.geometry cimport bound
from sparklight._physics.d2.rows cimport BODY_DYNAMIC, BodyRow, TransformRow
from sparklight._physics.d2.space cimport Mass, Scale, Stride, Workbench, body_of, edit_body, is_set, stride_at
from sparklight._physics.d2.vectors cimport Pose, Vec, dot, length_of, minus, plus, scaled, turned, vec
from sparklight._physics.graph cimport set_awake
from sparklight._physics.islands cimport find_resting
from sparklight._physics.numbers cimport HALF, ONE, PI, VAST, ZERO, clamp, greater, magnitude
from sparklight._physics.solver cimport Solver
from sparklight._physics.threads cimport Share, run_task, share_end, share_start
from sparklight._physics.tree cimport box_contains
from sparklight._physics.wide cimport wrap_angle
from sparklight._state.memory cimport push, reserve
from sparklight._state.region cimport edit_row, find_row


cdef enum:
    BODIES_A_SLICE = 128

cdef struct MoveJob:
    Space* space
    bint checks_sleep


cdef inline Vec capped(Vec velocity, float limit) noexcept nogil:
    if not dot(velocity, velocity) > limit * limit:
        return velocity
    velocity = scaled(velocity, ONE / greater(magnitude(velocity.x), magnitude(velocity.y)))  # Its square may overflow.
    return scaled(velocity, limit / length_of(velocity))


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
    cdef uint32_t i, node, count = space.graph.awake.count
    for i in range(share_start(share, count), share_end(share, count)):
        node = space.graph.awake.items[i]
        body, mass = body_of(space, node), &space.masses[node]
        velocity = capped(body.velocity, scale.max_speed)
        start = stride_of(velocity.x, velocity.y,
                          ZERO if body.fixed_rotation else clamp(body.angular_velocity, -scale.max_spin, scale.max_spin))
        pull, drag = stride_of(ZERO, ZERO, ZERO), stride_of(ONE, ONE, ONE)
        if body.type == BODY_DYNAMIC:
            pull.linear = plus(scaled(gravity, body.gravity_scale), scaled(body.force, mass.inverse_mass * scale.substep))
            pull.angular = body.torque * (mass.inverse_inertia * scale.substep)
            if body.linear_damping + body.angular_damping > ZERO:
                drag.linear.x = drag.linear.y = ONE / (ONE + scale.substep * body.linear_damping)
                drag.angular = ONE / (ONE + scale.substep * body.angular_damping)
        stride_at(solver.initial_velocities, i + 1)[0] = start
        stride_at(solver.pulls, i + 1)[0] = pull
        stride_at(solver.drags, i + 1)[0] = drag
        stride_at(solver.moves, i + 1)[0] = stride_of(ZERO, ZERO, ZERO)
        start = stride_of(start.linear.x * drag.linear.x + pull.linear.x, start.linear.y * drag.linear.y + pull.linear.y,
                          start.angular * drag.angular + pull.angular)
        stride_at(solver.velocities, i + 1)[0] = start
        stride_at(solver.unconstrained, i + 1)[0] = start
    return 0


cdef int load_bodies(Space* space) except -1 nogil:
    """Fills the solver's rows, with the first substep's gravity, forces and damping applied."""
    reserve(&space.marks, &space.mark_capacity, space.graph.awake.count + 1, sizeof(uint8_t))
    return run_task(space.workers, load_share, space, space.graph.awake.count // BODIES_A_SLICE)


cdef inline bint is_idle(const Space* space, uint32_t node, const BodyRow* body, Stride move) noexcept nogil:
    """The move counts too, since being pushed out of an overlap leaves no velocity."""
    cdef float outer = space.solids[node].outer, limit = space.scale.sleep_speed
    if body.type != BODY_DYNAMIC:
        return not is_set(body.velocity) and body.angular_velocity == ZERO
    return (length_of(body.velocity) + magnitude(body.angular_velocity) * outer < limit
            and (length_of(move.linear) + magnitude(move.angular) * outer) * HALF < limit * space.scale.step)


cdef inline int move_body(Space* space, uint32_t index, Workbench* bench) except -1 nogil:
    cdef uint32_t node = space.graph.awake.items[index - 1], proxy = space.solids[node].first_proxy
    cdef Stride velocity = stride_at(space.solver.velocities, index)[0], move = stride_at(space.solver.moves, index)[0]
    cdef TransformRow* transform = <TransformRow*>edit_row(space.transforms, find_row(space.transforms, node - 1) - 1)
    cdef BodyRow* body = edit_body(space, node)
    cdef float angle = transform.rotation + move.angular
    cdef Vec center = space.masses[node].center
    cdef Pose pose
    cdef Proxy* part
    cdef bint has_left = False
    if magnitude(angle) > PI:
        angle = clamp(wrap_angle(angle), -PI, PI)
    pose.turn = turn_of(angle)
    if is_set(center):
        move.linear = plus(move.linear, turned(minus(space.poses[node].turn, pose.turn), center))
    pose.position = plus(transform.position, move.linear)
    body.force, body.torque = vec(ZERO, ZERO), ZERO
    # Written so that a NaN fails.
    if not (magnitude(pose.position.x) <= space.scale.world_radius and magnitude(pose.position.y) <= space.scale.world_radius
            and magnitude(velocity.linear.x) + magnitude(velocity.linear.y) + magnitude(velocity.angular)
            + magnitude(move.angular) < VAST):
        return push(&bench.closing, node)
    transform.position, transform.rotation = pose.position, angle
    space.poses[node], space.angles[node] = pose, angle
    body.velocity = capped(velocity.linear, space.scale.max_speed)
    body.angular_velocity = clamp(velocity.angular, -space.scale.max_spin, space.scale.max_spin)
    while proxy:
        part = &space.broad.proxies[proxy]
        part.tight = bound(space.parts[proxy].shape, pose, space.scale.reach * HALF)
        has_left |= not box_contains(&part.fat, &part.tight)
        proxy = part.next
    return push(&bench.changed, node) if has_left else 0


cdef int move_share(void* context, Share share) except -1 nogil:
    cdef Space* space = (<MoveJob*>context).space
    cdef bint checks_sleep = (<MoveJob*>context).checks_sleep
    cdef uint32_t index, node, count = space.graph.awake.count
    cdef BodyRow* body
    for index in range(share_start(share, count) + 1, share_end(share, count) + 1):
        move_body(space, index, &space.benches[share.worker])
        if not space.settings.sleep:
            continue
        node = space.graph.awake.items[index - 1]
        body = body_of(space, node)
        if checks_sleep or body.idle_checks:
            if not is_idle(space, node, body, stride_at(space.solver.moves, index)[0]):
                body.idle_checks = 0
            elif checks_sleep and body.idle_checks < space.scale.checks_to_sleep:
                body.idle_checks += 1
        space.marks[index] = body.idle_checks >= space.scale.checks_to_sleep
    return 0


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
