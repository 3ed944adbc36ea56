"""Assertions about the events since the start, or since the last `reset`."""

from sparklight.scenario.assertions.base import Assertion, Check
from sparklight.scenario.event_log import EventFilter
from sparklight.scenario.fields import Count, NotNegative
from sparklight.scenario.operators import DEFAULT_TOLERANCE, NumberOp
from sparklight.scenario.playback import Playback
from sparklight.scenario.report import AssertionResult, show
from sparklight.words import suggest

_ERRORS = EventFilter(min_level="error")


class EventsAssertion(Assertion, tag="events"):
    """Compares the number of events that have passed a filter."""

    filter: EventFilter
    op: NumberOp = "ge"
    count: Count = 1
    tolerance: NotNegative = DEFAULT_TOLERANCE

    def prepare(self, playback: Playback) -> None:
        playback.events.tally(self.filter)

    def compile(self, playback: Playback) -> Check:
        playback.member("events")
        tally = playback.events.tally(self.filter)
        subject = f"the number of events like {show(self.filter)}"
        check = self.compared(subject, lambda: tally.count, self.op, self.count, self.tolerance)

        def result() -> AssertionResult:
            outcome, kind, seen = check.result(), self.filter.kind, playback.events.counts
            if outcome.status == "failed" and kind is not None and kind not in seen:
                outcome.message += f'; no event had the kind "{kind}"{suggest(kind, seen)}'
            return outcome

        return Check(check.holds, result)


class NoErrorsAssertion(Assertion, tag="no_errors"):
    """Holds if no event has had the level `error`."""

    def prepare(self, playback: Playback) -> None:
        playback.events.tally(_ERRORS)

    def compile(self, playback: Playback) -> Check:
        playback.member("events")
        tally = playback.events.tally(_ERRORS)

        def result() -> AssertionResult:
            message = f"expected no event of level error, found {tally.count}"
            if tally.first is not None:
                given = {key: value for key, value in tally.first.as_dict().items() if value not in (None, "", {})}
                message += f"; the first was {show(given, 400)}"
            return self.verdict(not tally.count, message, 0, tally.count)

        return Check(lambda: not tally.count, result)
