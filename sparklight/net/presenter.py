"""Hands out each event once, although its frame may run many times."""

from collections import deque
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

_SHIFT = 6  # Frames. A correction moves a crash by a frame or two, and it is still the same crash.
_MOST_FRAMES = 600  # For which events wait to be taken.

Dated = tuple[int, Any]


class Presenter:
    def __init__(self) -> None:
        self._fresh: dict[int, Sequence[Any]] = {}  # By frame.
        self._shown: dict[int, Sequence[Any]] = {}
        self._undone: list[Dated] = []  # Shown, and then rolled back.
        self._confirmed: deque[Sequence[Any]] = deque(maxlen=_MOST_FRAMES)
        self._next_to_confirm = 0

    def played(self, frame: int, events: Sequence[Any]) -> None:
        if events:
            self._fresh[frame] = events
            if len(self._fresh) > _MOST_FRAMES:
                del self._fresh[next(iter(self._fresh))]

    def undo(self, frames: range) -> None:
        for frame in frames:
            self._fresh.pop(frame, None)
            self._undone += [(frame, event) for event in self._shown.pop(frame, ())]

    def confirm(self, frame: int, events: Sequence[Any]) -> None:
        if frame >= self._next_to_confirm:  # A recovery may confirm a frame again.
            self._next_to_confirm = frame + 1
            if events:
                self._confirmed.append(events)

    def take(self, oldest: int) -> list[Any]:
        """No rollback will reach back past the frame `oldest`."""
        new = [(frame, event) for frame, events in self._fresh.items() for event in events]
        for likeness in (_details, _outline) if self._undone else ():
            new, self._undone = _unmatched(new, self._undone, likeness)
        self._shown = {frame: events for frame, events in (self._shown | self._fresh).items() if frame >= oldest}
        self._fresh, self._undone = {}, [each for each in self._undone if each[0] >= oldest - _SHIFT]
        return [event for _, event in new]

    def take_confirmed(self) -> list[Any]:
        events = [event for each in self._confirmed for event in each]
        self._confirmed.clear()
        return events


def _unmatched(new: list[Dated], old: list[Dated], likeness: Callable[[Any], Hashable]) -> tuple[list[Dated], ...]:
    """Pairs them off, oldest first, and returns those of each list that found no partner."""
    waiting: dict[Hashable, list[Dated]] = {}
    for each in sorted(old, key=lambda each: each[0]):
        waiting.setdefault(likeness(each[1]), []).append(each)
    left = []
    for frame, event in new:
        alike = waiting.get(likeness(event), [])
        partner = next((index for index, each in enumerate(alike) if abs(each[0] - frame) <= _SHIFT), None)
        if partner is None:
            left.append((frame, event))
        else:
            del alike[partner]
    return left, [each for alike in waiting.values() for each in alike]


def _outline(event: Any, kinds: tuple[type, ...] = (str,)) -> Hashable:
    """Numbers are left out, since a correction changes where a sound is and how loud."""
    if not isinstance(event, Mapping):
        event = {key: getattr(event, key, None) for key in ("kind", "target", "message", "fields")}
    fields = {**event, **(event.get("fields") or {}), "frame": None}
    return tuple((key, value) for key, value in fields.items() if isinstance(value, kinds))


def _details(event: Any) -> Hashable:
    return _outline(event, (str, int))
