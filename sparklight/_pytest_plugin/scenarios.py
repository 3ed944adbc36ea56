"""A scenario file as a test."""

from collections.abc import Iterator
from pathlib import Path

import pytest

from sparklight._pytest_plugin import end_incomplete, output_folder, with_its_own_flag
from sparklight.errors import SparklightError
from sparklight.scenario import artifacts
from sparklight.scenario.discovery import LITTER_PREFIXES
from sparklight.scenario.entries import Entry
from sparklight.scenario.suite import claim_name, run_file
from sparklight.scenario.summary import details, headline, paths_below, why_incomplete
from sparklight.words import printable_lines

_OWNERS = pytest.StashKey[dict[str, Path]]()


def collector_for(file: Path, parent: pytest.Collector) -> pytest.File | None:
    """`fuzz` writes failing scenarios in the output folder, so those run only if they are asked for by name."""
    if not parent.session.isinitpath(file):
        out = output_folder(parent.config)
        folders = (folder for folder in file.parents if not parent.session.isinitpath(folder, with_parents=True))
        if file.name.startswith(LITTER_PREFIXES) or any(
            each == out or each.name == "sparklight-out" for each in folders
        ):
            return None
    return ScenarioFile.from_parent(parent, path=file)


class ScenarioFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        # A bad file is one failed test. An error in collection would keep all the others from running.
        try:
            name, error = claim_name(Entry(self.path.resolve()), self.config.stash.setdefault(_OWNERS, {})), None
        except SparklightError as refusal:
            name, error = self.path.name[: -len(".scenario.json")] or "scenario", refusal
        test = ScenarioTest.from_parent(self, name=name)
        test.load_error = error
        test.add_marker("sparklight")
        yield test


class ScenarioTest(pytest.Item):
    load_error: SparklightError | None = None

    def runtest(self) -> None:
        option, out = self.config.getoption, output_folder(self.config)
        try:
            if self.load_error:
                artifacts.clear_runs_of({str(self.path)}, out)
                raise self.load_error
            updates, renders = option("sparklight_update_goldens"), not option("sparklight_no_render")
            report = run_file(self.path, out=out, update_goldens=updates, render=renders)
        except SparklightError as error:
            raise pytest.fail.Exception(self._for_people([str(error)]), pytrace=False) from None
        self.user_properties += [("hash", report.hash), ("frames", report.frames)]
        if report.failure:
            # pytest's short summary shows the first line alone.
            cause = f"{report.failure.code}: {report.failure.message}".partition("\n")[0]
            pytest.fail(self._for_people([cause, "", headline(report), *details(report)]), pytrace=False)
        self.add_report_section("call", "sparklight", self._for_people([headline(report), *details(report)]))
        if not report.complete:
            end_incomplete(self.config, self._for_people([f"{report.scenario} is {why_incomplete(report)}"]))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"scenario {self.name}"

    def _for_people(self, lines: list[str]) -> str:
        return printable_lines(
            paths_below(self.config.invocation_params.dir).sub("", with_its_own_flag("\n".join(lines)))
        )
