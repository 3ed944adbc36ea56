"""Counts events as they pass, so that memory does not grow with their number."""

import unicodedata
from collections import deque
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, Literal

from sparklight.errors import SparklightError
from sparklight.scenario.fields import Model
from sparklight.scenario.operators import alike
from sparklight.scenario.report import to_json
from sparklight.world._events import Event
from sparklight.world.simulation import SimulationEvent

RECENT_EVENTS = 500
MOST_KEPT = 100_000
_LEVELS = ("debug", "info", "warn", "error")


class EventFilter(Model, omit_defaults=True):
    """An event passes if it matches every key given."""

    kind: str | None = None
    target: str | None = None
    code: str | None = None
    min_level: Literal["debug", "info", "warn", "error"] | None = None
    message_contains: str | None = None
    fields: dict[str, Any] | None = None

    def conditions(self) -> list[Callable[[SimulationEvent], bool]]:
        """One test for each key given, but for `kind`, by which the log files its tallies."""
        target, code, text, fields = self.target, self.code, self.message_contains, self.fields
        tests: list[Callable[[SimulationEvent], bool]] = []
        if self.min_level is not None:
            levels = _LEVELS[_LEVELS.index(self.min_level) :]
            tests.append(lambda event: event.level in levels)
        if code is not None:
            tests.append(lambda event: event.code == code)
        if text is not None:
            tests.append(lambda event: text in (event.message or ""))
        if target is not None:
            tests.append(lambda event: event.involves(target))
        if fields is not None:
            tests.append(lambda event: all(k in event.fields and alike(event.fields[k], fields[k]) for k in fields))
        return tests

    def among(self, events: Sequence[SimulationEvent]) -> list[SimulationEvent]:
        tests = self.conditions()
        return [each for each in events if self.kind in (None, each.kind) and all(test(each) for test in tests)]


class Tally:
    """How many events have passed one filter, and the first that did."""

    def __init__(self, event_filter: EventFilter) -> None:
        self.conditions = event_filter.conditions()
        self.count = 0
        self.first: SimulationEvent | None = None

    def offer(self, event: SimulationEvent) -> None:
        for condition in self.conditions:
            if not condition(event):
                return
        if not self.count:
            self.first = event
        self.count += 1


class _Tallies:
    """Those of one kind. An event of a World is offered only to those of its own entities, if there are many."""

    def __init__(self) -> None:
        self._all: list[Tally] = []
        self._by_name: dict[str | None, list[Tally]] = {None: []}

    def add(self, tally: Tally, target: str | None) -> None:
        name = None if target is None or target.startswith("#") else unicodedata.normalize("NFC", target)
        self._all.append(tally)
        self._by_name.setdefault(name, []).append(tally)

    def offer(self, event: SimulationEvent) -> None:
        tallies = self._all
        if len(self._by_name) > 8 and isinstance(event, Event):
            given = (event.target, event.fields.get("a"), event.fields.get("b"))
            names = {unicodedata.normalize("NFC", each) for each in given if isinstance(each, str)}
            tallies = [tally for name in (None, *names) for tally in self._by_name.get(name, ())]
        for tally in tallies:
            tally.offer(event)


class EventLog:
    def __init__(self) -> None:
        self.counts: dict[str, int] = {}
        self.recent: deque[SimulationEvent] = deque(maxlen=RECENT_EVENTS)
        self._tallies: dict[bytes, Tally] = {}
        self._of_kind: dict[str | None, _Tallies] = {}
        self.total = self.total_at_listen = self._total_at_restart = 0

    def keep_many(self) -> None:
        """For a run whose questions are not known beforehand."""
        self.recent = deque(self.recent, MOST_KEPT)

    def since(self, total: int) -> tuple[list[SimulationEvent], int]:
        """Those that came after the log had so many, and how many more did but are no longer kept."""
        kept = list(islice(reversed(self.recent), self.total - total))[::-1]
        return kept, self.total - total - len(kept)

    def tally(self, event_filter: EventFilter) -> Tally:
        """The filter's tally. One that is first asked for late catches up from the events that are kept."""
        key = to_json(event_filter)
        if key not in self._tallies:
            self._tallies[key] = self._caught_up(event_filter)
            self._of_kind.setdefault(event_filter.kind, _Tallies()).add(self._tallies[key], event_filter.target)
        return self._tallies[key]

    def _caught_up(self, event_filter: EventFilter) -> Tally:
        tally, kind = Tally(event_filter), event_filter.kind
        if not tally.conditions:
            tally.count = sum(self.counts.values()) if kind is None else self.counts.get(kind, 0)
            return tally
        kept, lost = self.since(self._total_at_restart)
        if lost:
            message = (
                f"only the last {len(kept):,} events are kept; use this filter once earlier, or filter by kind alone"
            )
            raise SparklightError("E_LIMIT", message)
        for event in event_filter.among(kept):
            tally.offer(event)
        return tally

    def add(self, events: Sequence[SimulationEvent]) -> None:
        self.total += len(events)
        self.recent.extend(events)
        counts, of_kind, of_any_kind = self.counts, self._of_kind, self._of_kind.get(None)
        for event in events:
            kind = event.kind
            counts[kind] = counts.get(kind, 0) + 1
            if kind in of_kind:
                of_kind[kind].offer(event)
            if of_any_kind:
                of_any_kind.offer(event)

    def restart_counts(self) -> None:
        self.counts.clear()
        self._total_at_restart = self.total
        for tally in self._tallies.values():
            tally.count, tally.first = 0, None
