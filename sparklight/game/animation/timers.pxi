# The Timer component.

cdef bint play_timer(Run run, uint32_t slot, uint32_t found) except -1:
    cdef TimerRow* row = <TimerRow*>row_data(run.cache.timers, found)
    if row.while_paused != run.while_paused or not row.running:
        return False
    # A time at or past the duration, which only an edit gives, is due now.
    cdef bint is_due = row.repeat and row.time > row.duration - INSTANT
    cdef Stretch stretch = step_from(0 if is_due else row.time, 1, run.step_hz, row.duration, row.repeat)
    (<TimerRow*>edit_data(run.cache.timers, found)).time = stretch.time
    if not (stretch.laps or is_due):
        return False
    cdef TimerRow copy = row[0]
    if kind := run.core.store.text(copy.event):
        detail = event_detail(kind, json_value(run.core.store.text(copy.fields)))
        for _ in range(1 if copy.remove else stretch.laps + is_due):
            announce(run, slot, detail)
    if copy.remove:
        doom(run, slot)
    return not copy.repeat
