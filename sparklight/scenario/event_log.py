"""Counts events as they pass, so that memory does not grow with their number."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, Literal

from sparklight.scenario.fields import Model
from sparklight.scenario.operators import alike
from sparklight.scenario.report import to_json
from sparklight.world.simulation import SimulationEvent

RECENT_EVENTS = 500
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


class EventLog:
    def __init__(self) -> None:
        self.counts: dict[str, int] = {}
        self.recent: deque[SimulationEvent] = deque(maxlen=RECENT_EVENTS)
        self._tallies: dict[bytes, Tally] = {}
        self._of_kind: dict[str, list[Tally]] = {}
        self._of_any_kind: list[Tally] = []

    def tally(self, event_filter: EventFilter) -> Tally:
        """The filter's tally, which counts from the first time that it is asked for."""
        key = to_json(event_filter)
        if key not in self._tallies:
            kind = event_filter.kind
            self._tallies[key] = Tally(event_filter)
            (self._of_any_kind if kind is None else self._of_kind.setdefault(kind, [])).append(self._tallies[key])
        return self._tallies[key]

    def add(self, events: Sequence[SimulationEvent]) -> None:
        self.recent.extend(events)
        counts, of_kind, of_any_kind = self.counts, self._of_kind, self._of_any_kind
        for event in events:
            kind = event.kind
            counts[kind] = counts.get(kind, 0) + 1
            for tally in of_kind.get(kind, ()):
                tally.offer(event)
            for tally in of_any_kind:
                tally.offer(event)

    def restart_counts(self) -> None:
        self.counts.clear()
        for tally in self._tallies.values():
            tally.count, tally.first = 0, None
