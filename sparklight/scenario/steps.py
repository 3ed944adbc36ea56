"""The steps of a scenario: one for each command in the table, and those that check assertions."""

import math
from collections.abc import Callable, Sequence
from typing import Annotated, Any, ClassVar

import msgspec
from msgspec import UNSET, Meta

from sparklight.errors import SparklightError
from sparklight.scenario import file_steps
from sparklight.scenario.assertions import AnyAssertion, Assertion, Check
from sparklight.scenario.fields import Count, Model, Number, PositiveCount, WorldPath
from sparklight.scenario.operators import is_number
from sparklight.scenario.playback import Playback
from sparklight.scenario.report import AssertionResult, show
from sparklight.world.commands import COMMANDS, Argument, Command, NoDefault

Condition = AnyAssertion | Annotated[list[AnyAssertion], Meta(min_length=1)]


class Step(Model, tag_field="do"):
    loops: ClassVar[bool] = False

    @property
    def do(self) -> str:
        return str(self.__struct_config__.tag)

    def assertions(self) -> Sequence[Assertion]:
        return ()

    def prepare(self, playback: Playback) -> None:
        """Called before the first frame, to ask for what must be recorded from the start."""
        for assertion in self.assertions():
            assertion.prepare(playback)

    def most_frames(self) -> int | None:
        """How many frames the step can run, if that is known beforehand."""
        return None if self.do == "advance" else getattr(self, "frames", getattr(self, "max_frames", 0))

    def run(self, playback: Playback) -> list[AssertionResult]:
        """Returns the results of the step's assertions. Raises if the step itself cannot be done."""
        given = {name: value for name, value in msgspec.structs.asdict(self).items() if value is not UNSET}
        if self.do == "press":  # Its frames let go of the keys, which must not undo it.
            playback.hands.heard(self.do, given)
        COMMANDS[self.do].handler(playback, **given)
        playback.hands.heard(self.do, given)
        return []


class CheckingStep(Step):
    def assertions(self) -> Sequence[Assertion]:
        condition = self.condition()
        return condition if isinstance(condition, list) else [condition]

    def condition(self) -> Condition:
        raise NotImplementedError

    def compile(self, playback: Playback) -> list[Check]:
        return [assertion.bound(playback) for assertion in self.assertions()]


class AssertStep(CheckingStep, tag="assert"):
    """Checks now."""

    that: Condition

    def condition(self) -> Condition:
        return self.that

    def run(self, playback: Playback) -> list[AssertionResult]:
        assertions = self.assertions()
        if playback.options.update_hashes:
            assertions = [assertion.renewed(playback) for assertion in assertions]
        return [check.result() for check in [assertion.bound(playback) for assertion in assertions]]


class UntilStep(CheckingStep, tag="until"):
    """Checks, then runs one frame, until `that` holds. Fails if it does not after `max_frames`."""

    loops: ClassVar[bool] = True
    that: Condition
    max_frames: Count

    def condition(self) -> Condition:
        return self.that

    def run(self, playback: Playback) -> list[AssertionResult]:
        return wait_for(self.compile(playback), playback.frame_stepper(), self.max_frames)


class AlwaysStep(CheckingStep, tag="always"):
    """Runs one frame, then checks, `frames` times. Fails at the first frame where `that` does not hold."""

    loops: ClassVar[bool] = True
    that: Condition
    frames: PositiveCount

    def condition(self) -> Condition:
        return self.that

    def run(self, playback: Playback) -> list[AssertionResult]:
        checks = self.compile(playback)
        holds, step_frame = _all_hold(checks), playback.frame_stepper()
        for done in range(1, self.frames + 1):
            step_frame()
            if not holds():
                return _results(checks, f"stopped holding after {done} of {self.frames} frames: ")
        return [check.result() for check in checks]


class FollowStep(CheckingStep, tag="follow"):
    """Like `until`, but before each frame copies the number at `source`, plus an offset and clamped, to `target`."""

    loops: ClassVar[bool] = True
    target: WorldPath
    source: WorldPath
    until: Condition
    max_frames: Count
    offsets: Annotated[tuple[Number, ...], Meta(min_length=1)] = (0,)
    period: PositiveCount = 1
    min: Number | None = None
    max: Number | None = None

    def __post_init__(self) -> None:
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError(f'"min" ({self.min}) is greater than "max" ({self.max})')

    def condition(self) -> Condition:
        return self.until

    def run(self, playback: Playback) -> list[AssertionResult]:
        checks = self.compile(playback)
        holds, step_frame = _all_hold(checks), playback.frame_stepper()
        steer, has_steered, absence = self._steerer(playback), False, None
        for index in range(self.max_frames):
            if holds():
                break
            try:
                steer(index)
                if not has_steered:
                    playback.last_to_steer = self
                    playback.hands.heard("set", {"path": self.target})
                has_steered, absence = True, None
            except SparklightError as error:
                if error.code != "E_PATH_NOT_FOUND":
                    raise
                absence = error  # "not yet": a ball may be served later, or again
            step_frame()
        if absence is not None and not (has_steered and holds()):
            raise absence
        return _results_of_waiting(checks, self.max_frames)

    def _steerer(self, playback: Playback) -> Callable[[int], None]:
        read, write = playback.member("get"), playback.member("set")
        source, target, offsets, period = self.source, self.target, self.offsets, self.period
        low, high = -math.inf if self.min is None else self.min, math.inf if self.max is None else self.max

        def steer(index: int) -> None:
            value = read(source)
            if not is_number(value):
                raise SparklightError("E_SCENARIO_STEP", f"expected a number at {source}, found {show(value)}")
            value += offsets[index // period % len(offsets)]
            write(target, low if value < low else high if value > high else value)

        return steer


_OutputFile = Annotated[str, Meta(description="A file inside the scenario's output folder: relative, with no `..`.")]


class SaveSnapshotStep(Step, tag="save_snapshot"):
    """Writes the world's state to a snapshot file."""

    path: _OutputFile

    def run(self, playback: Playback) -> list[AssertionResult]:
        file_steps.save(playback, self.path)
        return []


class LoadSnapshotStep(Step, tag="load_snapshot"):
    """Goes to the state in a snapshot file."""

    path: _OutputFile

    def run(self, playback: Playback) -> list[AssertionResult]:
        file_steps.load(playback, self.path)
        return []


def wait_for(checks: list[Check], step_frame: Callable[[], None], max_frames: int) -> list[AssertionResult]:
    holds = _all_hold(checks)
    for _ in range(max_frames):
        if holds():
            break
        step_frame()
    return _results_of_waiting(checks, max_frames)


def _all_hold(checks: list[Check]) -> Callable[[], bool]:
    tests = [check.holds for check in checks]

    def holds() -> bool:
        for test in tests:  # noqa: SIM110 - a generator would cost more than most of the tests
            if not test():
                return False
        return True

    return tests[0] if len(tests) == 1 else holds


def _results(checks: list[Check], failure_prefix: str) -> list[AssertionResult]:
    results = [check.result() for check in checks]
    for result in results:
        if result.status == "failed":
            result.message = failure_prefix + result.message
    return results


def _results_of_waiting(checks: list[Check], max_frames: int) -> list[AssertionResult]:
    results = _results(checks, f"gave up after {max_frames} frames: ")
    for result in results:
        if result.code == "E_PATH_NOT_FOUND":  # here it only meant "not yet"
            result.code = "E_ASSERT_FAILED"
    return results


def _field(argument: Argument) -> tuple[Any, ...]:
    limits: dict[str, Any] = {"ge": argument.minimum, "le": argument.maximum, "pattern": argument.pattern}
    name_and_type = (argument.name, Annotated[argument.type, Meta(description=argument.description, **limits)])
    if argument.default is NoDefault.REQUIRED:
        return name_and_type
    return (*name_and_type, UNSET if argument.default is NoDefault.OMITTED else argument.default)


def _step_type(command: Command) -> type[msgspec.Struct]:
    return msgspec.defstruct(
        f"{command.name.title().replace('_', '')}Step",
        [_field(argument) for argument in command.arguments],
        bases=(Step,),
        module=__name__,
        namespace={"__doc__": command.description},
        tag=command.name,
        kw_only=True,
    )


PLAIN_STEPS: list[Any] = [
    *map(_step_type, COMMANDS.values()),
    SaveSnapshotStep,
    LoadSnapshotStep,
    UntilStep,
    AlwaysStep,
    FollowStep,
    AssertStep,
]
