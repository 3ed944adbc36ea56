"""The plot of a scenario's frame times, as SVG."""

import math

from sparklight.scenario.page.markup import Markup, tag
from sparklight.scenario.report import ScenarioReport
from sparklight.words import counted

_WIDTH, _HEIGHT = 1000, 170
_LEFT, _RIGHT, _TOP, _BOTTOM = 70, 975, 10, 145


def frame_times(report: ScenarioReport) -> Markup:
    perf, spans = report.perf, report.perf.timeline
    highest = min(perf.max, 6 * perf.p95)  # One slow frame, as the first often is, must not flatten the rest.
    time_step = _round_step(highest / 4)
    top = time_step * max(1, math.ceil(highest / time_step))

    def x(frames: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * frames / report.frames, 1)

    def y(milliseconds: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * min(milliseconds, top) / top, 1)

    def bars(kind: str, times: list[float]) -> Markup:
        tops = "".join(f"V{y(time)}H{x((index + 1) * report.frames / len(times))}" for index, time in enumerate(times))
        return tag(f"path.{kind}", d=f"M{_LEFT} {_BOTTOM}{tops}V{_BOTTOM}Z")

    marks = []
    for time in (index * time_step for index in range(round(top / time_step) + 1)):
        marks.append(tag("line.grid", x1=_LEFT, x2=_RIGHT, y1=y(time), y2=y(time)))
        marks.append(tag("text", f"{time:g} ms", x=_LEFT - 8, y=y(time) + 4, text_anchor="end"))
    for frame in range(0, report.frames + 1, max(1, round(_round_step(report.frames / 8)))):
        marks.append(tag("text", f"{frame:,}", x=x(frame), y=_HEIGHT - 6, text_anchor="middle"))
    marks += [bars("worst", [worst for _, worst in spans]), bars("mean", [mean for mean, _ in spans])]
    marks.append(tag("line.p95", x1=_LEFT, x2=_RIGHT, y1=y(perf.p95), y2=y(perf.p95)))

    figures = ", ".join(f"{name} {getattr(perf, name):.3g}" for name in perf.__struct_fields__)
    caption = f"Milliseconds a frame, over {counted(report.frames, 'frame')}: {figures}. The dashed line is p95."
    if len(spans) < report.frames:
        caption += " A bar is solid up to the mean of its frames, and faint up to the slowest."
    if perf.max > top:
        caption += f" Bars are cut off at {top:g} ms."
    drawing = tag("svg.plot", *marks, viewBox=f"0 0 {_WIDTH} {_HEIGHT}", role="img", aria_label="Frame times")
    return tag("figure", drawing, tag("figcaption", caption))


def _round_step(least: float) -> float:
    """1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(max(least, 1e-6)))
    return next((power * factor for factor in (1, 2, 5) if power * factor >= least), power * 10)
