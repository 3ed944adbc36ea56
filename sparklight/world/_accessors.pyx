"""The attributes of live views, and the decoded JSON fields behind their lists, dicts and dataclasses."""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from sparklight._core cimport Core, guard, hold, let_go
from sparklight._state.cells cimport KIND_ENTITY, KIND_ENUM, KIND_F32, KIND_F64, KIND_JSON, Cell
from sparklight._state.codec cimport belongs, has_value
from sparklight._state.component cimport Component, edit_data, row_data, row_number
from sparklight._state.float_mode cimport enter_float_mode, leave_float_mode
from sparklight._state.floats cimport shortest
from sparklight._state.store cimport slot_of
from sparklight._state.values cimport json_text, json_value
from sparklight._state.vectors cimport new_vector
from sparklight.world._edits cimport path_of, set_field
from sparklight.world._views cimport View, entity_in

from sparklight._state.fields import Rule
from sparklight._state.problems import Invalid
from sparklight.world._edits import set_key


cdef enum:
    FEWEST_TREES_TO_SWEEP = 1024


cdef inline View as_view(instance):
    if not isinstance(instance, View):
        raise TypeError(f"expected a live view, not {type(instance).__name__}")
    return <View>instance


cdef object read_vector(Cell cell, const uint8_t* source):
    cdef double[3] parts = [0, 0, 0]
    cdef uint32_t i
    for i in range(cell.count):
        parts[i] = shortest((<const float*>source)[i]) if cell.kind == KIND_F32 else (<const double*>source)[i]
    return new_vector(cell.count, parts[0], parts[1], parts[2])


@cython.final
cdef class Accessor:
    """One field of a view class. `typed` is an enum's members in order, or a JSON field's type."""

    cdef Cell cell
    cdef object typed
    cdef bint is_vector

    def __cinit__(self, Cell cell not None, typed=None):
        self.cell, self.typed = cell, typed
        self.is_vector = cell.count in (2, 3) and cell.kind in (KIND_F32, KIND_F64) and cell.rule is not Rule.ORDERED

    def __get__(self, instance, owner):
        if instance is None:
            return self
        cdef View view = as_view(instance)
        cdef Cell cell = self.cell
        cdef uint32_t slot
        cdef int64_t found = view.locate(&slot)
        cdef const uint8_t* source = row_data(view.component, found)
        if not has_value(view.component.codec, cell, source):
            return None
        source += cell.offset
        if cell.kind == KIND_ENTITY:
            found = slot_of(&view.core.store.entities.rows, (<const uint64_t*>source)[0] - 1)
            return entity_in(view.core, found) if found >= 0 and (<const uint64_t*>source)[0] else None
        if self.typed is not None:
            return self.typed[source[0]] if cell.kind == KIND_ENUM else tree_of(view, cell).view(self.typed)
        cdef uint64_t mode = enter_float_mode()
        try:
            if self.is_vector:
                return read_vector(cell, source)
            return cell.read_element(view.core, source) if cell.count == 1 else tuple(cell.read(view.core, source))
        finally:
            leave_float_mode(mode)

    def __set__(self, instance, value):
        cdef View view = as_view(instance)
        cdef uint32_t slot
        view.locate(&slot)
        hold(view.core)
        try:
            if self.cell.kind == KIND_JSON:
                assign_tree(view, slot, self.cell, value)
            else:
                set_field(view.core, view.component, slot, view.index, self.cell, value)
        except Invalid as bad:
            raise bad.error(path_of(view.core, view.component, slot, view.index)) from None
        finally:
            let_go(view.core)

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
        cdef View view = as_view(instance)
        cdef uint32_t slot
        cdef const uint8_t* row = row_data(view.component, view.locate(&slot))
        is_there = belongs(view.component.codec, self.first, row) and row[self.first.gate]
        return view.sibling(self.view_class, view.index) if is_there else None

    def __set__(self, instance, value):
        cdef View view = as_view(instance)
        cdef uint32_t slot
        view.locate(&slot)
        with view.core:
            try:
                set_key(view.core, view.component, slot, view.index, self.first.group, value)
            except Invalid as bad:
                raise bad.error(path_of(view.core, view.component, slot, view.index)) from None


cdef object refreshed(old, new):
    """`new`, made of `old`'s lists and dicts where it has them, so that their wrappers see the change."""
    if type(old) is list and type(new) is list:
        old[:] = [refreshed(old[i], item) if i < len(old) else item for i, item in enumerate(new)]
    elif type(old) is dict and type(new) is dict:
        merged = {key: refreshed(old.get(key), item) for key, item in new.items()}
        old.clear()
        old.update(merged)
    else:
        return new
    return old


@cython.final
cdef class Tree:
    """One JSON field of one entity, decoded. Wrappers call `sync` before they use it, and `changed` after an edit.

    A script's field is written back when something reads its row. A field that physics reads is written at once.
    """

    cdef readonly Core core
    cdef readonly object root
    cdef View home  # None once the field was assigned another value: the tree is then private to its wrappers.
    cdef Cell cell
    cdef uint64_t handle  # Of the text that `root` came from, or went to.
    cdef bint is_unsaved, is_current  # Of two trees of a field, only the one in `component.trees` is current.

    cdef object view(self, field_type):
        self.sync()
        return field_type.view(self.root, self, 1)

    cpdef int sync(self) except -1:
        cdef uint32_t slot
        if self.home is None:
            return 0
        if not self.is_current and not self.cell.effects:
            self.home.locate(&slot)
            self.take_over()
        cdef uint64_t handle = (<uint64_t*>(row_data(self.home.component, self.home.locate(&slot))
                                            + self.cell.offset))[0]
        if handle != self.handle:
            with self.core:
                self.root = refreshed(self.root, json_value(self.core.store.text(handle) or "[]"))
            self.handle = handle
        return 0

    cdef int take_over(self) except -1:
        cdef Component component = self.home.component
        key = tree_key(self.home, self.cell)
        if key in component.trees:
            component.flush()
            (<Tree>component.trees[key]).is_current = False
        elif len(component.trees) > 2 * component.rows.count * len(component.codec.order) + FEWEST_TREES_TO_SWEEP:
            component.flush()  # Most belong to entities that are gone.
            for tree in component.trees.values():
                (<Tree>tree).is_current = False
            component.trees.clear()
        component.trees[key], self.is_current = self, True
        return 0

    def changed(self):
        cdef uint32_t slot
        if self.home is None or self.is_unsaved:
            return
        if not self.cell.effects:
            self.is_unsaved = True
            self.home.component.unsaved.append(self)
            return
        self.handle = 0  # Whether or not the edit is refused, the row is the truth.
        self.home.locate(&slot)
        with self.core:
            try:
                set_field(self.core, self.home.component, slot, self.home.index, self.cell, self.root)
            except Invalid as bad:
                raise bad.error(path_of(self.core, self.home.component, slot, self.home.index)) from None

    def save(self):
        if not self.is_unsaved:
            return
        cdef Component component = self.home.component
        text = json_text(self.root)
        guard(self.core)
        cdef int64_t slot = 0 if component.is_single else slot_of(&self.core.store.entities.rows, self.home.entity_id)
        cdef uint32_t found = row_number(component, slot, 0) if slot >= 0 else 0
        self.handle = self.core.store.intern(text) if found else 0
        if found:
            (<uint64_t*>(edit_data(component, found) + self.cell.offset))[0] = self.handle
        self.is_unsaved = False

    def error(self, invalid):
        """The error for a refused change."""
        cdef uint32_t slot
        if self.home is None:
            return invalid.error()
        self.home.locate(&slot)
        path = f"{path_of(self.core, self.home.component, slot, self.home.index)}/{self.cell.key}"
        return invalid.error(path)


cdef inline object tree_key(View view, Cell cell):
    return view.entity_id, cell.offset


cdef Tree tree_of(View view, Cell cell):
    cdef Tree tree = view.component.trees.get(tree_key(view, cell))
    if tree is None:
        tree = Tree.__new__(Tree)
        tree.core, tree.home, tree.cell = view.core, view, cell
    return tree


cdef int assign_tree(View view, uint32_t slot, Cell cell, value) except -1:
    """Assigns a JSON field. As in plain Python, what was read from it before keeps its contents."""
    key = tree_key(view, cell)
    cdef Tree tree = view.component.trees.get(key)
    if tree is not None:
        tree.sync()
        if getattr(value, "_node", key) is tree.root:  # The end of `+=`.
            return 0
    set_field(view.core, view.component, slot, view.index, cell, value)
    if tree is not None:
        tree.home = None
        view.component.trees.pop(key, None)
    return 0
