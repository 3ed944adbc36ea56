"""The state of the keyboard, the mouse and the pads in one step, and the queue that turns their events into that."""

from collections import deque
from collections.abc import Mapping
from typing import NamedTuple

from sparklight._state.vectors import Vec2
from sparklight.game.controls.names import LEANS

DEAD_ZONE = 0.2
_LEAN = 0.5
_MOST_WAITING = 256  # Events. Only a game that is not stepping gets this far behind.

Point = tuple[float, float]


class Pad(NamedTuple):
    held: frozenset[str] = frozenset()
    axes: Mapping[str, float] = {}  # A stick's are −1 to 1, with y up, and a trigger's 0 to 1.

    def buttons(self) -> frozenset[str]:
        """Those that are down, with the axes that count as one."""
        return self.held | {name for name, (axis, sign) in LEANS.items() if self.axes.get(axis, 0) * sign >= _LEAN}


class Devices(NamedTuple):
    held: frozenset[str] = frozenset()  # Keys and mouse buttons.
    pointer: Point = (0, 0)  # In the view's pixels, from its top left.
    movement: Point = (0, 0)
    wheel: float = 0
    pads: Mapping[int, Pad] = {}  # By slot.


def without_dead_zone(x: float, y: float) -> Point:
    """A real stick's reading as a point of the unit disc. It keeps its direction, and rises from 0 with no jump."""
    reach = Vec2(x, y).length()
    if reach <= DEAD_ZONE:
        return 0.0, 0.0
    stick = Vec2(x, y) * ((min(reach, 1) - DEAD_ZONE) / (1 - DEAD_ZONE) / reach)
    while stick.dot(stick) > 1:  # By rounding.
        stick *= 1 - 1e-15
    return stick.x, stick.y


class _Event(NamedTuple):
    """A button's change, or with no button, the pointer's."""

    button: str | None
    is_down: bool = False
    pad: int | None = None
    pointer: Point = (0, 0)


class EventQueue:
    """A button changes at most once a step, and what follows waits in order. So no press is lost, however short."""

    def __init__(self) -> None:
        self._waiting: deque[_Event] = deque()
        self._held: set[tuple[int | None, str]] = set()
        self._pads: dict[int, Pad] = {}
        self._pointer: Point = (0, 0)
        self._movement: Point = (0, 0)
        self._wheel = 0.0

    def button(self, name: str, is_down: bool, pad: int | None = None) -> None:
        self._add(_Event(name, is_down, pad))

    def point_at(self, x: float, y: float) -> None:
        if self._waiting and self._waiting[-1].button is None:
            self._waiting.pop()
        self._add(_Event(None, pointer=(x, y)))

    def move(self, dx: float, dy: float) -> None:
        self._movement = self._movement[0] + dx, self._movement[1] + dy

    def scroll(self, notches: float) -> None:
        self._wheel += notches

    def set_pads(self, pads: Mapping[int, Pad]) -> None:
        """Those that are connected, as they are now."""
        for slot in sorted({*pads, *self._pads}):
            before, now = (each.get(slot, Pad()).buttons() for each in (self._pads, pads))
            for name in sorted(before ^ now):
                self.button(name, name in now, slot)
        self._pads = dict(pads)

    def catch_up(self) -> None:
        """Keeps only where things are now, and not how they got there."""
        while self._waiting:
            self._apply(self._waiting.popleft())
        self._movement, self._wheel = (0, 0), 0

    def next_step(self) -> Devices:
        changed: set[tuple[int | None, str | None]] = set()
        has_clicked = False  # The pointer then stays where the click was.
        while self._waiting:
            event = self._waiting[0]
            if has_clicked if event.button is None else (event.pad, event.button) in changed:
                break
            changed.add((event.pad, event.button))
            has_clicked |= (event.button or "").startswith("Mouse")
            self._apply(self._waiting.popleft())
        pads = {slot: Pad(self._held_on(slot), pad.axes) for slot, pad in self._pads.items()}
        devices = Devices(self._held_on(None), self._pointer, self._movement, self._wheel, pads)
        self._movement, self._wheel = (0, 0), 0
        return devices

    def _held_on(self, pad: int | None) -> frozenset[str]:
        return frozenset(name for slot, name in self._held if slot == pad)

    def _add(self, event: _Event) -> None:
        self._waiting.append(event)
        if len(self._waiting) > _MOST_WAITING:
            self._apply(self._waiting.popleft())

    def _apply(self, event: _Event) -> None:
        if event.button is None:
            self._pointer = event.pointer
        elif event.is_down:
            self._held.add((event.pad, event.button))
        else:
            self._held.discard((event.pad, event.button))
