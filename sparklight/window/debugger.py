"""What the debug keys do."""

from collections.abc import Callable
from typing import Any

from sparklight.game.controls.devices import Devices
from sparklight.window.free_camera import flown
from sparklight.window.timeline import Timeline
from sparklight.world import World

HELP = """F1  this help
F3  draw the physics
F4  free camera: WASD, Q and E, Shift, drag, wheel
F5  restart
F6  pause
F7  step back; hold to rewind
F8  step forward; hold to run
F11  full screen
F12  screenshot
Escape  close"""

_BACK, _FORWARD = "F7", "F8"
_HOLD_SECONDS = 0.4  # Then a held key repeats, at the game's own speed.


class Debugger:
    """With debugging off, it hears no keys and keeps no past, and so stays as it began."""

    def __init__(self, world: World, is_paused: bool) -> None:
        self.timeline = Timeline(world)
        self.is_paused, self.shows_physics, self.shows_help = is_paused, False, False
        self.camera: dict[str, Any] | None = None
        self.steps_asked = 0  # While paused. Back is negative.
        self._held: str | None = None
        self._held_seconds = 0.0
        self.keys: dict[str, Callable[[], None]] = {
            "F1": lambda: self._toggle("shows_help"),
            "F3": lambda: self._toggle("shows_physics"),
            "F4": self._toggle_camera,
            "F6": lambda: self._toggle("is_paused"),
            _BACK: lambda: self._nudge(_BACK),
            _FORWARD: lambda: self._nudge(_FORWARD),
        }

    @property
    def status(self) -> str:
        paused = [f"paused at frame {self.timeline.shown.frame}"] * self.is_paused
        return ", ".join(paused + ["free camera"] * (self.camera is not None))

    def repeat_held_key(self, down: set[str], seconds: float) -> None:
        if self._held not in down or not self.is_paused:
            self._held = None
            return
        dt, self._held_seconds = self.timeline.shown.dt, self._held_seconds + seconds
        steps = int(max(self._held_seconds - _HOLD_SECONDS, 0) / dt)
        self._held_seconds -= steps * dt
        self.steps_asked += -steps if self._held == _BACK else steps

    def fly(self, devices: Devices, seconds: float) -> None:
        assert self.camera is not None
        self.camera = flown(self.camera, devices, seconds, self.timeline.shown._core.units_per_meter)

    def _toggle(self, flag: str) -> None:
        setattr(self, flag, not getattr(self, flag))

    def _toggle_camera(self) -> None:
        self.camera = None if self.camera else self.timeline.shown.get("/camera")

    def _nudge(self, key: str) -> None:
        self.is_paused, self._held, self._held_seconds = True, key, 0
        self.steps_asked += -1 if key == _BACK else 1
