"""Short cuts for `/entities/<name>/<component>/<field>[/<element>]` and `/resources/<name>`.

Whatever they cannot do at once, errors included, is left to the general code in paths.py.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from sparklight._core cimport guard, hold, let_go
from sparklight._state.cells cimport CELL_WORDS, KIND_F32, KIND_JSON, Cell, parse_id
from sparklight._state.codec cimport has_value
from sparklight._state.component cimport Component, is_in_list, row_data, row_number
from sparklight._state.floats cimport shortest_each
from sparklight._state.keyed cimport Keyed
from sparklight._state.keymap cimport map_get
from sparklight._state.store cimport handle_of, slot_of
from sparklight._state.values cimport json_text, json_value, to_json
from sparklight.world._edits cimport is_direct, put_field

from sparklight._state.layouts import RESOURCES
from sparklight._state.problems import Invalid


cdef enum:
    MOST_ROUTES = 1 << 15
    MOST_FLOATS = 4


@cython.final
cdef class Route:
    cdef uint64_t name  # The handle of the entity's name, or 0 if the path gives its id.
    cdef int64_t entity_id
    cdef Component component
    cdef Cell cell
    cdef int element  # −1 for the whole field.
    cdef Keyed resources  # Set for a plain resource, of which the route holds only `name`.


cdef Route parse(Core core, str path):
    cdef list parts = path.split("/")
    cdef Route route = Route.__new__(Route)
    if len(parts) < 3 or parts[0] or "~" in path:
        return None
    if len(parts) == 3 and parts[1] == "resources":
        route.resources, route.name = core.store.regions[RESOURCES.name], handle_of(parts[2])
        return route
    if not 5 <= len(parts) <= 6 or parts[1] != "entities":
        return None
    route.component = core.components.get(parts[3])
    route.cell = None if route.component is None else route.component.codec.cells.get(parts[4])
    if route.cell is None or route.cell.kind == KIND_JSON:
        return None
    route.element = -1
    if len(parts) == 6:
        if route.cell.count == 1 or parts[5] not in ("0", "1", "2", "3")[:route.cell.count]:
            return None
        route.element = int(parts[5])
    route.entity_id = parse_id(parts[2])
    route.name = handle_of(parts[2]) if route.entity_id < 0 else 0
    return route


cdef Route route_of(Core core, path):
    if type(path) is not str:
        return None
    route = core.routes.get(path, core)
    if route is core:
        if len(core.routes) >= MOST_ROUTES:
            core.routes.clear()
        route = core.routes[path] = parse(core, path)
    return <Route>route


cdef inline uint32_t follow(Core core, Route route, uint32_t* slot) noexcept:
    """One more than the row that holds the route's value, or 0."""
    cdef int64_t living = (<int64_t>map_get(&core.store.slot_by_name, route.name) - 1 if route.name
                           else slot_of(&core.store.entities.rows, route.entity_id))
    cdef uint32_t found = row_number(route.component, living, 0) if living >= 0 else 0
    if not found or is_in_list(route.component, found):
        return 0
    slot[0] = living
    return found if has_value(route.component.codec, route.cell, row_data(route.component, found)) else 0


cpdef object get(Core core, path, general):
    """The value at the path, or else `general(core, path)`."""
    cdef Route route = route_of(core, path)
    cdef uint32_t slot, found = 0
    cdef const uint8_t* source
    guard(core)
    if route is not None and route.resources is None:
        found = follow(core, route, &slot)
    if found:
        source = row_data(route.component, found) + route.cell.offset + max(route.element, 0) * route.cell.width
        if route.cell.kind == KIND_F32 and route.cell.count <= MOST_FLOATS:
            return read_floats(<const float*>source, route.cell.count if route.element < 0 else 1)
    hold(core)
    try:
        if found:
            return route.cell.read(core, source) if route.element < 0 else route.cell.read_element(core, source)
        is_resource = route is not None and route.resources is not None
        source = <const uint8_t*>route.resources.find(route.name) if is_resource else NULL
        return json_value(core.store.text((<const uint64_t*>source)[1])) if source else general(core, path)
    finally:
        let_go(core)


cdef inline object read_floats(const float* source, int count):
    cdef double[MOST_FLOATS] parts
    shortest_each(source, parts, count)
    if count == 1:
        return parts[0]
    if count == 2:
        return [parts[0], parts[1]]
    return [parts[0], parts[1], parts[2]] if count == 3 else [parts[0], parts[1], parts[2], parts[3]]


def put(Core core not None, path, value, general):
    """Writes the value at the path, or else calls `general(core, path, value)`."""
    cdef Route route = route_of(core, path)
    hold(core)
    try:
        if route is None or not (write_field if route.resources is None else write_resource)(core, route, value):
            general(core, path, value)
    finally:
        let_go(core)


cdef bint write_resource(Core core, Route route, value) except -1:
    try:
        handle = core.store.intern(json_text(to_json(value, 2)))
    except Invalid:
        return False
    if route.resources.find(route.name) == NULL:
        return False
    (<uint64_t*>route.resources.edit(route.name))[1] = handle
    return True


cdef bint write_field(Core core, Route route, value) except -1:
    cdef uint64_t[CELL_WORDS] words
    cdef uint8_t* scratch = <uint8_t*>words
    cdef Cell cell = route.cell
    cdef uint32_t slot, found = follow(core, route, &slot)
    if not found or value is None or not is_direct(route.component, cell):
        return False
    memcpy(scratch, row_data(route.component, found) + cell.offset, cell.size)
    try:
        if route.element < 0:
            cell.write(core, scratch, value)
        else:
            cell.write_element(core, scratch + route.element * cell.width, value)
            cell.settle(scratch)
        cell.check(core, scratch)
        found = follow(core, route, &slot)  # Converting the value may have run a user's code.
        if found:
            put_field(core, route.component, slot, found, cell, scratch)
    except Invalid:
        return False
    return found
