cdef class Vector:
    cdef double parts[3]
    cdef int size


cdef class Vec2(Vector):
    pass


cdef class Vec3(Vector):
    pass


cdef inline Vector new_vector(int size, double x, double y, double z):
    cdef Vector vector = <Vector>Vec2.__new__(Vec2) if size == 2 else <Vector>Vec3.__new__(Vec3)
    vector.parts[0], vector.parts[1], vector.parts[2] = x, y, z
    return vector
