"""Any moment of a replay, in any order. Each second is played when it is first wanted, and remembered."""

from bisect import bisect_left, bisect_right
from collections import OrderedDict
from typing import NamedTuple

from sparklight._state.problems import unknown
from sparklight._state.vectors import Vec3
from sparklight.arena.match import Match
from sparklight.arena.replays import KIND
from sparklight.arena.viewer.moments import Glimpse, Happening, Moment, glimpse_of, happenings_of
from sparklight.errors import SparklightError
from sparklight.storage import Replay
from sparklight.storage.verification import require_same_version

Mark = tuple[int, str, str]  # An event's tick, kind and craft.

PAST_TICKS, _BLOW_TICKS = 6000, 50
_AFTERGLOW_TICKS, _STRETCH_TICKS, _GLIMPSE_TICKS, _MOST_STRETCHES = 1500, 1000, 100, 400
_MARKED = ("launched", "detonated", "collision", "destroyed", "fault")


class _Stretch(NamedTuple):
    glimpses: list[Glimpse]
    happenings: list[Happening]
    first: bytes  # The snapshots at its ends.
    last: bytes


def _events_of(replay: Replay) -> list[Mark]:
    """In order. Of a hail of blows on one craft, only as many as the eye could tell apart."""
    found: dict[Mark, int] = {}
    for span in replay.spans:
        for tick, rows in span.events.items():
            for row in rows:
                period = _BLOW_TICKS if row["kind"] in ("hit", "collision") else 1
                found.setdefault((tick // period, row["kind"], row.get("target")), tick)
    return sorted(((tick, kind, target) for (_, kind, target), tick in found.items()), key=lambda each: each[0])


class Reel:
    """Its ticks go from 0 to `last`, and its times on to `end`. It plays the recorded decisions, and runs no bot."""

    def __init__(self, replay: Replay) -> None:
        if replay.game.kind != KIND or replay.first_frame:
            message = f"{replay.path} is no replay of a match in the arena; `sparklight play` shows a game's"
            raise SparklightError("E_BAD_VALUE", message)
        require_same_version(replay)
        self.replay, self._hashes = replay, replay.hashes()
        self._match: Match = replay.seek(replay.last_frame)
        self.last, self._result, self.rules = self._match.tick, self._match.result(), self._match.config.ruleset
        if replay.final_hash:
            self._hashes[replay.last_frame] = replay.final_hash
        self._compare()
        self.end = self.last + _AFTERGLOW_TICKS * self._match.is_over
        self.ships = self._match.config.names
        self.teams: dict[str, int] = {name: row["team"] for name, row in self._match.entities().items()}
        with replay._parsing():
            events = [each for each in _events_of(replay) if each[2] in self.teams and each[0] <= self.last]
        self.marks = [each for each in events if each[1] in _MARKED]
        self._eventful = [tick for tick, _, _ in events]
        self._match.reset()
        self._starts = {name: Vec3(*row["position"]) for name, row in self._match.entities().items()}
        self._stretches: OrderedDict[tuple[int, str | None], _Stretch] = OrderedDict()

    def checked_name(self, name: str | None) -> str | None:
        if name is not None and name not in self.teams:
            raise SparklightError("E_BAD_VALUE", unknown("ship or missile", name, list(self.teams)))
        return name

    def start_of(self, knower: str | None) -> Vec3:
        """Where the knower began, or else the first ship. A missile has no start."""
        return self._starts.get(knower or self.ships[0], Vec3())

    def moment(self, time: int, knower: str | None = None) -> Moment:
        time = min(max(time, 0), self.end)
        tick, since = min(time, self.last), max(time - PAST_TICKS, 0)
        numbers = range(min(since, tick) // _STRETCH_TICKS, tick // _STRETCH_TICKS + 1)
        stretches = [self._stretch(number, knower) for number in numbers]
        past = [each for stretch in stretches for each in stretch.glimpses if since <= each.tick < tick]
        happenings = [each for stretch in stretches for each in stretch.happenings if since <= each.tick <= tick]
        self._go_to(max(tick - 1, 0), knower)
        earlier = self._match.entities()
        self._match.step(tick - self._match.frame)
        result = self._result if self._match.is_over and knower is None else None
        return Moment(time, glimpse_of(self._match, knower, earlier), past, happenings, self.rules, knower, result)

    def _go_to(self, tick: int, knower: str | None) -> None:
        stretch = self._stretch(tick // _STRETCH_TICKS, knower)
        if not 0 <= tick - self._match.frame < _STRETCH_TICKS:
            self._match.restore(stretch.first)
        self._match.step(tick - self._match.frame)

    def _stretch(self, number: int, knower: str | None) -> _Stretch:
        if (number, knower) not in self._stretches:
            self._stretches[number, knower] = self._play(number, knower)
            if len(self._stretches) > _MOST_STRETCHES:
                self._stretches.popitem(last=False)
        self._stretches.move_to_end((number, knower))
        return self._stretches[number, knower]

    def _play(self, number: int, knower: str | None) -> _Stretch:
        first, last = number * _STRETCH_TICKS, min((number + 1) * _STRETCH_TICKS, self.last)
        if before := self._stretches.get((number - 1, knower)):
            self._match.restore(before.last)
        else:
            self._match = self.replay.seek(first)
        match, glimpses, happenings = self._match, list[Glimpse](), list[Happening]()
        snapshot, glimpsed = match.snapshot(), range(first, last, _GLIMPSE_TICKS)
        eventful = set(self._eventful[bisect_right(self._eventful, first) : bisect_left(self._eventful, last + 1)])
        for tick in sorted({*glimpsed, *eventful, last}):
            match.step(tick - match.frame)
            self._compare()
            if tick in glimpsed:
                glimpses.append(glimpse_of(match, knower))
            if tick in eventful:
                happenings += happenings_of(match, knower)
        return _Stretch(glimpses, happenings, snapshot, match.snapshot())

    def _compare(self) -> None:
        """A match that is not the recorded one is not shown."""
        tick, digits = self._match.frame, self._match.hash()
        if self._hashes.get(tick, digits) != digits:
            message = f"{self.replay.path} does not play as it was recorded, at tick {tick}"
            raise SparklightError("E_SNAPSHOT_MISMATCH", f"{message}; `sparklight replay --verify` says why")
