# The Tween component. All its state is in fields that users see, so that its list can be edited freely.

@cython.final
cdef class Course:
    """A tween's texts, parsed."""

    cdef uint64_t path, to, start  # Handles.
    cdef bint relative
    cdef Value first, last
    cdef Target target
    cdef str flaw


cdef inline Course course_of(Run run, uint32_t found):
    cdef const TweenRow* row = <const TweenRow*>row_data(run.cache.tweens, found)
    cdef Course course = <Course>run.cache.course_of_row[found] if found < len(run.cache.course_of_row) else None
    if (course is None or course.path != row.path or course.to != row.to or course.start != row.start
            or course.relative != row.relative):
        course = parsed_course(run, row[0])
        keep_for_row(run.cache.course_of_row, found, course)
    return course


cdef Course parsed_course(Run run, TweenRow row):
    cdef Course course = Course()
    course.path, course.to, course.start, course.relative = row.path, row.to, row.start, row.relative
    course.target = target_for(run, run.core.store.text(row.path))
    try:
        ends = [parsed(json_value(run.core.store.text(handle))) for handle in (row.start or row.to, row.to)]
    except Invalid as bad:  # A forged snapshot's start can be the text "null", which its check takes for none.
        course.flaw = bad.problems[0].message
        return course
    course.flaw = misfit(course.target, ends)
    course.first, course.last = value_from(ends[0]), value_from(ends[1])
    if row.relative:
        course.last = added(course.first, course.last, course.target.way)
    return course


cdef Course begun(Run run, uint32_t slot, uint32_t found):
    """The course, with the field's value for a start if it had none. None if that is not there. Raises Invalid."""
    cdef Course course = course_of(run, found)
    cdef TweenRow* row
    cdef Value present
    if course.flaw is not None:
        raise Invalid(course.flaw)
    if course.start:
        return course
    if not read_value(run, course.target, slot, course.last.shape, &present):
        return None
    if course.target.way == QUATERNION:
        present = unit(present)
    cdef uint64_t start = run.core.store.intern(json_text(as_json(&present)))
    row = <TweenRow*>edit_data(run.cache.tweens, found)
    row.start, row.has_start = start, True
    return course_of(run, found)


cdef inline double period_of(const TweenRow* row) noexcept:
    return 2 * row.duration if row.mode == PING_PONG else row.duration


cdef inline bint is_waiting(Run run, const TweenRow* row) noexcept:
    """Whether the coming step ends within the delay. One that takes no time acts as the delay ends."""
    if row.time >= row.delay:
        return False
    return later(row.time, 1, run.step_hz) < row.delay + (INSTANT if row.duration else -INSTANT)


cdef inline Stretch coming_stretch(Run run, const TweenRow* row) noexcept:
    cdef double waited = clamped((row.delay - row.time) * run.step_hz, 0, 1)
    return step_from(row.time - row.delay, 1 - waited, run.step_hz, period_of(row), row.mode != ONCE)


cdef inline double share_at(const TweenRow* row, double time) noexcept:
    return eased(row.ease, mirrored(time, row.duration) / row.duration) if row.duration else 1


cdef inline Value value_at(Course course, const TweenRow* row, double time) noexcept:
    cdef double share = share_at(row, time)
    cdef bint is_spin = row.relative and course.target.way == ANGLE  # It turns as far as it was told to.
    return between(&course.first, &course.last, share, STRAIGHT if is_spin else course.target.way)


cdef bint play_tween(Run run, uint32_t slot, uint32_t found) except -1:
    cdef TweenRow* row = <TweenRow*>row_data(run.cache.tweens, found)
    if row.while_paused != run.while_paused:
        return False
    edit_data(run.cache.tweens, found)
    if is_waiting(run, row):
        row.time = later(row.time, 1, run.step_hz)
        return False
    cdef Stretch stretch = coming_stretch(run, row)
    cdef bint is_new = row.time <= row.delay + INSTANT
    row.time = row.delay + stretch.time
    cdef TweenRow copy = row[0]
    if not write_tween(run, slot, found, &copy, stretch.time, is_new):
        if copy.remove:
            doom(run, slot)
        return True
    if stretch.laps:
        announce_end(run, slot, &copy, min(stretch.laps, MOST_LAPS))
    return stretch.laps and copy.mode == ONCE


cdef inline bint write_tween(Run run, uint32_t slot, uint32_t found, const TweenRow* row, double time,
                             bint is_new) except -1:
    """Whether it goes on. A target that goes away on the way is no fault."""
    cdef Course course = course_of(run, found)
    try:
        if not course.start or course.flaw is not None:
            course = begun(run, slot, found)
        if course is not None and write_course(run, slot, course, row, time):
            return True
        if is_new:
            complain(run, slot, run.core.store.text(row.path), None)
    except Invalid as bad:
        complain(run, slot, run.core.store.text(row.path), bad.problems[0].message)
    return False


cdef inline bint write_course(Run run, uint32_t slot, Course course, const TweenRow* row, double time) except -1:
    """An overshoot that the field refuses waits at that end of the course."""
    cdef Value value = value_at(course, row, time)
    try:
        return write_value(run, course.target, slot, &value)
    except Invalid:
        if 0 <= share_at(row, time) <= 1:
            raise
    return write_value(run, course.target, slot, &course.last if share_at(row, time) > 1 else &course.first)


cdef int announce_end(Run run, uint32_t slot, const TweenRow* row, int64_t laps) except -1:
    kind = run.core.store.text(row.end_event) if row.end_event else "tween_end" if row.mode == ONCE else None
    for _ in range(laps if kind else 0):
        announce(run, slot, event_detail(kind, {"path": run.core.store.text(row.path)}))
    return doom(run, slot) if row.remove else 0


cdef int steer_tweens(Run run, uint32_t slot) except -1:
    cdef uint32_t found = find_row(run.cache.tweens.rows, slot)
    cdef int64_t body
    cdef Course course
    while found:
        course = course_of(run, found)
        body = steerable_slot(run, course.target, slot)
        if body >= 0 and course.flaw is None:
            steer_by_tween(run, slot, body, found)
        found = next_row(run.cache.tweens, found)
    return 0


cdef int steer_by_tween(Run run, uint32_t slot, uint32_t body, uint32_t found) except -1:
    cdef TweenRow row = (<const TweenRow*>row_data(run.cache.tweens, found))[0]
    if is_waiting(run, &row) or row.ease == EASE_STEP:
        return 0
    cdef Course course = begun(run, slot, found)
    cdef Stretch stretch = coming_stretch(run, &row)
    cdef double share = within_lap(&stretch, period_of(&row))
    if course is None:
        return 0
    return steer_body(run, course.target, body, value_at(course, &row, stretch.start),
                      value_at(course, &row, stretch.end), share)
