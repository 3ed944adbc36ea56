"""What the watcher has chosen: the time, its speed, and the point of view. The terminal and the window share it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from sparklight.arena.ruleset import TICK_HZ
from sparklight.arena.viewer import words
from sparklight.arena.viewer.moments import Moment
from sparklight.arena.viewer.reel import Mark, Reel

SLOWEST, FASTEST = 1 / 64, 64
_ZOOMS = 1 / 64, 64
HELP = {
    "Space": "pause",
    "Left Right": "a second back or on",
    "Down Up": "slower, faster",
    ", .": "a tick back or on",
    "[ ]": "the last or next event",
    "Home End 0-9": "jump",
    "R": "reverse",
    "F": "follow the next ship",
    "K": "what the next ship knew",
    "- =": "zoom",
    "Q Escape": "close",
}


@dataclass
class Remote:
    reel: Reel = field(repr=False)
    time: float = 0
    until: int | None = None  # The tick at which the showing ends.
    speed: float = 1
    is_paused: bool = False
    followed: str | None = None
    knower: str | None = None
    is_orbiting: bool = False
    yaw: float = 0  # These three adjust the camera's own choice.
    pitch: float = 0
    zoom: float = 1
    shows_help: bool = False

    @property
    def tick(self) -> int:
        return min(int(self.time), self.reel.last)

    @property
    def stop(self) -> int:
        return self.reel.end if self.until is None else self.until

    @property
    def marks(self) -> list[Mark]:
        """For the timeline. They would tell a knower too much."""
        return self.reel.marks if self.knower is None else []

    @property
    def status(self) -> str:
        pace = "paused" if self.is_paused else f"x{self.speed:.3g}"
        return f"{words.clock(self.tick)} / {words.clock(self.reel.last)}  tick {self.tick}  {pace}"

    def moment(self) -> Moment:
        return self.reel.moment(int(self.time), self.knower)

    def go_to(self, time: float) -> None:
        self.time = min(max(time, 0), self.stop)

    def play_for(self, seconds: float) -> None:
        """It pauses at either end."""
        if not self.is_paused:
            self.go_to(self.time + seconds * self.speed * TICK_HZ)
            self.is_paused = self.time == (self.stop if self.speed > 0 else 0)

    def zoom_by(self, factor: float) -> None:
        self.zoom = min(max(self.zoom * factor, _ZOOMS[0]), _ZOOMS[1])

    def press(self, key: str) -> None:
        """Keys have the engine's names. Others do nothing."""
        keys: dict[str, Callable[[], None]] = {
            **dict.fromkeys(("Space", "F6"), self._pause),
            **dict.fromkeys(("Comma", "F7"), partial(self._step, -1)),
            **dict.fromkeys(("Period", "F8"), partial(self._step, 1)),
            **dict.fromkeys(("H", "F1"), lambda: setattr(self, "shows_help", not self.shows_help)),
            **{f"Num{tenth}": partial(self.go_to, self.reel.last * tenth // 10) for tenth in range(10)},
            "Left": lambda: self.go_to(self.tick - TICK_HZ),
            "Right": lambda: self.go_to(self.time + TICK_HZ),
            "Down": partial(self._hurry, 0.5),
            "Up": partial(self._hurry, 2),
            "LeftBracket": lambda: self.go_to(max((at for at, *_ in self.marks if at < self._just_before), default=0)),
            "RightBracket": lambda: self.go_to(min((at for at, *_ in self.marks if at > self.tick), default=self.stop)),
            "Home": partial(self.go_to, 0),
            "End": partial(self.go_to, self.stop),
            "R": lambda: setattr(self, "speed", -self.speed),
            "F": lambda: setattr(self, "followed", self._after(self.followed)),
            "K": lambda: setattr(self, "knower", self._after(self.knower)),
            "O": lambda: setattr(self, "is_orbiting", not self.is_orbiting),
            "C": self._reset_camera,
            "Minus": partial(self.zoom_by, 0.5),
            "Equal": partial(self.zoom_by, 2),
        }
        if key in keys:
            keys[key]()

    @property
    def _just_before(self) -> float:
        """While it plays, going back must pass the event that it has only just left."""
        return self.tick - (0 if self.is_paused else abs(self.speed) * TICK_HZ / 2)

    def _pause(self) -> None:
        start, stop = (0, self.stop) if self.speed > 0 else (self.stop, 0)
        if self.is_paused and self.time == stop:
            self.time = start
        self.is_paused = not self.is_paused

    def _step(self, ticks: int) -> None:
        self.is_paused = True
        self.go_to(min(self.tick + ticks, self.reel.last))

    def _hurry(self, factor: float) -> None:
        self.speed *= min(max(abs(self.speed) * factor, SLOWEST), FASTEST) / abs(self.speed)

    def _after(self, name: str | None) -> str | None:
        choices = [None, *self.reel.ships, None]
        return choices[choices.index(name) + 1] if name in choices else None

    def _reset_camera(self) -> None:
        self.followed, self.is_orbiting, self.yaw, self.pitch, self.zoom = None, False, 0, 0, 1

    def subject(self, moment: Moment) -> str | None:
        """Whom the camera follows. A knower can follow only itself."""
        name = self.followed and (self.knower or self.followed)
        return name if name in moment.now.crafts else None
