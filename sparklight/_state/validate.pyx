"""Checks rows from outside against their field descriptions, before any index in them is followed."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from sparklight._state.cells cimport KIND_BOOL, KIND_ENTITY, KIND_ENUM, KIND_F32, KIND_F64, KIND_ROW, KIND_TEXT
from sparklight._state.keyed cimport Keyed
from sparklight._state.region cimport Blob, Pool, Region, RowHeader, Table
from sparklight._state.store cimport EntityRow, Frozen, Store

from sparklight._state.layouts import MAX_ENTITIES
from sparklight._state.problems import Invalid


cdef class Incoming:
    """The rows that would replace a region's."""

    cdef Region region
    cdef const uint8_t* data
    cdef uint32_t count, row_size
    cdef bint is_pool

    def __cinit__(self, Region region not None, Blob blob):
        self.region, self.row_size, self.is_pool = region, region.rows.row_size, isinstance(region, Pool)
        if blob is not None:
            self.data, self.count = blob.data, blob.size // self.row_size

    cdef inline const uint8_t* row(self, uint32_t row) noexcept:
        return self.data + <size_t>row * self.row_size

    cdef inline bint in_use(self, uint32_t row) noexcept:
        return row < self.count and (not self.is_pool or (<const uint32_t*>self.row(row))[0] != 0)

    cdef object fault(self, uint32_t row, str message):
        return Invalid(message, self.region.name, row)


def validate(Store store not None, Frozen frozen not None):
    """Raises Invalid unless the store can be thawed from this state, and each element is a value of its kind."""
    cdef dict incoming = {name: Incoming(region, frozen.blobs.get(name)) for name, region in store.regions.items()}
    cdef Incoming rows
    for rows in incoming.values():
        for offset, field in rows.region.layout.elements():
            check_elements(rows, offset, field, incoming.get(field.points_into), frozen.heap.texts)
    check_entities(incoming["entities"])
    for rows in incoming.values():
        if isinstance(rows.region, Table):
            check_table(rows, (<Incoming>incoming["entities"]).count)
        elif isinstance(rows.region, Keyed):
            check_keys(rows)


cdef int check_elements(Incoming rows, uint32_t offset, field, Incoming targets, dict texts) except -1:
    cdef int kind = field.kind
    cdef uint32_t row, word, choices = 2 if kind == KIND_BOOL else len(field.choices)
    cdef const uint8_t* element
    cdef bint is_sound = True
    for row in range(rows.count):
        element = rows.row(row) + offset
        if kind == KIND_BOOL or kind == KIND_ENUM:
            is_sound = element[0] < choices
        elif kind == KIND_F32:
            is_sound = (<const uint32_t*>element)[0] >> 23 & 0xFF != 0xFF
        elif kind == KIND_F64:
            is_sound = (<const uint64_t*>element)[0] >> 52 & 0x7FF != 0x7FF
        elif kind == KIND_ROW:
            word = (<const uint32_t*>element)[0]
            is_sound = word == 0 or (targets is not None and targets.in_use(word - 1))
        elif kind == KIND_ENTITY:
            is_sound = (<const uint64_t*>element)[0] <= 1ULL << 53
        elif kind >= KIND_TEXT:
            is_sound = (<const uint64_t*>element)[0] == 0 or (<const uint64_t*>element)[0] in texts
        if not is_sound:
            raise rows.fault(row, f"{field.name} is not a valid {field.kind.name}")
    return 0


cdef int check_entities(Incoming rows) except -1:
    cdef const EntityRow* entity
    cdef uint32_t row
    cdef set names = set()
    if rows.count > MAX_ENTITIES:
        raise rows.fault(MAX_ENTITIES, "there are too many entities")
    for row in range(rows.count):
        entity = <const EntityRow*>rows.row(row)
        if entity.alive > 1:
            raise rows.fault(row, "it is neither alive nor gone")
        if entity.name:
            if not entity.alive or entity.name in names:
                raise rows.fault(row, "its name is not its own")
            names.add(entity.name)
    return 0


cdef int check_table(Incoming rows, uint32_t entity_count) except -1:
    """Free rows are blank, and the others form one list for each owner."""
    cdef bytearray has_first = bytearray(entity_count + 1)
    cdef bint many = (<Table>rows.region).many
    cdef const RowHeader* header
    cdef const RowHeader* following
    cdef uint32_t row, in_use = 0, reached = 0
    for row in range(rows.count):
        header = <const RowHeader*>rows.row(row)
        if not header.owner:
            if any(rows.row(row)[:rows.row_size]):
                raise rows.fault(row, "a free row is not blank")
            continue
        in_use += 1
        if many and header.index:
            continue
        if has_first[header.owner]:
            raise rows.fault(row, "its entity has the component twice")
        has_first[header.owner] = True
        reached += 1
        while many and header.next:
            following = <const RowHeader*>rows.row(header.next - 1)
            if following.owner != header.owner or following.index != header.index + 1:
                raise rows.fault(row, "its list is broken")
            header, reached = following, reached + 1
    if reached != in_use:
        raise Invalid("a row is in no entity's list", rows.region.name)
    return 0


cdef int check_keys(Incoming rows) except -1:
    cdef uint64_t previous = 0
    cdef uint32_t row
    for row in range(rows.count):
        if (<const uint64_t*>rows.row(row))[0] <= previous:
            raise rows.fault(row, "the rows are out of order")
        previous = (<const uint64_t*>rows.row(row))[0]
    return 0
