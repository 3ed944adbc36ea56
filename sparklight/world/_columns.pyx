"""Copies one field of many rows to and from packed bytes. Callers hold the core."""

cimport cython
from cpython.bytearray cimport PyByteArray_AsString, PyByteArray_FromStringAndSize
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.float cimport DBL_MAX, FLT_MAX
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy

from sparklight._core cimport Core
from sparklight._state.cells cimport KIND_F32, KIND_F64, Cell
from sparklight._state.codec cimport has_value, is_open
from sparklight._state.component cimport Component, next_row, row_data
from sparklight._state.floats cimport wrap_angle
from sparklight._state.region cimport RowHeader, Rows, edit_row, find_row, row_at
from sparklight._state.store cimport SLOT_BITS, id_of, slot_of
from sparklight.world._edits cimport approve_cell, differs, path_of, put_cell
from sparklight.world._query cimport owners_of
from sparklight.world._views cimport binding_of, entity_in

from collections.abc import Sequence

from sparklight._physics.effects import POSE, WAKE
from sparklight._state.fields import Rule
from sparklight._state.problems import Invalid, gathered, shown
from sparklight.errors import SparklightError
from sparklight.world._query import Query

MOST_ROWS = 1 << 25

cdef double PI = 3.141592653589793


def component_with_rows(Core core not None, key):
    cdef Component component = binding_of(core, key).component
    if component.is_single:
        raise SparklightError("E_BAD_VALUE", f"{component.name} is a resource, and so has no columns")
    return component


def packed_ids(Core core not None, entities):
    """The uint64 ids of living entities, from a component, a query, an array of ids, or a list of ids or entities."""
    if isinstance(entities, (str, type)):
        return owner_ids(core, component_with_rows(core, entities))
    if isinstance(entities, Query):
        return entities._packed_ids(core)
    cdef bytes packed
    if is_id_array(entities):
        if entities.size > MOST_ROWS:
            raise SparklightError("E_LIMIT", f"at most {MOST_ROWS:,} ids can be given at once, not {entities.size:,}")
        packed = entities.astype("int64", copy=False).tobytes()
    elif isinstance(entities, Sequence) and not isinstance(entities, (bytes, bytearray)):
        packed = b"".join([one_id(core, each) for each in entities])
    else:
        given = f"an array of {entities.dtype}, shaped {entities.shape}" if hasattr(entities, "dtype") else None
        message = f"expected a component, a query, or a list or array of ids, not {given or shown(entities)}"
        raise SparklightError("E_BAD_VALUE", message)
    cdef const int64_t* ids = <const int64_t*>PyBytes_AS_STRING(packed)
    cdef Rows living = core.store.entities.rows
    cdef Py_ssize_t i
    for i in range(len(packed) // 8):
        if slot_of(&living, ids[i]) < 0:
            raise SparklightError("E_PATH_NOT_FOUND", f"in row {i}, no living entity has the id {ids[i]}")
    return packed


cdef bytes owner_ids(Core core, Component component):
    """Each entity once, even where it has a list of the component."""
    cdef bytes slots = owners_of(component), packed = PyBytes_FromStringAndSize(NULL, len(slots))
    cdef uint64_t* ids = <uint64_t*>PyBytes_AS_STRING(packed)
    cdef Rows entities = core.store.entities.rows
    cdef Py_ssize_t i
    for i in range(len(slots) // 8):
        ids[i] = id_of(&entities, (<const uint64_t*>PyBytes_AS_STRING(slots))[i])
    return packed


cdef bint is_id_array(value) except -1:
    """An empty one may be of floats, as `numpy.array([])` is."""
    return getattr(value, "ndim", 0) == 1 and hasattr(value, "astype") and (value.dtype.kind in "iu" or not value.size)


cdef bytes one_id(Core core, who):
    is_id = hasattr(who, "__index__") and not isinstance(who, bool)
    cdef uint64_t entity_id = id_of(&core.store.entities.rows, core.slot(f"#{who}" if is_id else who))
    return PyBytes_FromStringAndSize(<char*>&entity_id, 8)


def entities_of(Core core not None, bytes ids not None, rows=None):
    """The entities with these ids, or with those in some rows of them, less any that are gone."""
    cdef list entities = []
    cdef Py_ssize_t row, count = len(ids) // 8
    cdef int64_t slot
    for row in range(count) if rows is None else rows:
        assert 0 <= row < count
        slot = slot_of(&core.store.entities.rows, (<const uint64_t*>PyBytes_AS_STRING(ids))[row])
        if slot >= 0:
            entities.append(entity_in(core, slot))
    return entities


cdef inline void copy_value(uint8_t* target, const uint8_t* source, uint32_t size) noexcept:
    if size == 8:  # A constant size makes the copy one instruction.
        memcpy(target, source, 8)
    elif size == 4:
        memcpy(target, source, 4)
    elif size == 16:
        memcpy(target, source, 16)
    elif size == 1:
        target[0] = source[0]
    else:
        memcpy(target, source, size)


cdef inline bint are_equal(const uint8_t* first, const uint8_t* second, uint32_t size) noexcept:
    if size == 8:
        return memcmp(first, second, 8) == 0
    if size == 4:
        return memcmp(first, second, 4) == 0
    if size == 16:
        return memcmp(first, second, 16) == 0
    return first[0] == second[0] if size == 1 else memcmp(first, second, size) == 0


cdef bint convert_plain(Core core, Cell cell, const double* numbers, size_t count, uint8_t* values) except -1:
    """Converts floats that only have to be in range. False if one is not, or the field's rule asks for more."""
    cdef bint is_angle = cell.rule is Rule.ANGLE, is_in_range = True
    cdef double most = <double>FLT_MAX if cell.kind == KIND_F32 else DBL_MAX, number
    cdef size_t i
    if cell.rule is Rule.COORDINATE:
        most = min(most, core.limit * 0.999)  # Rounding cannot then take it past the limit.
    elif cell.rule is not None and not is_angle:
        return False
    for i in range(count):
        is_in_range &= (-most <= numbers[i]) & (numbers[i] <= most)
    if not is_in_range:
        return False
    if cell.kind == KIND_F64:
        memcpy(values, numbers, 8 * count)
        return not is_angle
    for i in range(count):
        number = numbers[i]
        (<float*>values)[i] = <float>(wrap_angle(number) if is_angle and not -PI < number < PI else number)
    return True


@cython.final
cdef class Column:
    """The rows of a component, in entity order or in that of `ids`, and within an entity in the order of its list."""

    cdef Core core
    cdef Component component
    cdef bytes storage
    cdef uint32_t* rows
    cdef readonly uint32_t count

    def __cinit__(self, Core core not None, Component component not None, bytes ids=None):
        assert not component.is_single
        component.flush()
        self.core, self.component = core, component
        cdef bytes owners = owners_of(component) if ids is None else ids
        cdef const uint64_t* each = <const uint64_t*>PyBytes_AS_STRING(owners)
        cdef size_t i, owner_count = len(owners) // 8, count = 0 if component.many else owner_count
        cdef uint32_t found
        for i in range(owner_count if component.many else 0):
            found = self.first_row(each[i])
            while found:
                found, count = next_row(component, found), count + 1
        if count >> 31:
            raise SparklightError("E_LIMIT", "a column has fewer than 2^31 rows")
        self.storage = PyBytes_FromStringAndSize(NULL, 4 * count)
        self.rows, self.count, count = <uint32_t*>PyBytes_AS_STRING(self.storage), count, 0
        for i in range(0 if component.many else owner_count):
            self.rows[i] = self.first_row(each[i])
        for i in range(owner_count if component.many else 0):
            found = self.first_row(each[i])
            while found:
                self.rows[count] = found
                found, count = next_row(component, found), count + 1

    cdef inline uint32_t first_row(self, uint64_t slot_or_id) except 0:
        cdef uint32_t slot = slot_or_id & ((1 << SLOT_BITS) - 1), found = find_row(self.component.rows, slot)
        return found if found else self.refuse_lacking(slot)

    cdef uint32_t refuse_lacking(self, uint32_t slot) except 0:
        """Apart, so that `first_row` is small enough to be inlined."""
        message = f"{shown(self.core.label_at(slot))} has no {self.component.name}"
        raise SparklightError("E_PATH_NOT_FOUND", message, path_of(self.core, self.component, slot))

    def refuse_repeats(self):
        cdef bytearray seen = bytearray(self.component.rows.count + 1)
        cdef char* marks = PyByteArray_AsString(seen)
        cdef uint32_t i
        for i in range(self.count):
            if marks[self.rows[i]]:
                label = shown(self.core.label_at(self.slot(i)))
                raise SparklightError("E_BAD_VALUE", f"{label} is given twice")
            marks[self.rows[i]] = True

    cdef inline uint8_t* row(self, uint32_t i) noexcept:
        return row_data(self.component, self.rows[i])

    cdef inline uint32_t slot(self, uint32_t i) noexcept:
        return (<RowHeader*>self.row(i)).owner - 1

    cdef inline uint32_t index(self, uint32_t i) noexcept:
        return (<RowHeader*>self.row(i)).index if self.component.many else 0

    def places(self):
        """The slot of each row, and its index in the entity's list."""
        return [(self.slot(i), self.index(i)) for i in range(self.count)]

    def ids(self):
        result = PyByteArray_FromStringAndSize(NULL, <Py_ssize_t>8 * self.count)
        cdef uint64_t* ids = <uint64_t*>PyByteArray_AsString(result)
        cdef Rows entities = self.core.store.entities.rows
        cdef uint32_t i
        for i in range(self.count):
            ids[i] = id_of(&entities, self.slot(i))
        return result

    def gather(self, Cell cell not None):
        result = PyByteArray_FromStringAndSize(NULL, <Py_ssize_t>cell.size * self.count)
        cdef uint8_t* target = <uint8_t*>PyByteArray_AsString(result)
        cdef uint32_t i, offset = cell.offset, size = cell.size
        cdef Rows table = self.component.rows[0]  # A local copy need not be read again after each write.
        cdef const uint32_t* rows = self.rows
        for i in range(self.count):
            copy_value(target + <size_t>size * i, <uint8_t*>row_at(&table, rows[i] - 1) + offset, size)
        return result

    def values(self, Cell cell not None):
        """Each row's JSON value, or None where it has none."""
        cdef uint32_t i
        return [
            cell.read(self.core, self.row(i) + cell.offset)
            if has_value(self.component.codec, cell, self.row(i)) else None
            for i in range(self.count)
        ]

    def scatter(self, Cell cell not None, bytes given not None):
        """Writes every row or none. A float field is given as float64, and any other as its own bytes."""
        cdef bint is_float = cell.kind == KIND_F32 or cell.kind == KIND_F64
        assert len(given) == <Py_ssize_t>self.count * (8 * cell.count if is_float else cell.size)
        cdef bytes staged = PyBytes_FromStringAndSize(NULL, <Py_ssize_t>cell.size * self.count) if is_float else given
        cdef uint8_t* values = <uint8_t*>PyBytes_AS_STRING(staged)
        cdef const double* numbers = <const double*>PyBytes_AS_STRING(given)
        cdef bytes marks = PyBytes_FromStringAndSize(NULL, self.count)
        cdef uint8_t* writes = <uint8_t*>PyBytes_AS_STRING(marks)
        if self.is_plain(cell) and (
            convert_plain(self.core, cell, numbers, <size_t>self.count * cell.count, values) if is_float
            else cell.rule is None
        ):
            self.put_plain(cell, values, writes)
        else:
            self.put_checked(cell, numbers if is_float else NULL, values, writes)
        if cell.effects == WAKE:
            self.announce(writes, -1, WAKE)
        elif cell.effects:
            self.announce(writes, True, cell.effects | WAKE)
            self.announce(writes, False, WAKE)

    cdef bint is_plain(self, Cell cell) except -1:
        """Whether every row has the field, and its value bears on no other's."""
        return (self.component.find_problem is None or (cell.effects and not cell.effects & ~(POSE | WAKE))) and (
            cell.variants == ~0ULL and cell.gate < 0 and cell.flag < 0
        )

    cdef void put_plain(self, Cell cell, const uint8_t* values, uint8_t* writes) noexcept:
        cdef uint32_t i, offset = cell.offset, size = cell.size
        cdef Rows table = self.component.rows[0]
        cdef const uint32_t* rows = self.rows
        for i in range(self.count):
            writes[i] = not are_equal(<uint8_t*>row_at(&table, rows[i] - 1) + offset, values + <size_t>size * i, size)
            if writes[i]:
                copy_value(<uint8_t*>edit_row(&table, rows[i] - 1) + offset, values + <size_t>size * i, size)

    cdef int put_checked(self, Cell cell, const double* numbers, uint8_t* values, uint8_t* writes) except -1:
        """Floats come in `numbers`, and any others in `values`."""
        cdef uint32_t i = 0, k
        try:
            for i in range(self.count):
                for k in range(0 if numbers == NULL else cell.count):
                    cell.write_number(values + <size_t>i * cell.size + k * cell.width, numbers[i * cell.count + k])
                cell.settle(values + <size_t>i * cell.size)
                writes[i] = self.check_row(i, cell, values + <size_t>i * cell.size)
        except Invalid as bad:
            path = path_of(self.core, self.component, self.slot(i), self.index(i))
            problem = bad.problems[0]._replace(path="", message=f"in row {i}, {bad.problems[0].message}")
            raise gathered([problem]).error(f"{path}/{cell.field.name}") from None
        for i in range(self.count):
            if writes[i]:
                put_cell(self.component, self.rows[i], cell, values + <size_t>i * cell.size)
        return 0

    cdef bint check_row(self, uint32_t i, Cell cell, const uint8_t* value) except -1:
        """Whether the row changes. What `gather` gave for it, such as 0 for a field that it lacks, changes nothing."""
        if memcmp(self.row(i) + cell.offset, value, cell.size) == 0:
            return False
        if not is_open(self.component.codec, cell, self.row(i)):
            raise Invalid(f"this {self.component.name} has no {cell.group or cell.key}, so its value must stay 0")
        cell.check(self.core, value)
        approve_cell(self.core, self.component, self.rows[i], cell, value)
        return differs(cell, self.row(i), value)

    cdef int announce(self, const uint8_t* writes, int which, int effects) except -1:
        """Tells physics of the entities whose rows were written, or were not, or with −1 of all."""
        cdef bytes slots = PyBytes_FromStringAndSize(NULL, <Py_ssize_t>4 * self.count)
        cdef uint32_t i, count = 0
        cdef int64_t last = -1
        for i in range(self.count):
            if (which < 0 or writes[i] == which) and self.slot(i) != last:
                last = self.slot(i)
                (<uint32_t*>PyBytes_AS_STRING(slots))[count] = last
                count += 1
        if count:
            self.core.physics.edited_many(memoryview(slots)[:<Py_ssize_t>4 * count].cast("I"), effects)
        return 0
