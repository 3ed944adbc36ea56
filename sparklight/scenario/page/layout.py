"""The page as a whole: its totals, then errors, failures, incomplete scenarios and passes."""

from collections import Counter
from collections.abc import Callable
from datetime import datetime
from functools import partial

from sparklight.build import VERSION
from sparklight.scenario.options import Options
from sparklight.scenario.page import tables
from sparklight.scenario.page.frame import card, document, facts_list, problem
from sparklight.scenario.page.markup import Markup, tag
from sparklight.scenario.page.pictures import Gallery
from sparklight.scenario.page.plot import frame_times
from sparklight.scenario.report import LoadError, ScenarioReport, SuiteReport
from sparklight.scenario.summary import paths_below, traffic, why_incomplete
from sparklight.words import counted

_ORDER = ("failed", "incomplete", "passed")
Shorten = Callable[[str], str]


def html_page(suite: SuiteReport, options: Options) -> bytes:
    shorten, gallery = partial(paths_below(options.here).sub, ""), Gallery()
    reports = sorted(suite.scenarios, key=lambda report: _ORDER.index(_verdict(report)))
    cards = [_error_card(error, shorten) for error in suite.load_errors]
    cards += [_card(report, gallery, shorten) for report in reports]
    counts = Counter({"could not run": len(suite.load_errors)}) + Counter(map(_verdict, reports))
    totals = ", ".join(f"{count:,} {verdict}" for verdict, count in counts.items())

    verdict = "failed" if not suite.passed else "passed" if suite.complete else "incomplete"
    return document(totals, verdict, _suite_facts(suite), cards)


def _verdict(report: ScenarioReport) -> str:
    return "failed" if not report.passed else "passed" if report.complete else "incomplete"


def _suite_facts(suite: SuiteReport) -> str:
    frames = counted(sum(report.frames for report in suite.scenarios), "frame")
    duration = _duration(sum(report.duration_ms for report in suite.scenarios))
    return f"{frames} in {duration} · {datetime.now().astimezone():%Y-%m-%d %H:%M %Z} · Sparklight {VERSION}"


def _duration(milliseconds: float) -> str:
    return f"{milliseconds:.0f} ms" if milliseconds < 1000 else f"{milliseconds / 1000:,.1f} s"


def _error_card(error: LoadError, shorten: Shorten) -> Markup:
    parts = [problem(error.code, shorten(error.message))]
    return card("failed", "error", shorten(error.file), "could not run", parts, is_open=True)


def _card(report: ScenarioReport, gallery: Gallery, shorten: Shorten) -> Markup:
    verdict, parts = _verdict(report), []
    if failure := report.failure:
        frame = next((f", frame {step.frame:,}" for step in report.steps if step.error), "")
        place = f" at {failure.path}{frame}" if failure.path else ""
        parts.append(problem(failure.code + place, shorten(failure.message)))
    elif not report.complete:
        parts.append(tag("p.warning", shorten(why_incomplete(report))))
    parts += [tag("p.warning", shorten(warning)) for warning in report.warnings]
    sections = {
        "Pictures": gallery.of(report),
        "Steps": [tables.steps(report, shorten)] if report.steps else [],
        "Frame times": [frame_times(report)] if report.frames and report.perf.timeline else [],
        "Events": tables.events(report),
        "Run": [_facts(report, shorten)],
    }
    parts += [tag("section", tag("h3", title), *content) for title, content in sections.items() if content]
    assertions = report.assertions_passed + report.assertions_failed + report.assertions_skipped
    facts = [counted(report.frames, "frame"), f"{report.assertions_passed:,} of {counted(assertions, 'assertion')}"]
    facts.append(_duration(report.duration_ms))
    return card(verdict, verdict, report.scenario, " · ".join(facts), parts, is_open=not report.passed)


def _facts(report: ScenarioReport, shorten: Shorten) -> Markup:
    facts = {
        "File": shorten(report.file),
        "Seed": str(report.seed),
        "Hash": report.hash,
        "Chain digest": report.chain_digest,
        "Network": report.network and traffic(report.network),
        "Renderer": report.adapter,
        "Artifacts": "\n".join(map(shorten, report.artifacts)),
    }
    return facts_list(facts)
