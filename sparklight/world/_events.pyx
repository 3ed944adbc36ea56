"""Events as users see them. A row's `detail`, where it has one, is the JSON list [kind, message, code, fields]."""

cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t

from sparklight._core cimport Core, clock_of, first_event_of, guard, hold, let_go
from sparklight._state.cells cimport parse_id
from sparklight._dmath.float_mode cimport enter_float_mode, leave_float_mode
from sparklight._state.floats cimport shortest
from sparklight._state.region cimport row_at
from sparklight._state.store cimport (
    EVENT_BODY_FROZEN,
    EVENT_COLLISION_BEGIN,
    EVENT_CUSTOM,
    EVENT_DESPAWN,
    EVENT_JOINT_BREAK,
    EVENT_SENSOR_EXIT,
    LEVEL_INFO,
    EventRow,
    add_event,
    handle_of,
    slot_of,
)
from sparklight._state.values cimport json_text, json_value, to_json, to_text
from sparklight.world._views cimport Entity, entity_in

from json.encoder import encode_basestring

from sparklight._state.layouts import EVENT_KINDS, LEVELS
from sparklight._state.problems import Invalid, respellings, shown, unknown
from sparklight.errors import SparklightError


cdef tuple kind_names = EVENT_KINDS, level_names = LEVELS
cdef dict built_in_kinds = {name: index for index, name in enumerate(EVENT_KINDS) if index}


cdef struct Wanted:  # An entity as events know it: by one more than its id, or else by its name's handle.
    uint64_t entity
    uint64_t name
    uint64_t composed  # The handles of its other spellings, or 0.
    uint64_t decomposed


cdef Wanted wanted_by(who) except *:
    if isinstance(who, Entity):
        return Wanted((<Entity>who).id + 1, 0, 0, 0)
    if not isinstance(who, str):
        raise SparklightError("E_BAD_VALUE", f'expected an entity, its name or "#id", not {shown(who)}')
    cdef str text = str.__str__(who)
    cdef int64_t entity_id = parse_id(text)
    if entity_id >= 0:
        return Wanted(entity_id + 1, 0, 0, 0)
    if text.isascii():
        return Wanted(0, handle_of(text), 0, 0)
    composed, decomposed = respellings(text)
    return Wanted(0, handle_of(text), handle_of(composed), handle_of(decomposed))


cdef inline bint is_wanted(Wanted wanted, uint64_t entity, uint64_t name) noexcept:
    if wanted.entity:
        return entity == wanted.entity
    return name != 0 and name in (wanted.name, wanted.composed, wanted.decomposed)


cdef inline bint in_row(Wanted wanted, const EventRow* row) noexcept:
    return is_wanted(wanted, row.a, row.name_a) or is_wanted(wanted, row.b, row.name_b)


@cython.final
cdef class Event:
    """A copy of an event's row, which stays valid whatever the world does next."""

    cdef EventRow row
    cdef Core core
    cdef dict texts
    cdef list detail

    def __init__(self, *_, **__):
        raise TypeError("events come from world.events()")

    cdef list details(self):
        cdef uint64_t mode
        if self.detail is None:
            mode = enter_float_mode()
            try:
                self.detail = json_value(self.texts[self.row.detail]) if self.row.detail else self.own_details()
            finally:
                leave_float_mode(mode)
        return self.detail

    cdef list own_details(self):
        cdef const EventRow* row = &self.row
        cdef dict fields = {}
        message = None
        if EVENT_COLLISION_BEGIN <= row.kind <= EVENT_SENSOR_EXIT:
            fields["a"], fields["b"] = self.label(row.a, row.name_a), self.label(row.b, row.name_b)
            fields["collider_a"], fields["collider_b"] = row.collider_a, row.collider_b
        if row.kind == EVENT_COLLISION_BEGIN:
            fields["point"] = [shortest(row.point[i]) for i in range(self.core.dimensions)]
            fields["normal"] = [shortest(row.normal[i]) for i in range(self.core.dimensions)]
            fields["speed"] = shortest(row.speed)
        if row.kind == EVENT_BODY_FROZEN:
            message = f"{shown(self.target)} left the range of coordinates, or stopped being finite, and was frozen"
        return [kind_names[row.kind], message, "E_LIMIT" if message else None, fields]

    cdef str label(self, uint64_t entity, uint64_t name):
        return self.texts[name] if name else f"#{entity - 1}" if entity else None

    @property
    def frame(self):
        return self.row.frame

    @property
    def kind(self):
        return self.details()[0] if self.row.kind == EVENT_CUSTOM else kind_names[self.row.kind]

    @property
    def level(self):
        return level_names[self.row.level]

    @property
    def target(self):
        return self.label(self.row.a, self.row.name_a)

    @property
    def message(self):
        return self.details()[1] if self.row.detail or self.row.kind == EVENT_BODY_FROZEN else None

    @property
    def code(self):
        return self.details()[2] if self.row.detail or self.row.kind == EVENT_BODY_FROZEN else None

    @property
    def fields(self):
        return self.details()[3]

    cpdef bint involves(self, who) except -1:
        """Whether the entity is the target, one of the pair, or one of those that a broken joint held."""
        if in_row(wanted_by(who), &self.row):
            return True
        return self.row.kind == EVENT_JOINT_BREAK and to_json(who) in (self.fields.get("a"), self.fields.get("b"))

    @cython.always_allow_keywords(True)
    def other(self, entity):
        """The entity of the pair that is not this one, or None if it is gone."""
        if self.core is None:
            raise SparklightError("E_BAD_VALUE", 'a copy of an event has no world; its fields "a" and "b" have names')
        if not self.involves(entity):
            raise SparklightError("E_BAD_VALUE", f"{shown(to_json(entity))} is not part of this {self.kind} event")
        cdef uint64_t other = self.row.b if is_wanted(wanted_by(entity), self.row.a, self.row.name_a) else self.row.a
        if self.row.kind == EVENT_JOINT_BREAK and not in_row(wanted_by(entity), &self.row):
            name = self.fields.get("b" if to_json(entity) == self.fields.get("a") else "a")
            with self.core:
                slot = -1 if name is None else self.core.find(name)
                return entity_in(self.core, slot) if slot >= 0 else None
        guard(self.core)
        slot = slot_of(&self.core.store.entities.rows, other - 1) if other else -1
        return entity_in(self.core, slot) if slot >= 0 else None

    def as_dict(self):
        """The event as JSON values."""
        return {
            "frame": self.frame,
            "kind": self.kind,
            "level": self.level,
            "target": self.target,
            "code": self.code,
            "message": self.message,
            "fields": json_value(json_text(self.fields)) if self.row.detail else self.own_details()[3],
        }

    def __reduce__(self):
        """A copy leaves its world behind, so that it can go to another process."""
        cdef const EventRow* row = &self.row
        texts = {handle: self.texts[handle] for handle in (row.name_a, row.name_b) if handle}
        numbers = (row.frame, row.kind, row.level, row.a, row.b, row.name_a, row.name_b)
        return unpickled_event, (numbers, texts, [self.kind, self.message, self.code, self.as_dict()["fields"]])

    def __copy__(self):
        return self

    def __eq__(self, other):
        return self.as_dict() == other.as_dict() if isinstance(other, Event) else NotImplemented

    def __hash__(self):
        return hash((self.row.frame, self.kind, self.target))

    def __repr__(self):
        given = [f"{key}={value!r}" for key, value in self.as_dict().items() if value or key == "frame"]
        return f"Event({', '.join(given)})"


def unpickled_event(tuple numbers not None, dict texts not None, list detail not None):
    cdef Event event = Event.__new__(Event)
    cdef EventRow* row = &event.row
    row.frame, row.kind, row.level, row.a, row.b, row.name_a, row.name_b = numbers
    row.detail, event.texts, event.detail = 1, texts, detail
    return event


cdef tuple ROW_KEYS = ("kind", "level", "target", "code", "message", "fields")


def rows_of(list frames not None):
    """For a replay: each (frame, events) with its events as rows. Common kinds are tuples, and the rest dicts."""
    return [(frame, [row_of(event) for event in events]) for frame, events in frames]


cdef object row_of(Event event):
    cdef const EventRow* row = &event.row
    cdef int i
    if row.kind == EVENT_CUSTOM and row.detail:
        return level_names[row.level], event.label(row.a, row.name_a), event.texts[row.detail]
    if row.detail or row.level != LEVEL_INFO or not EVENT_COLLISION_BEGIN <= row.kind <= EVENT_DESPAWN:
        _, message, code, fields = event.details()  # Unlike `as_dict`, it copies nothing.
        values = (event.kind, level_names[row.level], event.label(row.a, row.name_a), code, message, fields)
        return {key: value for key, value in zip(ROW_KEYS, values) if value}
    kind, target = kind_names[row.kind], event.label(row.a, row.name_a)
    if row.kind > EVENT_SENSOR_EXIT:
        return kind, target
    cdef tuple pair = (kind, target, event.label(row.b, row.name_b), row.collider_a, row.collider_b)
    if row.kind != EVENT_COLLISION_BEGIN:
        return pair
    return pair + ([shortest(row.point[i]) for i in range(event.core.dimensions)],
                   [shortest(row.normal[i]) for i in range(event.core.dimensions)], shortest(row.speed))


def select(Core core not None, kind, target):
    """The events that the running system has yet to see, or else the last step's, that pass the filter."""
    if kind is not None and not isinstance(kind, str):
        raise SparklightError("E_BAD_VALUE", f"an event's kind must be a string, not {shown(kind)}")
    cdef Wanted wanted = Wanted(0, 0, 0, 0) if target is None else wanted_by(target)
    guard(core)
    cdef uint32_t start = core.first_event, end = core.end_event
    if core.turn is None:
        start, end = first_event_of(core, clock_of(core).frame - 1), first_event_of(core, clock_of(core).frame)
    if start >= end:
        return []
    hold(core)
    try:
        return matching(core, start, end, kind, target, wanted)
    finally:
        let_go(core)


def pending(Core core not None):
    """The events of the frame that has yet to finish."""
    with core:
        start = first_event_of(core, clock_of(core).frame)
        return matching(core, start, core.store.events.rows.count, None, None, Wanted(0, 0, 0, 0))


cdef list matching(Core core, uint32_t start, uint32_t end, kind, target, Wanted wanted):
    cdef int built_in = built_in_kinds.get(kind, -1)
    cdef str opening = None
    cdef dict texts = core.store.heap.texts
    cdef list found = []
    cdef const EventRow* row
    cdef Event event
    for start in range(start, min(end, core.store.events.rows.count)):
        row = <const EventRow*>row_at(&core.store.events.rows, start)
        if target is not None and row.kind != EVENT_JOINT_BREAK and not in_row(wanted, row):
            continue
        if kind is not None and row.kind != built_in:
            if row.kind != EVENT_CUSTOM or not row.detail:
                continue
            opening = opening or f"[{encode_basestring(kind)},"
            if not (<str>texts[row.detail]).startswith(opening):
                continue
        event = Event.__new__(Event)
        event.row, event.core, event.texts = (<const EventRow*>row_at(&core.store.events.rows, start))[0], core, texts
        if target is None or event.row.kind != EVENT_JOINT_BREAK or event.involves(target):
            found.append(event)
    return found


cdef Wanted target_of(Core core, who) except *:
    """An entity's id and name. The name of one that is gone serves for as long as its `despawn` is still to be seen."""
    cdef const EventRow* row
    cdef uint32_t i
    if not isinstance(who, Entity) and core.find(who) < 0:
        wanted = wanted_by(who)
        for i in reversed(range(core.store.events.rows.count)):
            row = <const EventRow*>row_at(&core.store.events.rows, i)
            if row.kind == EVENT_DESPAWN and in_row(wanted, row):
                return Wanted(row.a, row.name_a, 0, 0)
    cdef Entity entity = who if isinstance(who, Entity) else entity_in(core, core.slot(who))
    name = entity.name
    return Wanted(entity.id + 1, 0 if name is None else core.store.intern(name), 0, 0)


def emit(Core core not None, kind, target, dict fields not None, message=None, level="info"):
    """Adds an event. Its target may be an entity that has just been removed."""
    cdef EventRow* event
    hold(core)
    try:
        if not isinstance(kind, str) or not kind:
            raise Invalid(f"an event's kind must be a string, not {shown(kind)}")
        if not isinstance(level, str) or level not in level_names:
            raise Invalid(unknown("level", level, level_names))
        about = Wanted(0, 0, 0, 0) if target is None else target_of(core, target)
        detail = core.store.intern(json_text([to_text(kind), to_json(message), None, to_json(fields, 1)]))
        event = add_event(&core.store.sink, EVENT_CUSTOM, -1, -1)
        event.detail, event.level = detail, level_names.index(level)
        event.a, event.name_a = about.entity, about.name
    except Invalid as bad:
        raise bad.error() from None
    finally:
        let_go(core)


def find_problem(Core core not None):
    """What is wrong with restored event rows, or the systems' places in them, that their fields' kinds allow."""
    cdef const EventRow* row
    cdef uint32_t i, count = core.store.events.rows.count
    cdef uint64_t frame = 0
    for i in range(len(core.turns)):
        if (<uint32_t*>core.cursors.rows.data)[i] > count:
            return "a system has seen events that do not exist"
    for i in range(count):
        row = <const EventRow*>row_at(&core.store.events.rows, i)
        if not frame <= row.frame <= clock_of(core).frame:
            return "the events are out of order"
        frame = row.frame
        if row.detail:
            detail = to_json(json_value(core.store.text(row.detail)))
            if not (type(detail) is list and len(detail) == 4 and type(detail[0]) is str and type(detail[3]) is dict):
                return "an event's detail is malformed"
            if any([part is not None and type(part) is not str for part in detail[1:3]]):
                return "an event's message or code is not a string"
    return None
