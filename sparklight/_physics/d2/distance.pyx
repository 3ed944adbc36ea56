"""Exact distances and ray casts on convex parts, in the first shape's frame."""

from libc.stdint cimport uint32_t

from sparklight._physics.d2.geometry cimport MAX_CORNERS
from sparklight._physics.d2.vectors cimport (
    length_of,
    left_of,
    minus,
    moved,
    nearest_on_segment,
    to_outer,
    turned,
    unit,
)
from sparklight._physics.numbers cimport ONE, TINY, VAST, ZERO, greater, lesser, root


cdef inline uint32_t after(const Convex* shape, uint32_t corner) noexcept nogil:
    return corner + 1 if corner + 1 < shape.count else 0


cdef Gap gap_to_point(const Convex* shape, Vec point) noexcept nogil:
    cdef Gap gap
    cdef Vec corner = shape.corners[0], along
    cdef float height
    cdef uint32_t i
    gap.distance, gap.face = -VAST, -1
    if shape.count > 1:
        gap.face = 0
        for i in range(shape.count):
            height = dot(shape.normals[i], minus(point, shape.corners[i]))
            gap.face = i if height > gap.distance else gap.face
            gap.distance = greater(height, gap.distance)
        gap.normal, corner = shape.normals[gap.face], shape.corners[gap.face]
        if gap.distance > ZERO or shape.count == 2:
            along = left_of(gap.normal)
            if dot(minus(point, corner), along) < ZERO:
                gap.face = -1
            else:
                corner = shape.corners[after(shape, gap.face)]
                gap.face = -1 if dot(minus(point, corner), along) > ZERO else gap.face
    if gap.face < 0:
        gap.normal, gap.distance = unit(minus(point, corner)), length_of(minus(point, corner))
    gap.distance -= shape.radius
    gap.point = moved(point, gap.normal, -gap.distance)
    return gap


cdef Gap gap_between(const Convex* a, const Convex* b, Pose b_in_a) noexcept nogil:
    cdef Vec[MAX_CORNERS] corners
    cdef Gap gap
    cdef Vec normal, near
    cdef float room, nearest = VAST, squared
    cdef uint32_t i, k
    if b.count == 1:
        gap = gap_to_point(a, to_outer(b_in_a, b.corners[0]))
        gap.distance -= b.radius
        return gap

    for i in range(b.count):
        corners[i] = to_outer(b_in_a, b.corners[i])
    gap.distance, gap.face, gap.normal, gap.point = -VAST, -1, a.normals[0], corners[0]
    for i in range(b.count + (a.count if a.count > 1 else 0)):
        normal = opposite(turned(b_in_a.turn, b.normals[i])) if i < b.count else a.normals[i - b.count]
        room = gap_along(a, b, b_in_a, normal)
        if room > gap.distance:
            gap.distance, gap.normal = room, normal

    # Separating axes miss the gap between two corners, so look at each corner and edge of the cores as well.
    cdef Vec on_a = a.corners[0], on_b = corners[0]
    for i in range(a.count):
        for k in range(b.count):
            near = nearest_on_segment(a.corners[i], a.corners[after(a, i)], corners[k])
            squared = dot(minus(corners[k], near), minus(corners[k], near))
            if squared < nearest:
                nearest, on_a, on_b = squared, near, corners[k]
            near = nearest_on_segment(corners[k], corners[after(b, k)], a.corners[i])
            squared = dot(minus(near, a.corners[i]), minus(near, a.corners[i]))
            if squared < nearest:
                nearest, on_a, on_b = squared, a.corners[i], near
    if nearest > TINY:
        normal = unit(minus(on_b, on_a))
        room = gap_along(a, b, b_in_a, normal)
        if room > gap.distance:
            gap.distance, gap.normal = room, normal
    gap.point = moved(on_a, gap.normal, a.radius)
    return gap


cdef float cast_at_circle(Vec center, float radius, Vec origin, Vec direction, Vec* normal) noexcept nogil:
    cdef Vec offset = minus(origin, center)
    cdef float along = -dot(offset, direction)
    cdef Vec aside = moved(offset, direction, along)  # From the centre to the ray's nearest point.
    cdef float squared = radius * radius - dot(aside, aside)
    if squared < ZERO or along < ZERO:
        return VAST
    normal[0] = unit(moved(aside, direction, -root(squared)))
    return greater(along - root(squared), ZERO)


cdef float cast_at_thin(const Convex* shape, Vec origin, Vec direction, Vec* normal) noexcept nogil:
    """A circle, a capsule or a segment."""
    cdef float nearest = VAST, distance, approach, height
    cdef Vec found, along, start, end
    cdef uint32_t i
    for i in range(shape.count):
        if shape.radius > ZERO:
            distance = cast_at_circle(shape.corners[i], shape.radius, origin, direction, &found)
            if distance < nearest:
                nearest, normal[0] = distance, found
        start, end = minus(shape.corners[i], origin), minus(shape.corners[after(shape, i)], origin)
        approach, height = -dot(shape.normals[i], direction), -dot(shape.normals[i], start) - shape.radius
        if shape.count == 2 and approach > ZERO and height >= ZERO:
            # By the side that each end is on, so that no ray slips between two segments that share one.
            along = left_of(direction)
            start, end = moved(start, shape.normals[i], shape.radius), moved(end, shape.normals[i], shape.radius)
            if lesser(dot(start, along), dot(end, along)) <= ZERO <= greater(dot(start, along), dot(end, along)):
                if height / approach < nearest:
                    nearest, normal[0] = height / approach, shape.normals[i]
    return nearest


cdef float cast_at(const Convex* shape, Vec origin, Vec direction, float limit, Vec* normal) noexcept nogil:
    """How far along a unit direction the ray enters the shape, or −1. It misses a shape that it starts inside."""
    cdef float enter = -VAST, leave = limit, height, approach
    cdef uint32_t i
    if shape.count <= 2:
        if gap_to_point(shape, origin).distance < ZERO:
            return -ONE
        enter = cast_at_thin(shape, origin, direction, normal)
        return enter if enter <= limit and enter < VAST else -ONE
    for i in range(shape.count):
        height, approach = dot(shape.normals[i], minus(origin, shape.corners[i])), -dot(shape.normals[i], direction)
        if approach > ZERO:
            if height / approach > enter:
                enter, normal[0] = height / approach, shape.normals[i]
        elif approach < ZERO:
            leave = lesser(leave, height / approach)
        elif height > ZERO:
            return -ONE
    return enter if ZERO <= enter <= leave else -ONE
