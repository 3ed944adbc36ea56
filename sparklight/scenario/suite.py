"""Runs scenarios and replays: one, or all those under some paths, here or in other processes."""

import os
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from sparklight._dmath.float_mode import DefaultFloatMode
from sparklight.errors import SparklightError
from sparklight.jobs import Lost, Task, workers_for
from sparklight.scenario import artifacts, hash_log
from sparklight.scenario.discovery import find_scenarios, locate
from sparklight.scenario.document import load_scenario
from sparklight.scenario.entries import Entry, read_batch
from sparklight.scenario.options import Listener, Options
from sparklight.scenario.report import Failure, LoadError, Perf, ScenarioReport, SuiteReport
from sparklight.scenario.runner import run_scenario
from sparklight.scenario.suite_files import check_suite_files, write_suite_files
from sparklight.seals import chain_digest
from sparklight.world.arguments import sequence

FilePath = str | os.PathLike[str]
Outcome = ScenarioReport | LoadError


class Named(NamedTuple):
    entry: Entry
    name: str


def run_file(path: FilePath, **options: Any) -> ScenarioReport:
    """Runs one scenario or replay and returns its report, passed or not. Raises SparklightError if it cannot be loaded.

    The options are the command's flags, and `write_report`.
    """
    entry, settings = Entry(locate(path)), Options(**options)
    check_suite_files(settings)
    named = None
    try:
        with DefaultFloatMode():  # Reading a number from text rounds, and so does `follow`.
            named = Named(entry, entry.name())
        [outcome] = [_run(named, settings, Listener())] if settings.spread.is_here else _elsewhere([named], settings)
        if isinstance(outcome, LoadError):
            raise SparklightError(outcome.code, outcome.message)
    except SparklightError as error:
        if named is None:
            artifacts.clear_runs_of({str(entry.file)}, settings.out)
        write_suite_files(summed_up([], [LoadError(str(entry.file), error.code, error.message)], settings), settings)
        raise
    if settings.state_hash_log:
        hash_log.join([settings.out / named.name], settings.state_hash_log)
    for unwritten in write_suite_files(summed_up([outcome], [], settings), settings):
        raise SparklightError(unwritten.code, unwritten.message)
    return outcome


def run_suite(
    paths: FilePath | Iterable[FilePath] = (), *, batch: FilePath | None = None, **options: Any
) -> SuiteReport:
    """Runs what is in these files and folders, or listed in `batch`. What cannot be loaded is in `load_errors`."""
    settings = Options(**options)
    suite = run_entries(find_entries(paths, batch, settings), settings, Listener())
    write_suite_files(suite, settings)
    return suite


def find_entries(
    paths: FilePath | Iterable[FilePath], batch: FilePath | None, options: Options
) -> list[Entry | LoadError]:
    listed = [paths] if isinstance(paths, str | os.PathLike) else list(sequence(paths, "paths"))
    if batch is None:
        return [Entry(each) if isinstance(each, Path) else each for each in find_scenarios(listed, options.out, True)]
    if listed or not options.spread.is_here:
        raise SparklightError(
            "E_BAD_VALUE", "a batch runs alone and in this process: it takes no paths, jobs or timeout"
        )
    try:
        return list(read_batch(locate(batch)))
    except SparklightError as error:
        return [LoadError(str(locate(batch)), error.code, error.message)]


def run_entries(found: Sequence[Entry | LoadError], options: Options, listener: Listener) -> SuiteReport:
    check_suite_files(options)
    listener.found(len(found))
    reports, errors = [], []
    for outcome in _outcomes(found, options, listener):
        if isinstance(outcome, LoadError):
            errors.append(outcome)
            listener.refused(outcome)
        else:
            reports.append(outcome)
            listener.finished(outcome)
    if options.state_hash_log:
        hash_log.join([options.out / report.scenario for report in reports], options.state_hash_log)
    return summed_up(reports, errors, options)


def summed_up(reports: list[ScenarioReport], errors: list[LoadError], options: Options) -> SuiteReport:
    failed = sum(not report.passed for report in reports)
    complete = all(report.complete for report in reports)
    passed = not failed and not errors and (complete or not options.require_complete)
    return SuiteReport(passed, complete, len(reports), failed, reports, errors)


def with_names(found: Iterable[Entry | LoadError]) -> list[Named | LoadError]:
    owners: dict[str, Path] = {}
    named: list[Named | LoadError] = []
    for entry in found:
        try:
            with DefaultFloatMode():
                named.append(entry if isinstance(entry, LoadError) else Named(entry, claim_name(entry, owners)))
        except SparklightError as error:
            named.append(LoadError(str(entry.file), error.code, error.message))
    return named


def claim_name(entry: Entry, owners: dict[str, Path]) -> str:
    name = first = entry.name()
    # On Windows and macOS, names that differ only by case would share a folder.
    while (owner := owners.setdefault(unicodedata.normalize("NFC", name).casefold(), entry.file)) != entry.file:
        if not entry.is_replay:
            message = (
                f'{entry.file} and {owner} share the name "{name}"; each scenario needs its own, whatever the case'
            )
            raise SparklightError("E_SCENARIO_SCHEMA", message, "/name")
        name = f"{Path(first).stem}-{len(owners) + 1}{Path(first).suffix}"
    return name


def _outcomes(found: Sequence[Entry | LoadError], options: Options, listener: Listener) -> Iterator[Outcome]:
    if options.write_report and any(isinstance(each, Entry) for each in found):
        try:
            artifacts.check_writable(options.out)
        except SparklightError as error:
            yield LoadError(str(options.out), error.code, error.message)
            return
    named = with_names(found)
    artifacts.clear_runs_of({each.file for each in named if isinstance(each, LoadError)}, options.out)
    runnable = [each for each in named if isinstance(each, Named)]
    if options.spread.is_here:
        results = (_outcome(each, options, listener) for each in runnable)
    else:
        results = _elsewhere(runnable, options)
    try:
        for each in named:
            yield next(results) if isinstance(each, Named) else each
    finally:
        results.close()


def _run(named: Named, options: Options, listener: Listener) -> ScenarioReport:
    entry = named.entry
    with DefaultFloatMode():
        if entry.is_replay:
            from sparklight.scenario.replays import run_replay

            with artifacts.superseding_run(options.out / named.name):
                return run_replay(entry.file, named.name, options, entry.frame_limit)
        return run_scenario(load_scenario(entry.file), entry.file, options, listener, frame_limit=entry.frame_limit)


def _outcome(named: Named, options: Options, listener: Listener) -> Outcome:
    try:
        return _run(named, options, listener)
    except SparklightError as error:
        return LoadError(str(named.entry.file), error.code, error.message)


def run_in_worker(named: Named, keywords: dict[str, Any]) -> Any:
    outcome = _outcome(named, Options(**keywords), Listener())
    for_page = None if isinstance(outcome, LoadError) else (outcome.perf.timeline, outcome.last_events)
    return msgspec.to_builtins(outcome, str_keys=True, enc_hook=repr), for_page


def _from_worker(fields: dict[str, Any], for_page: tuple[Any, Any] | None) -> Outcome:
    if for_page is None:
        return msgspec.convert(fields, LoadError)
    report = msgspec.convert(fields, ScenarioReport)
    report.perf.timeline, report.last_events = for_page
    return report


def _elsewhere(runnable: Sequence[Named], options: Options) -> Any:
    """A generator of their outcomes."""
    tasks, is_updating = [], options.update_goldens or options.update_hashes
    for named in runnable:
        if options.spread.cluster:  # Its workers do not see this folder.
            artifacts.clear(options.out / named.name)
        reads = named.entry.folders() if options.spread.cluster else ()
        saved = tuple((options.out / named.name).glob("**/*.snapshot")) if reads else ()  # A step may load one.
        writes = (options.out, *(reads if is_updating else ()))
        tasks.append(Task(f"{__name__}:run_in_worker", (named, options.for_a_worker()), reads + saved, writes))
    with workers_for(options.spread) as workers:
        for named, result in zip(runnable, workers.map(tasks), strict=True):
            yield _report_of_loss(named, result, options) if isinstance(result, Lost) else _from_worker(*result)


def _report_of_loss(named: Named, lost: Lost, options: Options) -> ScenarioReport:
    seed = 0 if named.entry.is_replay else load_scenario(named.entry.file).seed
    nothing: dict[str, Any] = dict.fromkeys(
        ("frames", "assertions_passed", "assertions_failed", "assertions_skipped"), 0
    )
    nothing |= {key: [] for key in ("steps", "captures", "warnings", "artifacts")}
    nothing |= {
        "hash": None,
        "chain_digest": chain_digest([]),
        "duration_ms": 0.0,
        "events": {},
        "perf": Perf(0, 0, 0, 0, 0),
    }
    failure = Failure(lost.code, lost.message, "")
    report = ScenarioReport(
        named.name, str(named.entry.file), False, False, seed, adapter=options.adapter, failure=failure, **nothing
    )
    with artifacts.superseding_run(folder := options.out / named.name):
        if options.write_report:
            artifacts.write_report(report, folder)
    return report
