"""The blocks of a replay. A span is a stretch of frames: its commands, events and hashes."""

import json
import struct
import sys
from array import array
from collections.abc import Iterable
from functools import cached_property
from itertools import islice
from typing import Any

from sparklight._state.values import to_integer, to_list, to_text
from sparklight.storage import container
from sparklight.storage.histories import checked_commands
from sparklight.world.history import Command

SPAN, KEYFRAME, JUMP = b"P", b"K", b"J"
NUMBER = struct.Struct("<Q")  # A keyframe begins with its frame, and the state of a jump with its command's serial.
_SPAN_HEAD = struct.Struct("<QIQII")  # Its first frame, its frames, its first serial, its commands, its hashes.
MOST_FRAMES = 100_000
_PAIR_FIELDS = ("a", "b", "collider_a", "collider_b", "point", "normal", "speed")

try:
    from msgspec.json import Encoder

    _fast_json: Any = Encoder(enc_hook=repr).encode
except ImportError:  # Some processors have no wheel of it.
    _fast_json = container.to_json


def encoded(value: Any) -> bytes:
    try:
        return bytes(_fast_json(value))
    except (TypeError, ValueError, OverflowError):
        return container.to_json(value)


def event_rows(events: Iterable[Any]) -> list[Any]:
    """Each as `as_dict` gives it, less its frame and whatever is empty. A game's own may be dicts already."""
    dicts = (each.as_dict() if hasattr(each, "as_dict") else each for each in events)
    return [{k: v for k, v in e.items() if v and k != "frame"} if type(e) is dict else {"value": e} for e in dicts]


def _in_full(row: Any) -> Any:
    """A World's events are stored as lists: the kind, the target, and a pair's other fields; or, for those that a game
    emits, the level, the target, and the event's own JSON text."""
    if type(row) is not list:
        return row
    if len(row) == 3:
        kind, message, code, own = json.loads(row[2])
        full = {"kind": kind, "level": row[0], "target": row[1], "code": code, "message": message, "fields": own}
        return {key: value for key, value in full.items() if value}
    fields = {"fields": dict(zip(_PAIR_FIELDS, row[1:], strict=False))} if row[2:] else {}
    return {"kind": row[0], "level": "info", "target": row[1], **fields}


def _little_endian(hashes: "array[int]") -> "array[int]":
    if sys.byteorder == "big":
        hashes.byteswap()
    return hashes


def pack_span(
    first: int, frames: int, serials: range, hashes: "array[int]", logs: dict[str, list[Any]], numbers: list[float]
) -> bytes:
    """`numbers` are the floats of the commands' streaks. Their digits would take long to write and to compress."""
    head = _SPAN_HEAD.pack(first, frames, serials.start, len(serials), len(hashes))
    tail = struct.pack(f"<{len(numbers)}d", *numbers)
    return head + _little_endian(hashes).tobytes() + container.deflated(encoded(logs)) + tail


class Span:
    """Steps from the frame `first` to `last`. The logs are unpacked at first use, which may raise as for bad JSON."""

    def __init__(self, content: bytes) -> None:
        self.first, frames, self.serial, self.command_count, count = _SPAN_HEAD.unpack_from(content)
        self.last = self.first + to_integer(frames, 0, MOST_FRAMES)
        end = _SPAN_HEAD.size + 8 * count
        self.hashes, self._packed = _little_endian(array("Q", content[_SPAN_HEAD.size : end])), content[end:]

    @cached_property
    def _logs(self) -> Any:
        return json.loads(container.inflated(self._packed, has_tail=True))

    @cached_property
    def commands(self) -> list[Command]:
        """Each comes after the step that made its frame, and before the next."""
        stored = self._logs["commands"]
        count = sum(each[1] for each in stored if len(each) == 2 and type(each[1]) is int)
        numbers = iter(struct.unpack_from(f"<{count}d", self._packed, len(self._packed) - 8 * count))
        commands: list[Command] = []
        for each in stored:
            if len(each) == 2 and type(each[1]) in (float, int):  # The command before, with other last arguments.
                values = each[1:] if type(each[1]) is float else islice(numbers, each[1])
                commands += [[frame, *commands[-1][1:-1], value] for frame, value in enumerate(values, each[0])]
            else:
                commands.append(each)
        if len(commands) != self.command_count:
            raise ValueError("a span miscounts its commands")
        return checked_commands(commands, self.first, self.last)

    @cached_property
    def events(self) -> dict[int, list[Any]]:
        """By the frame that their step made."""
        return {
            to_integer(frame, self.first, self.last): list(map(_in_full, to_list(rows)))
            for frame, rows in self._logs["events"]
        }

    @cached_property
    def pictures(self) -> dict[int, str]:
        return dict(enumerate(map(to_text, self._logs["pictures"]), self.first + 1))
