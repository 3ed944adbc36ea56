"""The attributes of live views."""

cimport cython
from cpython.long cimport PyLong_AsLongLongAndOverflow
from cpython.object cimport Py_TYPE, PyObject, PyTypeObject
from libc.float cimport FLT_MAX
from libc.math cimport fabs
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy

from sparklight._core cimport hold, let_go
from sparklight._state.cells cimport KIND_ENTITY, KIND_ENUM, KIND_F32, KIND_F64, KIND_I64, KIND_JSON, Cell
from sparklight._state.codec cimport belongs, has_value
from sparklight._state.component cimport row_data
from sparklight._dmath.float_mode cimport enter_float_mode, leave_float_mode
from sparklight._state.floats cimport shortest_each
from sparklight._state.quaternions cimport new_quat
from sparklight._state.region cimport edit_row, mark_row, row_at
from sparklight._state.store cimport slot_of
from sparklight._state.vectors cimport Vec2, Vec3, Vector, new_vector
from sparklight.world._edits cimport note_field, path_of, set_field
from sparklight.world._trees cimport assign_tree, note_later, view_tree
from sparklight.world._views cimport View, entity_in, is_spare, locate

from sparklight._physics import effects as _effects
from sparklight._state.fields import Rule
from sparklight._state.problems import Invalid
from sparklight.world._edits import set_key

cdef int POSE = _effects.POSE, WAKE = _effects.WAKE


cdef inline int check_view(instance) except -1:
    if Py_TYPE(instance).tp_base != <PyTypeObject*>View and not isinstance(instance, View):
        raise TypeError(f"expected a live view, not {type(instance).__name__}")
    return 0


cdef inline int read_parts(Cell cell, const uint8_t* source, double* parts) except -1:
    cdef uint32_t i
    if cell.kind == KIND_F32:
        return shortest_each(<const float*>source, parts, cell.count)
    for i in range(cell.count):
        parts[i] = (<const double*>source)[i]
    return 0


cdef inline bint put_plain(View view, uint32_t found, Cell cell, value) except -1:
    """Writes a float or an int that needs no converting. False leaves any other value to be checked in full."""
    cdef double number
    cdef int64_t whole
    cdef int is_refused
    cdef const void* source
    if cell.kind == KIND_F64 and type(value) is float:
        number, source = value, &number
        is_refused = number - number != 0
    elif cell.kind == KIND_I64 and type(value) is int:
        whole, source = PyLong_AsLongLongAndOverflow(value, &is_refused), &whole
    else:
        return False
    if not is_refused and memcmp(<uint8_t*>row_at(view.component.rows, found - 1) + cell.offset, source, 8):
        memcpy(<uint8_t*>edit_row(view.component.rows, found - 1) + cell.offset, source, 8)
    return not is_refused


cdef inline bint plain_numbers(value, uint32_t count, double* numbers) except -1:
    """Takes a float, a vector or a tuple of floats and ints, if it has so many."""
    cdef uint32_t i
    cdef int is_huge
    if type(value) is Vec2 or type(value) is Vec3:
        memcpy(numbers, (<Vector>value).parts, 3 * sizeof(double))
        return (<Vector>value).size == <int>count
    if count == 1 and type(value) is float:
        numbers[0] = value
        return True
    if count == 1 or type(value) is not tuple or len(<tuple>value) != count:
        return False
    for i in range(count):
        item = (<tuple>value)[i]
        if type(item) is float:
            numbers[i] = item
        elif type(item) is int:
            numbers[i] = <double>PyLong_AsLongLongAndOverflow(item, &is_huge)
            if is_huge:
                return False
        else:
            return False
    return True


cdef inline bint put_motion(View view, uint32_t slot, uint32_t found, Cell cell, value) except -1:
    """The same as `put_plain`, for a position, a velocity or a force."""
    cdef double[3] numbers
    cdef double limit = view.core.limit if cell.is_coordinate else <double>FLT_MAX
    cdef float number
    cdef uint32_t i
    cdef int effects = WAKE
    if not plain_numbers(value, cell.count, numbers):
        return False
    for i in range(cell.count):
        if not (fabs(numbers[i]) <= <double>FLT_MAX and fabs(<double><float>numbers[i]) <= limit):
            return False
    cdef uint8_t* target = <uint8_t*>row_at(view.component.rows, found - 1) + cell.offset
    for i in range(cell.count):
        number = <float>numbers[i]
        if memcmp(target + 4 * i, &number, 4):
            mark_row(view.component.rows, found - 1)
            memcpy(target + 4 * i, &number, 4)
            effects |= cell.effects
    view.core.physics.edited(slot, effects)
    return True


@cython.final
cdef class Accessor:
    """One field of a view class. `typed` is an enum's members in order, or a JSON field's type."""

    cdef Cell cell
    cdef object typed
    cdef bint is_vector
    cdef bint is_plain  # A float64 or an int64 with no rule, which means nothing to physics, as a script's is.
    cdef bint is_motion  # Float32 with no rule but the world's limit, which only moves or wakes a body.
    cdef Vector newer, older  # The last two that it made. A loop still holds one when it reads the next.

    def __cinit__(self, Cell cell not None, typed=None):
        self.cell, self.typed = cell, typed
        self.is_vector = cell.count in (2, 3) and cell.kind in (KIND_F32, KIND_F64) and cell.rule is not Rule.ORDERED
        self.is_vector |= cell.rule is Rule.QUATERNION or (cell.count == 4 and cell.kind == KIND_F64)  # Or a script's.
        if not (cell.read_only or cell.flag >= 0 or cell.gate >= 0 or cell.field.only):
            self.is_plain = cell.kind in (KIND_F64, KIND_I64) and cell.count == 1 and cell.rule is None
            self.is_plain &= not cell.effects
            if cell.kind == KIND_F32 and cell.count <= 3 and cell.layout.name in ("Transform", "Body"):
                self.is_motion = cell.rule in (None, Rule.COORDINATE) and cell.effects in (POSE, WAKE)
        if self.is_vector and cell.count < 4:
            self.newer, self.older = new_vector(cell.count, 0, 0, 0), new_vector(cell.count, 0, 0, 0)

    def __get__(self, instance, owner):
        if instance is None:
            return self
        check_view(instance)
        cdef uint32_t slot
        cdef int64_t found = locate(<View>instance, &slot)
        cdef const uint8_t* source = <const uint8_t*>row_at((<View>instance).component.rows, found - 1)
        if self.is_plain:
            source += self.cell.offset
            if self.cell.kind == KIND_F64:
                return (<const double*>source)[0]
            return (<const int64_t*>source)[0]
        if not has_value((<View>instance).component.codec, self.cell, source):
            return None
        source += self.cell.offset
        return self.read_vector(source) if self.newer is not None else self.read_other(<View>instance, source)

    cdef inline Vector read_vector(self, const uint8_t* source):
        if not is_spare(<PyObject*>self.newer):
            self.newer, self.older = self.older, self.newer
        cdef Vector vector = self.newer if is_spare(<PyObject*>self.newer) else new_vector(self.cell.count, 0, 0, 0)
        read_parts(self.cell, source, vector.parts)
        self.newer = vector
        return vector

    cdef object read_other(self, View view, const uint8_t* source):
        cdef Cell cell = self.cell
        cdef double[4] parts
        cdef int64_t slot
        if cell.kind == KIND_ENTITY:
            slot = slot_of(&view.core.store.entities.rows, (<const uint64_t*>source)[0] - 1)
            return entity_in(view.core, slot) if slot >= 0 and (<const uint64_t*>source)[0] else None
        if self.typed is not None:
            return self.typed[source[0]] if cell.kind == KIND_ENUM else view_tree(view, cell, self.typed)
        if self.is_vector or (cell.kind == KIND_F32 and cell.count == 1):
            read_parts(cell, source, parts)
            return new_quat(parts[0], parts[1], parts[2], parts[3]) if self.is_vector else <object>parts[0]
        cdef uint64_t mode = enter_float_mode()
        try:
            return cell.read_element(view.core, source) if cell.count == 1 else tuple(cell.read(view.core, source))
        finally:
            leave_float_mode(mode)

    def __set__(self, instance, value):
        check_view(instance)
        cdef uint32_t slot, found = locate(<View>instance, &slot)
        if self.is_plain and (<View>instance).core.is_stepping and (<View>instance).component.find_problem is None:
            if put_plain(<View>instance, found, self.cell, value):
                return
        elif self.is_motion and (<View>instance).core.is_stepping:
            if put_motion(<View>instance, slot, found, self.cell, value):
                return
        self.write(<View>instance, slot, value)

    cdef int write(self, View view, uint32_t slot, value) except -1:
        cdef bint is_command
        hold(view.core)
        try:
            is_command = not view.core.is_stepping and self.cell.form is None
            copy = view.core.copied((value,)) if is_command else None
            if self.cell.kind == KIND_JSON:
                assign_tree(view, slot, self.cell, value)
            else:
                set_field(view.core, view.component, slot, view.index, self.cell, value)
            if is_command:
                note_field(view.core, view.component, slot, view.index, self.cell.field.name, copy)
            elif self.cell.form is not None:
                note_later(view, self.cell)
        except Invalid as bad:
            raise bad.error(path_of(view.core, view.component, slot, view.index)) from None
        finally:
            let_go(view.core)
        return 0

    def __delete__(self, instance):
        raise AttributeError(f"a component's field, such as {self.cell.key}, cannot be deleted")


@cython.final
cdef class GroupAccessor:
    """An object inside a component, such as a joint's motor: a view of its own, or None."""

    cdef Cell first
    cdef type view_class

    def __cinit__(self, Cell first not None, type view_class not None):
        assert issubclass(view_class, View) and first.gate >= 0
        self.first, self.view_class = first, view_class

    def __get__(self, instance, owner):
        if instance is None:
            return self
        check_view(instance)
        cdef View view = <View>instance
        cdef uint32_t slot
        cdef const uint8_t* row = row_data(view.component, view.locate(&slot))
        is_there = belongs(view.component.codec, self.first, row) and row[self.first.gate]
        return view.sibling(self.view_class, view.index) if is_there else None

    def __set__(self, instance, value):
        check_view(instance)
        cdef View view = <View>instance
        cdef uint32_t slot
        view.locate(&slot)
        with view.core:
            try:
                copy = None if view.core.is_stepping else view.core.copied((value,))
                set_key(view.core, view.component, slot, view.index, self.first.group, value)
                if not view.core.is_stepping:
                    note_field(view.core, view.component, slot, view.index, self.first.group, copy)
            except Invalid as bad:
                raise bad.error(path_of(view.core, view.component, slot, view.index)) from None
