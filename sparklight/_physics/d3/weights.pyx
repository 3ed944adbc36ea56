"""A body's mass, centre and inertia, from those of its colliders."""

from libc.math cimport fabs, sqrt

from sparklight._physics.d3.geometry cimport Geometry
from sparklight._physics.d3.rows cimport BODY_DYNAMIC
from sparklight._physics.d3.tensors cimport Matrix, add_point_mass, diagonal, matrix_of, turned_tensor
from sparklight._physics.d3.vectors cimport Turn, no_turn, quaternion, reversed_turn, vec
from sparklight._physics.tuning cimport BARE_INERTIA, LEAST_MASS, MOST_MASS


cdef enum:
    MOST_SWEEPS = 16  # Five are enough for any tensor.

# A product of inertia below this share of its two moments is the rounding of a symmetric body's fields.
cdef double NEGLIGIBLE = 1e-7


cdef bint clear_product(Matrix* tensor, double* axes, int about) noexcept:
    """Turns the axes, a quaternion, about one of them until the other two share no product. False if they had none."""
    cdef int p = (about + 1) % 3, q = (about + 2) % 3
    cdef double product = tensor.at[p][q]
    if not fabs(product) > NEGLIGIBLE * sqrt(fabs(tensor.at[p][p])) * sqrt(fabs(tensor.at[q][q])):
        return False
    cdef double ratio = (tensor.at[p][p] - tensor.at[q][q]) / (2 * product)
    cdef double tangent = (-1.0 if ratio < 0 else 1.0) / (fabs(ratio) + sqrt(ratio * ratio + 1))
    cdef double cosine = 1 / sqrt(tangent * tangent + 1), sine = tangent * cosine
    cdef Matrix back = diagonal(1, 1, 1)
    back.at[p][p], back.at[p][q], back.at[q][p], back.at[q][q] = cosine, sine, -sine, cosine
    tensor[0] = turned_tensor(back, tensor[0])
    tensor.at[p][q] = tensor.at[q][p] = 0
    cosine = sqrt((1 + cosine) / 2)  # Of half the angle.
    sine /= 2 * cosine
    axes[p], axes[q] = cosine * axes[p] + sine * axes[q], cosine * axes[q] - sine * axes[p]
    axes[about], axes[3] = cosine * axes[about] + sine * axes[3], cosine * axes[3] - sine * axes[about]
    return True


cdef Turn diagonalize(Matrix* tensor) noexcept:
    """Jacobi's method. Each turn is of 45° at most, so the principal axes stay near the body's own."""
    cdef double[4] axes = [0, 0, 0, 1]
    cdef int about, turns, _
    for _ in range(MOST_SWEEPS):
        turns = 0
        for about in range(3):
            turns += clear_product(tensor, axes, about)
        if not turns:
            break
    return quaternion(<float>axes[0], <float>axes[1], <float>axes[2], <float>axes[3])


cdef double add_up(list geometries, list masses, double* center, Matrix* tensor) except -1:
    """Returns the mass. The centre and the tensor start at zero."""
    cdef double total = 0, mass
    cdef double[3] arm
    cdef Geometry geometry
    cdef Py_ssize_t index
    cdef int i, j
    for index in range(len(geometries)):
        geometry, mass = geometries[index], masses[index]
        total += mass
        for i in range(3):
            center[i] += mass * geometry.centroid[i]
    for i in range(3 if total > 0 else 0):
        center[i] /= total
    for index in range(len(geometries)):
        geometry, mass = geometries[index], masses[index]
        for i in range(3):
            arm[i] = geometry.centroid[i] - center[i]
            for j in range(3):
                tensor.at[i][j] += mass * geometry.spread.at[i][j]
        add_point_mass(tensor, mass, arm)
    return total


cdef int weigh(BodyRow* body, list geometries, list masses, float meter) except -1:
    cdef double total = 0, bare = BARE_INERTIA * <double>meter * <double>meter
    cdef double[3] center = [0, 0, 0]  # With no mass it turns about its origin, as a door on its hinge.
    cdef Matrix tensor = diagonal(0, 0, 0)
    cdef int i
    if body.type == BODY_DYNAMIC and geometries:
        total = min(max(add_up(geometries, masses, center, &tensor), LEAST_MASS), MOST_MASS)
    elif body.type == BODY_DYNAMIC:  # With no inertia it could not turn, and so could not swing on a hinge.
        total, tensor = 1, diagonal(bare, bare, bare)
    body.mass = <float>total
    if not body.has_center:
        body.center_of_mass = vec(<float>center[0], <float>center[1], <float>center[2])
    if body.has_inertia_rotation:
        tensor = turned_tensor(matrix_of(reversed_turn(body.inertia_rotation)), tensor)
    else:
        body.inertia_rotation = no_turn() if body.has_inertia else diagonalize(&tensor)
    for i in range(0 if body.has_inertia else 3):
        (&body.inertia.x)[i] = <float>min(tensor.at[i][i], MOST_MASS) if tensor.at[i][i] > 0 else 0
    return 0
