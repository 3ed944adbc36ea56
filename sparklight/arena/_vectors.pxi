cdef extern from "<math.h>" nogil:
    double sqrt(double x)  # One instruction, correctly rounded.

cdef const double DT = 0.001


cdef inline Vec vec(double x, double y, double z) noexcept:
    return Vec(x, y, z)


cdef inline Vec plus(Vec a, Vec b) noexcept:
    return vec(a.x + b.x, a.y + b.y, a.z + b.z)


cdef inline Vec minus(Vec a, Vec b) noexcept:
    return vec(a.x - b.x, a.y - b.y, a.z - b.z)


cdef inline Vec times(Vec a, double k) noexcept:
    return vec(a.x * k, a.y * k, a.z * k)


cdef inline Vec along(Vec start, Vec way, double k) noexcept:
    return plus(start, times(way, k))


cdef inline double dot(Vec a, Vec b) noexcept:
    return a.x * b.x + a.y * b.y + a.z * b.z


cdef inline Vec cross(Vec a, Vec b) noexcept:
    return vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)


cdef inline double length(Vec a) noexcept:
    return sqrt(dot(a, a))


cdef inline Vec unit(Vec a) noexcept:
    """+x, for a vector with no direction."""
    cdef double size = length(a)
    return times(a, 1 / size) if size > 1e-100 else vec(1, 0, 0)


cdef inline Vec capped(Vec a, double most) noexcept:
    cdef double squared = dot(a, a)
    return times(a, most / sqrt(squared)) if squared > most * most else a


cdef inline double clamp(double x, double low, double high) noexcept:
    return low if x < low else high if x > high else x


cdef inline Vec to_world(Quat q, Vec a) noexcept:
    cdef Vec axis = vec(q.x, q.y, q.z)
    cdef Vec twice = times(cross(axis, a), 2)
    return plus(along(a, twice, q.w), cross(axis, twice))


cdef inline Vec to_body(Quat q, Vec a) noexcept:
    return to_world(Quat(-q.x, -q.y, -q.z, q.w), a)


cdef inline Quat turned(Quat q, Vec spin) noexcept:
    """A tick later. The spin is in the body's frame."""
    cdef Vec axis = vec(q.x, q.y, q.z), half = times(spin, DT / 2)
    cdef Vec v = plus(along(axis, half, q.w), cross(axis, half))
    cdef double w = q.w - dot(axis, half)
    cdef double size = sqrt(dot(v, v) + w * w)
    return Quat(v.x / size, v.y / size, v.z / size, w / size) if size > 1e-100 else Quat(0, 0, 0, 1)


cdef inline double entry(Vec start, Vec path, double radius) noexcept:
    """The share of a path at which it enters the sphere about the origin. Past 1, it does not."""
    cdef double outside = dot(start, start) - radius * radius, towards = -dot(start, path)
    if outside <= 0:
        return 0
    cdef double square = towards * towards - dot(path, path) * outside
    return outside / (towards + sqrt(square)) if towards > 1e-100 and square >= 0 else 2


cdef inline Vec read_floats(const float* a) noexcept:
    return vec(<double>a[0], <double>a[1], <double>a[2])


cdef inline void write_floats(float* target, Vec a) noexcept:
    target[0], target[1], target[2] = <float>a.x, <float>a.y, <float>a.z


cdef inline double draw(uint64_t* state) noexcept:
    """In [0, 1), as the engine's other generators give it."""
    state[0] += GOLDEN_RATIO
    return <double>(mix(state[0]) >> 11) / 9007199254740992.0


cdef inline Vec blurred(Vec a, double most, uint64_t* state) noexcept:
    cdef double x = draw(state)
    cdef double y = draw(state)
    cdef double z = draw(state)
    return along(a, vec(2 * x - 1, 2 * y - 1, 2 * z - 1), most)


cdef inline uint64_t secret(uint64_t seed, uint64_t first, uint64_t second) noexcept:
    """A number for a bot to see. `mix` alone could be undone, to give the seed and so all the noise to come."""
    cdef uint64_t key = mix(mix(seed + GOLDEN_RATIO * (first + 1)) + second)
    return mix(key) + mix(~key)
