"""Lists the public API and the files' keys. `python tests/api_surface.py > tests/api.txt` pins additions."""

import inspect
import json
from importlib import import_module

import click
import msgspec

from sparklight.cli.group import sparklight
from sparklight.cli.schemas import schema_files
from sparklight.errors import CODES
from sparklight.harness import console as digest
from sparklight.harness.gate import console as gate
from sparklight.scenario.ops import OPS
from sparklight.scenario.report import SuiteReport

MODULES = ["", ".adapters", ".arena", ".arena.ladder", ".dmath", ".gym", ".harness", ".harness.lint", ".net"]
# The engine makes these, so how it does is not promised.
RESULTS = {"Bridge", "Desync", "DesyncError", "Dice", "EnvSnapshot", "Finding", "FlowField", "Frame", "Hits", "Host"}
RESULTS |= {"LintReport", "Result", "Route", "Session", "Snapshot", "SpatialGrid", "Stats"}
# Classes with no public name, by the way to one of their objects.
REACHED = {
    "World.mouse": "game.controls.mouse:Mouse",
    "World.query()": "world._query:Query",
    "World.random": "world._random:Streams",
    "World.random.of_each()": "world._random:RandomColumn",
    "World.tile_map()": "game.tiles.access:Tiles",
    "World.ui": "game.ui.face:Ui",
    "World.ui[]": "game.ui.face:Node",
    "verify_replay()": "storage.verification:Verification",
}


def parameters(function):
    """Less their types, and any default that is not a plain value."""
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):  # Compiled functions have none.
        return ""

    def bare(each):
        is_plain = each.default is each.empty or isinstance(each.default, bool | int | float | str | tuple | None)
        return each.replace(annotation=each.empty, default=each.default if is_plain else ...)

    kept = [bare(each) for name, each in signature.parameters.items() if name not in ("self", "cls")]
    return str(inspect.Signature(kept)).replace("Ellipsis", "...")


def members(cls):
    """Less those that another library's class, such as Gymnasium's, defines."""
    foreign = {name for base in cls.__mro__ if not base.__module__.startswith("sparklight") for name in dir(base)}
    names = {*dir(cls), *getattr(cls, "__dataclass_fields__", ())}
    return sorted(name for name in names - foreign if not name.startswith("_"))


def python_names():
    for module in (import_module(f"sparklight{each}") for each in MODULES):
        for name in sorted(module.__all__):
            value = getattr(module, name)
            yield f"{module.__name__}.{name}", "" if name in RESULTS else parameters(value)
            for member in members(value) if inspect.isclass(value) else ():
                yield f"{module.__name__}.{name}.{member}", parameters(getattr(value, member, None))
    for way, home in REACHED.items():
        module, name = home.split(":")
        cls = getattr(import_module(f"sparklight.{module}"), name)
        yield from ((f"sparklight.{way}.{each}", parameters(getattr(cls, each, None))) for each in members(cls))


def commands(group=sparklight, words=()):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if isinstance(command, click.Group):
            yield from commands(command, (*words, name))
        else:
            yield " ".join((*words, name)), command


def flags():
    for name, command in commands():
        yield from ((name, flag) for each in command.params for flag in each.opts if flag.startswith("-"))
    parsers = {"digest": digest._parser("")} | {f"gate {each}": gate._parser(each) for each in gate._ACTIONS}
    for name, parser in parsers.items():
        yield from ((name, flag) for flag in parser._option_string_actions if flag not in ("-h", "--help"))


def described(key, schema, is_required):
    choices = f"({'|'.join(map(str, schema['enum']))})" if "enum" in schema else ""
    default = f"={json.dumps(schema['default'], separators=(',', ':'))}" if "default" in schema else ""
    return f"{key}{'!' * is_required}{choices}{default}"


def objects(schema, place):
    """A line for each kind of object in a JSON Schema: its keys, with `!` if required, their choices and defaults."""
    for each in schema if isinstance(schema, list) else ():
        yield from objects(each, place)
    if not isinstance(schema, dict):
        return
    if keys := schema.get("properties"):
        known = {key: each if isinstance(each, dict) else {} for key, each in keys.items()}
        yield f"{place}: {' '.join(described(*each, each[0] in schema.get('required', ())) for each in known.items())}"
    for key, each in (schema.get("$defs", {}) | schema.get("properties", {})).items():
        yield from objects(each, f"{place}/{key}")
    for key in ("items", "anyOf", "additionalProperties", "else"):
        yield from objects(schema.get(key), place)


def formats():
    schemas = {name.partition(".")[0]: json.loads(data) for name, data in schema_files().items()}
    schemas["report"] = msgspec.json.schema(SuiteReport)
    schemas["bridge"] = {"$defs": {name: msgspec.json.schema(op)["$defs"][op.__name__] for name, op in OPS.items()}}
    return dict.fromkeys(line for name, schema in schemas.items() for line in objects(schema, name))


def lines():
    commands_flags = (f"sparklight {name} {flag}" for name, flag in flags())
    return [*map("".join, python_names()), *commands_flags, *CODES, *formats()]


if __name__ == "__main__":
    print(*lines(), sep="\n")
