# Moves a time on by one step, with no drift.

cdef double INSTANT = terms.INSTANT, LONGEST = terms.LONGEST
cdef double WHOLE_STEP = 1e-7  # A time this close to a whole number of steps is put on it.


cdef struct Stretch:
    double start
    double end  # Before it is brought back into the period.
    double time  # After.
    int64_t laps  # The periods that were taken off, or 1 if what plays once has reached its end.


cdef inline double clamped(double number, double low, double high) noexcept:
    return low if number < low else high if number > high else number


cdef inline int64_t floor_of(double number) noexcept:
    cdef int64_t whole = <int64_t>clamped(number, -9e18, 9e18)
    return whole - (<double>whole > number)


cdef inline double later(double time, double steps, double step_hz) noexcept:
    cdef double count = time * step_hz + steps, whole = <double>floor_of(count + 0.5)
    return (whole if -WHOLE_STEP < count - whole < WHOLE_STEP else count) / step_hz


cdef inline int64_t laps_in(double time, double period) noexcept:
    return 0 if 0 <= time < period - INSTANT else floor_of((time + INSTANT) / period)


cdef inline double less_laps(double time, int64_t laps, double period) noexcept:
    cdef double rest = time - <double>laps * period
    return 0 if laps and rest < INSTANT else clamped(rest, 0, period)


cdef inline Stretch step_from(double time, double speed, double step_hz, double period, bint loops) noexcept:
    cdef Stretch stretch
    time = clamped(time, 0, 4 * LONGEST)
    stretch.start = less_laps(time, laps_in(time, period), period) if loops else clamped(time, 0, period)
    stretch.end = later(stretch.start, speed, step_hz) if speed else stretch.start
    if loops:
        stretch.laps = laps_in(stretch.end, period)
        stretch.time = less_laps(stretch.end, stretch.laps, period)
        return stretch
    stretch.laps = stretch.end < INSTANT if speed < 0 else stretch.end > period - INSTANT
    if stretch.laps:
        stretch.end = 0 if speed < 0 else period
    stretch.time = stretch.end
    return stretch


cdef inline double mirrored(double time, double length) noexcept:
    """Past its length, ping-pong is on the way back."""
    return time if time <= length else 2 * length - time
