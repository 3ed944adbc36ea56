cdef class Profiler:
    cdef object physics
    cdef int frames_to_skip
    cdef bint is_watched
    cdef double started
    cdef double seconds  # Of the frame that was last timed, and then of its phases of physics.
    cdef dict phases

    cdef bint start(self) except -1
    cdef int stop(self) except -1


cdef inline bint begin_frame(Profiler profiler) except -1:
    """Whether this frame is timed, and so needs a `stop`."""
    if profiler.frames_to_skip:
        profiler.frames_to_skip -= 1
        return False
    return profiler.start()
