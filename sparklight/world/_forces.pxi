# Forces, torques and impulses, on one body or on all. Each is checked first, and applies whole or not at all.

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING
from libc.string cimport memcpy

from sparklight._core cimport Core, hold, let_go
from sparklight._state.store cimport id_of
from sparklight.world._quantities cimport read_point, read_spin, read_vector

from sparklight._state.problems import shown
from sparklight.errors import SparklightError
from sparklight.jsonfile import pointer


@cython.final
cdef class Forces:
    """`name` is what errors call the argument that holds the force, torque or impulse."""

    cdef Core core
    cdef Physics physics
    cdef Space* space

    def __cinit__(self, Core core not None):
        self.core, self.physics = core, <Physics?>core.physics
        self.space = self.physics.space

    def push(self, str name, bint is_impulse, entity, linear, point):
        cdef Push push = no_push(is_impulse, point is not None)
        hold(self.core)
        try:
            read_vector(name, linear, AXES, push.linear)
            if push.has_point:
                read_point("point", point, AXES, self.core.limit, &push.point.x)
            self.apply_to_one(name, entity, &push)
        finally:
            let_go(self.core)

    def turn(self, str name, bint is_impulse, entity, angular):
        cdef Push push = no_push(is_impulse, False)
        hold(self.core)
        try:
            read_spin(name, angular, AXES, push.angular)
            self.apply_to_one(name, entity, &push)
        finally:
            let_go(self.core)

    def body_count(self):
        """The caller holds the core."""
        return self.space.bodies.count - self.space.bodies.free_count

    def apply_to_all(self, str name, bint is_impulse, bytes linear, bytes angular, bytes points):
        """Takes checked float64 rows, one for each Body in entity order, or None. The caller holds the core."""
        cdef size_t count = self.body_count()
        for rows, size in (linear, AXES), (angular, SPINS), (points, AXES):
            if rows is not None and len(rows) != count * size * sizeof(double):
                raise SparklightError("E_BAD_VALUE", f"{name}: bodies came or went while it was being read")
        cdef Push push = no_push(is_impulse, points is not None)
        cdef Outcome outcome
        cdef uint32_t node, row
        cdef int is_checked
        for is_checked in range(2):
            row = 0
            for node in range(1, self.space.entities.count + 1):
                if body_of(self.space, node) == NULL:
                    continue
                if linear is not None:
                    memcpy(push.linear, PyBytes_AS_STRING(linear) + row * sizeof(push.linear), sizeof(push.linear))
                if angular is not None:
                    memcpy(push.angular, PyBytes_AS_STRING(angular) + row * sizeof(push.angular), sizeof(push.angular))
                if points is not None:
                    round_into(&push.point, <const double*>PyBytes_AS_STRING(points) + row * AXES, AXES)
                outcome = outcome_of(self.space, node, push)
                if outcome.is_too_large:
                    raise self.overflow(f"{name}: row {row}", node)
                if is_checked and outcome.has_effect:
                    self.write(node, is_impulse, outcome)
                row += 1

    cdef int apply_to_one(self, str name, entity, const Push* push) except -1:
        cdef uint32_t node = self.physics.node_of(self.core.slot(entity))
        if body_of(self.space, node) == NULL and first_collider(self.space, node) == NULL:
            label = self.label(node)
            raise SparklightError("E_PATH_NOT_FOUND", f"{shown(label)} has no Body", pointer("entities", label, "Body"))
        cdef Outcome outcome = outcome_of(self.space, node, push[0])
        if outcome.is_too_large:
            raise self.overflow(f"{name}: it", node)
        return self.write(node, push.is_impulse, outcome) if outcome.has_effect else 0

    cdef int write(self, uint32_t node, bint is_impulse, Outcome outcome) except -1:
        cdef BodyRow* body = edit_body(self.space, node)
        if is_impulse:
            body.velocity, body.angular_velocity = outcome.linear, outcome.angular
        else:
            body.force, body.torque = outcome.linear, outcome.angular
        self.physics.edited(node - 1, EFFECT_WAKE)
        return 0

    cdef str label(self, uint32_t node):
        return self.core.label(id_of(self.space.entities, node - 1))

    cdef object overflow(self, str subject, uint32_t node):
        label = self.label(node)
        message = f"{subject} is too large for {shown(label)}, whose motion would overflow float32"
        return SparklightError("E_BAD_VALUE", message, pointer("entities", label, "Body"))
