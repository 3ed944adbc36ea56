"""A scenario's report in words, for the terminal, JUnit XML and pytest alike."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from textwrap import indent

from sparklight.scenario.report import NetworkReport, ScenarioReport, StepResult


def headline(report: ScenarioReport) -> str:
    passed, failed, skipped = report.assertions_passed, report.assertions_failed, report.assertions_skipped
    counts = f"{report.frames} frames, {passed} passed / {failed} failed / {skipped} skipped"
    return f"{report.scenario} ({counts}, hash {report.hash})"


def details(report: ScenarioReport) -> list[str]:
    lines = [line for step in report.steps for line in _step_details(step)]
    if report.failure and not any(step.error for step in report.steps):
        lines.append(f"{report.failure.code}: {report.failure.message}")
    if report.network:
        lines.append(traffic(report.network))
    lines += [f"updated {capture.golden}" for capture in report.captures if capture.updated]
    lines += [f"warning: {warning}" for warning in report.warnings]
    if not report.passed:
        lines.append(f"scenario: {report.file}")
    if report.artifacts:
        names = ", ".join(Path(path).name for path in report.artifacts)
        lines.append(f"in {Path(report.artifacts[0]).parent}: {names}")
    return lines


def traffic(network: NetworkReport) -> str:
    return (
        f"{network.clients} clients: {network.rollbacks} rollbacks, up to {network.deepest_rollback} frames deep; "
        f"{network.stalls} stalls; {network.desyncs} desyncs; {network.bytes:,} bytes"
    )


def _step_details(step: StepResult) -> Iterator[str]:
    place = f"/steps/{step.index} ({step.do}), frame {step.frame}"
    if step.error and not step.assertion:
        yield f"{step.error.code} at {place}\n{indent(step.error.message, '  ')}"
    for assertion in step.all_assertions:
        if assertion.status != "passed":
            yield f"{assertion.code or 'skipped'} at {place}\n{indent(assertion.message, '  ')}"


def why_incomplete(report: ScenarioReport) -> str:
    skipped = [each.message for step in report.steps for each in step.all_assertions if each.status == "skipped"]
    first, *others = skipped or report.warnings or ["it did not run to its end"]
    return f"incomplete: {first}{f' (and {len(others)} more)' if others else ''}"


def paths_below(folder: Path) -> re.Pattern[str]:
    """Matches the folder at the start of a path. Reports hold absolute paths, which people want shorter."""
    return re.compile(r"(?<![^\s\"'(])" + re.escape(f"{folder}{os.sep}"))
