"""What a worker of `fuzz` does: plays one seed's random inputs, and shrinks them if they fail."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import msgspec

from sparklight._dmath.float_mode import DefaultFloatMode
from sparklight.errors import SparklightError
from sparklight.harness import fuzz as scenes
from sparklight.harness.dice import Dice
from sparklight.harness.shrinking import fewest
from sparklight.scenario import run_file
from sparklight.scenario.document import scenario_from
from sparklight.scenario.options import Listener, Options
from sparklight.scenario.runner import new_playback, open_world, run_steps
from sparklight.storage.exports import as_step, scenario_heading, write_scenario
from sparklight.storage.game import Game
from sparklight.storage.histories import History
from sparklight.world.history import FAILED_STEP

Json = dict[str, Any]
Move = tuple[int, Json]  # A frame, and the step to take there.
_MOST_TRIES = 1500


class Plan(NamedTuple):
    heading: Json  # A scenario's keys, with paths from `out`. Empty for generated scenes.
    actions: dict[str, bool]  # Whether each also goes below zero.
    that: list[Json]
    frames: int
    out: Path
    setup: Sequence[Json] = ()  # Steps that come before the random ones.


class Fault(NamedTuple):
    kind: str  # The same for faults that are taken for one.
    frame: int
    code: str
    message: str


def _inputs(dice: Dice, actions: dict[str, bool], frames: int) -> Iterator[Move]:
    """Each run has its own tempo: some faults need a button mashed, and others one held for seconds."""
    for action, is_axis in actions.items():
        frame, longest = 0, dice.pick((3, 20, 20, 120, 600))
        while frame < frames:
            value = dice.pick((1, 1, 1, round(dice.between(0, 1), 2))) * (dice.pick((1, -1)) if is_axis else 1)
            yield frame, {"do": "input", "action": action, "value": value if dice.percent(60) else 0}
            frame += 1 + dice.below(longest)


def _generated(seed: int, plan: Plan, file: Path) -> tuple[Json, list[Move]]:
    worlds = scenes.generated(seed, 1)
    world = next(worlds)
    with suppress(SparklightError):  # Its commands fail again when they are played.
        for _ in islice(worlds, plan.frames + 10):
            pass
    commands = [each for each in History.of(world).commands if each[0] < plan.frames and each[1] != FAILED_STEP]
    return scenario_heading(Game.of_world(world), file) | {"scene": Game.of_world(world).scene}, [
        (each[0], as_step(each)) for each in commands
    ]


class _Case:
    def __init__(self, plan: Plan, seed: int) -> None:
        self.plan, self.file, self.frames, self.tries = plan, plan.out / f"fuzz-{seed}.scenario.json", plan.frames, 0
        if plan.heading:
            self.heading = plan.heading | {"name": f"fuzz-{seed}"} | ({} if plan.setup else {"seed": seed})
            self.moves = sorted(_inputs(Dice(seed), plan.actions, plan.frames), key=lambda move: move[0])
        else:
            self.heading, self.moves = _generated(seed, plan, self.file)

    def content(self, moves: Sequence[Move], frames: int) -> Json:
        steps, now = list(self.plan.setup), 0
        for frame, step in [*(each for each in moves if each[0] < frames), (frames, {})]:
            if frame > now:
                steps.append({"do": "always", "frames": frame - now, "that": self.plan.that})
            steps += [step] if step else []
            now = frame
        return self.heading | {"steps": steps}

    def fault(self, moves: Sequence[Move], frames: int) -> Fault | None:
        self.tries += 1
        scenario = scenario_from(self.content(moves, frames), self.file)
        options = Options(out=self.plan.out, render=False, write_report=False)
        playback = new_playback(open_world(scenario, self.file.parent), scenario, self.file, options)
        setup = msgspec.structs.replace(scenario, steps=scenario.steps[: len(self.plan.setup)])
        rest = msgspec.structs.replace(scenario, steps=scenario.steps[len(self.plan.setup) :])
        for step in run_steps(setup, playback, Listener()):
            if step.error:
                raise SparklightError(
                    step.error.code, f"the scenario's own {step.error.path} fails: {step.error.message}"
                )
        start = playback.frames_run
        step = run_steps(rest, playback, Listener())[-1]
        if step.error is None:
            return None
        failed = [(index, each) for index, each in enumerate(step.all_assertions) if each.code]
        message = step.error.message.partition(" frames: ")[2] if failed else step.error.message
        kind = f"assertion {failed[0][0]}" if failed else f"{step.error.code} {step.do} {message.partition(': ')[0]}"
        return Fault(kind, playback.frames_run - start + (not failed), step.error.code, message)

    def shrink(self, fault: Fault) -> Fault:
        def accepts(moves: list[Move]) -> bool:
            nonlocal fault
            found = self.fault(moves, fault.frame) if self.tries < _MOST_TRIES else None
            if found is None or found.kind != fault.kind:
                return False
            fault, self.moves = found, [each for each in moves if each[0] < found.frame]
            return True

        accepts(self.moves)
        for _ in range(2):
            fewest(self.moves, accepts)
            index = 0
            while index < len(self.moves):
                self._simplify(index, accepts)
                index += 1
        self.frames = fault.frame
        return fault

    def _simplify(self, index: int, accepts: Callable[[list[Move]], bool]) -> None:
        """Brings a move, and those after it, forward; and makes its value whole."""
        frame, step = self.moves[index]
        if step["do"] == "input" and step["value"] not in (-1, 0, 1):
            whole = (frame, step | {"value": 1 if step["value"] > 0 else -1})
            accepts([*self.moves[:index], whole, *self.moves[index + 1 :]])
        cut = gap = frame - (self.moves[index - 1][0] if 0 < index <= len(self.moves) else 0)
        while cut and index < len(self.moves):
            if cut <= gap and accepts([*self.moves[:index], *((at - cut, each) for at, each in self.moves[index:])]):
                gap -= cut
            else:
                cut //= 2


def try_seeds(plan: Plan, seeds: Sequence[int]) -> list[Fault | None]:
    with DefaultFloatMode():
        return [case.fault(case.moves, plan.frames) for case in (_Case(plan, seed) for seed in seeds)]


def write_failure(plan: Plan, seed: int, fault: Fault, shrinks: bool) -> Json:
    with DefaultFloatMode():
        case = _Case(plan, seed)
        fault = case.shrink(fault) if shrinks else fault
    write_scenario(case.content(case.moves, case.frames), case.file)
    failure = {"seed": seed, "frame": fault.frame or None, "code": fault.code, "message": fault.message}
    return failure | {"inputs": len(case.moves), "scenario": str(case.file)}


def fails(file: Path) -> bool:
    with TemporaryDirectory() as folder:
        return not run_file(file, out=folder, render=False, write_report=False).passed


def refuse_what_cannot_hold(plan: Plan) -> None:
    """A path that is not there after one frame with no input is a slip, and no finding."""
    fault = _Case(plan, 0).fault([], 1)
    if fault and fault.code in ("E_PATH_NOT_FOUND", "E_SCENARIO_STEP"):
        raise SparklightError(fault.code, fault.message)
