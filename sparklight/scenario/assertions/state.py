"""Assertions about the world as it is now."""

import copy
import re
from collections.abc import Callable
from typing import Annotated, Any

from msgspec import UNSET, Meta

from sparklight.errors import SparklightError
from sparklight.scenario.assertions.base import Assertion, Check
from sparklight.scenario.fields import HASH_PATTERN, Count, NotNegative, Number, WorldPath
from sparklight.scenario.operators import (
    DEFAULT_TOLERANCE,
    ORDERINGS,
    NumberOp,
    Op,
    comparison,
    describe,
    is_number,
    name_test,
)
from sparklight.scenario.playback import Playback
from sparklight.scenario.report import AssertionResult, show
from sparklight.world.simulation import state_hash


class WorldAssertion(Assertion, tag="world"):
    """Compares what a path holds with a value."""

    path: WorldPath
    op: Op
    value: Any = UNSET
    tolerance: NotNegative = DEFAULT_TOLERANCE

    def __post_init__(self) -> None:
        if self.value is UNSET and self.op not in ("exists", "missing"):
            raise ValueError(f'the op "{self.op}" needs a "value"')
        if self.op in ("exists", "missing") and self.value is False:  # It would assert the opposite of what it says.
            raise ValueError(f'the op "{self.op}" takes no "value"; "exists" and "missing" are each other\'s opposites')
        if self.op in ORDERINGS and not is_number(self.value):
            raise ValueError(f'the op "{self.op}" needs a number as its "value", not {show(self.value)}')
        if self.op == "approx" and not (is_number(self.value) or isinstance(self.value, (list, dict))):
            raise ValueError(f'the op "approx" needs a number or a list as its "value", not {show(self.value)}')

    def compile(self, playback: Playback) -> Check:
        get, path = playback.member("get"), self.path
        holds_if_missing = self.op == "missing"
        if self.op in ("exists", "missing"):
            expected, wanted = None, "be missing" if holds_if_missing else "exist"
            test: Callable[[Any], bool] = _never if holds_if_missing else _always
        else:
            expected, wanted = self.value, describe(self.op, self.value, self.tolerance)
            test = comparison(self.op, self.value, self.tolerance)

        def holds() -> bool:
            try:
                return test(get(path))
            except SparklightError as error:
                if error.code != "E_PATH_NOT_FOUND":
                    raise
                return holds_if_missing

        def result() -> AssertionResult:
            try:
                actual = copy.deepcopy(get(path))  # a simulation may hand out its own lists
            except SparklightError as error:
                if error.code != "E_PATH_NOT_FOUND":
                    raise
                return self._not_found(f"expected {path} to {wanted}, found nothing: {error.message}", expected)
            return self.verdict(test(actual), f"expected {path} to {wanted}, found {show(actual)}", expected, actual)

        return Check(holds, result)

    def _not_found(self, message: str, expected: Any) -> AssertionResult:
        if self.op in ("exists", "missing"):
            return self.verdict(self.op == "missing", message, expected, None)
        return AssertionResult(self.kind, "failed", message, expected, None, "E_PATH_NOT_FOUND")


def _always(actual: Any) -> bool:
    return True


def _never(actual: Any) -> bool:
    return False


class CountAssertion(Assertion, tag="count"):
    """Compares the number of entities with a name, in which `*` stands for any text."""

    name: str
    op: NumberOp
    value: Number
    tolerance: NotNegative = DEFAULT_TOLERANCE

    def compile(self, playback: Playback) -> Check:
        is_id = re.fullmatch("#[0-9]+", self.name)
        count = self._counter_by_id(playback) if is_id else self._counter_by_name(playback)
        subject = f"the number of entities named {show(self.name)}"
        return self.compared(subject, count, self.op, self.value, self.tolerance)

    def _counter_by_id(self, playback: Playback) -> Callable[[], int]:
        exists = WorldAssertion(f"/entities/{self.name}", "exists").compile(playback).holds
        return lambda: int(exists())

    def _counter_by_name(self, playback: Playback) -> Callable[[], int]:
        entity_names = playback.member("entity_names")
        matches = name_test(self.name)
        counted: list[str] = []
        total = 0

        def count() -> int:
            nonlocal counted, total
            names = entity_names()
            if names != counted:  # far quicker than matching, and in most frames nothing comes or goes
                counted = list(names)
                total = sum(1 for name in counted if matches(name))
            return total

        return count


class FrameAssertion(Assertion, tag="frame"):
    """Compares the world's frame number."""

    op: NumberOp
    value: Number
    tolerance: NotNegative = DEFAULT_TOLERANCE

    def compile(self, playback: Playback) -> Check:
        return self.compared("the frame", lambda: playback.frame, self.op, self.value, self.tolerance)


class HashAssertion(Assertion, tag="hash"):
    """Pins the state hash. With another engine's `sim_version` it is skipped."""

    equals: Annotated[str, Meta(pattern=HASH_PATTERN)]
    sim_version: Count | None = None

    def renewed(self, playback: Playback) -> Assertion:
        return HashAssertion(equals=self._reader(playback)())

    def compile(self, playback: Playback) -> Check:
        from sparklight.build import build_info

        ours = build_info()["sim_version"]
        if self.sim_version not in (None, ours):
            reason = f"the hash was pinned with sim_version {self.sim_version}, and this engine has {ours}"
            return Check(lambda: True, lambda: self.skipped(reason, self.equals))
        return self.compared("the state hash", self._reader(playback), "eq", self.equals.lower(), 0)

    def _reader(self, playback: Playback) -> Callable[[], str]:
        if not hasattr(playback.simulation, "dump"):
            playback.member("hash")
        return lambda: state_hash(playback.simulation)
