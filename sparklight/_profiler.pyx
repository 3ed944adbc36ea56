"""Times frames by phase. Timing one costs a microsecond, so until somebody looks, short frames are only sampled."""

cimport cython
from cpython.time cimport perf_counter

cdef double SECONDS_A_SAMPLE = 200e-6
cdef double MOST_SKIPPED = 255


@cython.final
cdef class Profiler:
    def __cinit__(self, physics):
        self.physics, self.phases = physics, physics.take_profile()

    cdef bint start(self) except -1:
        if self.physics.is_profiling:  # Its clocks are in other hands.
            return False
        self.physics.is_profiling, self.started = True, perf_counter()
        return True

    cdef int stop(self) except -1:
        self.seconds = perf_counter() - self.started
        self.physics.is_profiling, self.phases = False, self.physics.take_profile()
        if not self.is_watched:
            self.frames_to_skip = <int>min(SECONDS_A_SAMPLE / max(self.seconds, 1e-9), MOST_SKIPPED)
        return 0

    def read(self):
        """The last timed frame's milliseconds. From now on, every frame is timed."""
        self.is_watched, self.frames_to_skip = True, 0
        seconds = {"systems": max(self.seconds - sum(self.phases.values()), 0.0), **self.phases, "total": self.seconds}
        return {name: 1000 * each for name, each in seconds.items()}
