"""Ray casts, shape casts and overlaps. They read the state and never change it. Ties go by entity, then part."""

from sparklight._physics.broad_phase cimport Proxy, part_key
from sparklight._physics.d2.distance cimport Gap, cast_at, gap_between, gap_to_point
from sparklight._physics.d2.geometry cimport Convex, bound
from sparklight._physics.d2.vectors cimport dot, moved, seen_from, to_inner, to_outer, turned, unturned
from sparklight._physics.numbers cimport HALF, ONE, TINY, ZERO, greater, magnitude
from sparklight._physics.tree cimport Box, Ray, RayVisitor, boxes_overlap, ray_entry, tree_cast, tree_query, tree_tidy
from sparklight._state.memory cimport push


cdef extern from * nogil:
    const float TOUCH_SHARE "0.02f"  # Of the slop. A cast shape stops this near.

cdef enum:
    MAX_ADVANCES = 40

cdef struct Cast:
    Space* space
    const Filter* only
    Pose start
    Vec direction
    const Convex* shape  # NULL for a ray.
    Hit* nearest
    IndexList* every_hit  # If given, it gets each Hit, and none cuts the ray short.


cdef inline bint passes(const Filter* only, const Proxy* proxy) noexcept nogil:
    cdef uint32_t i
    if not proxy.layer & only.mask or (proxy.is_sensor and not only.sensors):
        return False
    for i in range(only.ignored.count):
        if only.ignored.items[i] == proxy.node:
            return False
    return True


cdef int record(Cast* cast, Ray* ray, Hit hit) except -1 nogil:
    cdef const Proxy* proxies = cast.space.broad.proxies
    cdef Hit* nearest = cast.nearest
    cdef uint32_t i
    if cast.every_hit != NULL:
        for i in range(sizeof(Hit) // sizeof(uint32_t)):
            push(cast.every_hit, (<uint32_t*>&hit)[i])
    elif not nearest.proxy or hit.distance < nearest.distance or (
        hit.distance == nearest.distance and part_key(proxies[hit.proxy].node, proxies[hit.proxy].part)
        < part_key(proxies[nearest.proxy].node, proxies[nearest.proxy].part)
    ):
        nearest[0], ray.limit = hit, hit.distance
    return 0


cdef bint collider_contains(const Space* space, uint32_t proxy, Vec point) noexcept nogil:
    """Whether another part of the same concave polygon holds a point of its body's frame."""
    cdef const Proxy* proxies = space.broad.proxies
    cdef uint32_t other = space.solids[proxies[proxy].node].first_proxy
    while other and proxies[other].collider <= proxies[proxy].collider:
        if (other != proxy and proxies[other].collider == proxies[proxy].collider
                and gap_to_point(space.parts[other].shape, point).distance < ZERO):
            return True
        other = proxies[other].next
    return False


cdef int visit_with_ray(void* context, Ray* ray, uint32_t proxy) except -1 nogil:
    cdef Cast* cast = <Cast*>context
    cdef const Space* space = cast.space
    cdef const Proxy* target = &space.broad.proxies[proxy]
    cdef float entry = ray_entry(ray, &target.tight)
    if entry < ZERO or not passes(cast.only, target):
        return 0
    cdef Pose pose = space.poses[target.node]
    cdef Vec origin = to_inner(pose, cast.start.position)
    cdef const Convex* shape = space.parts[proxy].shape
    cdef Hit hit
    hit.distance = cast_at(shape, origin, unturned(pose.turn, cast.direction), ray.limit, &hit.normal)
    if hit.distance < ZERO or (shape.count > 2 and collider_contains(space, proxy, origin)):
        return 0
    hit.proxy, hit.distance = proxy, greater(hit.distance, entry)  # So that rounding cannot make the order matter.
    hit.point, hit.normal = moved(cast.start.position, cast.direction, hit.distance), turned(pose.turn, hit.normal)
    return record(cast, ray, hit)


cdef int visit_with_shape(void* context, Ray* ray, uint32_t proxy) except -1 nogil:
    """Conservative advancement. A shape that starts in touch, or inside, is a hit only if it moves further in."""
    cdef Cast* cast = <Cast*>context
    cdef const Space* space = cast.space
    cdef const Proxy* target = &space.broad.proxies[proxy]
    cdef float entry = ray_entry(ray, &target.tight), distance = ZERO, approach
    if entry < ZERO or not passes(cast.only, target):
        return 0
    cdef Pose pose = space.poses[target.node], start = seen_from(pose, cast.start), now = start
    cdef Vec direction = unturned(pose.turn, cast.direction)
    cdef Gap gap
    cdef int _
    for _ in range(MAX_ADVANCES):
        gap = gap_between(space.parts[proxy].shape, cast.shape, now)
        approach = -dot(gap.normal, direction)
        if not approach > <float>1e-6:
            return 0
        distance += greater(gap.distance, ZERO) / approach
        if distance > ray.limit:
            return 0
        if gap.distance <= TOUCH_SHARE * space.scale.slop:
            break
        now.position = moved(start.position, direction, distance)
    return record(cast, ray, Hit(proxy, greater(distance, entry), to_outer(pose, gap.point), turned(pose.turn, gap.normal)))


cdef int run_cast(Cast* cast, const Box* box, float distance, RayVisitor visit) except -1 nogil:
    """The ray's parameter is the distance itself, since its direction is a unit."""
    cdef Ray ray
    cdef float step
    cdef int axis
    for axis in range(2):
        step = cast.direction.y if axis else cast.direction.x
        ray.origin[axis], ray.padding[axis] = (box.low[axis] + box.high[axis]) * HALF, (box.high[axis] - box.low[axis]) * HALF
        ray.inverse_delta[axis] = ONE / step if magnitude(step) > TINY else ZERO
    ray.limit = cast.nearest.distance if cast.nearest.proxy else distance
    for axis in range(1, -1, -1):
        tree_tidy(&cast.space.broad.trees[axis])
        tree_cast(&cast.space.broad.trees[axis], &ray, visit, cast)
    return 0


cdef int cast_ray(Space* space, Vec origin, Vec direction, float distance, const Filter* only, Hit* nearest,
                  IndexList* every_hit) except -1 nogil:
    """`direction` is a unit."""
    cdef Cast cast
    cdef Box box
    cast.space, cast.only, cast.start.position, cast.direction = space, only, origin, direction
    cast.shape, cast.nearest, cast.every_hit, nearest.proxy = NULL, nearest, every_hit, 0
    box.low[0] = box.high[0] = origin.x
    box.low[1] = box.high[1] = origin.y
    return run_cast(&cast, &box, distance, visit_with_ray)


cdef int cast_shape(Space* space, Geometry geometry, Pose pose, Vec direction, float distance, const Filter* only,
                    Hit* nearest) except -1:
    cdef Cast cast = Cast(space, only, pose, direction, NULL, nearest, NULL)
    cdef Box box
    cdef uint32_t i
    nearest.proxy = 0
    for i in range(geometry.count):
        cast.shape = &geometry.parts[i]
        box = bound(cast.shape, pose, ZERO)
        run_cast(&cast, &box, distance, visit_with_shape)
    return 0


cdef int find_overlaps(Space* space, Geometry geometry, Pose pose, const Filter* only, IndexList* found) except -1:
    """Lists proxies, in no fixed order and perhaps more than once. Touching counts."""
    cdef IndexList* near = &space.benches[0].found
    cdef const Proxy* target
    cdef uint32_t i, k
    cdef Box box
    found.count = 0
    for i in range(geometry.count):
        box, near.count = bound(&geometry.parts[i], pose, ZERO), 0
        for k in range(2):
            tree_tidy(&space.broad.trees[k])
            tree_query(&space.broad.trees[k], &box, near)
        for k in range(near.count):
            target = &space.broad.proxies[near.items[k]]
            if boxes_overlap(&target.tight, &box) and passes(only, target) and gap_between(
                space.parts[near.items[k]].shape, &geometry.parts[i], seen_from(space.poses[target.node], pose)
            ).distance <= ZERO:
                push(found, near.items[k])
    return 0
