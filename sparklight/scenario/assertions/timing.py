"""Assertions about how long frames take. A frame's time is that of the simulation's `step`, hash included."""

import math
from array import array
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from sparklight.scenario.assertions.base import Assertion, Check
from sparklight.scenario.fields import Count, NotNegative
from sparklight.scenario.playback import Playback
from sparklight.scenario.report import AssertionResult, Perf

_BUDGET_PERCENTILES = {"p50_ms": 50, "p95_ms": 95, "p99_ms": 99, "worst_ms": 100}
_TIMELINE_SPANS = 300


class FrameTimeAssertion(Assertion, tag="frame_time"):
    """Holds if that share of the frames so far each took no longer than `max_ms`, by the wall clock."""

    is_timed: ClassVar[bool] = True
    max_ms: NotNegative
    percentile: Annotated[float, Meta(gt=0, le=100)] = 95

    def compile(self, playback: Playback) -> Check:
        seconds = playback.wall_seconds
        holds = _limit_test(seconds, 0, self.percentile, self.max_ms)

        def result() -> AssertionResult:
            if not seconds:
                return self.skipped("no frame has run yet", self.max_ms)
            actual = _percentile_ms(sorted(seconds), self.percentile)
            wanted = f"{self.percentile:g}% of {len(seconds)} frames to take at most {self.max_ms:g} ms each"
            return self.verdict(holds(), f"expected {wanted}, found {actual:.4g} ms", self.max_ms, actual)

        return Check(holds, result)


class FrameBudgetAssertion(Assertion, tag="frame_budget"):
    """Holds if every limit given is kept. It is skipped if fewer than `min_frames` follow `skip_frames`."""

    is_timed: ClassVar[bool] = True
    clock: Literal["wall", "cpu"] = "wall"
    p50_ms: NotNegative | None = None
    p95_ms: NotNegative | None = None
    p99_ms: NotNegative | None = None
    worst_ms: NotNegative | None = None
    skip_frames: Count = 0
    min_frames: Count = 30

    def __post_init__(self) -> None:
        if not self._limits():
            raise ValueError(f"a frame_budget needs at least one of {', '.join(_BUDGET_PERCENTILES)}")

    def _limits(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in _BUDGET_PERCENTILES if getattr(self, name) is not None}

    def prepare(self, playback: Playback) -> None:
        if self.clock == "cpu":
            playback.cpu_seconds = array("d")

    def compile(self, playback: Playback) -> Check:
        seconds = playback.cpu_seconds if self.clock == "cpu" else playback.wall_seconds
        assert seconds is not None
        limits, skip, needed = self._limits(), self.skip_frames, max(self.min_frames, 1)
        tests = {name: _limit_test(seconds, skip, _BUDGET_PERCENTILES[name], ms) for name, ms in limits.items()}

        def result() -> AssertionResult:
            ordered = sorted(seconds[skip:])
            if len(ordered) < needed:
                return self.skipped(f"{len(ordered)} frames were measured, and the budget needs {needed}", limits)
            actual = {name: _percentile_ms(ordered, _BUDGET_PERCENTILES[name]) for name in limits}
            broken = [name for name, test in tests.items() if not test()]
            parts = [f"{name} to be at most {limits[name]:g}, found {actual[name]:.4g}" for name in broken or limits]
            message = f"over {len(ordered)} frames by the {self.clock} clock, expected {'; and '.join(parts)}"
            return self.verdict(not broken, message, limits, actual)

        return Check(lambda: len(seconds) - skip < needed or all(test() for test in tests.values()), result)


def summarise(seconds: Sequence[float]) -> Perf:
    if not seconds:
        return Perf(0.0, 0.0, 0.0, 0.0, 0.0)
    ordered = sorted(seconds)
    mean = round(math.fsum(ordered) / len(ordered) * 1000, 6)
    perf = Perf(mean, *(_percentile_ms(ordered, percentile) for percentile in (50, 95, 99, 100)))
    count = min(len(seconds), _TIMELINE_SPANS)
    spans = (seconds[len(seconds) * index // count : len(seconds) * (index + 1) // count] for index in range(count))
    perf.timeline = [(sum(span) / len(span) * 1000, max(span) * 1000) for span in spans]
    return perf


def _share(percentile: float) -> Fraction:
    """The share as the user wrote it: in floats, 7% of 100 frames is a little more than 7."""
    return Fraction(str(percentile)) / 100


def _percentile_ms(ordered: Sequence[float], percentile: float) -> float:
    """By nearest rank: the shortest time that this share of the frames keep to."""
    return round(ordered[math.ceil(_share(percentile) * len(ordered)) - 1] * 1000, 6)


def _limit_test(seconds: Sequence[float], skip: int, percentile: float, limit_ms: float) -> Callable[[], bool]:
    """Whether a percentile keeps a limit. Each call looks at new frames only, so it is cheap inside a loop."""
    numerator, denominator = _share(percentile).as_integer_ratio()
    seen, within = skip, 0

    def holds() -> bool:
        nonlocal seen, within
        within += sum(1 for time in seconds[seen:] if time * 1000 <= limit_ms)
        seen = max(seen, len(seconds))
        return within * denominator >= numerator * (seen - skip)

    return holds
