from cpython.object cimport PyObject
from libc.stdint cimport int64_t, uint32_t, uint64_t

from sparklight._core cimport Core, guard
from sparklight._state.component cimport Component
from sparklight._state.region cimport find_row
from sparklight._state.store cimport entity_at, id_of, slot_of
from sparklight._state.values cimport Reference


cdef extern from "Python.h":
    Py_ssize_t Py_REFCNT(PyObject* item)


cdef class Entity(Reference):
    cdef Core core
    cdef uint64_t name_handle  # With `texts`, it keeps the name readable once the entity is gone.
    cdef dict texts
    cdef View first_view  # A view holds no state, so those that it has handed out can serve again.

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
    cdef object key  # In an entity's chain of views: what it was asked for by, and the next.
    cdef View next_view

    cdef int64_t locate(self, uint32_t* slot) except -1
    cdef View sibling(self, type view_class, uint32_t index)


cdef Binding binding_of(Core core, key)
cdef object view_of(Core core, Binding binding, uint64_t entity_id, uint32_t found)


cdef inline Entity entity_in(Core core, uint32_t slot):
    cdef Entity entity = Entity.__new__(Entity)
    entity.core, entity.id, entity.texts = core, id_of(&core.store.entities.rows, slot), core.store.heap.texts
    entity.name_handle = entity_at(&core.store.entities.rows, slot).name
    return entity


cdef inline bint is_spare(PyObject* kept) noexcept:
    """Whether nothing but its keeper has an object. As in `zip`, it can then be changed, and serve again."""
    return Py_REFCNT(kept) == 1


cdef inline void point_at(Entity spare, uint32_t slot) noexcept:
    """Makes it the handle of another entity of its world. Its views go with it, unless one is in use."""
    spare.id = id_of(&spare.core.store.entities.rows, slot)
    spare.name_handle = entity_at(&spare.core.store.entities.rows, slot).name
    if spare.texts is not spare.core.store.heap.texts:
        spare.texts = spare.core.store.heap.texts
    cdef PyObject* view = <PyObject*>spare.first_view
    while view != <PyObject*>None:
        if not is_spare(view):
            spare.first_view = None
            return
        (<View>view).entity_id = spare.id
        view = <PyObject*>(<View>view).next_view


cdef inline int64_t locate(View view, uint32_t* slot) except -1:
    """`View.locate`, with no call in the usual case."""
    if view.core is None or view.index:
        return view.locate(slot)
    guard(view.core)
    cdef int64_t living = slot_of(&view.core.store.entities.rows, view.entity_id)
    cdef uint32_t found = find_row(view.component.rows, living) if living >= 0 else 0
    slot[0] = living
    return found if found else view.locate(slot)
