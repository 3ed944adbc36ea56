"""Turns the wall clock into fixed steps."""

from collections.abc import Callable
from time import perf_counter

_LONGEST_GAP = 0.25  # Seconds. Of a longer stall, such as a dragged window's, the rest is not made up for.
_LONGEST_BURST = 0.1  # Seconds of stepping between two pictures. A game that needs more runs slower instead.


class Pace:
    def __init__(self, clock: Callable[[], float] = perf_counter) -> None:
        self._clock, self._last = clock, clock()
        self._owed = 0.0  # In steps.

    @property
    def share(self) -> float:
        """How far the present is through the last step."""
        return min(self._owed, 1)

    def tick(self, step_hz: float) -> float:
        """Comes once a picture. Returns the seconds since the last."""
        now = self._clock()
        seconds, self._last = min(now - self._last, _LONGEST_GAP), now
        self._owed += seconds * step_hz
        return seconds

    def rest(self) -> None:
        """While paused, the last step is shown whole, and the next is due at once."""
        self._owed = 1

    def take_step(self) -> bool:
        if self._owed < 1:
            return False
        self._owed -= 1
        if self._clock() - self._last > _LONGEST_BURST:
            self._owed %= 1
        return True
