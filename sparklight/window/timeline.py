"""The last seconds of a run, for rewinding."""

from collections import deque

from sparklight.errors import SparklightError
from sparklight.world import World, snapshots
from sparklight.world.snapshots import Snapshot

MOST_SECONDS = 30
MOST_BYTES = 256 << 20


class Timeline:
    """The past is shown in a world of its own. So the real one, and its recording, go back only if play resumes."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._kept: deque[Snapshot] = deque()
        self._bytes = 0
        self._back = 0  # How many steps before the newest the shown one is.
        self._past: World | None = None
        self.is_spoilt = False  # A step failed half way, so the real world is at none of the kept states.

    @property
    def is_in_past(self) -> bool:
        return self._back > 0

    @property
    def shown(self) -> World:
        return self._past if self._past and self._back else self._world

    @property
    def snapshot(self) -> Snapshot:
        """The state that play would resume from."""
        return self._kept[-1 - self._back]

    def add(self) -> None:
        self._kept.append(self._world.snapshot())
        self._bytes += self._kept[-1]._size()
        while len(self._kept) > 2 and (self._bytes > MOST_BYTES or len(self._kept) * self._world.dt > MOST_SECONDS):
            self._bytes -= self._kept.popleft()._size()

    def move(self, steps: int) -> None:
        """Shows an earlier state, or a later one, as far as there are any."""
        back = min(max(self._back - steps, 0), len(self._kept) - 1)
        program = self._world._core.program
        if self._past is None or self._past._core.program is not program:
            self._past = World.__new__(World)
            self._past._attach(program.new_core())
        try:
            snapshots.restore(self._past._core, self._kept[-1 - back], is_same_game=True)
        except SparklightError:  # It has what the scripts have since lost.
            return
        self._back = back

    def resume(self) -> bool:
        """Takes the real world to the shown state, and drops what came after. Returns whether that was a jump."""
        if not self._back and not self.is_spoilt:
            return False
        snapshots.restore(self._world._core, self.snapshot, is_same_game=True)
        self.drop_future()
        return True

    def drop_future(self) -> None:
        """The real world has been put at the shown state."""
        for _ in range(self._back + 1):
            self._bytes -= self._kept.pop()._size()
        self._back, self.is_spoilt = 0, False
        self.add()

    def start_over(self) -> None:
        self._kept.clear()
        self._bytes, self._back, self.is_spoilt = 0, 0, False
        self.add()
