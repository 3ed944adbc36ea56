"""The account of a run that people read on standard error."""

import os
from pathlib import Path
from textwrap import indent
from typing import TextIO

import click

from sparklight.scenario.report import LoadError, ScenarioReport, SuiteReport
from sparklight.scenario.summary import details, headline, paths_below
from sparklight.words import printable_lines

_COLOURS = {"PASS": "green", "FAIL": "red", "ERROR": "red", "LEAK": "red", "SAME": "green", "DIFFERENT": "red"}


class Account:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._coloured = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        self._here = paths_below(Path.cwd())

    def scenario(self, report: ScenarioReport) -> None:
        self.entry("PASS" if report.passed else "FAIL", headline(report), details(report))

    def load_error(self, error: LoadError) -> None:
        self.entry("ERROR", error.file, [f"{error.code}: {error.message}"])

    def summary(self, suite: SuiteReport, require_complete: bool) -> None:
        parts = [f"{suite.total - suite.failed} passed", f"{suite.failed} failed"]
        if suite.load_errors:
            parts.append(f"{len(suite.load_errors)} could not run")
        if incomplete := sum(not report.complete for report in suite.scenarios):
            parts.append(f"{incomplete} incomplete{', which --require-complete forbids' if require_complete else ''}")
        self._stream.write(f"Scenarios: {', '.join(parts)}\n")

    def say(self, text: str) -> None:
        self._stream.write(f"{self._plain(text)}\n")

    def _plain(self, text: str) -> str:
        return printable_lines(self._here.sub("", text))

    def entry(self, verdict: str, headline: str, details: list[str]) -> None:
        text = self._plain("\n".join([headline, *(indent(detail, "  ") for detail in details)]))
        shown = click.style(verdict, fg=_COLOURS[verdict], bold=True) if self._coloured else verdict
        self._stream.write(f"{shown} {text}\n")
