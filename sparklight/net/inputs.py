"""Every player's input, frame by frame. It holds only changes, so the prediction for a frame is that it has none."""

import math
import struct
from collections.abc import Callable, Iterator
from enum import IntEnum
from typing import Any, NamedTuple

from sparklight.net import wire
from sparklight.net.wire import Malformed, Reader
from sparklight.world import players
from sparklight.world.simulation import Simulation

MOST_PLAYERS = 8
MOST_ACTIONS = 256  # Names that one player uses.
MOST_CHANGES = 2 * MOST_ACTIONS  # Of one player in a frame.
LONGEST_NAME = 200  # In bytes.
FINEST_STEP = 256  # A value that is a whole number of these parts takes the fewest bytes.

Change = tuple[str, float | None]  # With None, a held action counts as pressed again.

_COMMON: tuple[float | None, ...] = (0.0, 1.0, -1.0, None)
_STEPS, _SINGLE, _DOUBLE = range(len(_COMMON), len(_COMMON) + 3)
_FORMATS = {_SINGLE: struct.Struct("<f"), _DOUBLE: struct.Struct("<d")}
_MOST_NUMBERED = MOST_PLAYERS * MOST_ACTIONS


class Notice(IntEnum):
    """The game hears of these as events of the same name."""

    NONE = 0
    PLAYER_JOINED = 1
    PLAYER_LEFT = 2


class Entry(NamedTuple):
    player: int
    frame: int
    changes: tuple[Change, ...]
    notice: Notice = Notice.NONE


class Inputs:
    def __init__(self, player_count: int, frame: int) -> None:
        self.known = [frame] * player_count  # For each player, the first frame whose input has yet to come.
        self.earliest_new: int | None = None
        self._entries: dict[int, list[Entry]] = {}
        self._oldest = frame

    def add(self, entry: Entry) -> None:
        if not entry.player < len(self.known) or entry.frame < self.known[entry.player]:
            raise Malformed("its input is out of turn")
        self.known[entry.player] = entry.frame + 1
        self._entries[entry.frame] = sorted([*self._entries.get(entry.frame, ()), entry], key=lambda each: each.player)
        self.earliest_new = entry.frame if self.earliest_new is None else min(self.earliest_new, entry.frame)

    def mark(self, player: int, frame: int) -> None:
        """The player changed nothing else before this frame."""
        self.known[player] = max(self.known[player], frame)

    def at(self, frame: int) -> list[Entry] | tuple[()]:
        return self._entries.get(frame, ())

    def since(self, frame: int) -> Iterator[Entry]:
        return (entry for each in sorted(self._entries) if each >= frame for entry in self._entries[each])

    def forget_before(self, frame: int) -> None:
        for each in range(self._oldest, frame):
            self._entries.pop(each, None)
        self._oldest = max(self._oldest, frame)


def applier(simulation: Simulation) -> Callable[[Entry], None]:
    set_action = players.action_setter(simulation)
    emit: Any = getattr(simulation, "emit", None)

    def apply(entry: Entry) -> None:
        for name, value in entry.changes:
            action = players.action_of(name, entry.player) if entry.player else name
            players.rearm(simulation, action) if value is None else set_action(action, value)
        if entry.notice and emit:
            emit(entry.notice.name.lower(), None, player=entry.player)

    return apply


class InputCodec:
    """One for each end of a stream. A name is spelt out once, and a frame counts from the entry before."""

    def __init__(self) -> None:
        self._names: list[str] = []
        self._numbers: dict[str, int] = {}
        self._frame = 0

    def encode(self, entry: Entry) -> bytes:
        parts = [bytes([entry.notice * MOST_PLAYERS + entry.player]), wire.signed(entry.frame - self._frame)]
        self._frame = entry.frame
        for name, value in entry.changes:
            (form, data), known = _packed(value), self._numbers.get(name, 0)
            parts += wire.number(known << 3 | form), b"" if known else wire.sized(self._learn(name).encode()), data
        return b"".join(parts)

    def decode(self, reader: Reader) -> Entry:
        notice, player = divmod(reader.number(), MOST_PLAYERS)
        self._frame += reader.signed()
        changes: list[Change] = []
        while not reader.is_done:
            known, form = divmod(reader.number(), 8)
            if known > len(self._names) or len(changes) == MOST_CHANGES:
                raise Malformed("its input has an unknown action, or too many")
            name = self._names[known - 1] if known else self._learn(_name(reader.sized()))
            changes.append((name, _unpacked(form, reader)))
        if notice >= len(Notice):
            raise Malformed("its input has an unknown notice")
        return Entry(player, self._frame, tuple(changes), Notice(notice))

    def _learn(self, name: str) -> str:
        if len(self._names) < _MOST_NUMBERED:
            self._names.append(name)
            self._numbers[name] = len(self._names)
        return name


def _name(data: bytes) -> str:
    try:
        name = data.decode()
    except UnicodeDecodeError:
        raise Malformed("an action's name is no text") from None
    if not 0 < len(data) <= LONGEST_NAME or players.split(name)[1]:
        raise Malformed("an action's name is empty, too long, or another player's")
    return name


def _packed(value: float | None) -> tuple[int, bytes]:
    """The shortest form that gives the value back exactly."""
    if value is None or value in _COMMON:
        return _COMMON.index(value), b""
    if abs(value) < 4096 and (value * FINEST_STEP).is_integer():
        return _STEPS, wire.signed(int(value * FINEST_STEP))
    single = _FORMATS[_SINGLE]
    form = _SINGLE if abs(value) < 1e38 and single.unpack(single.pack(value))[0] == value else _DOUBLE
    return form, _FORMATS[form].pack(value)


def _unpacked(form: int, reader: Reader) -> float | None:
    if form < len(_COMMON):
        return _COMMON[form]
    if form == _STEPS:
        return reader.signed() / FINEST_STEP
    if form not in _FORMATS or not math.isfinite(value := _FORMATS[form].unpack(reader.take(_FORMATS[form].size))[0]):
        raise Malformed("an action's value is no finite number")
    return float(value)
