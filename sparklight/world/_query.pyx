"""Walks the entities that have some components, in entity order."""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_New, PyTuple_SetItem
from libc.stdint cimport int64_t, uint32_t, uint64_t

from sparklight._core cimport Core, guard
from sparklight._state.memory cimport sort_keys
from sparklight._state.region cimport RowHeader, find_row, row_at
from sparklight._state.store cimport entity_at, id_of, slot_of
from sparklight.world._views cimport Binding, binding_of, entity_in, view_of

from sparklight.errors import SparklightError


cdef bytes owners_of(Component component):
    """The slots of the entities that have the component, in order, as uint64."""
    cdef uint32_t row, count = 0
    cdef bint is_sorted = True
    cdef const RowHeader* header
    cdef bytes result = PyBytes_FromStringAndSize(NULL, <Py_ssize_t>8 * component.rows.count)
    cdef uint64_t* slots = <uint64_t*>PyBytes_AS_STRING(result)
    for row in range(component.rows.count):
        header = <const RowHeader*>row_at(component.rows, row)
        if header.owner and not (component.many and header.index):
            slots[count] = header.owner - 1
            is_sorted &= count == 0 or slots[count - 1] < slots[count]
            count += 1
    if not is_sorted:
        sort_keys(slots, count)
    return result if count == component.rows.count else result[:<Py_ssize_t>8 * count]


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
    cdef bytes ids
    cdef Py_ssize_t place, count

    def __cinit__(self, Core core not None, tuple keys not None):
        cdef Component component, rarest = None
        cdef Py_ssize_t i
        self.core, self.bindings = core, [binding_of(core, key) for key in keys]
        for binding in self.bindings:
            component = (<Binding>binding).component
            if component.is_single:
                raise SparklightError("E_BAD_VALUE", f"{component.name} is a resource; use world.resource()")
            if rarest is None or component.rows.count < rarest.rows.count:
                rarest = component
        guard(core)
        self.ids = all_slots(core) if rarest is None else owners_of(rarest)
        cdef uint64_t* ids = <uint64_t*>PyBytes_AS_STRING(self.ids)
        for i in range(len(self.ids) // 8):
            if self.matches(ids[i]):
                ids[self.count] = id_of(&core.store.entities.rows, ids[i])
                self.count += 1

    cdef inline bint matches(self, int64_t slot) noexcept:
        if slot < 0:
            return False
        for binding in self.bindings:
            if not find_row((<Binding>binding).component.rows, slot):
                return False
        return True

    cdef inline int64_t slot_at(self, Py_ssize_t place) noexcept:
        return slot_of(&self.core.store.entities.rows, (<uint64_t*>PyBytes_AS_STRING(self.ids))[place])

    def __iter__(self):
        return self

    def __len__(self):
        """How many entities it has yet to visit."""
        cdef Py_ssize_t place, left = 0
        guard(self.core)
        for place in range(self.place, self.count):
            left += self.matches(self.slot_at(place))
        return left

    def __next__(self):
        cdef Binding binding
        cdef Py_ssize_t i
        cdef uint32_t found
        guard(self.core)
        while self.place < self.count and not self.matches(self.slot_at(self.place)):
            self.place += 1
        if self.place == self.count:
            raise StopIteration
        cdef uint32_t slot = self.slot_at(self.place)
        self.place += 1
        entity = entity_in(self.core, slot)
        row = PyTuple_New(len(self.bindings) + 1)
        put(row, 0, entity)
        for i in range(len(self.bindings)):
            binding = <Binding>self.bindings[i]
            found = find_row(binding.component.rows, slot)
            put(row, i + 1, view_of(self.core, binding, entity.id, found) if found else None)
        return row


cdef inline int put(tuple row, Py_ssize_t index, item) except -1:
    Py_INCREF(item)
    return PyTuple_SetItem(row, index, item)
