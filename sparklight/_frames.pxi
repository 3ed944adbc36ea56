# The order of a frame: stages, systems and physics, and which events each system sees. Part of _core.pyx.

from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBUF_WRITABLE, PyObject_GetBuffer
from cpython.exc cimport PyErr_CheckSignals
from libc.string cimport memcpy

from sparklight._profiler cimport begin_frame
from sparklight._state.region cimport row_at
from sparklight._state.store cimport EventRow
from sparklight._state.values cimport to_integer

# How many events wait for the systems that a pause holds back. Later ones reach only the systems that run.
MOST_WAITING_EVENTS = 65_536

cdef uint32_t most_waiting_events = MOST_WAITING_EVENTS
cdef object MOST_FRAMES = 2**62


cdef class Turn:
    """A system, with its options as C values."""

    def __init__(self, system, uint32_t index):
        self.system, self.function, self.index = system, system.function, index
        self.name_hash, self.every = handle_of(system.name), system.every
        self.on_start, self.after_physics = system.on_start, system.after_physics
        self.while_paused = system.while_paused


cdef class Stage:
    """A feature's part of a frame."""

    def __init__(self, function, list regions not None, bint before_systems, bint while_paused):
        assert all([isinstance(each, Region) for each in regions])
        self.function, self.regions = function, regions
        self.before_systems, self.while_paused = before_systems, while_paused


cdef bint any_has_rows(list regions) noexcept:
    for region in regions:
        if (<Region>region).rows.count:
            return True
    return False


cdef uint32_t first_event_of(Core core, uint64_t frame) noexcept nogil:
    """The first row of an event of this frame or a later one."""
    cdef uint32_t low = 0, high = core.store.events.rows.count, middle
    while low < high:
        middle = (low + high) // 2
        if (<EventRow*>row_at(&core.store.events.rows, middle)).frame < frame:
            low = middle + 1
        else:
            high = middle
    return low


cdef int run_frames(Core core, world, uint64_t count, uint8_t* hashes) except -1:
    cdef uint64_t done, digest
    cdef bint is_timed
    if core.journal.unsettled:
        core.settle()
    for done in range(count):
        if done:
            PyErr_CheckSignals()
            if core.is_interrupted:
                break
        is_timed, core.is_stepping = begin_frame(<Profiler>core.profiler), True
        try:
            run_frame(core, world)
        except BaseException as error:
            core.is_stepping = False
            # The same half step follows from a game's own error, but not from Ctrl-C.
            core.note("failed_step", [error.message] if isinstance(error, SparklightError) else None)
            raise
        finally:
            core.is_stepping = False
            if is_timed:
                (<Profiler>core.profiler).stop()
        if hashes != NULL or core.journal.listener is not None:
            core.flush()
            digest = core.store.digest()
            if hashes != NULL:
                memcpy(hashes + 8 * done, &digest, 8)
            if core.journal.listener is not None:
                core.journal.listener.stepped(digest)
    return 0


cdef int run_frame(Core core, world) except -1:
    cdef uint64_t frame = clock_of(core).frame
    cdef bint paused = clock_of(core).paused, is_first = not clock_of(core).has_started
    cdef Turn turn
    run_stages(core, True, paused)
    for turn in core.turns:
        if turn.on_start:
            take_turn(core, turn, world, is_first)
    edit_clock(core).has_started = True
    for turn in core.turns:
        if not turn.on_start and not turn.after_physics and (turn.while_paused or not paused):
            take_turn(core, turn, world, frame % turn.every == 0)
    if not paused:
        broken = core.step_physics(frame)
        if broken:
            core.program.break_joints(core, broken)
        if core.watcher is not None:
            core.watcher(None)
    for turn in core.turns:
        if not turn.on_start and turn.after_physics and (turn.while_paused or not paused):
            take_turn(core, turn, world, frame % turn.every == 0)
    run_stages(core, False, paused)
    if core.next_level.rows.count:
        core.program.enter_next_level(core)

    core.actions.end_step()
    drop_delivered_events(core, paused)
    tick(core, paused)
    if core.store.heap.weight > core.store.heap.allowance:
        core.store.tidy()
    return 0


cdef void tick(Core core, bint was_paused) noexcept nogil:
    edit_clock(core).unpaused_frames += not was_paused
    edit_clock(core).frame += 1
    core.store.sink.frame = clock_of(core).frame


cdef int run_stages(Core core, bint before_systems, bint paused) except -1:
    cdef Stage stage
    for each in core.stages:
        stage = <Stage>each
        if stage.before_systems == before_systems and (stage.while_paused or not paused):
            if any_has_rows(stage.regions):
                stage.function(core)
    return 0


cdef int take_turn(Core core, Turn turn, world, bint runs) except -1:
    cdef uint32_t* cursors = <uint32_t*>core.cursors.rows.data
    core.first_event, core.end_event = cursors[turn.index], core.store.events.rows.count
    if core.first_event != core.end_event:
        (<uint32_t*>edit_row(&core.cursors.rows, 0))[turn.index] = core.end_event
    if not runs:
        return 0
    core.turn = turn
    try:
        turn.function(world)
    except (Exception, SystemExit) as error:
        raise turn.system.failure(error) from error
    finally:
        core.turn = core.streams = None
        enter_float_mode()  # The system may have loaded a library that changes it.
    if core.watcher is not None:
        core.watcher(turn.system.name)
    return 0


cdef int drop_delivered_events(Core core, bint was_paused) except -1:
    """Keeps this step's events, and those that a system has yet to see."""
    cdef uint32_t count = core.store.events.rows.count, start = 0, end, seen_by_running
    cdef uint32_t* cursors = <uint32_t*>core.cursors.rows.data if core.turns else NULL
    cdef Turn turn
    if not count:
        return 0
    end = seen_by_running = first_event_of(core, clock_of(core).frame)
    for turn in core.turns:
        end = min(end, cursors[turn.index])
        if turn.while_paused or turn.on_start:
            seen_by_running = min(seen_by_running, cursors[turn.index])
    if was_paused and end == 0:
        start, end = max(most_waiting_events, clock_of(core).events_before_pause), seen_by_running
    if start < end:
        drop_rows(core.store.events, start, end)
        for turn in core.turns:
            if cursors[turn.index] > start:
                (<uint32_t*>edit_row(&core.cursors.rows, 0))[turn.index] -= min(end, cursors[turn.index]) - start
    if not was_paused or not core.store.events.rows.count:
        edit_clock(core).events_before_pause = core.store.events.rows.count
    return 0


cdef uint64_t frame_count(frames) except? 0:
    try:
        return to_integer(frames, 0, MOST_FRAMES)
    except Invalid:
        message = f"frames must be a whole number, 0 or more, not {shown(frames)}"
        raise SparklightError("E_BAD_VALUE", message) from None


cdef int open_hashes(hashes, Py_buffer* buffer, uint64_t count) except -1:
    try:
        PyObject_GetBuffer(hashes, buffer, PyBUF_WRITABLE | PyBUF_C_CONTIGUOUS)
    except (TypeError, ValueError, BufferError) as error:
        raise SparklightError("E_BAD_VALUE", f"hashes must be a writable buffer of uint64: {error}") from None
    if buffer.itemsize not in (1, 8) or <uint64_t>buffer.len // 8 < count:
        PyBuffer_Release(buffer)
        raise SparklightError("E_BAD_VALUE", f"hashes must have room for {count} uint64 values")
    return 0
