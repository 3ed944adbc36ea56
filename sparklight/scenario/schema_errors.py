"""Lists everything that is wrong with a scenario, in its author's terms. Used only after msgspec has refused one.

msgspec stops at the first fault. jsonschema finds them all, but its messages quote whole values and every branch.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, get_args

import msgspec
from jsonschema import Draft202012Validator, ValidationError, validators

from sparklight.errors import SparklightError
from sparklight.jsonfile import pointer
from sparklight.scenario.assertions import AnyAssertion
from sparklight.scenario.fields import PATTERN_MEANINGS
from sparklight.scenario.report import show
from sparklight.words import suggest

_TYPE_WORDS = {
    "array": "a list",
    "boolean": "true or false",
    "integer": "a whole number",
    "null": "null",
    "number": "a number",
    "object": "an object",
    "string": "a string",
}
_BOUND_WORDS = {
    "minimum": "at least {}",
    "maximum": "at most {}",
    "exclusiveMinimum": "more than {}",
    "minItems": "a list of at least {}",
    "maxItems": "a list of at most {}",
    "maxLength": "at most {} characters",
}
_SYMBOLS = {"==": "eq", "=": "eq", "!=": "ne", ">": "gt", ">=": "ge", "<": "lt", "<=": "le", "equals": "eq"}


def schema_error(
    file: Path, content: Any, schema: dict[str, Any], first: msgspec.ValidationError, steps: Sequence[type]
) -> SparklightError:
    if isinstance(content, dict) and "entities" in content and "steps" not in content:
        return SparklightError("E_SCENARIO_SCHEMA", f'{file} is a scene; give it as the "scene" of a scenario')
    problems = list(dict.fromkeys(problem_finder(schema, steps)(content))) or [("", str(first))]
    heading = f"{file} has {len(problems)} {'problem' if len(problems) == 1 else 'problems'}:"
    lines = [f"  {path or 'top level'}: {message}" for path, message in problems]
    return SparklightError("E_SCENARIO_SCHEMA", "\n".join([heading, *lines]), problems[0][0])


def problem_finder(schema: dict[str, Any], steps: Sequence[type] = ()) -> Callable[[Any], Iterator[tuple[str, str]]]:
    """A function that gives the JSON path and the message of each problem in a value."""
    models = {model.__name__: model for model in [*steps, *get_args(AnyAssertion)]}
    keywords = {"anyOf": partial(_intended_branch, models)}
    validator = validators.extend(Draft202012Validator, keywords)(schema)  # type: ignore[no-untyped-call]
    return lambda content: (problem for error in validator.iter_errors(content) for problem in _problems(error))


def _intended_branch(
    models: dict[str, type], validator: Any, branches: list[Any], value: Any, schema: Any
) -> Iterator[ValidationError]:
    """`anyOf`, with the errors of the one branch that the value's type or tag selects, and not of them all."""
    if "discriminator" in schema and isinstance(value, dict):
        yield from _tagged_errors(models, validator, value, **schema["discriminator"])
        return
    types = [_types_of(branch) for branch in branches]
    for branch, allowed in zip(branches, types, strict=True):
        if any(validator.is_type(value, name) for name in allowed):
            yield from validator.descend(value, branch)
            return
    words = dict.fromkeys(word for branch in branches for word in _words_for(branch))
    if "a number" in words:
        words.pop("a whole number", None)
    yield ValidationError(f"expected {' or '.join(words)}, found {show(value, 60)}")


def _tagged_errors(
    models: dict[str, type], validator: Any, value: Any, propertyName: str, mapping: Any
) -> Iterator[ValidationError]:
    tag = value.get(propertyName)
    if propertyName not in value:
        yield ValidationError(f'"{propertyName}" is missing; it is one of {", ".join(mapping)}')
    elif not isinstance(tag, str) or tag not in mapping:
        yield ValidationError(_not_one_of(tag, list(mapping)), path=[propertyName])
    elif errors := list(validator.descend(value, {"$ref": mapping[tag]})):
        yield from errors
    else:
        try:  # the rules between fields are the model's, and not in the schema
            msgspec.convert(value, models[mapping[tag].rpartition("/")[2]])
        except msgspec.ValidationError as error:
            yield ValidationError(str(error))


def _types_of(branch: dict[str, Any]) -> list[str]:
    if "anyOf" in branch:
        return [name for each in branch["anyOf"] for name in _types_of(each)]
    return [branch.get("type", "string" if "enum" in branch else "object")]


def _words_for(branch: dict[str, Any]) -> list[str]:
    return [show(each) for each in branch["enum"]] if "enum" in branch else [_TYPE_WORDS[t] for t in _types_of(branch)]


def _not_one_of(value: Any, choices: Sequence[Any]) -> str:
    words = [each for each in choices if isinstance(each, str)]
    if isinstance(value, str) and (hint := suggest(_SYMBOLS.get(value, value), words)):
        return f"unknown value {show(value, 60)}{hint}"
    wanted = f"one of {', '.join(map(str, choices))}" if len(choices) > 1 else show(choices[0])
    return f"expected {wanted}, found {show(value, 60)}"


def _problems(error: Any) -> Iterator[tuple[str, str]]:
    """The JSON path and the message of each problem in one of jsonschema's errors."""
    path, keyword, limit, value = pointer(*error.absolute_path), error.validator, error.validator_value, error.instance
    if keyword == "additionalProperties":
        known = list(error.schema["properties"])
        for key in value:
            if key not in known:
                others = f"; the keys here are {', '.join(known)}" if known else "; it takes none"
                hint = suggest(key, known) or others
                yield path + pointer(key), f"unknown key {show(key, 60)}{hint}"
    elif keyword == "required":
        yield from ((path, f'"{key}" is missing') for key in limit if key not in value)
    elif keyword == "enum" and path == "/version":
        yield path, f"this engine reads scenarios of version 1, not {show(value, 60)}"
    elif keyword == "enum":
        yield path, _not_one_of(value, limit)
    elif keyword == "type":
        yield path, f"expected {_TYPE_WORDS[limit]}, found {show(value, 60)}"
    elif keyword == "pattern":
        yield path, f"expected {PATTERN_MEANINGS[limit]}, found {show(value, 60)}"
    elif keyword in _BOUND_WORDS:
        yield path, f"expected {_BOUND_WORDS[keyword].format(limit)}, found {show(value, 60)}"
    else:
        yield path, error.message
