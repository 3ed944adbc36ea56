# Clips, compiled from the plans of clips.py, and what they hold at a time.

cdef enum:
    MOST_LAPS = 100  # Those of a single step that give their events.


cdef struct Key:
    double time
    Value value
    int ease


cdef struct Frame:
    double end
    int32_t number
    int32_t cell  # −1 if it has a region.
    int32_t region[4]


cdef struct Mark:
    double forwards
    double backwards


@cython.final
cdef class Track:
    cdef Target target
    cdef str flaw
    cdef bytearray memory
    cdef Key* keys
    cdef uint32_t count


@cython.final
cdef class Clip:
    cdef uint64_t library, name  # Handles.
    cdef double length, period, fade  # `fade` is negative if it has none of its own.
    cdef bint loops, has_pose
    cdef uint32_t frame_count, mark_count, track_count
    cdef Frame* frames
    cdef Mark* marks
    cdef bytearray frame_memory, mark_memory
    cdef list details, tracks
    cdef dict track_by_path
    cdef str following


cdef Track compiled_track(Run run, str path, list keys):
    cdef Track track = Track()
    cdef uint32_t i
    track.target, track.count, track.memory = target_for(run, path), len(keys), bytearray(len(keys) * sizeof(Key))
    track.flaw = misfit(track.target, [key.value for key in keys])
    track.keys = <Key*>PyByteArray_AS_STRING(track.memory)
    for i, key in enumerate(keys):
        track.keys[i].time, track.keys[i].value, track.keys[i].ease = key.time, value_from(key.value), key.ease
    return track


cdef Clip compiled_clip(Run run, plan):
    cdef Clip clip = Clip()
    cdef uint32_t i
    clip.length, clip.period, clip.loops, clip.following = plan.length, plan.period, plan.loops, plan.next
    clip.fade = -1 if plan.fade is None else plan.fade
    clip.frame_count, clip.mark_count, clip.track_count = len(plan.frames), len(plan.marks), len(plan.tracks)
    clip.frame_memory = bytearray(clip.frame_count * sizeof(Frame))
    clip.frames = <Frame*>PyByteArray_AS_STRING(clip.frame_memory)
    for i, (end, number, picture) in enumerate(plan.frames):
        clip.frames[i].end, clip.frames[i].number = end, number
        clip.frames[i].cell = picture if type(picture) is int else -1
        if clip.frames[i].cell < 0:
            clip.frames[i].region = picture
    clip.mark_memory = bytearray(clip.mark_count * sizeof(Mark))
    clip.marks = <Mark*>PyByteArray_AS_STRING(clip.mark_memory)
    for i, mark in enumerate(plan.marks):
        clip.marks[i] = Mark(mark.forwards, mark.backwards)
    clip.details = [mark.detail for mark in plan.marks]
    clip.track_by_path = {path: compiled_track(run, path, keys) for path, keys in plan.tracks.items()}
    clip.tracks = list(clip.track_by_path.values())
    clip.has_pose = any([(<Track>track).target.is_pose for track in clip.tracks])
    return clip


cdef Clip clip_named(Run run, uint64_t library, uint64_t name):
    """None if there is no such clip."""
    cdef dict clips = run.cache.libraries.get(library)
    cdef Clip clip
    if clips is None:
        clips = {}
        for text, plan in plans_in(run.core.store.text(library)).items():
            clip = compiled_clip(run, plan)
            clip.library, clip.name = library, handle_of(text)
            clips[clip.name] = clip
        kept(run.cache.libraries, library, clips)
    return clips.get(name)


cdef inline uint32_t key_after(Track track, double time) noexcept:
    """The first that is later, or the count."""
    cdef uint32_t low = 0, high = track.count, middle
    while low < high:
        middle = (low + high) // 2
        if track.keys[middle].time <= time + INSTANT:
            low = middle + 1
        else:
            high = middle
    return low


cdef inline Value sampled(Clip clip, Track track, double time) noexcept:
    time = mirrored(time, clip.length)
    cdef uint32_t after = key_after(track, time)
    if after == 0 or after == track.count:
        return track.keys[after - (after > 0)].value
    cdef const Key* a = &track.keys[after - 1]
    cdef const Key* b = a + 1
    return between(&a.value, &b.value, eased(b.ease, (time - a.time) / (b.time - a.time)), track.target.way)


cdef bint jumps(Clip clip, Track track, double start, double end) noexcept:
    """Whether it passes a key that is reached at a stroke."""
    cdef uint32_t a = key_after(track, mirrored(start, clip.length)), b = key_after(track, mirrored(end, clip.length))
    cdef uint32_t i
    for i in range(max(min(a, b), 1), max(a, b)):
        if track.keys[i].ease == EASE_STEP:
            return True
    return False


cdef inline const Frame* frame_after(Clip clip, const Stretch* stretch) noexcept:
    """The frame of the step's last instant, so that the first frame is shown for as long as any other."""
    cdef double time = stretch.time + (-INSTANT if stretch.end > stretch.start else INSTANT)
    cdef uint32_t low = 0, high = clip.frame_count - 1, middle
    if time < 0:
        return &clip.frames[high]
    while low < high:
        middle = (low + high) // 2
        if clip.frames[middle].end <= time:
            low = middle + 1
        else:
            high = middle
    return &clip.frames[low]


cdef int announce_marks(Run run, uint32_t slot, Clip clip, const Stretch* stretch) except -1:
    cdef int64_t lap, laps = min(abs(stretch.laps), MOST_LAPS - 1) if clip.loops else 0
    cdef uint32_t i
    cdef double time
    for lap in range(laps + 1):
        for i in range(clip.mark_count):
            if stretch.end > stretch.start:
                time = clip.marks[i].forwards + <double>lap * clip.period
                if stretch.start - INSTANT <= time < stretch.end - INSTANT:
                    announce(run, slot, clip.details[i])
            else:
                announce_backwards(run, slot, clip, stretch, lap, i)
    return 0


cdef int announce_backwards(Run run, uint32_t slot, Clip clip, const Stretch* stretch, int64_t lap,
                            uint32_t turn) except -1:
    """The end's event, which is the last mark either way, keeps its turn."""
    cdef uint32_t others = clip.mark_count - (clip.marks[clip.mark_count - 1].backwards == 2 * INSTANT)
    cdef uint32_t i = others - 1 - turn if turn < others else turn
    cdef double time = clip.marks[i].backwards - <double>lap * clip.period
    if stretch.end + INSTANT < time <= stretch.start + INSTANT:
        announce(run, slot, clip.details[i])
    return 0
