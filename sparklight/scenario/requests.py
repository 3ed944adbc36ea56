"""All that a driver may ask for: each step and each op, by name. The step `command` runs any of them."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from sparklight.errors import SparklightError
from sparklight.scenario.assertions import Assertion
from sparklight.scenario.fields import with_whole_numbers
from sparklight.scenario.keys import KeysStep
from sparklight.scenario.ops import OPS, Op
from sparklight.scenario.playback import Playback
from sparklight.scenario.report import AssertionResult, show
from sparklight.scenario.steps import PLAIN_STEPS, Step
from sparklight.words import suggest

Request = Step | Op

REQUESTS: dict[str, Any] = {each.__struct_config__.tag: each for each in PLAIN_STEPS} | {"step": KeysStep} | OPS
_MOST_PROBLEMS = 8
_LONGEST_EXPLAINED = 20_000  # Characters. The explaining validator is slow.


def parse(op: Any, fields: dict[str, Any]) -> Request:
    if not isinstance(op, str) or op not in REQUESTS:
        hint = suggest(op, REQUESTS) if isinstance(op, str) else ""
        cause = '"op" is missing' if op is None else f"unknown op {show(op, 60)}"
        raise SparklightError("E_BRIDGE_REQUEST", cause + (hint or f"; the ops are {', '.join(sorted(REQUESTS))}"))
    fields = with_whole_numbers(fields)
    try:
        if "do" in fields:
            raise msgspec.ValidationError('unknown key "do"')
        request: Request = msgspec.convert(fields, REQUESTS[op])
    except msgspec.ValidationError as error:
        found = islice(_problem_finder(op)(fields), _MOST_PROBLEMS * (len(repr(fields)) < _LONGEST_EXPLAINED))
        problems = [f"{path}: {message}" if path else message for path, message in found] or [str(error)[:500]]
        raise SparklightError("E_BRIDGE_REQUEST", f"{op}: {'; '.join(problems)}") from None
    if isinstance(request, Step) and request.loops:
        for assertion in request.assertions():
            if not assertion.allowed_in_loops:
                raise SparklightError(
                    "E_SCENARIO_STEP", f'a {assertion.kind} cannot be inside "{op}"; assert it afterwards'
                )
    return request


def schema_of(op: str) -> dict[str, Any]:
    """The JSON Schema of its fields."""
    (root,), definitions = msgspec.json.schema_components([REQUESTS[op]])
    top: dict[str, Any] = definitions.pop(root["$ref"].rpartition("/")[2])
    top["properties"].pop("do", None)
    top["required"] = [name for name in top.get("required", ()) if name != "do"]
    return top | ({"$defs": definitions} if definitions else {})


@cache
def _problem_finder(op: str) -> Callable[[Any], Iterator[tuple[str, str]]]:
    from sparklight.scenario.schema_errors import problem_finder  # jsonschema is slow to import

    return problem_finder(schema_of(op))


class CommandStep(Step, tag="command"):
    """Runs one of the bridge's ops. It fails if the result, or an answer, has `passed` or `equal` false."""

    op: str
    args: Annotated[dict[str, Any], Meta(description="The op's fields. They may also stand beside it.")] = {}  # noqa: RUF012

    def __post_init__(self) -> None:
        try:
            self._request()
        except SparklightError as error:
            raise ValueError(error.message) from None

    def _request(self) -> Request:
        return parse(self.op, self.args)

    def assertions(self) -> Sequence[Assertion]:
        return request.assertions() if isinstance(request := self._request(), Step) else ()

    def prepare(self, playback: Playback) -> None:
        super().prepare(playback)
        if self.op == "listen":
            playback.events.keep_many()

    def most_frames(self) -> int | None:
        return request.most_frames() if isinstance(request := self._request(), Step) else 0

    def run(self, playback: Playback) -> list[AssertionResult]:
        if isinstance(request := self._request(), Step):
            return request.run(playback)
        if self.op == "screenshot" and not playback.options.render:
            return [AssertionResult(self.do, "skipped", "the screenshot was not taken: rendering is off")]
        reply = request.answer(playback)
        result = reply.get("answer", reply)
        verdicts = [result[key] for key in ("passed", "equal") if key in result] if isinstance(result, dict) else []
        message = f"{self.op} gave {show(result, 600)}"
        if any(verdict is False for verdict in verdicts):
            return [AssertionResult(self.do, "failed", message, True, result, "E_ASSERT_FAILED")]
        return [AssertionResult(self.do, "passed", message, True, result)] if verdicts else []


STEP_TYPES: list[type] = [*PLAIN_STEPS, KeysStep, CommandStep]
