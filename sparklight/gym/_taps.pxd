from libc.stdint cimport int64_t, uint32_t, uint64_t

from sparklight._state.cells cimport CellKind
from sparklight._state.keymap cimport map_get
from sparklight._state.region cimport Rows
from sparklight._state.store cimport Store, slot_of


cdef enum Way:
    FIELD
    PRESENCE
    ACTION
    THRUST
    TOUCHING
    RAY
    EVENTS


cdef struct Who:
    # An entity, by its name's handle or else by one more than its id. Both are 0 for none.
    uint64_t name
    uint64_t id


cdef struct Spot:
    # Where some numbers lie in a component's row. The last four say whether a row has them, as a Cell's do.
    CellKind kind
    uint32_t offset
    uint32_t effects
    bint is_computed
    int variant
    uint64_t variants
    int gate
    int flag


cdef struct Wire:
    Way way
    uint32_t column
    uint32_t count
    Who entity
    Who other
    Spot spot
    uint64_t key  # An action's handle, or an EventKind.
    float direction[3]
    float point[3]
    bint has_point
    bint turns
    float distance
    uint32_t mask


cdef class Tap:
    cdef Wire wire
    cdef str component
    cdef str action


cdef void read_field(const Wire* wire, const Rows* table, int64_t slot, double* numbers) noexcept nogil
cdef uint32_t write_field(const Wire* wire, Rows* table, int64_t slot, const double* numbers) noexcept nogil
cdef uint32_t count_events(const Wire* wire, const Rows* events) noexcept nogil


cdef inline int64_t slot_in(Store store, Who who) noexcept nogil:
    """The living entity's slot, or −1."""
    if who.name:
        return <int64_t>map_get(&store.slot_by_name, who.name) - 1
    return slot_of(&store.entities.rows, who.id - 1) if who.id else -1
