"""Entities, and live views of their components. Neither holds state: each use finds its row anew."""

cimport cython

from sparklight._core cimport hold, let_go
from sparklight._state.component cimport is_in_list, row_number
from sparklight.world._edits cimport path_of, spawn

from sparklight._state.problems import Invalid, shown
from sparklight.errors import SparklightError
from sparklight.jsonfile import pointer
from sparklight.world._edits import REMOVED, commit, destroy, stage


cdef extern from "Python.h":
    const int Py_tp_new
    void* PyType_GetSlot(type cls, int slot)

ctypedef object (*Allocator)(type cls, tuple arguments, PyObject* keywords)


cdef class Binding:
    """How one class, or one name, sees a component of one world."""

    def __cinit__(self, Component component not None, type view_class not None, list_class):
        assert issubclass(view_class, View)
        self.component, self.view_class, self.list_class = component, view_class, list_class


cdef Binding binding_of(Core core, key):
    try:
        binding = core.bindings.get(key)
    except TypeError:  # It cannot be hashed, and `bind` says what was expected instead.
        binding = None
    return <Binding>binding if binding is not None else <Binding?>core.program.bind(core, key)


cdef inline View new_view(type view_class, Core core, Component component, uint64_t entity_id):
    cdef View view = <View>(<Allocator>PyType_GetSlot(view_class, Py_tp_new))(view_class, (), NULL)
    view.core, view.component, view.entity_id = core, component, entity_id
    return view


cdef object view_of(Core core, Binding binding, uint64_t entity_id, uint32_t found):
    """The view of an entity's row, or a live list of views if its component was given as a list."""
    cdef bint in_list = is_in_list(binding.component, found)
    view = new_view(binding.view_class, core, binding.component, entity_id)
    return binding.list_class(view) if in_list else view


@cython.final
cdef class Entity(Reference):
    """A handle of an entity. It compares by id, and `entity[Component]` is a live view."""

    def __init__(self, *_, **__):
        raise TypeError("entities come from world.spawn(), world.entity() and world.query()")

    cdef int64_t slot(self) except -1:
        """The slot, or an error if the entity is gone."""
        guard(core_of(self))
        cdef int64_t slot = slot_of(&self.core.store.entities.rows, self.id)
        if slot < 0:
            raise SparklightError("E_PATH_NOT_FOUND", self.core.absence(self))
        return slot

    @property
    def name(self):
        guard(core_of(self))
        cdef int64_t slot = slot_of(&self.core.store.entities.rows, self.id)
        if slot >= 0:  # After a restore, another entity can come to have this id.
            return self.core.store.text(entity_at(&self.core.store.entities.rows, slot).name)
        return self.texts[self.name_handle] if self.name_handle else None

    @property
    def alive(self):
        guard(core_of(self))
        return slot_of(&self.core.store.entities.rows, self.id) >= 0

    def __getitem__(self, key):
        cdef PyObject* view = kept_view(self, key)
        return <object>view if view else look_up(self, key)

    def get(self, key):
        """The component's view, or None if the entity has none or is gone."""
        cdef PyObject* view = kept_view(self, key)
        return <object>view if view else look_up(self, key) if key in self else None

    def __contains__(self, key):
        cdef Binding binding = component_binding(self, key)
        guard(self.core)
        return binding.component.has(slot_of(&self.core.store.entities.rows, self.id))

    def __setitem__(self, key, value):
        cdef Component component = component_binding(self, key).component
        if hasattr(value.__class__, "__sparklight__") and value.__class__.__name__ != component.name:
            raise SparklightError("E_BAD_VALUE", f"expected a {component.name}, not a {value.__class__.__name__}")
        rewrite(self.core, self, component, value)

    def __delitem__(self, key):
        self[key]
        rewrite(self.core, self, component_binding(self, key).component, REMOVED)

    def __iter__(self):
        raise TypeError("an entity cannot be iterated")

    def __eq__(self, other):
        return self.id == (<Entity>other).id if isinstance(other, Entity) else NotImplemented

    def __hash__(self):
        return hash(self.id)

    def __repr__(self):
        return f"<Entity #{self.id}{'' if self.name is None else ' ' + self.name}>"

    def __copy__(self):
        return self

    def __deepcopy__(self, memo):
        """Copied together with its world, in either order, it belongs to the world's copy."""
        cdef Entity twin = Entity.__new__(Entity)
        twin.core, twin.id = memo.get(id(self.core), self.core), self.id
        twin.name_handle, twin.texts = self.name_handle, self.texts
        memo.setdefault((Entity, id(self.core)), []).append(twin)
        return twin

    def __reduce__(self):
        return unpickled_entity, (core_of(self), self.id, self.name)


def move_copied_entities(Core original not None, Core copy not None, dict memo not None):
    """Gives `copy` the entities of `original` that the same `copy.deepcopy` has met, or will meet."""
    memo[id(original)] = copy
    for entity in memo.pop((Entity, id(original)), ()):
        (<Entity?>entity).core, (<Entity>entity).first_view = copy, None


def unpickled_entity(Core core not None, uint64_t entity_id, str name):
    cdef Entity entity = Entity.__new__(Entity)
    entity.core, entity.id, entity.name_handle, entity.texts = core, entity_id, 1, {1: name}
    return entity


cdef inline Core core_of(Entity entity):
    if entity.core is None:
        raise TypeError("this entity belongs to no world")
    return entity.core


cdef inline Binding component_binding(Entity entity, key):
    cdef Binding binding = binding_of(core_of(entity), key)
    if binding.component.is_single:
        raise SparklightError("E_BAD_VALUE", f"{binding.component.name} is a resource; use world.resource()")
    return binding


cdef inline PyObject* kept_view(Entity entity, key) except? NULL:
    """What `entity[key]` gave before, if that is still the answer."""
    cdef PyObject* view = <PyObject*>entity.first_view
    while view != <PyObject*>None and (<View>view).key is not key:
        view = <PyObject*>(<View>view).next_view
    if view == <PyObject*>None or entity.core is None:
        return NULL
    guard(entity.core)
    cdef int64_t slot = slot_of(&entity.core.store.entities.rows, entity.id)
    cdef uint32_t found = find_row((<View>view).component.rows, slot) if slot >= 0 else 0
    return view if found and not is_in_list((<View>view).component, found) else NULL


cdef object look_up(Entity entity, key):
    entity.slot()
    cdef Binding binding = component_binding(entity, key)
    cdef uint32_t slot = entity.slot(), found = row_number(binding.component, slot, 0)
    if not found:
        message = f"{shown(entity.core.label(entity.id))} has no {binding.component.name}"
        raise SparklightError("E_PATH_NOT_FOUND", message, path_of(entity.core, binding.component, slot))
    if is_in_list(binding.component, found):
        return view_of(entity.core, binding, entity.id, found)
    cdef View view = entity.first_view
    while view is not None and not (view.component is binding.component and type(view) is binding.view_class):
        view = view.next_view
    if view is None:
        view = new_view(binding.view_class, entity.core, binding.component, entity.id)
        view.next_view, entity.first_view = entity.first_view, view
    view.key = key
    return view


cdef int rewrite(Core core, Entity entity, Component component, value) except -1:
    hold(core)
    try:
        slot = entity.slot()
        copy = None if core.is_stepping else core.copied(() if value is REMOVED else (value,))
        commit(core, slot, stage(core, slot, {component.name: value}))
        if not core.is_stepping:
            core.note("remove" if value is REMOVED else "set",
                      None if copy is None else [path_of(core, component, slot), *copy])
    except Invalid as bad:
        raise bad.error(pointer("entities", core.label(entity.id))) from None
    finally:
        let_go(core)
    return 0


cdef class View:
    """The base of each component's view class, whose attributes are accessors."""

    cdef int64_t locate(self, uint32_t* slot) except -1:
        """One more than the number of the row, which stays put until Python code runs."""
        if self.core is None:
            raise TypeError("this view belongs to no world")
        guard(self.core)
        if self.component.is_single:
            slot[0] = 0
            return 1
        cdef int64_t living = slot_of(&self.core.store.entities.rows, self.entity_id)
        cdef uint32_t found = row_number(self.component, living, self.index) if living >= 0 else 0
        if not found:
            label = self.core.label(self.entity_id)
            cause = f"its entity, #{self.entity_id}, is gone" if label is None else f"{shown(label)} no longer has it"
            raise SparklightError("E_PATH_NOT_FOUND", f"this {self.component.name} was removed: {cause}")
        slot[0] = living
        return found

    cdef View sibling(self, type view_class, uint32_t index):
        cdef View view = new_view(view_class, self.core, self.component, self.entity_id)
        view.index = index
        return view

    def _at(self, uint32_t index):
        """The view of another row of the same list."""
        return self.sibling(type(self), index)

    def _row_count(self):
        cdef uint32_t slot
        self.locate(&slot)
        return len(self.component.copy_rows(slot))

    def _given_fields(self):
        cdef uint32_t slot
        self.locate(&slot)
        with self.core:
            return self.component.codec.decode(self.core, self.component.copy_rows(slot)[self.index], True)

    def _replace_list(self, list values):
        cdef uint32_t slot
        self.locate(&slot)
        rewrite(self.core, entity_in(self.core, slot), self.component, values or REMOVED)


def find_entity(Core core not None, who):
    return entity_in(core, core.slot(who))


def entity_or_none(Core core not None, uint64_t entity_id):
    guard(core)
    cdef int64_t slot = slot_of(&core.store.entities.rows, entity_id)
    return entity_in(core, slot) if slot >= 0 else None


def spawn_entity(Core core not None, name, components):
    hold(core)
    try:
        return entity_in(core, spawn(core, name, components))
    except Invalid as bad:
        raise bad.error(pointer("entities", name) if isinstance(name, str) and name.isprintable() else "") from None
    finally:
        let_go(core)


def remove_entity(Core core not None, who):
    hold(core)
    try:
        destroy(core, core.slot(who))
    finally:
        let_go(core)


def resource_view(Core core not None, cls):
    cdef Binding binding = binding_of(core, cls)
    if not binding.component.is_single:
        raise SparklightError("E_BAD_VALUE", f"{binding.component.name} is a component, not a resource")
    return new_view(binding.view_class, core, binding.component, 0)


def living_entities(Core core not None):
    """Every entity, in entity order."""
    cdef uint32_t slot
    with core:
        return [
            entity_in(core, slot)
            for slot in range(core.store.entities.rows.count)
            if entity_at(&core.store.entities.rows, slot).alive
        ]
