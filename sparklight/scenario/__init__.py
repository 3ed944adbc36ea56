"""Plays scenario files without a display, and reports what held."""

from sparklight.scenario.report import ScenarioReport, SuiteReport
from sparklight.scenario.suite import run_file, run_suite

__all__ = ["ScenarioReport", "SuiteReport", "run_file", "run_suite"]
