"""A short cut of `stage` and `commit`, for a new entity of ordinary components with plain values.

Entities mostly repeat which fields they give. The general code makes the first row with each set of them, and a later
one is a copy of that with its own values. Whatever else there is, every mistake included, is left to the general code.
"""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING
from libc.stdint cimport uint8_t
from libc.string cimport memcmp, memcpy

from sparklight._state.cells cimport CELL_WORDS, KIND_JSON
from sparklight._state.quaternions cimport Quat
from sparklight._state.region cimport Table
from sparklight._state.store cimport Heap
from sparklight._state.values cimport Reference, to_dict
from sparklight._state.vectors cimport Vector

from enum import Enum

from sparklight._physics import effects as _effects
from sparklight._state.problems import Invalid


cdef enum:
    MOST_FIELDS = 56  # A pattern's key has a bit for each field, under a byte for the shape or type.
    MOST_PATTERNS = 256
    LONGEST_LIST = 64
    DEEPEST_LIST = 2

# What `stage` has rules for, beside that a placed component needs a Transform. A game's own components of these names
# count too, since a scene's order of filling goes by name.
cdef tuple RULED = ("Parent", "Joint", "Character", "Vehicle", "Wheel", "TileMap"), SURFACES = ("mesh", "heightfield")
cdef int WAKE = _effects.WAKE, UNCHECKED = _effects.WAKE | _effects.POSE | _effects.PARENT
cdef dict NO_VALUES = {}


cdef bint needs_approval(Component component, Cell cell) noexcept:
    """Whether the checks that span several fields read this one."""
    if component.many and component.codec.variant is not None:
        # A shape's checks read only its own fields, and physics checks only shapes with an outline.
        if cell.variants == ~0ULL or (component.codec.effects and not goes_with_outline(component, cell)):
            return False
    return cell.effects & ~UNCHECKED or (component.find_problem is not None and not component.codec.effects)


cdef bint goes_with_outline(Component component, Cell cell) noexcept:
    for other in component.codec.order:
        if (<Cell>other).kind == KIND_JSON and (<Cell>other).variants & cell.variants:
            return True
    return False


cdef bint is_plain(value, int depth=0) except -1:
    """Whether converting it is quick and runs no code of a user's, so that the general code may do that again."""
    cdef type kind = type(value)
    if kind is float or kind is str or kind is int or kind is bool:
        return True
    if kind is list or kind is tuple:
        if depth == DEEPEST_LIST or len(value) > LONGEST_LIST:
            return False
        for item in value:
            if type(item) is not float and not is_plain(item, depth + 1):
                return False
        return True
    return isinstance(value, (Vector, Reference)) or kind is Quat or isinstance(value, Enum)


@cython.final
cdef class Mould:
    """One component's patterns: approved rows, by the fields that they were given."""

    cdef Component component
    cdef list cells
    cdef dict places  # In `cells`, by key.
    cdef dict patterns
    cdef uint64_t last_key
    cdef bytes last_pattern

    def __cinit__(self, Component component):
        self.component, self.patterns = component, {}
        self.cells = [cell for cell in component.codec.order if not cell.read_only and cell.group is None][:MOST_FIELDS]
        self.places = {cell.key: place for place, cell in enumerate(self.cells)}

    cdef bint cast(self, Core core, dict values, uint8_t* row) except -1:
        cdef uint64_t[MOST_FIELDS][CELL_WORDS] given
        cdef PyObject* cells[MOST_FIELDS]
        cdef uint64_t key = 0
        cdef int i, place, count = 0
        cdef bint is_approved = True
        cdef Cell cell
        for name, value in values.items():
            place = self.places.get(name, -1) if type(name) is str else -1
            if place < 0 or key >> place & 1 or not is_plain(value):
                return False
            cell = <Cell>self.cells[place]
            cell.write(core, <uint8_t*>given[count], value)
            cell.check(core, <uint8_t*>given[count])
            if cell is self.component.codec.variant:
                key |= <uint64_t>(<uint8_t*>given[count])[0] << MOST_FIELDS
            key |= 1ULL << place
            cells[count], count = <PyObject*>cell, count + 1
        cdef bytes pattern = self.pattern_for(core, key, values)
        if pattern is None:
            return False
        memcpy(row, PyBytes_AS_STRING(pattern), len(pattern))
        for i in range(count):
            cell = <Cell>cells[i]
            if memcmp(row + cell.offset, given[i], cell.size):
                memcpy(row + cell.offset, given[i], cell.size)
                is_approved &= not needs_approval(self.component, cell)
        if not is_approved:
            pattern = (<char*>row)[:len(pattern)]
            self.component.approve(core, pattern)
            self.last_key, self.last_pattern = key, pattern
        return True

    cdef inline bytes pattern_for(self, Core core, uint64_t key, dict values):
        if self.last_pattern is not None and key == self.last_key:
            return self.last_pattern
        pattern = self.patterns.get(key)
        if pattern is None:
            variant = self.component.codec.variant
            if variant is not None and variant.field.choices[key >> MOST_FIELDS] in SURFACES:
                return None
            if len(self.patterns) >= MOST_PATTERNS:
                self.patterns.clear()
            pattern = self.patterns[key] = self.component.stage(core, values, -1)[0]
        self.last_key, self.last_pattern = key, pattern
        return pattern


@cython.final
cdef class Moulds:
    """A world's. Its patterns hold only while the texts and the limits that they were made with do."""

    cdef dict by_key  # By a component's name or class. It is None for one that has rules.
    cdef Mould transform
    cdef Heap heap
    cdef double units_per_meter

    def __cinit__(self, Core core):
        self.by_key, self.transform = {}, Mould(core.transform)
        self.heap, self.units_per_meter = core.store.heap, core.units_per_meter

    cdef inline Mould find(self, Core core, key):
        mould = self.by_key.get(key, self)
        return <Mould>mould if mould is not self else self.make(core, key)

    cdef Mould make(self, Core core, key):
        cdef Component component
        if type(key) is str:
            component = core.components.get(key)
        else:
            component = core.bindings[key].component if key in core.bindings else None
        if component is None:
            return None
        mould = self.by_key[key] = None if component.is_single or component.name in RULED else Mould(component)
        return mould


cdef inline Moulds moulds_of(Core core):
    cdef Moulds moulds = <Moulds>core.caches.get("moulds")
    if moulds is None or moulds.heap is not core.store.heap or moulds.units_per_meter != core.units_per_meter:
        moulds = core.caches["moulds"] = Moulds(core)
    return moulds


cdef inline uint32_t words_of(Component component) noexcept:
    return (component.rows.row_size + 7) // 8


cdef inline bint has_part(const Casting* casting, Component component) noexcept:
    cdef uint32_t i
    for i in range(casting.count):
        if casting.components[i] == <PyObject*>component:
            return True
    return False


cdef bint add_part(Core core, Casting* casting, Mould mould, dict values) except -1:
    cdef Component component = mould.component
    if casting.count == MOST_PARTS or casting.used_words + words_of(component) > CASTING_WORDS:
        return False
    if has_part(casting, component) or not mould.cast(core, values, <uint8_t*>(casting.words + casting.used_words)):
        return False
    if component.unsaved:
        component.flush()
    casting.components[casting.count] = <PyObject*>component
    casting.count += 1
    casting.used_words += words_of(component)
    return True


cdef bint cast_parts(Core core, components, Casting* casting) except -1:
    cdef Moulds moulds = moulds_of(core)
    cdef Mould mould
    cdef bint is_placed = False
    if type(components) is dict:
        for key, value in (<dict>components).items():
            mould = moulds.find(core, key) if type(key) is str or type(key) is type else None
            if mould is None or type(value) is not dict or not add_part(core, casting, mould, <dict>value):
                return False
            is_placed |= mould.component.needs_transform
    elif type(components) is list or type(components) is tuple:
        for item in components:
            mould = moulds.find(core, type(item)) if type(type(item)) is type else None
            if mould is None or not add_part(core, casting, mould, to_dict(item)):
                return False
            is_placed |= mould.component.needs_transform
    else:
        return False
    return not is_placed or has_part(casting, core.transform) or add_part(core, casting, moulds.transform, NO_VALUES)


cdef bint cast(Core core, components, Casting* casting) except -1:
    """Whether it could make the rows. It changes no state."""
    casting.count = casting.used_words = 0
    try:
        return cast_parts(core, components, casting)
    except Invalid:
        return False


cdef int pour(Core core, uint32_t slot, const Casting* casting) except -1:
    """Gives the rows to an entity that has none."""
    cdef const uint64_t* words = &casting.words[0]
    cdef Component component
    cdef uint8_t* row
    cdef uint32_t i, start
    cdef int effects = 0
    for i in range(casting.count):
        component = <Component>casting.components[i]
        row, start = (<Table>component.region).add(slot), component.header_size
        memcpy(row + start, <const uint8_t*>words + start, component.rows.row_size - start)
        words += words_of(component)
        effects |= component.codec.effects
    if effects:
        core.physics.edited(slot, effects | WAKE)
    return 0
