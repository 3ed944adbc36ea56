"""Stops a fast body where its path first meets something, by conservative advancement.

It stops a little inside, so that the next step finds a contact there, and keeps its velocity for that contact.
"""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from sparklight._physics.broad_phase cimport Proxy, may_touch, pair_key, part_key, unsettle
from sparklight._physics.d2.angles cimport turn_of
from sparklight._physics.d2.distance cimport Gap, gap_along, gap_between
from sparklight._physics.d2.geometry cimport Convex, bound
from sparklight._physics.d2.manifolds cimport Manifold, collide
from sparklight._physics.d2.narrow_phase cimport goes_first
from sparklight._physics.d2.space cimport Impact, Stride, Workbench, body_of, is_set, stride_at
from sparklight._physics.d2.surfaces cimport one_way_lets_through, smooth_seams
from sparklight._physics.d2.vectors cimport (
    Pose,
    Vec,
    dot,
    left_of,
    length_of,
    minus,
    moved,
    plus,
    scaled,
    seen_from,
    turned,
    vec,
)
from sparklight._physics.graph cimport DYNAMIC, KINEMATIC
from sparklight._physics.ledger cimport Touch, add_touch, announce, open_contact, sort_touches, touch_at, touch_count
from sparklight._physics.numbers cimport ONE, QUARTER, VAST, ZERO, greater, lesser, magnitude
from sparklight._physics.threads cimport Share, run_task, share_end, share_start
from sparklight._physics.tree cimport Box, boxes_overlap, include_box, pad_box, tree_query
from sparklight._physics.tuning cimport FAST_SHARE
from sparklight._physics.wide cimport wrap_angle
from sparklight._state.keymap cimport map_get
from sparklight._state.memory cimport IndexList, push, reserve
from sparklight._state.store cimport EventRow


cdef enum:
    MAX_ADVANCES = 32
    BODIES_A_SLICE = 512
    SWEEPS_A_SLICE = 32

cdef struct Path:
    # A part's way through the step.
    const Convex* shape
    Pose start
    Vec center  # What it turns about, in its own frame.
    Stride move
    float turning  # The most that turning moves a corner.

cdef struct SweepJob:
    Space* space
    bint bullets  # Which bodies to sweep: bullets come second, since they meet the others where those stopped.
    float travels[2]


cdef inline Path path_of(const Space* space, uint32_t proxy) noexcept nogil:
    cdef uint32_t node = space.broad.proxies[proxy].node
    cdef Path path
    path.shape, path.start, path.center = space.parts[proxy].shape, space.poses[node], space.masses[node].center
    path.move = stride_at(space.solver.moves, space.graph.awake_index[node])[0]
    path.turning = magnitude(path.move.angular) * (path.shape.outer + length_of(path.center))
    return path


cdef inline Pose pose_at(const Path* path, float time) noexcept nogil:
    cdef Pose pose = path.start
    if path.move.angular != ZERO:
        pose.turn = turned(turn_of(wrap_angle(path.move.angular * time)), pose.turn)
        pose.position = plus(pose.position, turned(minus(path.start.turn, pose.turn), path.center))
    pose.position = moved(pose.position, path.move.linear, time)
    return pose


cdef inline Box swept_box(const Space* space, uint32_t proxy, const Path* path) noexcept nogil:
    cdef Box box = bound(path.shape, pose_at(path, ONE), ZERO)
    include_box(&box, &space.broad.proxies[proxy].tight)
    pad_box(&box, path.turning * lesser(magnitude(path.move.angular) * QUARTER, ONE))  # A corner's arc bulges.
    return box


cdef float time_of_impact(const Space* space, const Path* target, const Path* mover, bint is_sensor,
                          Gap* gap, float* floor) noexcept nogil:
    """When the mover is a little way into the target, or 1 if it would end no deeper than `floor` in any case."""
    cdef float slop = space.scale.slop, inner = greater(mover.shape.inner, slop), time = ZERO, goal = ZERO, rate, last
    cdef Pose end = seen_from(pose_at(target, ONE), pose_at(mover, ONE)), frame
    cdef Vec relative = minus(mover.move.linear, target.move.linear)
    cdef float turning = mover.turning + target.turning
    cdef int advance
    for advance in range(MAX_ADVANCES):
        frame = pose_at(target, time)
        gap[0] = gap_between(target.shape, mover.shape, seen_from(frame, pose_at(mover, time)))
        if advance == 0:
            if gap.distance < (ZERO if is_sensor else -inner):  # Too deep to tell which side it came from.
                return ONE
            floor[0] = ZERO
            if not is_sensor:  # Whatever happens, its centre stays outside.
                goal = greater(lesser(gap.distance, ZERO) - lesser(slop, inner * QUARTER), -inner * <float>0.75)
                floor[0] = greater(goal - inner * FAST_SHARE, -inner * <float>0.75)
        last = gap_along(target.shape, mover.shape, end, gap.normal)
        if last >= floor[0] or last >= gap.distance:
            return ONE
        if gap.distance <= goal + lesser(slop, inner * QUARTER) * QUARTER:
            break
        rate = turning - dot(relative, turned(frame.turn, gap.normal))
        if not gap.distance - goal < rate * (ONE - time):
            return ONE
        time += (gap.distance - goal) / rate
    return time


cdef int is_real(const Space* space, uint32_t a, uint32_t b, const Path* target, const Path* mover, float time,
                 float floor, Vec* normal, IndexList* scratch) except -1 nogil:
    """Whether seams and one-way sides let a hit stand. If so, gives its normal in the world."""
    cdef Pose frame = pose_at(target, time), b_in_a = seen_from(frame, pose_at(mover, time))
    cdef Manifold manifold
    collide(target.shape, mover.shape, b_in_a, space.scale.slop, VAST, &manifold)
    if not manifold.count:
        return False
    if space.broad.proxies[a].is_static or space.solids[space.broad.proxies[a].node].part_count > 1:
        if manifold.count == 2 and greater(manifold.separations[0], manifold.separations[1]) > space.scale.reach:
            if manifold.separations[1] < manifold.separations[0]:
                manifold.points[0], manifold.separations[0] = manifold.points[1], manifold.separations[1]
            manifold.count = 1
        smooth_seams(space, a, b, b_in_a, &manifold, scratch)
        if not manifold.count or gap_along(target.shape, mover.shape, seen_from(pose_at(target, ONE), pose_at(mover, ONE)),
                                           manifold.normal) >= floor:
            return False
    normal[0] = turned(frame.turn, manifold.normal)
    if is_set(space.parts[a].up) or is_set(space.parts[b].up):
        if not map_get(&space.broad.contact_rows, pair_key(a, b)):  # It must not have been on its way through.
            return not one_way_lets_through(space, a, b, b_in_a, &manifold, space.scale.slop, True)
    return True


cdef inline Vec move_at(const Path* path, float time, Vec local_point) noexcept nogil:
    return moved(path.move.linear, left_of(turned(pose_at(path, time).turn, minus(local_point, path.center))),
                 path.move.angular)


cdef int find_targets(const SweepJob* job, uint32_t proxy, const Path* mover, IndexList* found) except -1 nogil:
    """Lists the parts that may cross this one's path. The test is on the state alone."""
    cdef const Space* space = job.space
    cdef const Proxy* proxies = space.broad.proxies
    cdef Box box = swept_box(space, proxy, mover), wider = box, other_box
    cdef bint meets_all = job.bullets or proxies[proxy].is_sensor
    cdef uint32_t i, other, kept = 0
    cdef Path path
    found.count = 0
    tree_query(&space.broad.trees[1], &box, found)
    if meets_all or space.kinematic_count:
        pad_box(&wider, job.travels[meets_all])
        tree_query(&space.broad.trees[0], &wider, found)
    for i in range(found.count):
        other = found.items[i]
        if space.graph.nodes[proxies[other].node].motion == DYNAMIC and not meets_all:
            continue
        other_box = proxies[other].tight
        if space.graph.awake_index[proxies[other].node] and boxes_overlap(&other_box, &wider):
            path = path_of(space, other)
            other_box = swept_box(space, other, &path)
        if boxes_overlap(&other_box, &box) and may_touch(&space.broad, proxy, other):
            found.items[kept] = other
            kept += 1
    found.count = kept
    return 0


cdef inline bint is_swept_too(const SweepJob* job, uint32_t node) noexcept nogil:
    cdef const Space* space = job.space
    return (space.graph.nodes[node].motion == DYNAMIC and space.graph.awake_index[node]
            and space.marks[space.graph.awake_index[node]] and body_of(space, node).bullet)


cdef int sweep(const SweepJob* job, Impact* impact, uint32_t worker) except -1 nogil:
    """Finds a body's first hit, and then the sensors that it meets before that."""
    cdef Space* space = job.space
    cdef Workbench* bench = &space.benches[worker]
    cdef IndexList* targets = &space.broad.scratch[worker].found
    cdef const Proxy* proxies = space.broad.proxies
    cdef uint32_t node = space.graph.awake.items[impact.index - 1], proxy = space.solids[node].first_proxy, i, other
    cdef uint64_t key, first_key = 0
    cdef Path mover, target
    cdef float time, floor
    cdef bint is_sensor
    cdef Gap gap
    cdef Vec normal
    bench.closing.count = 0
    while proxy:
        mover = path_of(space, proxy)
        targets.count = 0
        if proxies[proxy].is_enabled:
            find_targets(job, proxy, &mover, targets)
        for i in range(targets.count):
            other = targets.items[i]
            is_sensor = proxies[proxy].is_sensor or proxies[other].is_sensor
            if not is_sensor and space.graph.nodes[node].motion != DYNAMIC:
                continue
            target, key = path_of(space, other), part_key(proxies[other].node, proxies[other].part)
            time = time_of_impact(space, &target, &mover, is_sensor, &gap, &floor)
            if is_sensor:
                if time < ONE:
                    add_touch(&bench.closing, other, proxy, (<uint32_t*>&time)[0])
            elif (time < impact.time or (time == impact.time and key < first_key)) and is_real(
                space, other, proxy, &target, &mover, time, floor, &normal, &bench.found
            ):
                impact.time, first_key = time, key
                impact.carry = scaled(normal, dot(move_at(&target, time, gap.point), normal) * (ONE - time))
                if is_swept_too(job, proxies[other].node):  # It stops at the same place.
                    impact.carry = vec(ZERO, ZERO)
        proxy = proxies[proxy].next
    cdef Touch touch
    for i in range(touch_count(&bench.closing)):
        touch = touch_at(&bench.closing, i)
        if (<float*>&touch.tag)[0] < impact.time:
            if goes_first(space, touch.a, touch.b):
                add_touch(&bench.opening, touch.a, touch.b, 0)
            else:
                add_touch(&bench.opening, touch.b, touch.a, 0)
    return 0


cdef int sweep_share(void* context, Share share) except -1 nogil:
    cdef const SweepJob* job = <SweepJob*>context
    cdef Space* space = job.space
    cdef uint32_t i
    for i in range(share_start(share, space.nodes.count), share_end(share, space.nodes.count)):
        space.impacts[i] = Impact(space.nodes.items[i], ONE, vec(ZERO, ZERO))
        sweep(job, &space.impacts[i], share.worker)
    return 0


cdef int sweep_listed(SweepJob* job) except -1 nogil:
    cdef Space* space = job.space
    cdef const Impact* impact
    cdef Stride* move
    cdef Stride* velocity
    cdef uint32_t i
    reserve(&space.impacts, &space.impact_capacity, space.nodes.count, sizeof(Impact))
    run_task(space.workers, sweep_share, job, space.nodes.count // SWEEPS_A_SLICE)
    for i in range(space.nodes.count):
        impact = &space.impacts[i]
        if impact.time < ONE:
            move, velocity = stride_at(space.solver.moves, impact.index), stride_at(space.solver.velocities, impact.index)
            move.linear, move.angular = moved(impact.carry, move.linear, impact.time), move.angular * impact.time
            # Gravity did no work on the part of the way that was cut off.
            velocity.linear = moved(velocity.linear, stride_at(space.solver.pulls, impact.index).linear,
                                    (impact.time - ONE) * <float>space.solver.substeps)
    return 0


cdef inline float travel_of(const Space* space, uint32_t index) noexcept nogil:
    cdef const Stride* move = stride_at(space.solver.moves, index)
    return length_of(move.linear) + magnitude(move.angular) * space.solids[space.graph.awake.items[index - 1]].core


cdef int measure_share(void* context, Share share) except -1 nogil:
    """Holds each move to the speed limit, and lists the fast bodies."""
    cdef Space* space = <Space*>context
    cdef Workbench* bench = &space.benches[share.worker]
    cdef uint32_t index, node, count = space.graph.awake.count
    cdef float travel, distance, limit = space.scale.max_speed * space.scale.step, longest = bench.longest_travel[1]
    cdef Stride* move
    for index in range(share_start(share, count) + 1, share_end(share, count) + 1):
        node, travel = space.graph.awake.items[index - 1], travel_of(space, index)
        if not travel <= limit:
            if not travel < VAST:  # It is about to be frozen, and nothing may sweep against its path.
                stride_at(space.solver.velocities, index).angular = VAST
                memset(stride_at(space.solver.moves, index), 0, sizeof(Stride))
                continue
            move = stride_at(space.solver.moves, index)
            distance = length_of(move.linear)
            move.linear = scaled(move.linear, limit / greater(distance, limit))
            travel = travel_of(space, index)
        longest = greater(longest, travel)
        if space.kinematic_count and space.graph.nodes[node].motion == KINEMATIC:
            bench.longest_travel[0] = greater(bench.longest_travel[0], travel)
        if travel > FAST_SHARE * space.solids[node].inner:
            push(&bench.changed, index)
    bench.longest_travel[1] = longest
    return 0


cdef int mark_threatened(Space* space, uint32_t index) except -1 nogil:
    """A fast kinematic body can pass through a slow one, so those in its way are swept too."""
    cdef uint32_t proxy = space.solids[space.graph.awake.items[index - 1]].first_proxy, i
    cdef IndexList* found = &space.benches[0].found
    cdef float travel = travel_of(space, index)
    cdef const Proxy* other
    cdef Path path
    cdef Box box
    while proxy:
        path = path_of(space, proxy)
        box, found.count = swept_box(space, proxy, &path), 0
        tree_query(&space.broad.trees[0], &box, found)
        for i in range(found.count):
            other = &space.broad.proxies[found.items[i]]
            if (space.graph.nodes[other.node].motion == DYNAMIC and boxes_overlap(&other.tight, &box)
                    and travel > FAST_SHARE * space.solids[other.node].inner
                    and may_touch(&space.broad, proxy, found.items[i])):
                space.marks[space.graph.awake_index[other.node]] = True
        proxy = space.broad.proxies[proxy].next
    return 0


cdef int open_crossed_sensors(Space* space) except -1 nogil:
    """A sensor that was crossed within the step is entered now, and left in the next step."""
    cdef IndexList* touches = &space.benches[0].opening
    cdef uint32_t worker, i
    cdef EventRow* event
    cdef Touch touch
    for worker in range(1, space.workers):
        for i in range(space.benches[worker].opening.count):
            push(touches, space.benches[worker].opening.items[i])
    sort_touches(&space.ledger, touches)
    for i in range(touch_count(touches)):
        touch = touch_at(touches, i)
        if not map_get(&space.broad.contact_rows, pair_key(touch.a, touch.b)):
            announce(&space.ledger, open_contact(&space.ledger, touch.a, touch.b, 0, 0), &event)
            unsettle(&space.broad, touch.b)
    return 0


cdef int sweep_fast_bodies(Space* space) except -1 nogil:
    """Shortens the solver's moves. Poses and boxes are still those of the step's start."""
    cdef SweepJob job
    cdef Workbench* bench
    cdef uint32_t worker, i, index, fast_count = 0, count = space.graph.awake.count
    job.space, job.travels[0], job.travels[1] = space, ZERO, ZERO
    for worker in range(space.workers):
        bench = &space.benches[worker]
        bench.changed.count = bench.opening.count = 0
        bench.longest_travel[0] = bench.longest_travel[1] = ZERO
    run_task(space.workers, measure_share, space, count // BODIES_A_SLICE)
    for worker in range(space.workers):
        fast_count += space.benches[worker].changed.count
    if not fast_count:
        return 0

    memset(space.marks, 0, count + 1)
    for worker in range(space.workers):
        bench = &space.benches[worker]
        for i in range(2):
            job.travels[i] = greater(job.travels[i], bench.longest_travel[i])
        for i in range(bench.changed.count):
            index = bench.changed.items[i]
            space.marks[index] = True
            if space.graph.nodes[space.graph.awake.items[index - 1]].motion == KINEMATIC:
                mark_threatened(space, index)
    for i in range(2):
        job.bullets, space.nodes.count = i, 0
        for index in range(1, count + 1):
            if space.marks[index] and body_of(space, space.graph.awake.items[index - 1]).bullet == job.bullets:
                push(&space.nodes, index)
        sweep_listed(&job)
    return open_crossed_sensors(space)
