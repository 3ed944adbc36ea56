"""Verifies a replay as one of a suite, and reports it as a scenario."""

from collections import deque
from pathlib import Path
from time import perf_counter

from sparklight.scenario import artifacts
from sparklight.scenario.assertions.timing import summarise
from sparklight.scenario.options import Options
from sparklight.scenario.report import EVENTS_ON_PAGE, Failure, ScenarioReport
from sparklight.storage import Replay
from sparklight.storage.verification import rerun


def run_replay(file: Path, name: str, options: Options, frame_limit: int | None = None) -> ScenarioReport:
    started, folder = perf_counter(), options.out / name
    replay = Replay(file)
    run = rerun(replay, render=options.render, frame_limit=frame_limit)
    result = run.verification(folder)
    failure = None
    if result.divergence:
        failure = Failure(
            "E_SNAPSHOT_MISMATCH", f"recorded against this run, {result.divergence}", result.divergence.path or ""
        )
    skipped = int(replay.settings.picture_size is not None and not options.render)
    report = ScenarioReport(
        scenario=name,
        file=str(file),
        passed=result.passed,
        complete=result.complete and not skipped,
        seed=replay.game.seed,
        frames=result.frames,
        hash=result.hash,
        chain_digest=result.chain_digest,
        duration_ms=round((perf_counter() - started) * 1000, 3),
        assertions_passed=int(result.passed),
        assertions_failed=int(not result.passed),
        assertions_skipped=skipped,
        perf=summarise(run.seconds),
        events=run.event_counts(),
        adapter="software" if options.render else None,  # A replay holds the hashes of its pictures.
        failure=failure,
        warnings=result.warnings + ["its pictures were not compared, since rendering is off"] * skipped,
        artifacts=result.artifacts,
        steps=[],
        captures=[],
    )
    if options.html:
        events = ({"frame": reached - 1} | row for reached, rows in run.events.items() for row in rows)
        report.last_events = list(deque(events, EVENTS_ON_PAGE))
    if options.write_report:
        artifacts.write_report(report, folder)
    return report
