"""Walks the entities that have some components: all or a share, in entity order or in order of position."""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.object cimport Py_TYPE, PyObject, PyTypeObject
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_GET_ITEM, PyTuple_GET_SIZE, PyTuple_New, PyTuple_SET_ITEM
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from sparklight._core cimport Core, clock_of, guard
from sparklight._state.component cimport is_in_list
from sparklight._state.memory cimport sort_keys
from sparklight._state.region cimport RowHeader, Rows, component_of, find_row, row_at
from sparklight._state.store cimport SLOT_BITS, entity_at, id_of, slot_of
from sparklight._state.values cimport to_integer, to_list, to_number
from sparklight.world._views cimport Binding, Entity, View, binding_of, entity_in, is_spare, point_at, view_of

from sparklight._state.problems import Invalid, shown
from sparklight.errors import SparklightError


cdef object MOST_SHARES = 1_000_000
cdef uint32_t GOLDEN_FRACTION = 0x9E3779B9U  # Of 2^32. Its multiples spread more evenly than any other's.
cdef uint32_t SPARSE = 16  # With fewer owners than one slot in so many, sorting them beats looking at every slot.


cdef inline uint64_t* words(bytes packed) noexcept:
    return <uint64_t*>PyBytes_AS_STRING(packed)


cdef inline uint32_t slot_in(uint64_t entity_id) noexcept:
    return entity_id & ((1 << SLOT_BITS) - 1)


cdef bytes owners_of(Component component):
    """The slots of the entities that have the component, in order, as uint64."""
    cdef Rows rows = component.rows[0]
    cdef uint32_t slot, row, count = 0
    cdef bint is_sorted = True
    cdef const RowHeader* header
    cdef bytes result = PyBytes_FromStringAndSize(NULL, <Py_ssize_t>8 * (rows.count + 1))
    cdef uint64_t* slots = words(result)
    if rows.count > rows.slot_capacity // SPARSE:
        for slot in range(rows.slot_capacity):
            slots[count] = slot
            count += rows.row_of[slot] != 0
        return result[:<Py_ssize_t>8 * count]
    for row in range(rows.count):
        header = <const RowHeader*>row_at(&rows, row)
        if header.owner and not (component.many and header.index):
            slots[count] = header.owner - 1
            is_sorted &= count == 0 or slots[count - 1] < slots[count]
            count += 1
    if not is_sorted:
        sort_keys(slots, count)
    return result[:<Py_ssize_t>8 * count]


cdef bytes all_slots(Core core):
    cdef uint32_t slot, count = 0
    cdef bytes result = PyBytes_FromStringAndSize(NULL, <Py_ssize_t>8 * core.store.entities.rows.count)
    for slot in range(core.store.entities.rows.count):
        if entity_at(&core.store.entities.rows, slot).alive:
            (<uint64_t*>PyBytes_AS_STRING(result))[count] = slot
            count += 1
    return result[:<Py_ssize_t>8 * count]


@cython.final
cdef class Query:
    """An iterator of (entity, view, ...). It notes the matching ids when made, so it visits no newer entity."""

    cdef Core core
    cdef list bindings
    cdef bytes noted  # Ids, of which those from `place` to `count` are still to come.
    cdef Py_ssize_t place, count
    cdef tuple newer, older  # The last two rows. A loop still holds the items of one when it asks for the next.
    cdef bint can_reuse_rows  # A tuple may remember its hash, so only one that can have none may change.

    def __cinit__(self, Core core not None, tuple keys):
        cdef Component component, rarest = None
        self.core = core
        if keys is None:  # `remainder` fills it in.
            return
        self.bindings = [binding_of(core, key) for key in keys]
        for binding in self.bindings:
            component = (<Binding>binding).component
            if component.is_single:
                raise SparklightError("E_BAD_VALUE", f"{component.name} is a resource; use world.resource()")
            if rarest is None or component.rows.count < rarest.rows.count:
                rarest = component
            self.can_reuse_rows |= (<Binding>binding).view_class.__hash__ is None
        guard(core)
        self.noted = all_slots(core) if rarest is None else owners_of(rarest)
        cdef uint64_t* ids = words(self.noted)
        cdef Py_ssize_t i, count = len(self.noted) // 8
        for i in range(count):
            ids[i] = id_of(&core.store.entities.rows, ids[i])
        self.count = self.keep_matches(ids, count, rarest)

    cdef Py_ssize_t keep_matches(self, uint64_t* ids, Py_ssize_t count, Component skipped) noexcept:
        """Packs the ids of living entities that have the components, one of which may be known, and counts them."""
        cdef Py_ssize_t i, kept
        cdef Rows rows
        for binding in self.bindings:
            if (<Binding>binding).component is not skipped:
                rows, kept = (<Binding>binding).component.rows[0], 0
                for i in range(count):
                    ids[kept] = ids[i]
                    kept += find_row(&rows, slot_in(ids[i])) != 0
                count = kept
        return count

    cdef inline bint matches(self, int64_t slot) noexcept:
        if slot < 0:
            return False
        for binding in self.bindings:
            if not find_row((<Binding>binding).component.rows, slot):
                return False
        return True

    cdef inline int64_t slot_at(self, Py_ssize_t place) noexcept:
        return slot_of(&self.core.store.entities.rows, words(self.noted)[place])

    def __iter__(self):
        return self

    def __len__(self):
        """How many entities it has yet to visit."""
        return self.remainder().count

    def __next__(self):
        guard(self.core)
        cdef int64_t slot
        while self.place < self.count:
            slot = self.slot_at(self.place)
            self.place += 1
            self.newer, self.older = self.older, self.newer
            if slot >= 0 and self.can_reuse_rows and renew(<PyObject*>self.newer, slot):
                return self.newer
            if self.matches(slot):
                row = self.newer = self.new_row(slot)
                return row
        raise StopIteration

    cdef tuple new_row(self, uint32_t slot):
        """It takes over those items of the row before last that are spare."""
        cdef Py_ssize_t i, width = len(self.bindings) + 1
        cdef tuple old = self.newer if self.newer is not None and is_spare(<PyObject*>self.newer) else None
        cdef uint64_t entity_id = id_of(&self.core.store.entities.rows, slot)
        if old is not None and is_spare(PyTuple_GET_ITEM(old, 0)):
            entity = old[0]
            point_at(<Entity>entity, slot)
        else:
            entity = entity_in(self.core, slot)
        row = PyTuple_New(width)
        put(row, 0, entity)
        for i in range(1, width):
            put(row, i, self.view_for(<Binding>self.bindings[i - 1], entity_id,
                                      NULL if old is None else PyTuple_GET_ITEM(old, i)))
        return row

    cdef inline object view_for(self, Binding binding, uint64_t entity_id, PyObject* old):
        cdef uint32_t found = find_row(binding.component.rows, slot_in(entity_id))
        if not found:  # Making an earlier item ran a finalizer.
            return None
        if old == NULL or not is_spare_view(old) or is_in_list(binding.component, found):
            return view_of(self.core, binding, entity_id, found)
        (<View>old).entity_id = entity_id
        return <View>old

    cdef Query remainder(self):
        """A query of its own for the entities that this one has yet to visit."""
        guard(self.core)
        cdef Query rest = Query.__new__(Query, self.core, None)
        rest.bindings, rest.noted = self.bindings, PyBytes_FromStringAndSize(NULL, 8 * (self.count - self.place))
        rest.can_reuse_rows = self.can_reuse_rows
        cdef Rows entities = self.core.store.entities.rows
        cdef const uint64_t* noted = words(self.noted)
        cdef uint64_t* ids = words(rest.noted)
        cdef Py_ssize_t place, living = 0
        for place in range(self.place, self.count):
            ids[living] = noted[place]
            living += slot_of(&entities, noted[place]) >= 0
        rest.count = self.keep_matches(ids, living, None)
        return rest

    def _packed_ids(self, Core core):
        if core is not self.core:
            raise SparklightError("E_BAD_VALUE", "this query belongs to another world")
        cdef Query rest = self.remainder()
        return rest.noted[:8 * rest.count]

    def ids(self):
        """The ids of the entities that it has yet to visit, as a NumPy array."""
        import numpy
        return numpy.frombuffer(bytearray(self._packed_ids(self.core)), numpy.int64)

    def staggered(self, n):
        """One nth of its entities, and in the system's next run the next nth. Each keeps its place in the round."""
        cdef uint32_t shares
        try:
            shares = to_integer(n, 1, MOST_SHARES)
        except Invalid as bad:
            raise SparklightError("E_BAD_VALUE", f"staggered(): {bad.problems[0].message}") from None
        cdef Query rest = self.remainder()
        cdef uint32_t due = runs_so_far(self.core) % shares
        cdef uint64_t inverse = (1ULL << 42) // shares + 1
        cdef uint64_t* ids = words(rest.noted)
        cdef Py_ssize_t place, kept = 0
        for place in range(rest.count):
            ids[kept] = ids[place]
            kept += share_of(slot_in(ids[place]), shares, inverse) == due
        rest.count = kept
        return rest

    def by_position(self, *axes):
        """Its entities in the order of some axes, such as "-y" and then "x". By default: x, then y, then z."""
        names = "xyz"[:self.core.dimensions]
        known = (*names, *[f"-{name}" for name in names])
        for axis in axes:
            if not isinstance(axis, str) or axis not in known:
                message = f"by_position(): an axis is one of {', '.join(known)}, not {shown(axis)}"
                raise SparklightError("E_BAD_VALUE", message)
        cdef Query rest = self.remainder()
        for axis in reversed(axes or names):
            rest.sort(measure_along(rest, names.index(axis[len(axis) - 1]), -1 if len(axis) == 2 else 1))
        return rest

    def by_distance(self, point):
        """Its entities from the nearest to a point to the farthest."""
        cdef double[3] center = [0, 0, 0]
        with self.core:
            try:
                parts = to_list(point)
                if len(parts) != self.core.dimensions:
                    raise Invalid(f"expected a point of {self.core.dimensions} numbers, not of {len(parts)}")
                for axis, part in enumerate(parts):
                    center[axis] = to_number(part)
            except Invalid as bad:
                raise SparklightError("E_BAD_VALUE", f"by_distance(): {bad.problems[0].message}") from None
            rest = self.remainder()
            (<Query>rest).sort(measure_from(rest, center))
        return rest

    cdef int sort(self, bytes measures) except -1:
        """Orders the entities by a uint64 each, and keeps the order of equal ones. Each pass sorts by 32 bits."""
        cdef bytes storage = PyBytes_FromStringAndSize(NULL, 24 * self.count)
        cdef uint64_t* keys = words(storage)
        cdef uint64_t* old_ids = keys + self.count
        cdef uint64_t* old_measures = old_ids + self.count
        cdef uint64_t used = 0
        cdef Py_ssize_t i
        cdef int shift
        for i in range(self.count):
            used |= words(measures)[i]
        for shift in range(0, 64 if used >> 32 else 32, 32):
            memcpy(old_ids, words(self.noted), 8 * self.count)
            memcpy(old_measures, words(measures), 8 * self.count)
            for i in range(self.count):
                keys[i] = old_measures[i] >> shift << 32 | <uint64_t>i
            sort_keys(keys, self.count)
            for i in range(self.count):
                words(self.noted)[i], words(measures)[i] = old_ids[<uint32_t>keys[i]], old_measures[<uint32_t>keys[i]]
        return 0


cdef inline bint is_spare_view(PyObject* item) noexcept:
    """A live list is no view."""
    return is_spare(item) and Py_TYPE(<object>item).tp_base == <PyTypeObject*>View


cdef inline bint renew(PyObject* row, uint32_t slot) noexcept:
    """Makes an old row that of another entity, if that one matches and nobody could tell."""
    cdef Py_ssize_t i
    cdef PyObject* view
    cdef uint32_t found
    if row == <PyObject*>None or not is_spare(row) or not is_spare(PyTuple_GET_ITEM(<object>row, 0)):
        return False
    cdef PyObject* entity = PyTuple_GET_ITEM(<object>row, 0)
    point_at(<Entity>entity, slot)
    for i in range(1, PyTuple_GET_SIZE(<object>row)):
        view = PyTuple_GET_ITEM(<object>row, i)
        if not is_spare_view(view):
            return False
        found = find_row((<View>view).component.rows, slot)
        if not found or is_in_list((<View>view).component, found):
            return False
        (<View>view).entity_id = (<Entity>entity).id
    return True


cdef inline uint32_t share_of(uint32_t slot, uint32_t shares, uint64_t inverse) noexcept:
    """Each lap of `shares` slots has one of each. Laps start at scattered shares, or kinds of entity that were spawned
    in turns would each fall into one."""
    cdef uint32_t lap = slot * inverse >> 42  # An exact division, since `slot` has at most 21 bits and `shares` 20.
    cdef uint32_t share = slot - lap * shares + (<uint64_t><uint32_t>(lap * GOLDEN_FRACTION) * shares >> 32)
    return share - shares if share >= shares else share


cdef uint64_t runs_so_far(Core core) noexcept:
    """A count that goes up by one from each run of the system to its next."""
    if core.turn is not None and (core.turn.while_paused or core.turn.every > 1):
        return clock_of(core).frame // core.turn.every
    return clock_of(core).unpaused_frames


cdef const float* position_at(Query query, Py_ssize_t place) except NULL:
    cdef Core core = query.core
    cdef const uint8_t* row = <const uint8_t*>component_of(core.transform.rows, query.slot_at(place))
    if row == NULL:
        label = shown(core.label(words(query.noted)[place]))
        raise SparklightError("E_PATH_NOT_FOUND", f"{label} has no Transform, so it has no position")
    return <const float*>(row + core.transform.header_size)  # The position is its first field.


cdef bytes measure_along(Query query, int axis, int sign):
    """For each entity, an integer that sorts as its coordinate does."""
    cdef bytes measures = PyBytes_FromStringAndSize(NULL, 8 * query.count)
    cdef Py_ssize_t i
    cdef uint32_t bits
    cdef int64_t size
    for i in range(query.count):
        memcpy(&bits, position_at(query, i) + axis, 4)
        size = bits & 0x7FFFFFFFU
        words(measures)[i] = 0x80000000U + sign * (-size if bits >> 31 else size)
    return measures


cdef bytes measure_from(Query query, const double* center):
    """For each entity, its squared distance, whose bits sort as it does."""
    cdef bytes measures = PyBytes_FromStringAndSize(NULL, 8 * query.count)
    cdef const float* position
    cdef double square, gap
    cdef Py_ssize_t i
    cdef int axis
    for i in range(query.count):
        position, square = position_at(query, i), 0
        for axis in range(query.core.dimensions):
            gap = <double>position[axis] - center[axis]
            square += gap * gap
        memcpy(words(measures) + i, &square, 8)
    return measures


cdef inline void put(tuple row, Py_ssize_t index, item) noexcept:
    Py_INCREF(item)
    PyTuple_SET_ITEM(row, index, item)
