"""Turns the state of devices into actions, by the level's `input`. It knows nothing of windows."""

from collections.abc import Mapping
from typing import Any

from sparklight._core import Core
from sparklight._state.problems import Invalid
from sparklight.game.controls.bindings import checked_binding
from sparklight.game.controls.devices import Devices
from sparklight.game.controls.names import DEFAULT_BINDINGS, MOUSE_AXES, MOUSE_X, MOUSE_Y
from sparklight.world.layouts import LEVEL

Bindings = Mapping[str, Mapping[str, Any]]


def actions_of(devices: Devices, bindings: Bindings) -> dict[str, float]:
    """Buttons come before the axis, and of several pads, the one that is pushed furthest counts."""
    mouse = dict(zip(MOUSE_AXES, (*devices.movement, devices.wheel), strict=True))
    held_on = {slot: pad.buttons() for slot, pad in devices.pads.items()}
    actions = {MOUSE_X: devices.pointer[0], MOUSE_Y: devices.pointer[1]}
    for name, binding in bindings.items():
        slots = [slot for slot in sorted(held_on) if binding.get("pad", slot) == slot]
        held, axis = devices.held.union(*(held_on[slot] for slot in slots)), binding.get("axis", "")
        pushed = held.isdisjoint(binding.get("negative", ())) - held.isdisjoint(binding.get("positive", ()))
        tilted = max((devices.pads[slot].axes.get(axis, 0) for slot in slots), key=abs, default=0)
        actions[name] = pushed or mouse.get(axis, tilted)
    return actions


class Controls:
    """Writes an action only when the devices change it, so that the game and its UI may set the same one."""

    def __init__(self) -> None:
        self._given: Any = None
        self._bindings: Bindings = {}
        self._written: dict[str, float] = {}  # Of every level so far, since a rewind may return to one.
        self._is_stale = False

    def apply(self, core: Core, devices: Devices) -> None:
        """Comes before each step."""
        actions = dict.fromkeys(self._written, 0.0) | actions_of(devices, self.bindings_of(core))
        for name, value in actions.items():
            if value != (core.action(name) if self._is_stale else self._written.get(name, 0)):
                core.set_action(name, value, True)
        self._written, self._is_stale = actions, False

    def start_over(self) -> None:
        """For a state that has the actions of another time, such as keys that were held then."""
        self._is_stale = True

    def binds(self, core: Core, button: str) -> bool:
        bindings = self.bindings_of(core).values()
        return any(button in each.get(side, ()) for each in bindings for side in ("positive", "negative"))

    def bindings_of(self, core: Core) -> Bindings:
        given = core.singles[LEVEL.name].read(core)["input"]
        if given != self._given:
            self._given, self._bindings = given, DEFAULT_BINDINGS | _sound_bindings(given)
        return self._bindings


def _sound_bindings(given: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """A scene's have been checked, but a snapshot may hold anything."""
    bindings = {}
    for name in filter(None, given):
        try:
            bindings[name] = checked_binding(given[name])
        except Invalid:
            continue
    return bindings
