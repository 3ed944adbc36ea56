"""The two methods of World that lead to a value. Each does less work than a call of a Python function would add."""

cimport cython
from cpython.list cimport PyList_GET_ITEM
from cpython.object cimport PyObject
from libc.stdint cimport int64_t, uint32_t, uint64_t

from sparklight._core cimport Core, guard
from sparklight._state.keymap cimport map_get
from sparklight._state.store cimport entity_at, handle_of, slot_of
from sparklight.world._routes cimport get
from sparklight.world._views cimport Entity, entity_in, is_spare, point_at

from sparklight.errors import SparklightError
from sparklight.world import paths


cdef enum:
    PLACES = 64

cdef object general_get = paths.get


@cython.always_allow_keywords(True)
@cython.binding(True)  # Else a copy of `world.get` would read the original world, as `copy` leaves built-in methods be.
cdef class Lookups:
    cdef dict __dict__  # With one at a fixed place, the interpreter finds a world's methods sooner.
    cdef Core core
    cdef list names, entities  # What `entity` was last asked, and gave, in the place that follows from the name's hash.
    cdef dict texts  # The heap that those entities hold on to.
    cdef uint32_t next_slot  # Loops mostly ask in the order of spawning, and a large table of names is slow to reach.

    def _look_into(self, Core core not None):
        self.core, self.texts = core, None

    def get(self, path):
        """A copy of the JSON value at a path, with defaults filled in."""
        return get(core_of(self), path, general_get)

    def entity(self, name):
        """The living entity with this name, or `"#id"`."""
        cdef Core core = core_of(self)
        if type(name) is not str:
            return entity_in(core, core.slot(name))
        guard(core)
        if self.texts is not core.store.heap.texts:
            self.names, self.entities, self.texts = [None] * PLACES, [None] * PLACES, core.store.heap.texts
        cdef size_t place = <size_t>hash(name) % PLACES
        if PyList_GET_ITEM(self.names, place) == <PyObject*>name:
            if is_unchanged(<Entity>PyList_GET_ITEM(self.entities, place)):
                return self.entities[place]
        return find_anew(self, core, name, place)


cdef inline Core core_of(Lookups world):
    if world.core is None:
        raise AttributeError("this World has no state yet: call World.__init__ first")
    return world.core


cdef inline bint is_unchanged(Entity entity) noexcept:
    """After a restore, an entity of another name can come to have its id."""
    cdef int64_t slot = slot_of(&entity.core.store.entities.rows, entity.id)
    return slot >= 0 and entity_at(&entity.core.store.entities.rows, slot).name == entity.name_handle


cdef Entity find_anew(Lookups world, Core core, str name, size_t place):
    cdef int64_t slot = named_slot(core, name, world.next_slot)
    if slot < 0:  # It may be an id, or another spelling of a name, which another entity could come to have.
        return entity_in(core, core.slot(name))
    cdef PyObject* kept = PyList_GET_ITEM(world.entities, place)
    cdef Entity entity
    if kept != <PyObject*>None and is_spare(kept):
        entity = <Entity>kept
        point_at(entity, slot)
    else:
        entity = entity_in(core, slot)
    world.entities[place], world.names[place], world.next_slot = entity, name, slot + 1
    return entity


cdef inline int64_t named_slot(Core core, str name, uint32_t guess) except -2:
    cdef uint64_t handle
    if not len(name) or name[0] == "#":
        return -1
    try:
        handle = handle_of(name)
    except SparklightError:  # It is no text, as `Core.slot` will say.
        return -1
    if guess < core.store.entities.rows.count and entity_at(&core.store.entities.rows, guess).name == handle:
        return guess
    return <int64_t>map_get(&core.store.slot_by_name, handle) - 1
