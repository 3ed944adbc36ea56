"""Lists the public API, a line for each name. `python tests/api_surface.py > tests/api.txt` pins additions."""

import inspect
from importlib import import_module

import click

from sparklight.cli.group import sparklight

MODULES = ["", ".adapters", ".arena", ".arena.ladder", ".dmath", ".gym", ".harness", ".harness.lint", ".net"]
# The engine makes these, so how it does is not promised.
RESULTS = {"Bridge", "Desync", "DesyncError", "Dice", "EnvSnapshot", "Finding", "FlowField", "Frame", "Hits", "Host"}
RESULTS |= {"LintReport", "Result", "Route", "Session", "Snapshot", "SpatialGrid", "Stats"}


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


def lines():
    return [*map("".join, python_names()), *(f"sparklight {name} {flag}" for name, flag in flags())]


if __name__ == "__main__":
    print(*lines(), sep="\n")
