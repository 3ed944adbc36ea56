# The Animation component: switching clips, fading between them, and writing their frames and tracks.

cdef inline Clip clip_of(Run run, uint32_t found, const AnimationRow* row):
    if not row.clip:
        return None
    cdef Clip clip = <Clip>run.cache.clip_of_row[found] if found < len(run.cache.clip_of_row) else None
    if clip is None or clip.library != row.clips or clip.name != row.clip:
        clip = clip_named(run, row.clips, row.clip)
        keep_for_row(run.cache.clip_of_row, found, clip)
    return clip


cdef void switch_clip(AnimationRow* row, Clip clip) noexcept:
    """A time that was written along with the clip's name stands."""
    cdef bint is_first = not row.last_clip, was_fading = row.fade_length > 0
    end_fade(row)
    if clip is not None:
        if row.time == row.last_time:
            row.time = clip.period if row.speed < 0 else 0
        row.fade_length = 0 if is_first or not clip.track_count else row.fade if clip.fade < 0 else clip.fade
        if row.fade_length > 0 and not was_fading:
            row.fading_clip, row.fading_time = row.last_clip, row.last_time
    row.last_clip, row.finished = row.clip, False


cdef inline void end_fade(AnimationRow* row) noexcept:
    row.fading_clip, row.fading_time, row.fade_time, row.fade_length = 0, 0, 0, 0


cdef inline double weight_of(const AnimationRow* row) noexcept:
    """The new clip's share in a fade."""
    return clamped(row.fade_time / row.fade_length, 0, 1) if row.fade_time < row.fade_length - INSTANT else 1


cdef int advance_fade(Run run, AnimationRow* row) except -1:
    cdef Clip old = clip_named(run, row.clips, row.fading_clip)
    row.fade_time = later(clamped(row.fade_time, 0, LONGEST), 1, run.step_hz)
    if old is not None:
        row.fading_time = step_from(row.fading_time, row.speed, run.step_hz, old.period, old.loops).time
    if weight_of(row) == 1:
        end_fade(row)
    return 0


cdef bint cross_faded(Run run, const AnimationRow* row, Track track, Value* value) except -1:
    """Mixes in the old clip, if that has the same track."""
    cdef Clip old = clip_named(run, row.clips, row.fading_clip)
    cdef Track other = None if old is None else old.track_by_path.get(track.target.path)
    if other is None or other.flaw is not None or other.keys[0].value.shape != value.shape:
        return False
    cdef Value leaving = sampled(old, other, row.fading_time)
    value[0] = between(&leaving, value, weight_of(row), track.target.way)
    return True


cdef int approach(Run run, uint32_t slot, const AnimationRow* row, Track track, Value* value) except -1:
    """With no old track to fade from, a field goes from where it is, and arrives as the fade ends."""
    cdef double steps_left = clamped((row.fade_length - row.fade_time) * run.step_hz + 1, 1, DBL_MAX)
    cdef Value present
    if read_value(run, track.target, slot, value.shape, &present):
        value[0] = between(&present, value, 1 / steps_left, track.target.way)
    return 0


cdef int play_animation(Run run, uint32_t slot) except -1:
    cdef uint32_t found = find_row(run.cache.animations.rows, slot)
    cdef AnimationRow* row = <AnimationRow*>row_data(run.cache.animations, found)
    if row.while_paused != run.while_paused or not (row.clip or row.last_clip):
        return 0
    cdef Clip clip = clip_of(run, found, row)
    cdef bint is_new = row.clip != row.last_clip, was_finished = row.finished and row.time == row.last_time
    if is_new:
        switch_clip(<AnimationRow*>edit_data(run.cache.animations, found), clip)
    if clip is None:
        return 0
    cdef Stretch stretch = step_from(row.time, row.speed, run.step_hz, clip.period, clip.loops)
    cdef bint moves = stretch.end != stretch.start, finishes = stretch.laps and not clip.loops
    if was_finished and finishes and not (is_new or moves or row.fade_length > 0):
        return 0  # Its fields are the game's again.
    edit_data(run.cache.animations, found)
    row.time = row.last_time = stretch.time
    row.finished = finishes
    if row.fade_length > 0:
        advance_fade(run, row)
    if finishes and moves and clip.following is not None:
        row.clip = run.core.store.intern(clip.following)
    if clip.frame_count and run.cache.sprites is not None:
        show_frame(run, slot, <SheetRow*>(row + 1), frame_after(clip, &stretch), is_new)
    if clip.mark_count and moves:
        announce_marks(run, slot, clip, &stretch)
    if clip.track_count:
        write_tracks(run, slot, row[0], clip, is_new)
    return 0


cdef inline int show_frame(Run run, uint32_t slot, SheetRow* sheet, const Frame* frame, bint is_new) except -1:
    cdef uint32_t found = find_row(run.cache.sprites.rows, slot), axis
    cdef int32_t[4] region = [frame.region[0], frame.region[1], frame.region[2], frame.region[3]]
    cdef int64_t[2] place = [frame.cell, 0]
    cdef uint8_t* sprite
    sheet.frame = frame.number
    if not found:
        return complain(run, slot, "Sprite/region", None) if is_new else 0
    if frame.cell >= 0:
        if sheet.columns > 0:
            place[0], place[1] = frame.cell % sheet.columns, frame.cell // sheet.columns
        for axis in range(2):
            place[axis] = sheet.origin[axis] + place[axis] * (<int64_t>sheet.frame_size[axis] + sheet.spacing[axis])
            region[axis], region[axis + 2] = min(place[axis], 1 << 30), sheet.frame_size[axis]
    if memcmp(row_data(run.cache.sprites, found) + run.cache.region.offset, region, sizeof(region)):
        sprite = edit_data(run.cache.sprites, found)
        memcpy(sprite + run.cache.region.offset, region, sizeof(region))
        sprite[run.cache.region.flag] = True
    return 0


cdef int write_tracks(Run run, uint32_t slot, AnimationRow row, Clip clip, bint is_new) except -1:
    """A track that cannot be written is passed over, and reported as its clip starts. `row` is a copy."""
    cdef Track track
    cdef Value value
    for each in clip.tracks:
        track = <Track>each
        try:
            if track.flaw is not None:
                raise Invalid(track.flaw)
            value = sampled(clip, track, row.time)
            if row.fade_length > 0 and not cross_faded(run, &row, track, &value):
                if not (is_new or row.while_paused) and steerable_slot(run, track.target, slot) >= 0:
                    continue  # Physics has just made this step's approach.
                approach(run, slot, &row, track, &value)
            if not write_value(run, track.target, slot, &value) and is_new:
                complain(run, slot, track.target.path, None)
        except Invalid as bad:
            if is_new:
                complain(run, slot, track.target.path, bad.problems[0].message)
    return 0


cdef int steer_animation(Run run, uint32_t slot) except -1:
    cdef uint32_t found = find_row(run.cache.animations.rows, slot)
    cdef const AnimationRow* row = <const AnimationRow*>row_data(run.cache.animations, found)
    cdef Clip clip = clip_of(run, found, row)
    cdef int64_t body
    if clip is None or not clip.has_pose:
        return 0
    for track in clip.tracks:
        body = steerable_slot(run, (<Track>track).target, slot)
        if body >= 0 and (<Track>track).flaw is None:
            steer_by_track(run, slot, body, row[0], clip, <Track>track)
    return 0


cdef int steer_by_track(Run run, uint32_t slot, uint32_t body, AnimationRow row, Clip clip, Track track) except -1:
    """Plays the coming step on `row`, which is a copy."""
    if row.clip != row.last_clip:
        switch_clip(&row, clip)
    cdef Stretch stretch = step_from(row.time, row.speed, run.step_hz, clip.period, clip.loops)
    cdef double share = within_lap(&stretch, clip.period)
    cdef Value before = sampled(clip, track, stretch.start), after = sampled(clip, track, stretch.end)
    if row.fade_length > 0:
        advance_fade(run, &row)
        after, share = sampled(clip, track, stretch.time), 1
        if row.fade_length > 0 and not cross_faded(run, &row, track, &after):
            approach(run, slot, &row, track, &after)
        read_value(run, track.target, slot, after.shape, &before)
    elif jumps(clip, track, stretch.start, stretch.end):
        return 0
    return steer_body(run, track.target, body, before, after, share)
