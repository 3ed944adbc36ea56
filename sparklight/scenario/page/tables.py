"""A scenario's steps and events, as tables."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from sparklight.errors import SparklightError
from sparklight.jsonfile import read_json
from sparklight.scenario.page.markup import Markup, table, tag
from sparklight.scenario.report import ScenarioReport, StepResult, show
from sparklight.words import counted

MAX_STEPS = 300
_EVENT_COLUMNS = ("frame", "kind", "level", "target")


def steps(report: ScenarioReport, shorten: Callable[[str], str]) -> Markup:
    written, rows, expected = _steps_as_written(report), [], 0
    for step in _most_telling(report.steps):
        if step.index > expected:
            rows.append(_note(f"{counted(step.index - expected, 'step')} left out; report.json has them all"))
        rows.append(_step_row(step, written[step.index] if step.index < len(written) else {}, shorten))
        expected = step.index + 1
    if len(written) > expected:
        rows.append(_note(f"{counted(len(written) - expected, 'later step')} did not run"))
    return table("steps", ["", "#", "Frame", "Step"], rows)


def _steps_as_written(report: ScenarioReport) -> list[dict[str, Any]]:
    with suppress(SparklightError, LookupError, TypeError, ValueError):  # The file may have changed since it ran.
        return [dict(each) for each in read_json(Path(report.file), "E_SCENARIO_IO", "E_SCENARIO_SCHEMA")["steps"]]
    return []


def _most_telling(results: list[StepResult]) -> list[StepResult]:
    """Those that did not pass, then those nearest to either end."""
    ranked = sorted(results[:-1], key=lambda step: (_status(step), min(step.index, len(results) - step.index)))
    return sorted(ranked[: MAX_STEPS - 1], key=lambda step: step.index) + results[-1:]


def _status(step: StepResult) -> int:
    return 0 if not step.ok else 1 if step.assertion and step.assertion.status == "skipped" else 2


def _step_row(step: StepResult, written: dict[str, Any], shorten: Callable[[str], str]) -> Markup:
    status = ("failed", "skipped", "passed")[_status(step)]
    # An assertion's own message says more than its JSON.
    hidden = ("do", "that", "until") if step.assertion else ("do",)
    notes = [tag(f"p.{each.status}", shorten(each.message)) for each in step.all_assertions]
    if step.error and not step.assertion:
        notes.append(tag("p.failed", shorten(step.error.message)))
    fields = _fields({key: value for key, value in written.items() if key not in hidden})
    return tag(
        f"tr.{status}",
        tag("td.mark", {"failed": "✗", "skipped": "–", "passed": "✓"}[status], title=status),
        tag("td.number", step.index),
        tag("td.number", f"{step.frame:,}"),
        tag("td", tag("b", step.do), " ", fields, *notes),
    )


def _note(text: str) -> Markup:
    return tag("tr.note", tag("td", text, colspan=4))


def _fields(fields: dict[str, Any]) -> Markup:
    return tag("code", "  ".join(f"{key}={show(value)}" for key, value in fields.items()))


def events(report: ScenarioReport) -> list[Markup]:
    counts = [tag("li", kind, " ", tag("b", f"{count:,}")) for kind, count in report.events.items()]
    parts = [tag("ul.counts", *counts)] if counts else []
    if rows := [_event_row(event) for event in reversed(_last_events(report))]:
        parts.append(tag("p.quiet", f"The last {counted(len(rows), 'event')}, newest first:"))
        parts.append(table("events", [*map(str.capitalize, _EVENT_COLUMNS), "Details"], rows))
    return parts


def _last_events(report: ScenarioReport) -> list[dict[str, Any]]:
    for path in map(Path, report.artifacts):
        if path.name == "events.jsonl":
            with suppress(OSError, ValueError, TypeError):
                return [dict(json.loads(line)) for line in path.read_bytes().splitlines()]
    return report.last_events


def _event_row(event: dict[str, Any]) -> Markup:
    cells = [tag("td", event.get(column)) for column in _EVENT_COLUMNS]
    words = " ".join(str(event[key])[:2000] for key in ("code", "message") if event.get(key))
    fields = _fields(event["fields"]) if isinstance(event.get("fields"), dict) else None
    return tag("tr.failed" if event.get("level") == "error" else "tr", *cells, tag("td", words and f"{words} ", fields))
