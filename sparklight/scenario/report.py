"""What a run returns. The JSON reports have the same fields."""

import json
from functools import cached_property
from typing import Any, Literal

import msgspec
from msgspec import Struct

EVENTS_ON_PAGE = 50


class Failure(Struct):
    code: str
    message: str
    path: str  # of the step, in the scenario's file


class LoadError(Struct):
    file: str
    code: str
    message: str


class AssertionResult(Struct):
    kind: str
    status: Literal["passed", "failed", "skipped"]
    message: str
    expected: Any = None
    actual: Any = None
    code: str | None = None


class StepResult(Struct, omit_defaults=True):
    index: int
    do: str
    ok: bool
    frame: int
    error: Failure | None = None
    assertion: AssertionResult | None = None  # the first that failed, else the first skipped, else the last
    assertions: list[AssertionResult] | None = None  # all of them, if the step has several

    @property
    def all_assertions(self) -> list[AssertionResult]:
        return self.assertions or ([self.assertion] if self.assertion else [])


class PictureDiff(Struct):
    changed_pixels: int
    differing_pixels: int
    max_delta_e: float
    mean_delta_e: float


class Capture(Struct):
    name: str
    frame: int
    width: int
    height: int
    hash: str
    golden: str
    diff: PictureDiff | None
    actual_path: str | None
    diff_path: str | None
    updated: bool


class Perf(Struct, dict=True):
    """Milliseconds a frame, by the wall clock."""

    mean: float
    p50: float
    p95: float
    p99: float
    max: float

    @cached_property
    def timeline(self) -> list[tuple[float, float]]:
        """The mean and the worst of each of some equal spans of the run. It is for the page, and not in the JSON."""
        return []


class NetworkReport(Struct):
    """Over all clients. `seconds` are those of the link's clock."""

    clients: int
    rollbacks: int
    deepest_rollback: int
    resimulated_frames: int
    stalls: int
    desyncs: int
    bytes: int
    packets: int
    seconds: float


class ScenarioReport(Struct, dict=True):
    scenario: str
    file: str
    passed: bool
    complete: bool
    seed: int
    frames: int
    hash: str | None
    chain_digest: str
    duration_ms: float
    assertions_passed: int
    assertions_failed: int
    assertions_skipped: int
    steps: list[StepResult]
    captures: list[Capture]
    perf: Perf
    events: dict[str, int]
    adapter: str | None
    failure: Failure | None
    warnings: list[str]
    artifacts: list[str]
    network: NetworkReport | None = None

    @cached_property
    def last_events(self) -> list[dict[str, Any]]:
        """Up to `EVENTS_ON_PAGE`, oldest first, if a page is asked for. They are not in the JSON."""
        return []


class SuiteReport(Struct):
    passed: bool
    complete: bool
    total: int
    failed: int
    scenarios: list[ScenarioReport]
    load_errors: list[LoadError]

    @property
    def exit_code(self) -> int:
        return 2 if self.load_errors else 0 if self.passed else 1


def to_json(value: Any, *, indent: int | None = None, ascii_only: bool = False) -> bytes:
    """Valid JSON and a newline, whatever a game put in the value: NaN and foreign objects become strings."""
    plain = msgspec.to_builtins(value, str_keys=True, enc_hook=repr)
    try:
        text = json.dumps(plain, indent=indent, ensure_ascii=ascii_only, allow_nan=False)
    except ValueError:
        text = json.dumps(json.loads(json.dumps(plain), parse_constant=str), indent=indent, ensure_ascii=ascii_only)
    # A file name that is not UTF-8 holds lone surrogates, and Python's escape for them is JSON's too.
    return text.encode(errors="backslashreplace") + b"\n"


def show(value: Any, limit: int = 160) -> str:
    """A value as it is written in a scenario, cut short for a message."""
    text = to_json(value).decode().rstrip()
    return text if len(text) <= limit else f"{text[: limit - 3]}..."
