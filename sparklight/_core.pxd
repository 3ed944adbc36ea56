from cpython.pythread cimport PyThread_get_thread_ident
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from sparklight._physics.listener cimport EditListener
from sparklight._state.cells cimport Context
from sparklight._state.component cimport Component
from sparklight._dmath.float_mode cimport enter_float_mode, leave_float_mode
from sparklight._state.journal cimport Journal
from sparklight._state.keyed cimport Actions
from sparklight._state.region cimport Region
from sparklight._state.store cimport Frozen


cdef struct ClockRow:
    uint64_t frame
    uint64_t unpaused_frames
    uint64_t seed
    uint32_t events_before_pause
    uint8_t paused
    uint8_t has_started


cdef class Turn:
    cdef object system, function
    cdef uint64_t name_hash, every
    cdef bint on_start, after_physics, while_paused
    cdef uint32_t index


cdef class Stage:
    cdef object function
    cdef list regions
    cdef bint before_systems, while_paused


cdef class Core(Context):
    cdef readonly EditListener physics
    cdef readonly dict components  # What entities can have, by the name that users write.
    cdef readonly dict singles  # The regions of one row, by region name.
    cdef readonly list all_components  # Both of those, and built-in components that a script has shadowed.
    cdef readonly dict built_in  # The engine's own, even those that a script has shadowed.
    cdef public Component transform, parent, joint
    cdef public object program  # What the layer above built this world from.
    cdef readonly bint is_stepping
    cdef public bint is_interrupted  # Makes `step` return after the frame that it is in.
    cdef readonly double step_hz
    cdef readonly Actions actions
    cdef readonly Region next_level
    cdef Region clock_region, cursors
    cdef list turns, stages
    cdef object step_physics
    cdef readonly object profiler
    cdef readonly Journal journal
    cdef public object watcher  # If set, it is called with each system's name after its turn, and None after physics.

    cdef unsigned long holder  # The thread that is using the world, while `depth` is not 0.
    cdef int depth
    cdef uint64_t callers_float_mode

    # While a system runs: which, the rows of the events that it sees, and the random streams that it has asked for.
    cdef Turn turn
    cdef uint32_t first_event, end_event
    cdef dict streams

    # Caches of the layer above.
    cdef readonly dict bindings
    cdef readonly dict caches  # By feature.
    cdef dict routes

    cpdef int flush(self) except -1
    cpdef Frozen freeze(self)
    cpdef int64_t slot(self, who) except -1
    cpdef int refuse_inside_step(self, str what) except -1
    cpdef int settle(self) except -1
    cdef list copied(self, tuple arguments)
    cdef int note(self, str command, list arguments) except -1
    cdef int refuse_other_thread(self) except -1
    cdef int end_plain_frame(self) except -1 nogil


cdef uint32_t first_event_of(Core core, uint64_t frame) noexcept nogil


cdef inline ClockRow* clock_of(Core core) noexcept nogil:
    return <ClockRow*>core.clock_region.rows.data


cdef inline int guard(Core core) except -1:
    """Comes before a read that runs no Python code. Physics may be at work, without the GIL, on another thread."""
    if core.depth and core.holder != <unsigned long>PyThread_get_thread_ident():
        core.refuse_other_thread()
    return 0


cdef inline int hold(Core core) except -1:
    """Keeps other threads out, and the default floating-point mode in force, until `let_go`."""
    guard(core)
    if not core.depth:
        core.holder, core.callers_float_mode = PyThread_get_thread_ident(), enter_float_mode()
    core.depth += 1
    return 0


cdef inline int let_go(Core core) except -1:
    try:
        # Only when no edit is under way are all the handles that matter in rows.
        if core.depth == 1 + core.is_stepping and core.store.heap.weight > core.store.heap.allowance:
            core.store.tidy()
    finally:
        core.depth -= 1
        if not core.depth:
            leave_float_mode(core.callers_float_mode)
    return 0
