"""The replay in a window."""

import math
from contextlib import closing
from copy import copy
from time import perf_counter, sleep
from typing import Any

from sparklight.arena.ruleset import TICK_HZ
from sparklight.arena.viewer.camera import STEEPEST
from sparklight.arena.viewer.hud import timeline_of
from sparklight.arena.viewer.pictures import frame_of, picture_of
from sparklight.arena.viewer.remote import Remote
from sparklight.errors import SparklightError
from sparklight.game.controls.devices import Devices
from sparklight.window.interrupts import closing_on_signals
from sparklight.window.screens import open_window
from sparklight.window.settings import Settings
from sparklight.words import printable

_VIEW = (640, 360)
_LONGEST_GAP, _HOLD, _REDRAW = 0.25, 0.4, 0.25  # Seconds.
_HELD_SPEEDS = {"Left": -8, "Right": 8, "Comma": -0.05, "Period": 0.05, "F7": -0.05, "F8": 0.05}
_RADIANS_A_PIXEL, _RADIANS_A_SECOND = 0.005, 1.5


def watch(remote: Remote, settings: Settings) -> dict[str, Any]:
    """Until it is closed, or with `frames` has reached the remote's stop. Returns the report."""
    title = settings.title or printable(remote.reel.replay.path.stem)
    window = _Window(remote, settings, title)
    with closing(window.display), closing_on_signals(window.display.ask_to_close):
        window.run()
    return {"tick": remote.tick, "adapter": window.screen.adapter}


class _Window:
    def __init__(self, remote: Remote, settings: Settings, title: str) -> None:
        self.remote, self.settings, self.title = remote, settings, title
        self.display, self.screen = open_window(title, _VIEW, settings.size, settings.renderer)
        self._keys = dict.fromkeys(("F11", "Alt+Enter"), self.display.toggle_full_screen)
        self._keys |= {"F12": self._save_screenshot} | dict.fromkeys(("Escape", "Q"), self.display.ask_to_close)
        self._held_seconds = 0.0
        self._drag: str | None = None  # What the button went down on.

    def run(self) -> None:
        remote, display, drawn, drawn_at = self.remote, self.display, None, 0.0
        if self.settings.full_screen:
            display.toggle_full_screen()
        before = None
        while not display.is_closing:
            if drawn != (remote, display.pixels) or perf_counter() - drawn_at > _REDRAW:
                drawn, drawn_at = (copy(remote), display.pixels), perf_counter()
                self._draw()
            else:
                sleep(0.01)
            if self.settings.frames is not None and remote.time == remote.stop:
                return
            now = perf_counter()
            seconds, before = min(now - (before or now), _LONGEST_GAP), now
            if self._drag != "timeline":
                remote.play_for(seconds)
            self._listen(seconds)

    def _draw(self) -> None:
        remote, size = self.remote, self.display.pixels
        if all(size):
            self.display.input.view = size
            self.screen.draw(picture_of(remote, size, "F1 keys"), *size)
        self.display.show()
        self.display.set_title(self.title + f" (paused at tick {remote.tick})" * remote.is_paused)

    def _listen(self, seconds: float) -> None:
        remote, given = self.remote, self.display.input
        given.poll()
        presses, given.presses = given.presses, []
        for key in presses:
            self._keys[key]() if key in self._keys else remote.press(key)
        held = sum(_HELD_SPEEDS.get(key, 0) for key in given.down)
        self._held_seconds = self._held_seconds + seconds if held and not presses else 0
        if self._held_seconds > _HOLD:
            remote.go_to(remote.time + held * seconds * TICK_HZ)
        across, down = ((more in given.down) - (less in given.down) for more, less in ("DA", "WS"))
        self._turn(across * seconds * _RADIANS_A_SECOND, down * seconds * _RADIANS_A_SECOND)
        devices = given.queue.next_step()
        while True:  # The queue gives one change of a key at a time, and a click must not wait behind those.
            self._point(devices)
            devices, last = given.queue.next_step(), devices
            if devices == last._replace(movement=(0, 0), wheel=0):
                break

    def _point(self, devices: Devices) -> None:
        remote, (x, y), (left, width, top) = self.remote, devices.pointer, timeline_of(self.display.pixels)
        if not devices.held & {"MouseLeft", "MouseRight", "MouseMiddle"}:
            self._drag = None
        elif self._drag == "camera":
            self._turn(-devices.movement[0] * _RADIANS_A_PIXEL, devices.movement[1] * _RADIANS_A_PIXEL)
        else:
            self._drag = self._drag or ("timeline" if y >= top else "camera")
        if self._drag == "timeline":
            remote.go_to(round(min((x - left) / width, 1) * remote.reel.last))
        remote.zoom_by(math.exp(0.15 * min(max(devices.wheel, -50), 50)))

    def _turn(self, yaw: float, pitch: float) -> None:
        self.remote.yaw += yaw
        self.remote.pitch = min(max(self.remote.pitch + pitch, -STEEPEST - 0.5), STEEPEST)

    def _save_screenshot(self) -> None:
        try:
            file = self.settings.new_screenshot(f"tick-{self.remote.tick}")
            frame_of(self.remote, self.display.pixels).save(file)
        except (SparklightError, OSError) as error:
            self.settings.say(f"no screenshot was saved: {error}")
        else:
            self.settings.say(f"saved {file}")
