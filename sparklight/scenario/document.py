"""A scenario file: its keys, its JSON Schema, and reading one."""

import functools
import operator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import msgspec
from msgspec import UNSET, Meta, UnsetType

from sparklight.errors import SparklightError
from sparklight.jsonfile import read_json
from sparklight.scenario.assertions.network import NEEDS_NETWORK
from sparklight.scenario.fields import Model, Name, with_whole_numbers
from sparklight.scenario.network import Network
from sparklight.scenario.requests import STEP_TYPES, CommandStep
from sparklight.scenario.steps import Step

if TYPE_CHECKING:
    AnyStep = Step
else:
    AnyStep = functools.reduce(operator.or_, STEP_TYPES)

MAX_SEED = 2**64 - 1


class Scenario(Model):
    """A scene, a seed, and steps that play it and check it. Paths are relative to this file's folder."""

    version: Literal[1]
    name: Annotated[Name, Meta(description="Also the name of its output folder and its goldens' folder.")]
    steps: list[AnyStep]
    scene: Annotated[str | dict[str, Any], Meta(description="A scene file, or the scene itself.")] | UnsetType = UNSET
    simulation: Annotated[str, Meta(description='In place of a scene, a factory: "game.py:make".')] | UnsetType = UNSET
    seed: Annotated[int, Meta(ge=0, extra_json_schema={"maximum": MAX_SEED})] = 0
    assets: Annotated[str | None, Meta(description="Replaces the scene's folder of assets.")] = None
    goldens: Annotated[str, Meta(description="The folder of golden images.")] = "goldens"
    network: Network | UnsetType = UNSET
    description: str | None = None
    schema: str | None = msgspec.field(default=None, name="$schema")

    def __post_init__(self) -> None:
        if (self.scene is UNSET) == (self.simulation is UNSET):
            raise ValueError('a scenario has a "scene", or else a "simulation"')
        if self.seed > MAX_SEED:  # msgspec's own bounds stop at 2^63
            raise ValueError(f"the seed must be at most {MAX_SEED}")


def scenario_schema() -> dict[str, Any]:
    (root,), definitions = msgspec.json.schema_components([Scenario])
    top: dict[str, Any] = definitions.pop(root["$ref"].rpartition("/")[2])
    header = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    top |= {"if": {"not": {"required": ["simulation"]}}, "then": {"required": ["scene"]}}
    del definitions[CommandStep.__name__]["additionalProperties"]  # The op's own fields may stand beside it.
    return header | top | {"title": "Sparklight scenario", "$defs": definitions}


def load_scenario(file: Path) -> Scenario:
    return scenario_from(read_json(file, "E_SCENARIO_IO", "E_SCENARIO_SCHEMA"), file)


def scenario_from(content: Any, file: Path) -> Scenario:
    try:
        scenario = msgspec.convert(content := _with_arguments_gathered(with_whole_numbers(content)), Scenario)
    except msgspec.ValidationError as error:
        from sparklight.scenario.schema_errors import schema_error  # jsonschema is slow to import

        raise schema_error(file, content, scenario_schema(), error, STEP_TYPES) from None
    for index, step in enumerate(scenario.steps):
        for assertion in step.assertions():
            if step.loops and not assertion.allowed_in_loops:
                advice = f'a {assertion.kind} cannot be inside "{step.do}"; put it in an "assert" step afterwards'
                raise SparklightError("E_SCENARIO_STEP", f"{file}: /steps/{index}: {advice}", f"/steps/{index}")
            if assertion.kind == "in_sync" and scenario.network is UNSET:
                raise SparklightError("E_SCENARIO_STEP", f"{file}: /steps/{index}: {NEEDS_NETWORK}", f"/steps/{index}")
    return scenario


def _with_arguments_gathered(content: Any) -> Any:
    """Moves the fields of each `command` step's op under its `args`."""
    steps = content.get("steps") if isinstance(content, dict) else None
    for step in steps if isinstance(steps, list) else ():
        if isinstance(step, dict) and step.get("do") == "command" and isinstance(step.setdefault("args", {}), dict):
            step["args"] |= {key: step.pop(key) for key in list(step) if key not in ("do", "op", "args")}
    return content
