"""A tap joins some columns of an array to something in a world. It names that, so it serves every world of a batch."""

from libc.stdint cimport int32_t, uint8_t, uint16_t
from libc.string cimport memcmp, memcpy

from sparklight._core cimport Core
from sparklight._state.cells cimport (
    KIND_F32,
    KIND_F64,
    KIND_I32,
    KIND_I64,
    KIND_U16,
    KIND_U32,
    KIND_U64,
    Cell,
    parse_id,
)
from sparklight._state.component cimport Component
from sparklight._state.region cimport edit_row, find_row, row_at
from sparklight._state.store cimport EventRow, handle_of
from sparklight.world._edits cimport is_direct

from sparklight._physics import effects
from sparklight._state.fields import Rule
from sparklight._state.layouts import EVENT_KINDS

WAYS = ("field", "presence", "action", "thrust", "touching", "ray", "events")

cdef frozenset INTERVALS = frozenset([None, Rule.POSITIVE, Rule.NOT_NEGATIVE, Rule.SPAN])
cdef uint32_t WAKE = effects.WAKE, DRIVES = effects.WAKE | effects.JOINT


cdef Who who_is(str label) except *:
    cdef int64_t entity_id = -1 if label is None else parse_id(label)
    return Who(handle_of(label) if label is not None and entity_id < 0 else 0, entity_id + 1)


cdef class Tap:
    def __cinit__(self, Core core not None, plan, uint32_t column):
        cdef Wire* wire = &self.wire
        wire.way, wire.column, wire.count = <Way><int>WAYS.index(plan.way), column, plan.width
        wire.entity, wire.other = who_is(plan.entity), who_is(plan.other)
        wire.has_point, wire.turns, wire.distance, wire.mask = bool(plan.point), plan.turns, plan.distance, plan.mask
        for axis, part in enumerate(plan.direction[:3]):
            wire.direction[axis] = part
        for axis, part in enumerate(plan.point[:3]):
            wire.point[axis] = part
        if wire.way == FIELD:
            self.component = plan.component
            wire.spot = spot_of(core.components[plan.component], plan.name, plan.element, plan.width)
        elif wire.way == ACTION:
            self.action, wire.key = plan.name, handle_of(plan.name)
        elif wire.way == EVENTS:  # Only systems make the other kinds.
            wire.key = EVENT_KINDS.index(plan.name) if plan.name in EVENT_KINDS[1:] else len(EVENT_KINDS)


cdef Spot spot_of(Component component, str field, uint32_t element, uint32_t count) except *:
    cdef Cell cell = component.codec.cells[field], variant = component.codec.variant
    assert element + count <= cell.count and cell.kind <= KIND_F64
    return Spot(cell.kind, cell.offset + element * cell.width, cell.effects, cell.computed,
                -1 if variant is None else <int>variant.offset, cell.variants, cell.gate, cell.flag)


def is_drive(Component component not None, str field):
    """Whether the field takes any float between two that it takes, and nothing follows but waking."""
    cdef Cell cell = component.codec.cells[field]
    return (
        cell.kind in (KIND_F32, KIND_F64)
        and cell.rule in INTERVALS
        and not cell.effects & ~DRIVES
        and is_direct(component, cell)
        and (component.find_problem is None or component.codec.effects != 0)
    )


cdef inline uint32_t row_with(const Spot* spot, const Rows* table, int64_t slot) noexcept nogil:
    """One more than the entity's row, or 0 unless that has a value in the field."""
    cdef uint32_t found = find_row(table, slot) if slot >= 0 else 0
    if not found:
        return 0
    cdef const uint8_t* row = <const uint8_t*>row_at(table, found - 1)
    if (spot.variant >= 0 and not spot.variants >> row[spot.variant] & 1) or (spot.gate >= 0 and not row[spot.gate]):
        return 0
    return found if spot.flag < 0 or spot.is_computed or row[spot.flag] else 0


cdef inline double number_at(CellKind kind, const uint8_t* source, uint32_t index) noexcept nogil:
    if kind == KIND_F32:
        return (<const float*>source)[index]
    if kind == KIND_F64:
        return (<const double*>source)[index]
    if kind == KIND_I64 or kind == KIND_U64:
        return <double>(<const int64_t*>source)[index] if kind == KIND_I64 else <double>(<const uint64_t*>source)[index]
    if kind == KIND_I32 or kind == KIND_U32:
        return <double>(<const int32_t*>source)[index] if kind == KIND_I32 else <double>(<const uint32_t*>source)[index]
    return (<const uint16_t*>source)[index] if kind == KIND_U16 else source[index]


cdef void read_field(const Wire* wire, const Rows* table, int64_t slot, double* numbers) noexcept nogil:
    """What is not there reads as 0."""
    cdef uint32_t found = row_with(&wire.spot, table, slot), i
    for i in range(wire.count):
        numbers[i] = number_at(wire.spot.kind, <uint8_t*>row_at(table, found - 1) + wire.spot.offset, i) if found else 0


cdef uint32_t write_field(const Wire* wire, Rows* table, int64_t slot, const double* numbers) noexcept nogil:
    """Writes a field that `is_drive`, as `World.set` does. Returns the effects that physics must be told of."""
    cdef const Spot* spot = &wire.spot
    cdef uint32_t found = row_with(spot, table, slot), i
    cdef size_t width = sizeof(float) if spot.kind == KIND_F32 else sizeof(double)
    cdef const void* value
    cdef uint8_t* row
    cdef float rounded
    cdef bint differs
    if not found:
        return 0
    row = <uint8_t*>row_at(table, found - 1)
    differs = spot.flag >= 0 and not row[spot.flag]
    for i in range(wire.count):
        rounded = <float>numbers[i]
        value = <const void*>&rounded if spot.kind == KIND_F32 else <const void*>&numbers[i]
        if memcmp(row + spot.offset + i * width, value, width):
            memcpy(row + spot.offset + i * width, value, width)
            differs = True
    if differs:
        edit_row(table, found - 1)
        if spot.flag >= 0:
            row[spot.flag] = True
    return (WAKE if spot.effects else 0) | (spot.effects if differs else 0)


cdef uint32_t count_events(const Wire* wire, const Rows* events) noexcept nogil:
    cdef Who who = wire.entity
    cdef const EventRow* event
    cdef uint32_t row, count = 0
    for row in range(events.count):
        event = <const EventRow*>row_at(events, row)
        if event.kind != wire.key:
            continue
        if who.name:
            count += who.name == event.name_a or who.name == event.name_b
        else:
            count += not who.id or who.id == event.a or who.id == event.b
    return count
