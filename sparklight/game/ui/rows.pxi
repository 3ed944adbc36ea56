# Finds, reads and replaces the rows of the UI's nodes. Callers hold the core, except where a function does so itself.

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy, memmove

from sparklight._core cimport Core, guard, hold, let_go
from sparklight._state.cells cimport CELL_WORDS, Cell
from sparklight._state.codec cimport Codec, belongs
from sparklight._state.keyed cimport ActionRow
from sparklight._state.region cimport Region, Rows, edit_row, mark_row, row_at, set_count
from sparklight._state.store cimport handle_of

from sparklight._state.problems import Invalid, respellings
from sparklight.game.ui.layouts import LONGEST_TEXT, NODE, TYPES

CODEC = Codec(NODE)

cdef Codec codec = CODEC
cdef str REGION = NODE.name
cdef Py_ssize_t longest_text = LONGEST_TEXT
cdef uint32_t DEPTH = NODE.offsets["_depth"], TYPE = NODE.offsets["type"], NAME = NODE.offsets["name"]
cdef uint32_t VISIBLE = NODE.offsets["visible"], FOCUSED = NODE.offsets["focused"], BUTTON = TYPES.index("button")
cdef uint32_t HOVERED = NODE.offsets["hovered"], PRESSED = NODE.offsets["pressed"]
# The fields that bear on no other field or node.
cdef dict PLAIN = {
    key: cell for key, cell in codec.cells.items() if key not in ("type", "name", "action", "focused", "pressed")
}


cdef inline Rows* nodes_of(Core core) except NULL:
    return &(<Region>core.store.regions[REGION]).rows


cdef inline uint8_t* node_at(const Rows* rows, uint32_t index) except NULL:
    if index >= rows.count:
        raise IndexError(index)
    return <uint8_t*>row_at(rows, index)


cdef int index_of(const Rows* rows, str name) except -2:
    cdef uint64_t handle = handle_of(name)
    cdef uint32_t index
    for index in range(rows.count):
        if (<uint64_t*>(<uint8_t*>row_at(rows, index) + NAME))[0] == handle:
            return index
    return -1


cpdef int find(Core core, str name) except -2:
    """The index of the node with this name, or −1."""
    guard(core)
    cdef int index = index_of(nodes_of(core), name)
    if index < 0 and not name.isascii():
        return max([index_of(nodes_of(core), spelling) for spelling in respellings(name)])
    return index


def first_with(Core core not None, str flag):
    """The index of the first node in which a BOOL is true, or −1."""
    cdef const Rows* rows = nodes_of(core)
    cdef uint32_t index, offset = NODE.offsets[flag]
    for index in range(rows.count):
        if node_at(rows, index)[offset]:
            return index
    return -1


def end_of(Core core not None, uint32_t index):
    """The index that follows a node and all inside it."""
    cdef const Rows* rows = nodes_of(core)
    cdef uint32_t end = index + 1, depth = node_at(rows, index)[DEPTH]
    while end < rows.count and node_at(rows, end)[DEPTH] > depth:
        end += 1
    return end


def copy_rows(Core core not None, uint32_t start=0, uint32_t end=0xFFFFFFFF):
    cdef const Rows* rows = nodes_of(core)
    return [node_at(rows, index)[:rows.row_size] for index in range(start, min(end, rows.count))]


def splice(Core core not None, uint32_t start, uint32_t end, bytes replacement not None):
    cdef Rows* rows = nodes_of(core)
    assert start <= end <= rows.count and len(replacement) % rows.row_size == 0
    cdef uint32_t index, tail = rows.count - end, new_end = start + len(replacement) // rows.row_size
    set_count(rows, max(rows.count, new_end + tail))
    if rows.count:
        memmove(row_at(rows, new_end), row_at(rows, end), <size_t>tail * rows.row_size)
        memcpy(row_at(rows, start), PyBytes_AS_STRING(replacement), len(replacement))
    set_count(rows, new_end + tail)
    for index in range(start, end if end == new_end else rows.count):
        mark_row(rows, index)


def move_flag(Core core not None, str flag, int holder):
    """Makes a BOOL true in the node at this index alone, or in none."""
    cdef Rows* rows = nodes_of(core)
    cdef uint32_t index, offset = NODE.offsets[flag]
    for index in range(rows.count):
        if node_at(rows, index)[offset] != (<int>index == holder):
            (<uint8_t*>edit_row(rows, index))[offset] = <int>index == holder


def read_field(Core core not None, name, str key, general):
    """A named node's field, or else `general(key)`. It holds the core."""
    cdef Cell cell = codec.cells[key]
    cdef const uint8_t* row
    hold(core)
    try:
        index = -1 if name is None else find(core, name)
        row = node_at(nodes_of(core), index) if index >= 0 else NULL
        if row == NULL or not belongs(codec, cell, row):
            return general(key)
        return cell.read(core, row + cell.offset) if cell.flag < 0 or row[cell.flag] else None
    finally:
        let_go(core)


def write_field(Core core not None, name, str key, value):
    """False, with nothing written, if it takes the general code, which errors do too. It holds the core."""
    cdef uint64_t[CELL_WORDS] words
    cdef Cell cell = PLAIN.get(key)
    cdef uint8_t* row
    if cell is None or name is None or value is None or (isinstance(value, str) and len(value) > longest_text):
        return False
    hold(core)
    try:
        cell.write(core, <uint8_t*>words, value)  # It may run a user's code, so it comes before the search.
        cell.check(core, <uint8_t*>words)
        index = find(core, name)
        row = node_at(nodes_of(core), index) if index >= 0 else NULL
        if row == NULL or not belongs(codec, cell, row):
            return False
        if memcmp(row + cell.offset, words, cell.size) or (cell.flag >= 0 and not row[cell.flag]):
            mark_row(nodes_of(core), index)
            memcpy(row + cell.offset, words, cell.size)
            if cell.flag >= 0:
                row[cell.flag] = True
        return True
    except Invalid:
        return False
    finally:
        let_go(core)


def has_live_buttons(Core core not None):
    """Whether any button shows, or has a state to lose."""
    cdef const Rows* rows = nodes_of(core)
    cdef const uint8_t* row
    cdef uint32_t index, hidden_from = 256
    for index in range(rows.count):
        row = node_at(rows, index)
        if row[DEPTH] <= hidden_from:
            hidden_from = 256 if row[VISIBLE] else row[DEPTH]
        if row[TYPE] == BUTTON and (hidden_from == 256 or row[FOCUSED] or row[HOVERED] or row[PRESSED]):
            return True
    return False


def has_changed(Core core not None, str action):
    """Whether an action's value is another than in the last step."""
    cdef const ActionRow* row = <ActionRow*>core.actions.find(handle_of(action))
    return row != NULL and row.value != row.previous
