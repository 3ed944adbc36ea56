"""Points, directions and rigid poses in the plane."""

from sparklight._physics.numbers cimport ONE, TINY, ZERO, clamp, root


cdef struct Vec:
    float x
    float y


cdef struct Pose:
    Vec position
    Vec turn  # Cosine and sine.


cdef inline Vec vec(float x, float y) noexcept nogil:
    cdef Vec made
    made.x, made.y = x, y
    return made


cdef inline Pose pose_of(Vec position, Vec turn) noexcept nogil:
    cdef Pose made
    made.position, made.turn = position, turn
    return made


cdef inline Vec plus(Vec a, Vec b) noexcept nogil:
    return vec(a.x + b.x, a.y + b.y)


cdef inline Vec minus(Vec a, Vec b) noexcept nogil:
    return vec(a.x - b.x, a.y - b.y)


cdef inline Vec scaled(Vec a, float factor) noexcept nogil:
    return vec(a.x * factor, a.y * factor)


cdef inline Vec opposite(Vec a) noexcept nogil:
    return vec(-a.x, -a.y)


cdef inline Vec moved(Vec start, Vec direction, float distance) noexcept nogil:
    return vec(start.x + direction.x * distance, start.y + direction.y * distance)


cdef inline Vec left_of(Vec a) noexcept nogil:
    return vec(-a.y, a.x)


cdef inline float dot(Vec a, Vec b) noexcept nogil:
    return a.x * b.x + a.y * b.y


cdef inline float cross(Vec a, Vec b) noexcept nogil:
    return a.x * b.y - a.y * b.x


cdef inline float length_of(Vec a) noexcept nogil:
    return root(dot(a, a))


cdef inline Vec unit(Vec a) noexcept nogil:
    """Its direction; up, if it has none."""
    cdef float squared = dot(a, a), length
    if not squared > TINY:
        return vec(ZERO, ONE)
    length = root(squared)
    return vec(a.x / length, a.y / length)


cdef inline Vec turned(Vec turn, Vec a) noexcept nogil:
    return vec(turn.x * a.x - turn.y * a.y, turn.y * a.x + turn.x * a.y)


cdef inline Vec unturned(Vec turn, Vec a) noexcept nogil:
    return vec(turn.x * a.x + turn.y * a.y, turn.x * a.y - turn.y * a.x)


cdef inline Vec to_outer(Pose pose, Vec point) noexcept nogil:
    return plus(pose.position, turned(pose.turn, point))


cdef inline Vec to_inner(Pose pose, Vec point) noexcept nogil:
    return unturned(pose.turn, minus(point, pose.position))


cdef inline Pose seen_from(Pose frame, Pose pose) noexcept nogil:
    return pose_of(to_inner(frame, pose.position), unturned(frame.turn, pose.turn))


cdef inline Vec nearest_on_segment(Vec start, Vec end, Vec point) noexcept nogil:
    cdef Vec along = minus(end, start)
    cdef float squared = dot(along, along)
    if not squared > TINY:
        return start
    return moved(start, along, clamp(dot(minus(point, start), along) / squared, ZERO, ONE))
