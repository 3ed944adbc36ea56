"""Turns glfw's keys, mouse and pads into the engine's events."""

import re
from typing import Any

import glfw

from sparklight.game.controls.devices import EventQueue, Pad, Point, without_dead_zone
from sparklight.game.controls.names import KEYS, MOST_PADS, MOUSE_BUTTONS, PAD_AXES, PAD_BUTTONS
from sparklight.game.view.layouts import DEFAULT_VIEW
from sparklight.render.view import fit

_TRIGGER_DEAD_ZONE = 0.05


def _glfw_key(name: str) -> int:
    words = re.sub(r"(?<=[a-z])(?=[A-Z0-9])", "_", re.sub(r"^Num(?=\d)", "", name))
    return int(getattr(glfw, f"KEY_{words.upper().replace('KEYPAD', 'KP')}"))


KEY_NAMES = {_glfw_key(name): name for name in KEYS}


def pad_of(state: Any) -> Pad:
    """glfw has buttons and axes in the order of our names, with y down and triggers from −1."""
    left_x, left_y, right_x, right_y, *triggers = state.axes
    pulls = (max((each + 1) / 2 - _TRIGGER_DEAD_ZONE, 0) / (1 - _TRIGGER_DEAD_ZONE) for each in triggers)
    axes = (*without_dead_zone(left_x, -left_y), *without_dead_zone(right_x, -right_y), *pulls)
    held = frozenset(name for name, is_down in zip(PAD_BUTTONS, state.buttons, strict=True) if is_down)
    return Pad(held, dict(zip(PAD_AXES, axes, strict=True)))


class PadSlots:
    """A pad takes the lowest free slot, and keeps it while others come and go."""

    def __init__(self) -> None:
        self._slots: dict[int, int] = {}  # By glfw's number.

    def read(self) -> dict[int, Pad]:
        numbers = filter(glfw.joystick_is_gamepad, range(glfw.JOYSTICK_LAST + 1))
        states = {number: state for number in numbers if (state := glfw.get_gamepad_state(number))}
        self._slots = {number: slot for number, slot in self._slots.items() if number in states}
        free = [slot for slot in range(MOST_PADS) if slot not in self._slots.values()]
        self._slots |= zip([number for number in states if number not in self._slots], free, strict=False)
        return {slot: pad_of(states[number]) for number, slot in self._slots.items()}


class WindowInput:
    """The game reads `queue`. The window's own keys are read from `presses` and `down`, and take no step."""

    def __init__(self, window: Any) -> None:
        self.queue = EventQueue()
        self.presses: list[str] = []
        self.down: set[str] = set()
        self.view = DEFAULT_VIEW
        self._window, self._pads, self._is_locked = window, PadSlots(), False
        # A window that opens under a resting pointer is told of it. That is no input.
        self._resting: Point | None = glfw.get_cursor_pos(window)
        self._cursor: Point | None = None
        glfw.set_key_callback(window, self._on_key)
        glfw.set_mouse_button_callback(window, self._on_button)
        glfw.set_cursor_pos_callback(window, self._on_cursor)
        glfw.set_cursor_enter_callback(window, self._on_crossing)
        glfw.set_scroll_callback(window, lambda _, __, notches: self.queue.scroll(notches))

    def poll(self) -> None:
        glfw.poll_events()
        self.queue.set_pads(self._pads.read())

    def lock_pointer(self, is_locked: bool) -> None:
        if is_locked != self._is_locked:
            self._is_locked, self._cursor = is_locked, None
            glfw.set_input_mode(self._window, glfw.CURSOR, glfw.CURSOR_DISABLED if is_locked else glfw.CURSOR_NORMAL)

    def _on_key(self, _: Any, key: int, scancode: int, action: int, modifiers: int) -> None:
        if key not in KEY_NAMES or action == glfw.REPEAT:
            return
        name, is_down = KEY_NAMES[key], action == glfw.PRESS
        if is_down and name == "Enter" and modifiers & glfw.MOD_ALT:
            self.presses.append("Alt+Enter")
            return
        self.queue.button(name, is_down)
        (self.down.add if is_down else self.down.discard)(name)
        self.presses += [name] * is_down

    def _on_button(self, _: Any, button: int, action: int, modifiers: int) -> None:
        if (place := self._resting or self._cursor) and not self._is_locked:  # The window may have changed size.
            self.queue.point_at(*self._in_view(place))
        if button < len(MOUSE_BUTTONS):
            self.queue.button(MOUSE_BUTTONS[button], action == glfw.PRESS)

    def _on_crossing(self, _: Any, has_entered: int) -> None:
        if has_entered and not self._is_locked:
            self._cursor = None

    def _on_cursor(self, _: Any, x: float, y: float) -> None:
        before, self._cursor = self._cursor, (x, y)
        if self._cursor == self._resting:
            return
        self._resting, now = None, self._in_view((x, y))
        if not self._is_locked:
            self.queue.point_at(*now)
        if before:
            before = self._in_view(before)
            self.queue.move(now[0] - before[0], now[1] - before[1])

    def _in_view(self, cursor: Point) -> Point:
        return in_view(cursor, glfw.get_window_size(self._window), glfw.get_framebuffer_size(self._window), self.view)


def in_view(cursor: Point, window: tuple[int, int], pixels: tuple[int, int], view: tuple[int, int]) -> Point:
    """On a dense screen, a window has more pixels than the units that the cursor is given in."""
    if not all((*window, *pixels)):
        return 0, 0
    port = fit(view, *pixels)
    x, y = cursor[0] * pixels[0] / window[0] - port.left, cursor[1] * pixels[1] / window[1] - port.top
    return round(x / port.scale, 3), round(y / port.scale, 3)
