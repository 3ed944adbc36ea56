"""Plays one scenario on one simulation, and builds its report."""

import json
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from itertools import accumulate
from pathlib import Path
from time import perf_counter
from typing import Any

from msgspec import UNSET

from sparklight.errors import SparklightError
from sparklight.files import resolve
from sparklight.scenario import artifacts
from sparklight.scenario.assertions.timing import summarise
from sparklight.scenario.document import Scenario
from sparklight.scenario.hash_log import logging_hashes
from sparklight.scenario.hash_updates import update_hashes
from sparklight.scenario.options import Listener, Options, Position
from sparklight.scenario.places import OutputFolder
from sparklight.scenario.playback import FrameLimit, Playback
from sparklight.scenario.report import EVENTS_ON_PAGE, AssertionResult, Failure, ScenarioReport, StepResult, to_json
from sparklight.scenario.steps import Step
from sparklight.storage import factories
from sparklight.storage.game import Game
from sparklight.storage.recording import PICTURE_SIZE, Recording, Settings
from sparklight.storage.stand_ins import Diary, StandIn
from sparklight.words import counted
from sparklight.world import World
from sparklight.world.guard import coded_errors
from sparklight.world.simulation import Simulation, state_hash, unwrapped

Opener = Callable[[Scenario, Path], Simulation]
"""Makes the simulation for a scenario, given the folder of its file."""


def open_world(scenario: Scenario, base: Path, threads: int = 1) -> Simulation:
    if scenario.simulation is not UNSET:
        return factories.make(base, scenario.simulation, scenario.seed, threads)
    assert scenario.scene is not UNSET
    assets = None if scenario.assets is None else resolve(base, scenario.assets)
    with coded_errors():
        if isinstance(scenario.scene, str):
            return World.load(resolve(base, scenario.scene), seed=scenario.seed, assets=assets, threads=threads)
        scene = scenario.scene if assets is None else scenario.scene | {"assets": str(assets)}
        return World(scene, seed=scenario.seed, base_dir=base, threads=threads)


def game_of(simulation: Any, scenario: Scenario, base: Path) -> Game:
    if scenario.simulation is UNSET:
        return Game.of_world(simulation)
    return Game.of_factory(base, scenario.simulation, scenario.seed)


def new_playback(
    simulation: Simulation, scenario: Scenario, file: Path, options: Options, frame_limit: int | None = None
) -> Playback:
    goldens = resolve(resolve(file.parent, scenario.goldens), scenario.name)
    if not isinstance(unwrapped(simulation), World) and any(map(_saves_snapshot, scenario.steps)):
        simulation = StandIn(simulation, Diary(simulation))
    referee = None
    if scenario.network is not UNSET:
        from sparklight.scenario.referee import Referee

        simulation = referee = Referee(simulation, scenario.network)
    playback = Playback(simulation, options, goldens=goldens, folder=options.out / scenario.name)
    playback.file, playback.frame_limit, playback.referee = file, frame_limit, referee
    playback.places = OutputFolder(playback.folder, file.parent)
    playback.steps_so_far = lambda: scenario.steps[: playback.step_index]
    playback.game = partial(game_of, unwrapped(simulation), scenario, file.parent)
    return playback


def _saves_snapshot(step: Step) -> bool:
    return getattr(step, "op", step.do) == "save_snapshot"


def run_scenario(
    scenario: Scenario,
    file: Path,
    options: Options,
    listener: Listener,
    opener: Opener = open_world,
    frame_limit: int | None = None,
) -> ScenarioReport:
    """Raises only if the simulation cannot be made, or the output folder cannot be written."""
    with artifacts.superseding_run(options.out / scenario.name):
        return _run_and_write(scenario, file, options, listener, opener, frame_limit)


def _run_and_write(
    scenario: Scenario, file: Path, options: Options, listener: Listener, opener: Opener, frame_limit: int | None
) -> ScenarioReport:
    started, folder = perf_counter(), options.out / scenario.name
    simulation = opener(scenario, file.parent)
    with ExitStack() as extras:
        if options.record:
            settings = Settings(scenario.name, picture_size=PICTURE_SIZE if options.record_frames else None)
            game = game_of(simulation, scenario, file.parent)
            simulation = extras.enter_context(
                Recording(simulation, folder / "run.replay", game, settings, True)
            ).simulation
        playback = new_playback(simulation, scenario, file, options, frame_limit)
        if playback.referee:
            playback.referee.connect(partial(opener, scenario, file.parent), scenario.seed, folder)
        if options.state_hash_log:
            extras.enter_context(logging_hashes(playback, scenario.name))
        steps = run_steps(scenario, playback, listener)
    report = _report(scenario, file, playback, steps)
    report.artifacts += [str(folder / "run.replay")] * options.record
    _add_network(report, playback)
    if not report.passed:
        report.artifacts += artifacts.write_evidence(playback)
    elif options.html:
        with suppress(SparklightError), coded_errors():  # The page must not change the verdict.
            last = list(playback.events.recent)[-EVENTS_ON_PAGE:]
            report.last_events = [dict(json.loads(to_json(event.as_dict()))) for event in last]
    if options.update_hashes and not report.passed:
        report.warnings.append("no hash was updated, since the scenario failed")
    elif options.update_hashes and (changed := update_hashes(scenario, file, steps)):
        report.warnings.append(f"updated {counted(changed, 'hash assertion')} in {file}")
    report.duration_ms = round((perf_counter() - started) * 1000, 3)
    if options.write_report:
        artifacts.write_report(report, folder)
    return report


def run_steps(scenario: Scenario, playback: Playback, listener: Listener) -> list[StepResult]:
    for step in scenario.steps:
        step.prepare(playback)
    results: list[StepResult] = []
    frames_from = _most_frames_from_each(scenario.steps)
    frames_before_step = 0

    def heartbeat() -> None:
        ahead = frames_from[len(results)]
        most = None if ahead is None else frames_before_step + ahead
        listener.running(Position(scenario.name, len(results), len(scenario.steps), playback.frames_run, most))

    playback.heartbeat = heartbeat
    for index, step in enumerate(scenario.steps):
        frames_before_step, playback.step_index = playback.frames_run, index
        try:
            result = _run_step(index, step, playback)
        except FrameLimit:
            playback.was_cut_short = True
            playback.warn(f"it was stopped at its limit of {playback.frame_limit} frames")
            break
        results.append(result)
        # After a step that could not be done, the later ones would not test what their author meant.
        if not result.ok and not (playback.options.keep_going and result.assertion):
            break
    return results


def _most_frames_from_each(steps: list[Step]) -> list[int | None]:
    backwards = (step.most_frames() for step in reversed(steps))
    return list(accumulate(backwards, lambda later, own: None if later is None or own is None else later + own))[::-1]


def _run_step(index: int, step: Step, playback: Playback) -> StepResult:
    path = f"/steps/{index}"
    try:
        with coded_errors():
            outcomes = step.run(playback)
    except SparklightError as error:
        return StepResult(index, step.do, False, playback.frame, Failure(error.code, error.message, path))
    result = StepResult(index, step.do, True, playback.frame)
    if outcomes:
        result.assertion = chosen = _most_telling(outcomes)
        result.assertions = outcomes if len(outcomes) > 1 else None
        if chosen.code is not None:
            result.ok, result.error = False, Failure(chosen.code, chosen.message, path)
    return result


def _most_telling(outcomes: list[AssertionResult]) -> AssertionResult:
    return next((each for status in ("failed", "skipped") for each in outcomes if each.status == status), outcomes[-1])


def _report(scenario: Scenario, file: Path, playback: Playback, steps: list[StepResult]) -> ScenarioReport:
    statuses = Counter(assertion.status for step in steps for assertion in step.all_assertions)
    failure = next((step.error for step in steps if step.error), None)
    pictures = [Path(path) for each in playback.captures for path in (each.actual_path, each.diff_path) if path]
    return ScenarioReport(
        scenario=scenario.name,
        file=str(file),
        passed=failure is None,
        complete=not statuses["skipped"] and not playback.was_cut_short,
        seed=scenario.seed,
        frames=playback.frames_run,
        hash=_final_hash(playback),
        chain_digest=playback.chain_digest(),
        duration_ms=0.0,
        assertions_passed=statuses["passed"],
        assertions_failed=statuses["failed"],
        assertions_skipped=statuses["skipped"],
        steps=steps,
        captures=playback.captures,
        perf=summarise(playback.wall_seconds),
        events=dict(sorted(playback.events.counts.items())),
        adapter=playback.options.adapter,
        failure=failure,
        warnings=playback.warnings,
        artifacts=[str(path) for path in dict.fromkeys(pictures) if path.exists()],
    )


def _add_network(report: ScenarioReport, playback: Playback) -> None:
    """If the clients differ, the assertions did not see what they saw, so the scenario fails even with no `in_sync`."""
    if clients := playback.referee and playback.referee.clients:
        if (error := clients.settle()) and report.passed:
            report.passed, report.failure = False, Failure(error.code, error.message, "/network")
        report.network = clients.report()
        report.artifacts += clients.bundle()


def _final_hash(playback: Playback) -> str | None:
    if not hasattr(playback.simulation, "hash"):
        return f"{playback.hashes[-1]:016x}" if playback.hashes else None
    try:
        with coded_errors():
            return state_hash(playback.simulation)
    except SparklightError as error:
        playback.warn(f"the final hash could not be taken: {error.message}")
        return None
