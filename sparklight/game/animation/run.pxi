# What lasts for one pass over the components, and what is kept from one to the next.

cdef enum:
    MOST_CACHED = 4096

cdef int POSE = effects.POSE, WAKE = effects.WAKE, PARENT = effects.PARENT


@cython.final
cdef class Cache:
    """Each entry is known by the heap handles of the texts that it was made from, so a restore leaves it true."""

    cdef Component animations, tweens, timers, sprites, bodies, characters
    cdef Region steered
    cdef Cell region, body_type, velocity, spin
    cdef dict targets, libraries
    cdef list clip_of_row, course_of_row  # What each row last used, which saves looking it up.

    def __cinit__(self, Core core not None):
        own = core.built_in
        self.animations, self.tweens, self.timers = own["Animation"], own["Tween"], own["Timer"]
        self.sprites, self.bodies, self.characters = own.get("Sprite"), own["Body"], own["Character"]
        self.steered = core.store.regions[layouts.STEERED.name]
        self.region = None if self.sprites is None else self.sprites.codec.cells["region"]
        cells = self.bodies.codec.cells
        self.body_type, self.velocity, self.spin = cells["type"], cells["velocity"], cells["angular_velocity"]
        self.targets, self.libraries, self.clip_of_row, self.course_of_row = {}, {}, [], []


@cython.final
cdef class Run:
    cdef Core core
    cdef Cache cache
    cdef double step_hz
    cdef bint while_paused  # Which rows it is for.
    cdef IndexList moved, moved_in_parent  # The slots that physics has yet to hear of.
    cdef list doomed  # The ids of the entities to remove.

    def __cinit__(self, Core core not None, bint while_paused):
        self.core, self.step_hz, self.while_paused, self.doomed = core, core.step_hz, while_paused, []
        self.cache = core.caches.get("animation")
        if self.cache is None:
            self.cache = core.caches["animation"] = Cache(core)

    def __dealloc__(self):
        release(self.moved.items)
        release(self.moved_in_parent.items)


cdef inline uint32_t slots_of(Run run, Component component) noexcept:
    return run.core.store.entities.rows.count if component.rows.count else 0


cdef object kept(dict cached, key, value):
    if len(cached) >= MOST_CACHED:
        cached.clear()
    cached[key] = value
    return value


cdef int keep_for_row(list of_row, uint32_t found, value) except -1:
    while len(of_row) <= found:
        of_row.append(None)
    of_row[found] = value
    return 0


cdef inline int note_edit(Run run, uint32_t slot, int changes) except -1:
    """Poses are told to physics together, as a column's are."""
    if changes == POSE or changes == PARENT:
        return push(&run.moved if changes == POSE else &run.moved_in_parent, slot)
    if changes:
        tell_physics(run)
        run.core.physics.edited(slot, changes | WAKE)
    return 0


cdef int tell_physics(Run run) except -1:
    tell_of(run, &run.moved, POSE)
    return tell_of(run, &run.moved_in_parent, PARENT)


cdef int tell_of(Run run, IndexList* slots, int changes) except -1:
    if slots.count:
        packed = (<char*>slots.items)[:slots.count * sizeof(uint32_t)]
        slots.count = 0
        run.core.physics.edited_many(packed, changes | WAKE)
    return 0


cdef EventRow* announce(Run run, uint32_t slot, str detail) except NULL:
    cdef uint64_t handle = run.core.store.intern(detail)
    cdef EventRow* event = add_event(&run.core.store.sink, EVENT_CUSTOM, slot, -1)
    event.detail = handle
    return event


cdef int complain(Run run, uint32_t slot, str path, str cause) except -1:
    """Logs a value that its field refuses, or with no `cause`, a field that is not there."""
    message = f"{shown(run.core.label_at(slot))} cannot animate {path}: {cause or 'there is no value at that path'}"
    detail = json_text(["log", message, "E_BAD_VALUE" if cause else "E_PATH_NOT_FOUND", {}])
    announce(run, slot, detail).level = LEVEL_ERROR if cause else LEVEL_WARN
    return 0


cdef int doom(Run run, uint32_t slot) except -1:
    run.doomed.append(id_of(&run.core.store.entities.rows, slot))
    return 0


cdef int remove_doomed(Run run) except -1:
    cdef int64_t slot
    for entity_id in run.doomed:
        slot = slot_of(&run.core.store.entities.rows, entity_id)
        if slot >= 0:  # Else it went with its parent.
            destroy(run.core, slot)
    return 0


ctypedef bint (*PlayRow)(Run run, uint32_t slot, uint32_t found) except -1


cdef inline int play_list(Run run, Component component, uint32_t slot, PlayRow play_row) except -1:
    """Plays each of an entity's rows, and drops those for which that returns True."""
    cdef uint32_t found = find_row(component.rows, slot), index = 0
    cdef set ended = None
    while found:
        if play_row(run, slot, found):
            ended = ended or set()
            ended.add(index)
        found, index = next_row(component, found), index + 1
    if ended is not None:
        component.commit([row for place, row in enumerate(component.copy_rows(slot)) if place not in ended], slot)
    return 0
