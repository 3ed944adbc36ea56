from libc.stdint cimport int64_t, uint32_t, uint64_t

from sparklight._core cimport Core
from sparklight._state.component cimport Component
from sparklight._state.store cimport entity_at, id_of
from sparklight._state.values cimport Reference


cdef class Entity(Reference):
    cdef Core core
    cdef uint64_t name_handle  # With `texts`, it keeps the name readable once the entity is gone.
    cdef dict texts
    cdef object last_key, last_view  # A view holds no state, so the one that was last asked for can serve again.

    cdef int64_t slot(self) except -1


cdef class Binding:
    cdef readonly Component component
    cdef type view_class
    cdef object list_class


cdef class View:
    cdef Core core
    cdef Component component
    cdef uint64_t entity_id
    cdef uint32_t index

    cdef int64_t locate(self, uint32_t* slot) except -1
    cdef View sibling(self, type view_class, uint32_t index)


cdef Binding binding_of(Core core, key)
cdef object view_of(Core core, Binding binding, uint64_t entity_id, uint32_t found)


cdef inline Entity entity_in(Core core, uint32_t slot):
    cdef Entity entity = Entity.__new__(Entity)
    entity.core, entity.id, entity.texts = core, id_of(&core.store.entities.rows, slot), core.store.heap.texts
    entity.name_handle = entity_at(&core.store.entities.rows, slot).name
    return entity
