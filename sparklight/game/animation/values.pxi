# Animated values, and what lies between two of them.

cdef enum:  # As values.Shape, in which 1 to 4 are counts of numbers.
    SHAPE_COLOR = 5
    SHAPE_SWITCH = 6


cdef enum Way:
    STRAIGHT
    ANGLE
    QUATERNION


cdef struct Value:
    double parts[4]  # Those that its shape does not use are 0.
    int shape


assert (Shape.COLOR, Shape.SWITCH) == (SHAPE_COLOR, SHAPE_SWITCH)


cdef Value value_from(given) except *:
    """From a `values.Parsed`."""
    cdef Value value
    cdef int i
    value.shape, parts = given
    for i in range(4):
        value.parts[i] = parts[i] if i < len(parts) else 0
    return value


cdef inline uint32_t packed_color(const Value* value) noexcept:
    cdef uint32_t color = 0
    cdef int i
    for i in range(4):
        color = color << 8 | <uint32_t>(clamped(value.parts[i], 0, 255) + 0.5)
    return color


cdef object as_json(const Value* value, bint rounds=False):
    if value.shape == SHAPE_COLOR:
        return f"#{packed_color(value):08x}".removesuffix("ff")
    if value.shape == SHAPE_SWITCH:
        return value.parts[0] != 0
    cdef list parts = [value.parts[i] for i in range(value.shape)]
    if rounds:
        parts = [floor_of(part + 0.5) for part in parts]
    return parts if value.shape > 1 else parts[0]


cdef inline double dot(const Value* a, const Value* b) noexcept:
    return a.parts[0] * b.parts[0] + a.parts[1] * b.parts[1] + a.parts[2] * b.parts[2] + a.parts[3] * b.parts[3]


cdef Value unit(Value turn) noexcept:
    cdef double square = dot(&turn, &turn), length
    cdef int i
    if not 1e-60 < square < 1e100:  # A script's quaternion can hold anything.
        turn.parts[0], turn.parts[1], turn.parts[2], turn.parts[3] = 0, 0, 0, 1
    elif not 1 - 1e-12 < square < 1 + 1e-12:
        length = c_sqrt(square)
        for i in range(4):
            turn.parts[i] /= length
    return turn


cdef Value product(Value a, Value b) noexcept:
    """The turn `b`, and then `a`."""
    cdef Value both = a
    cdef int i, j, k
    for i in range(3):
        j, k = (i + 1) % 3, (i + 2) % 3
        both.parts[i] = (a.parts[3] * b.parts[i] + a.parts[i] * b.parts[3]
                         + a.parts[j] * b.parts[k] - a.parts[k] * b.parts[j])
    both.parts[3] = 2 * a.parts[3] * b.parts[3] - dot(&a, &b)
    return both


cdef Value turned_between(Value a, Value b, double share) noexcept:
    """At a steady rate, by the short way."""
    cdef double cosine, sine, along, across, sign
    cdef int i
    a, b = unit(a), unit(b)
    sign = -1 if dot(&a, &b) < 0 else 1
    cosine = sign * dot(&a, &b)
    for i in range(4):
        b.parts[i] = sign * b.parts[i] - cosine * a.parts[i]
    sine = c_sqrt(dot(&b, &b))
    if sine > 1e-12:
        c_sin_cos(share * c_atan2(sine, cosine), &across, &along)
        for i in range(4):
            a.parts[i] = along * a.parts[i] + across / sine * b.parts[i]
    return a


cdef inline Value between(const Value* a, const Value* b, double share, Way way) noexcept:
    """`share` may overshoot."""
    cdef Value value = a[0]
    cdef int i
    if share == 1 or a.shape == SHAPE_SWITCH:
        return b[0] if share >= 1 else value
    if way == QUATERNION:
        return turned_between(value, b[0], share)
    if way == ANGLE:
        value.parts[0] += wrap_angle(b.parts[0] - a.parts[0]) * share
        return value
    for i in range(4):
        value.parts[i] += (b.parts[i] - a.parts[i]) * share
    return value


cdef Value added(Value start, Value change, Way way) noexcept:
    cdef int i
    if way == QUATERNION:
        return product(unit(change), unit(start))
    for i in range(4):
        start.parts[i] += change.parts[i]
    return start
