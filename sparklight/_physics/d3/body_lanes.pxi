# What every kernel shares: the two bodies of each lane, and their rows in the solver.

from sparklight._physics.d3.strides cimport Mass, Stride
from sparklight._physics.wide cimport scatter


cdef enum:
    ROW = 32  # The bytes of a Stride, and of every other row of the solver.

cdef struct WideStride:
    WideVec linear
    wide inverse_mass  # Only in a velocity.
    WideVec angular

cdef struct Ends:
    # Of a joint, either of whose bodies may be one that nothing moves.
    Symmetric inverse_inertia[2]
    uint32_t reads[2][WIDTH]  # Offsets in bytes into the solver's rows.
    uint32_t writes[2][WIDTH]  # The same, but the block's spare row for a body that must not move.


cdef inline WideStride new_stride(WideVec linear, wide inverse_mass, WideVec angular) noexcept nogil:
    cdef WideStride made
    made.linear, made.inverse_mass, made.angular = linear, inverse_mass, angular
    return made


cdef inline Quad half_row(const float* rows, const uint32_t* offsets, int half) noexcept nogil:
    return gather(rows + 4 * half, offsets, 1, 1)


cdef inline void write_half_row(float* rows, const uint32_t* offsets, int half, Quad value) noexcept nogil:
    scatter(rows + 4 * half, offsets, 1, 1, value)


cdef inline Quad rows_from(const float* rows, uint32_t first_float) noexcept nogil:
    """Half of each of the next rows."""
    return gather(rows + first_float, IN_ORDER, 1, ROW)


cdef inline WideStride read_stride(const float* rows, const uint32_t* offsets) noexcept nogil:
    cdef Quad linear = half_row(rows, offsets, 0)
    return new_stride(vector_of(linear), linear.w, vector_of(half_row(rows, offsets, 1)))


cdef inline void write_stride(float* rows, const uint32_t* offsets, WideStride stride) noexcept nogil:
    write_half_row(rows, offsets, 0, quad_of(stride.linear, stride.inverse_mass))
    write_half_row(rows, offsets, 1, quad_of(stride.angular, all_of(ZERO)))


cdef inline Symmetric read_inertia(const Solver* solver, const uint32_t* offsets) noexcept nogil:
    """The inverse, about the world's axes. It is zero in row 0, and for a kinematic body."""
    cdef Quad diagonal = half_row(solver.inertias, offsets, 0), rest = half_row(solver.inertias, offsets, 1)
    return Symmetric(diagonal.x, diagonal.y, diagonal.z, rest.x, rest.y, rest.z)


cdef inline Quad read_turn(const Solver* solver, const uint32_t* offsets) noexcept nogil:
    """Since the step began."""
    return half_row(solver.turns, offsets, 0)


cdef inline WidePose read_pose(const Space* space, const uint32_t* nodes, int stride) noexcept nogil:
    # The last four floats. Four from the position on would reach the next pose, which another thread may be writing.
    cdef Quad end = gather(<const float*>&space.poses.position - 1, nodes, stride, sizeof(Pose))
    return new_pose(gather(&space.poses.turn, nodes, stride, sizeof(Pose)), WideVec(end.y, end.z, end.w))


cdef inline Quad read_center(const Space* space, const uint32_t* nodes, int stride) noexcept nogil:
    """The centre of mass in the body's frame, and the inverse mass."""
    return gather(&space.masses.center, nodes, stride, sizeof(Mass))


cdef inline void connect(const Space* space, Ends* ends, const Item* items, uint32_t spare_row) noexcept nogil:
    cdef uint32_t lane, side, node, offset
    for side in range(2):
        for lane in range(WIDTH):
            node = (&items[lane].node_a)[side]
            offset = space.graph.awake_index[node] * ROW
            ends.reads[side][lane] = offset
            ends.writes[side][lane] = offset if offset and space.masses[node].inverse_mass > ZERO else spare_row * ROW
        ends.inverse_inertia[side] = read_inertia(&space.solver, ends.reads[side])


cdef inline WideStride pushed(WideStride body, Symmetric inverse_inertia, WideVec impulse,
                              WideVec moment) noexcept nogil:
    """`moment` is about its centre of mass."""
    return new_stride(wide_moved(body.linear, impulse, body.inverse_mass), body.inverse_mass,
                      wide_plus(body.angular, times(inverse_inertia, moment)))


cdef inline WideStride pulled(WideStride body, Symmetric inverse_inertia, WideVec impulse,
                              WideVec moment) noexcept nogil:
    """Pushed the opposite way."""
    return new_stride(wide_minus(body.linear, wide_scaled(impulse, body.inverse_mass)), body.inverse_mass,
                      wide_minus(body.angular, times(inverse_inertia, moment)))


cdef inline WideVec at_arm(WideStride body, WideVec arm) noexcept nogil:
    """The velocity, or the move, of the point that far from its centre of mass."""
    return wide_plus(body.linear, wide_cross(body.angular, arm))
