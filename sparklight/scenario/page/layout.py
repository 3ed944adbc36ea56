"""The page as a whole: its totals, then errors, failures, incomplete scenarios and passes."""

import base64
import hashlib
from collections import Counter
from collections.abc import Callable
from datetime import datetime
from functools import partial
from importlib.resources import files

from sparklight.build import VERSION
from sparklight.scenario.options import Options
from sparklight.scenario.page import tables
from sparklight.scenario.page.markup import Markup, counted, tag
from sparklight.scenario.page.pictures import Gallery
from sparklight.scenario.page.plot import frame_times
from sparklight.scenario.report import LoadError, ScenarioReport, SuiteReport
from sparklight.scenario.summary import paths_below, traffic, why_incomplete

_ORDER = ("failed", "incomplete", "passed")
Shorten = Callable[[str], str]


def html_page(suite: SuiteReport, options: Options) -> bytes:
    shorten, gallery = partial(paths_below(options.here).sub, ""), Gallery()
    reports = sorted(suite.scenarios, key=lambda report: _ORDER.index(_verdict(report)))
    cards = [_error_card(error, shorten) for error in suite.load_errors]
    cards += [_card(report, gallery, shorten) for report in reports]
    counts = Counter({"could not run": len(suite.load_errors)}) + Counter(map(_verdict, reports))
    totals = ", ".join(f"{count:,} {verdict}" for verdict, count in counts.items())

    style, script = (Markup(files(__package__).joinpath(name).read_text("utf-8")) for name in ("page.css", "page.js"))
    # Should a game's text ever get past the escaping, it still could neither run nor fetch anything.
    policy = f"default-src 'none'; img-src data:; style-src {_source(style)}; script-src {_source(script)}"
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"Sparklight: {totals}"),
        tag("link", rel="icon", href="data:,"),
        tag("style", style),
    )
    body = tag("body", _header(suite, totals), tag("main", *cards), tag("script", script))
    return f"<!DOCTYPE html>\n{tag('html', head, body, lang='en')}\n".encode()


def _source(content: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(content.encode()).digest()).decode()}'"


def _verdict(report: ScenarioReport) -> str:
    return "failed" if not report.passed else "passed" if report.complete else "incomplete"


def _header(suite: SuiteReport, totals: str) -> Markup:
    frames = counted(sum(report.frames for report in suite.scenarios), "frame")
    duration = _duration(sum(report.duration_ms for report in suite.scenarios))
    facts = f"{frames} in {duration} · {datetime.now().astimezone():%Y-%m-%d %H:%M %Z} · Sparklight {VERSION}"
    verdict = "failed" if not suite.passed else "passed" if suite.complete else "incomplete"
    search = tag("input", type="search", placeholder="Filter by name", aria_label="Filter by name")
    return tag(f"header.{verdict}", tag("div", tag("h1", totals), tag("p.quiet", facts)), search)


def _duration(milliseconds: float) -> str:
    return f"{milliseconds:.0f} ms" if milliseconds < 1000 else f"{milliseconds / 1000:,.1f} s"


def _summary(verdict: str, name: str, facts: str) -> Markup:
    return tag("summary", tag("span.badge", verdict), tag("h2", name), tag("span.quiet", facts))


def _problem(title: str, message: str) -> Markup:
    return tag("div.problem", tag("b", title), tag("pre", message))


def _error_card(error: LoadError, shorten: Shorten) -> Markup:
    summary = _summary("error", shorten(error.file), "could not run")
    return tag("details.failed", summary, tag("article", _problem(error.code, shorten(error.message))), open="")


def _card(report: ScenarioReport, gallery: Gallery, shorten: Shorten) -> Markup:
    verdict, parts = _verdict(report), []
    if failure := report.failure:
        frame = next((f", frame {step.frame:,}" for step in report.steps if step.error), "")
        place = f" at {failure.path}{frame}" if failure.path else ""
        parts.append(_problem(failure.code + place, shorten(failure.message)))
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
    summary = _summary(verdict, report.scenario, " · ".join([*facts, _duration(report.duration_ms)]))
    return tag(f"details.{verdict}", summary, tag("article", *parts), open=not report.passed and "")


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
    return tag("dl", *(part for name, value in facts.items() if value for part in (tag("dt", name), tag("dd", value))))
