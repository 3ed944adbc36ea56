# Robert Penner's easing curves, in the order of terms.EASES. Each goes from 0 to 1.

cdef enum:
    EASE_LINEAR
    EASE_STEP
    FIRST_CURVE


cdef enum Curve:
    QUAD
    CUBIC
    QUART
    SINE
    EXPO
    CIRC
    BACK
    ELASTIC
    BOUNCE


cdef double PI = 3.141592653589793, LN_1024 = 6.931471805599453
cdef double OVERSHOOT = 1.70158  # It makes `back` go a tenth too far.


cdef double bounced(double share) noexcept:
    """A fall, and three bounces that are each a quarter as high as the last."""
    cdef double time = 2.75 * share, top = 0, height = 1
    if time >= 1:
        top = 1.5 if time < 2 else 2.25 if time < 2.5 else 2.625
        height = 0.25 if time < 2 else 0.0625 if time < 2.5 else 0.015625
    return 1 - height + (time - top) * (time - top)


cdef double eased_in(int curve, double share) noexcept:
    if curve == QUAD:
        return share * share
    if curve == CUBIC:
        return share * share * share
    if curve == QUART:
        return share * share * share * share
    if curve == SINE:
        return 1 - c_sin((1 - share) * PI / 2)
    if curve == EXPO:
        return (c_exp(LN_1024 * share) - 1) / 1023
    if curve == CIRC:
        return 1 - c_sqrt(1 - share * share)
    if curve == BACK:
        return share * share * ((OVERSHOOT + 1) * share - OVERSHOOT)
    if curve == ELASTIC:
        return -c_exp(LN_1024 * (share - 1)) * c_sin((10 * share - 10.75) * 2 * PI / 3)
    return 1 - bounced(1 - share)


cdef inline double eased(int ease, double share) noexcept:
    if share >= 1:
        return 1
    if share <= 0 or ease == EASE_STEP:
        return 0
    if ease == EASE_LINEAR:
        return share
    cdef int curve = (ease - FIRST_CURVE) // 3, way = (ease - FIRST_CURVE) % 3
    if way == 0:
        return eased_in(curve, share)
    if way == 1:
        return 1 - eased_in(curve, 1 - share)
    return eased_in(curve, 2 * share) / 2 if share < 0.5 else 1 - eased_in(curve, 2 - 2 * share) / 2
