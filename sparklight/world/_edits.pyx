"""Every change to an entity: checked first, applied whole, and then told to physics once.

Callers hold the core. Problems are raised as Invalid, with paths from the entity, or from the row for `set_field`.
"""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport uint64_t
from libc.string cimport memcmp, memcpy

from sparklight._state.cells cimport CELL_WORDS, KIND_ENTITY, KIND_ENUM, KIND_JSON, parse_id
from sparklight._state.codec cimport belongs, is_open
from sparklight._state.component cimport edit_data, is_in_list, row_data, row_number
from sparklight._state.region cimport Region, find_row
from sparklight._state.store cimport EVENT_DESPAWN, EVENT_JOINT_BREAK, EVENT_SPAWN, add_event, entity_at, id_of, slot_of
from sparklight._state.values cimport json_text, to_dict, to_text
from sparklight.world._moulds cimport Casting, cast, needs_approval, pour

from collections.abc import Sequence

from sparklight._physics import effects as _effects
from sparklight._state.journal import PATH
from sparklight._state.problems import Invalid, gathered, shown
from sparklight.errors import SparklightError
from sparklight.game.feature import named
from sparklight.game.tiles import layouts as _tiles
from sparklight.jsonfile import pointer
from sparklight.world import parents

# In place of a component's value: take it away.
REMOVED = object()

cdef str EXPECTED_COMPONENTS = 'expected components by name, as in {"Body": {}}, or objects such as sl.Body()'
cdef object removed = REMOVED, TILE_MAP = _tiles.TILE_MAP
cdef frozenset SHAPING = _tiles.SHAPING
cdef int WAKE = _effects.WAKE


cpdef str path_of(Core core, Component component, int64_t slot, int64_t index=-1):
    """The path of an entity's component, or of the row at `index` if it has a list of them."""
    if component.is_single:
        return pointer("resources", component.name)
    cdef uint32_t first = row_number(component, slot, 0)
    path = pointer("entities", core.label(id_of(&core.store.entities.rows, slot)), component.name)
    return f"{path}/{index}" if index >= 0 and first and is_in_list(component, first) else path


cdef int note_field(Core core, Component component, uint32_t slot, uint32_t index, str name, list copy) except -1:
    """Gives the journal an assignment to a view's field. `copy` is what `Core.copied` made of the value."""
    if copy is None:
        return core.note("set", None)
    if component.is_single:
        return core.note("set", [(PATH, "resources", component.name, name), copy[0]])
    cdef tuple path = (PATH, "entities", core.label(id_of(&core.store.entities.rows, slot)), component.name)
    if is_in_list(component, row_number(component, slot, 0)):
        path += (index,)
    return core.note("set", [path + (tuple(name.split("/")) if "/" in name else (name,)), copy[0]])


# Whole components

cdef Component component_for(Core core, key):
    if isinstance(key, str):
        if (component := core.components.get(key)) is None:
            raise Invalid(core.program.no_component(key, core.components), key)
        return component
    try:
        component = (core.bindings.get(key) or core.program.bind(core, key)).component
    except SparklightError as error:
        raise Invalid(error.message) from None
    if (<Component>component).is_single:
        raise Invalid(f"{component.name} is a resource, which no entity can have")
    return component


cdef bint is_compound(item) except -1:
    return not hasattr(item, "__sparklight__") and isinstance(item, Sequence) and not isinstance(item, str)


cdef dict by_component(Core core, components, list problems):
    """The values of a dict as in a scene, or of a list of component objects."""
    cdef dict values = {}
    cdef bint is_list = isinstance(components, (list, tuple)), is_bare, is_nested
    cdef Component component
    if not is_list and type(components) is not dict and not hasattr(components, "keys"):
        raise Invalid(f"{EXPECTED_COMPONENTS}, not {shown(components)}")
    for item in components:
        try:
            if is_list and isinstance(item, type):
                raise Invalid(f"expected a component such as {item.__name__}(), not its class")
            is_bare = is_list and not hasattr(item, "__sparklight__")
            is_nested = is_bare and is_compound(item) and len(item) > 0
            if is_bare and not is_nested:
                raise Invalid(f"{EXPECTED_COMPONENTS}, not a list that holds {shown(item)}")
            component = component_for(core, (item[0] if is_nested else item).__class__ if is_list else item)
            value = item if is_list else components[item]
            if component in values:
                if not (component.many and is_list) or is_nested:
                    raise Invalid("it is given twice", component.name)
                earlier = values[component]
                value = [*earlier, item] if is_compound(earlier) else [earlier, item]
            values[component] = value
        except Invalid as bad:
            problems += bad.problems
    return values


cpdef dict stage(Core core, int64_t slot, components, bint replaces_all=False, excused=()):
    """The new rows of each component that an edit names. `excused` holds slots whose own edits were refused.

    A component that gets a rule here must be among those that `_moulds` leaves alone.
    """
    cdef int64_t entity_id = id_of(&core.store.entities.rows, slot) if slot >= 0 else -1
    cdef list problems = []
    cdef dict staged = {}, values = by_component(core, components, problems)
    cdef Component component
    for component, value in values.items():
        try:
            staged[component] = [] if value is removed else component.stage(core, value, slot)
        except Invalid as bad:
            problems += bad.under(component.name)
            staged[component] = [None]
    if slot >= 0 and slot_of(&core.store.entities.rows, entity_id) != slot:  # Converting may have run a user's code.
        raise Invalid("the entity was removed while its new values were being read")
    if replaces_all:
        for component in core.components.values():
            if component not in staged and component.has(slot):
                staged[component] = []
    try:
        if will_have(core.parent, slot, staged):
            parents.check(core, slot, staged, excused)
        keep_character_kinematic(core, slot, staged, replaces_all)
        if concerns_vehicle(core, slot, staged):
            core.program.keep_vehicle_whole(core, slot, staged, replaces_all)
        if concerns_tile_map(core, slot, staged):
            named("tiles.upkeep:keep_map_whole")(core, slot, staged)
        keep_structure(core, slot, staged, replaces_all)
        keep_surfaces_still(core, slot, staged)
        if staged.get(core.joint) and staged[core.joint][0] is not None:
            check_ends(core, slot, staged[core.joint][0], excused)
    except Invalid as bad:
        problems += bad.problems
    if problems:
        raise gathered(problems)
    return staged


cdef bint will_have(Component component, int64_t slot, dict staged) except -1:
    rows = staged.get(component)
    return component.has(slot) if rows is None else len(<list>rows) > 0


cdef bint concerns_vehicle(Core core, int64_t slot, dict staged) except -1:
    cdef Component component
    for name in ("Vehicle", "Wheel"):
        component = core.components.get(name)
        if component is not None and component.needs_transform and (component in staged or component.has(slot)):
            return True
    return False


cdef bint concerns_tile_map(Core core, int64_t slot, dict staged) except -1:
    cdef Component maps = core.built_in.get("TileMap")
    return maps is not None and (maps in staged or (maps.has(slot) and core.built_in["Collider"] in staged))


cdef int keep_character_kinematic(Core core, int64_t slot, dict staged, bint replaces_all) except -1:
    """Adds the Body that a Character needs, and refuses one that something else would move."""
    cdef Component character = core.components["Character"], body = core.components["Body"]
    if not (character.needs_transform and will_have(character, slot, staged)):  # A game's own Character needs neither.
        return 0
    if not body.needs_transform:
        raise Invalid("a Character needs the built-in Body, and this game has a Body of its own", character.name)
    if not will_have(body, slot, staged):
        if body in staged and not replaces_all:
            raise Invalid("an entity with a Character must keep its Body", body.name)
        staged[body] = body.stage(core, {"type": "kinematic"}, slot)
    row = (staged.get(body) or body.copy_rows(slot))[0]
    if row is not None and body.codec.decode(core, row)["type"] != "kinematic":
        advice = 'give it the type "kinematic", or leave it out'
        raise Invalid(f"a Character moves itself, so its Body must be kinematic: {advice}", body.name, "type")
    return 0


cdef str choice_in(bytes row, Cell cell):
    return cell.field.choices[row[cell.offset]]


cpdef int keep_surfaces_still(Core core, int64_t slot, dict staged) except -1:
    """Refuses a dynamic body with a mesh or a heightfield. The path is into the component that is being written."""
    cdef Component collider = core.components["Collider"], body = core.components["Body"]
    if core.dimensions != 3 or not (collider.needs_transform and body.needs_transform):
        return 0
    cdef list bodies = staged[body] if body in staged else body.copy_rows(slot)
    if not bodies or bodies[0] is None or choice_in(bodies[0], body.codec.keys["type"]) != "dynamic":
        return 0
    for index, row in enumerate(staged[collider] if collider in staged else collider.copy_rows(slot)):
        if row is not None and (shape := choice_in(row, collider.codec.variant)) in ("mesh", "heightfield"):
            message = (f'a {shape} has no inside, so its Body cannot be dynamic: give that the type "kinematic" or '
                       '"static", or use a hull or a list of hulls')
            if collider not in staged:
                raise Invalid(message, body.name, "type")
            raise Invalid(message, collider.name, *[index] * row[collider.list_flag], "shape")
    return 0


cdef int keep_structure(Core core, int64_t slot, dict staged, bint replaces_all) except -1:
    """Adds the Transform that other components need, and refuses an entity whose components cannot go together."""
    cdef Component component, placed = None, transform = core.transform
    for each in core.all_components:
        component = <Component>each
        if component.needs_transform and will_have(component, slot, staged):
            placed = component
            break
    cdef bint has_transform = will_have(transform, slot, staged)
    if will_have(core.joint, slot, staged) and (has_transform or placed is not None):
        message = f"a joint lives on an entity of its own, which cannot also have a {(placed or transform).name}"
        raise Invalid(message, core.joint.name)
    if has_transform:
        return 0
    if placed is not None:
        if staged.get(core.parent) and staged[core.parent][0] is not None:
            start_at_parent(core.parent, staged[core.parent][0])
        if transform in staged and not replaces_all:
            raise Invalid(f"an entity with a {placed.name} must keep its Transform", transform.name)
        staged[transform] = transform.stage(core, {}, slot)
    elif transform.has(slot):
        for joint in core.physics.joints_of(slot):
            label = core.label_at(joint)
            raise Invalid(f"the joint {shown(label)} holds this entity, so it must keep its Transform", transform.name)
        for child in core.physics.descendants_of(slot):
            label = core.label_at(child)
            raise Invalid(f"{shown(label)} rides on this entity, so it must keep its Transform", transform.name)
    return 0


cdef int start_at_parent(Component parent, bytes row) except -1:
    """An entity that has no world pose to keep gets a local one, of zeros unless it was given."""
    PyBytes_AS_STRING(row)[(<Cell>parent.codec.cells["position"]).flag] = True
    return 0


cpdef int check_ends(Core core, int64_t slot, bytes row, excused=()) except -1:
    """A joint's entity fields must name different living entities, each with a Transform."""
    cdef list problems = [], ends = []
    cdef uint64_t stored
    cdef int64_t end
    cdef Cell cell
    for cell in core.joint.codec.order:
        if cell.kind != KIND_ENTITY:
            continue
        stored = (<uint64_t*>(PyBytes_AS_STRING(row) + cell.offset))[0]
        end = slot_of(&core.store.entities.rows, stored - 1) if stored else -1
        if end < 0:
            message = "it must name an entity" if stored or cell.required else None
        elif end in ends:
            message = f"a joint needs two different entities, but both are {shown(core.label(stored - 1))}"
        elif end == slot or not (core.transform.has(end) or end in excused):
            message = f"{shown(core.label(stored - 1))} has no Transform, so a joint cannot hold it"
        else:
            message = None
        ends.append(end)
        if message is not None:
            problems += Invalid(message, core.joint.name, cell.key).problems
    if problems:
        raise gathered(problems)
    return 0


cpdef int commit(Core core, uint32_t slot, dict staged) except -1:
    cdef Component component
    cdef int effects = 0
    for component, rows in staged.items():
        effects |= component.commit(rows, slot) | (WAKE if component.codec.effects else 0)
    if effects:
        core.physics.edited(slot, effects)
    return 0


# Entities

cdef str checked_name(Core core, name):
    if name is None:
        return None
    if not isinstance(name, str):
        raise Invalid(f"an entity's name is a string or null, not {shown(name)}")
    cdef str text = to_text(name)
    if not text or parse_id(text) >= 0:
        raise Invalid(f'an entity cannot be called {shown(text)}: a name is not empty, and "#" with digits is an id')
    if core.store.find(text) >= 0:
        raise Invalid(f"there is already an entity called {shown(text)}, and names are unique")
    return text


def create(Core core not None, name):
    """The slot of a new entity with no components. It makes no event."""
    return core.store.create(checked_name(core, name))


cpdef int spawn(Core core, name, components) except -1:
    cdef Casting casting
    cdef dict staged = None if cast(core, components, &casting) else stage(core, -1, components)
    cdef uint32_t slot = core.store.create(checked_name(core, name))
    add_event(&core.store.sink, EVENT_SPAWN, slot, -1)
    if staged is None:
        pour(core, slot, &casting)
    else:
        commit(core, slot, staged)
    return slot


def create_run(Core core not None, entries, Py_ssize_t start, frozenset keys not None):
    """Creates a scene's entities from `start` on, while each is a dict with only these keys and a good name.

    Returns their slots and their components.
    """
    cdef list slots = [], components = []
    for index in range(start, len(entries)):
        entry = entries[index]
        if type(entry) is not dict:
            break
        for key in <dict>entry:
            if key not in keys:
                return slots, components
        try:
            slots.append(core.store.create(checked_name(core, (<dict>entry).get("name"))))
        except Invalid:
            break
        components.append((<dict>entry).get("components", ()))
    return slots, components


def fill_run(Core core not None, list slots not None, list components not None, Py_ssize_t start):
    """Gives entities that have none their components, from `start` on. Returns where the short cut ended."""
    cdef Casting casting
    cdef Py_ssize_t index, end = min(len(slots), len(components))
    for index in range(start, end):
        slot = slots[index]
        if not (cast(core, components[index], &casting) and is_bare(core, slot)):
            return index
        pour(core, slot, &casting)
    return end


cdef bint is_bare(Core core, int64_t slot) noexcept:
    if not (0 <= slot < core.store.entities.rows.count and entity_at(&core.store.entities.rows, slot).alive):
        return False
    for table in core.store.tables:
        if find_row(&(<Region>table).rows, slot):
            return False
    return True


cpdef int destroy(Core core, uint32_t slot) except -1:
    """Removes a living entity, and then all that ride on it."""
    descendants = core.physics.descendants_of(slot) if core.parent.rows.count else ()
    destroy_one(core, slot)
    for each in descendants:
        destroy_one(core, each)
    return 0


cdef int destroy_one(Core core, uint32_t slot) except -1:
    """The joints that hold it go first."""
    for joint in core.physics.joints_of(slot) if core.joint.rows.count else ():
        break_joint(core, joint, "removed")
    core.physics.removing(slot)
    add_event(&core.store.sink, EVENT_DESPAWN, slot, -1)
    core.store.destroy(slot)
    return 0


cpdef int break_joint(Core core, uint32_t slot, str cause) except -1:
    cdef dict values = core.joint.read(core, slot)
    cdef Cell cell
    fields = {cell.key: values[cell.key] for cell in core.joint.codec.order if cell.kind == KIND_ENTITY}
    cdef uint64_t detail = core.store.intern(json_text(["joint_break", None, None, {**fields, "cause": cause}]))
    add_event(&core.store.sink, EVENT_JOINT_BREAK, slot, -1).detail = detail
    return destroy(core, slot)


# Single fields

cdef bint is_direct(Component component, Cell cell) noexcept:
    """Whether a value can go straight into the row, as it bears on no other field or component."""
    cdef bint is_structural = cell.effects and (cell.kind == KIND_ENTITY or cell.kind == KIND_ENUM)
    return not (cell.read_only or cell is component.codec.variant or is_structural or shapes_tiles(cell))


cdef inline bint shapes_tiles(Cell cell) noexcept:
    return cell.layout is TILE_MAP and cell.key in SHAPING


cdef int leave_tiles_alone(Core core, Component component, uint32_t found, Cell cell) except -1:
    """Refuses a direct edit that would put a TileMap and its Collider out of step."""
    if shapes_tiles(cell):
        raise Invalid("the map's colliders follow from this field, so set it for each entity, not as a column")
    cdef Component maps = core.built_in.get("TileMap") if component.many else None
    if maps is not None and maps.has((<uint32_t*>row_data(component, found))[0] - 1):
        if component is core.built_in["Collider"]:
            raise Invalid(named("tiles.upkeep:OWNS_COLLIDER"))
    return 0


cdef bint differs(Cell cell, const uint8_t* row, const uint8_t* value) noexcept:
    if cell.flag >= 0 and not row[cell.flag]:
        return True
    # A wider read would wait for the writes that have just made the value, and most edits show in the first element.
    if cell.width == 4 and memcmp(row + cell.offset, value, 4):
        return True
    return memcmp(row + cell.offset, value, cell.size) != 0


cdef inline void put_bytes(uint8_t* row, Cell cell, const uint8_t* value) noexcept:
    cdef uint32_t i
    if cell.width == 4:
        for i in range(cell.count):
            memcpy(row + cell.offset + 4 * i, value + 4 * i, 4)
    else:
        memcpy(row + cell.offset, value, cell.size)
    if cell.flag >= 0:
        row[cell.flag] = True


cdef int approve_cell(Core core, Component component, uint32_t found, Cell cell, const uint8_t* value) except -1:
    """Applies the checks that span several fields to the row as it would be."""
    leave_tiles_alone(core, component, found, cell)
    if needs_approval(component, cell):
        row = PyBytes_FromStringAndSize(<char*>row_data(component, found), component.rows.row_size)
        put_bytes(<uint8_t*>PyBytes_AS_STRING(row), cell, value)
        component.approve(core, row)
    return 0


cdef void put_cell(Component component, uint32_t found, Cell cell, const uint8_t* value) noexcept:
    put_bytes(edit_data(component, found), cell, value)


cdef int put_field(Core core, Component component, uint32_t slot, uint32_t found, Cell cell, uint8_t* value) except -1:
    """Finishes a direct edit, whose value is converted and keeps to its rule."""
    cdef int effects = WAKE if cell.effects else 0
    if differs(cell, row_data(component, found), value):
        approve_cell(core, component, found, cell, value)
        put_cell(component, found, cell, value)
        effects |= cell.effects
    if effects:
        core.physics.edited(slot, effects)
    return 0


cpdef int set_field(Core core, Component component, uint32_t slot, uint32_t index, Cell cell, value) except -1:
    """Writes one field of the row at `index` in the entity's list."""
    cdef uint64_t[CELL_WORDS] scratch
    cdef uint32_t found = row_number(component, slot, index)
    if not found:
        raise Invalid(f"the entity has no such {component.name}")
    cdef bint is_plain = is_direct(component, cell) and is_open(component.codec, cell, row_data(component, found))
    if not is_plain or (value is None and cell.flag >= 0):
        return set_key(core, component, slot, index, cell.group or cell.key, value, cell.key if cell.group else None)
    try:
        cell.write(core, <uint8_t*>scratch, value)
        cell.check(core, <uint8_t*>scratch)
    except Invalid as bad:
        raise gathered(bad.under(*cell.field.name.split("/"))) from None
    if cell.kind == KIND_JSON:
        component.flush()
    found = row_number(component, slot, index)  # Converting the value may have run a user's code.
    return put_field(core, component, slot, found, cell, <uint8_t*>scratch) if found else 0


cpdef int set_key(Core core, Component component, uint32_t slot, uint32_t index, str key, value, inner=None) except -1:
    """Rewrites a row with another value for one key, or for the key `inner` of the object at that key."""
    cdef Cell cell = component.codec.keys[key]
    if cell.read_only:
        raise Invalid(component.codec.refusal(key), key)
    cdef const uint8_t* row = row_data(component, row_number(component, slot, index))
    if not belongs(component.codec, cell, row):
        raise Invalid(component.codec.foreign(cell, row), key)
    whole = component.draft(core, slot)
    cdef dict values = whole[index] if type(whole) is list else whole
    drop_foreign(component, values, {key: value})
    values[key] = value if inner is None else {**(values[key] or {}), inner: value}
    try:
        if component.is_single:
            return component.commit(component.stage(core, whole))
        return commit(core, slot, stage(core, slot, {component.name: whole}))
    except Invalid as bad:
        skipped = 0 if component.is_single else len(pointer(component.name, *[index] * (type(whole) is list)))
        raise gathered([problem._replace(path=problem.path[skipped:]) for problem in bad.problems]) from None


cpdef int drop_foreign(Component component, dict values, changes) except -1:
    """If `changes` gives a row another shape or type, drops the values that belong only to the present one."""
    cdef Cell cell, variant = component.codec.variant
    chosen = None if variant is None else to_dict(changes).get(variant.key)
    if isinstance(chosen, str) and chosen in variant.indices:
        for key, cell in component.codec.keys.items():
            if cell.field.only and chosen not in cell.field.only:
                values.pop(key, None)
    return 0
