"""The stub of the built-in components' classes. `world_reference.py` writes it."""

import json
import textwrap

from sparklight._state.fields import Access, Field, Kind, Layout
from sparklight.world.built_in import class_of
from world_fields import LISTS, Twins, components, either, first, visible

_TYPES = {
    Kind.BOOL: "bool",
    Kind.F32: "float",
    Kind.F64: "float",
    Kind.COLOR: "str",
    Kind.TEXT: "str",
    Kind.JSON: "Any",
}
_EITHER = {
    ("Vec2", "Vec3"): "_Vector",
    ("list[Vec2]", "list[Vec3]"): "list[_Vector]",
    ("float", "Vec3"): "_Spin",
    ("float", "Quat"): "_Rotation",
}

_STUB_HEAD = """\
# Written by tools/world_reference.py, from the layouts.
# ruff: noqa: E501
# fmt: off

from collections.abc import Iterable, Mapping
from typing import Any, Literal, type_check_only

from sparklight._state.fields import Field
from sparklight._state.quaternions import Quat
from sparklight._state.vectors import Vec2, Vec3
from sparklight.world._views import Entity
from sparklight.world.declarations import Declaration

BUILT_IN: dict[int, dict[str, Declaration]]

def class_of(field: Field) -> type[Vec2 | Vec3 | Quat] | None: ...

# A type checker cannot know a world's dimensions, so each of these passes for the 2D type and for the 3D one.

@type_check_only
class _Vector(Vec2, Vec3):  # type: ignore[misc]
    def cross(self, other: Any, /) -> Any: ...

@type_check_only
class _Rotation(float, Quat):  # type: ignore[misc]
    def __mul__(self, other: Any, /) -> Any: ...

@type_check_only
class _Spin(float, Vec3):  # type: ignore[misc]
    def __add__(self, other: Any, /) -> Any: ...
    def __radd__(self, other: Any, /) -> Any: ...
    def __sub__(self, other: Any, /) -> Any: ...
    def __rsub__(self, other: Any, /) -> Any: ...
    def __mul__(self, other: Any, /) -> Any: ...
    def __rmul__(self, other: Any, /) -> Any: ...
    def __truediv__(self, other: Any, /) -> Any: ...
    def __neg__(self) -> Any: ...

class BuiltIn: ...
"""


def _own_types(field: Field) -> tuple[str, str]:
    element = _TYPES.get(field.kind, "int")
    if field.kind is Kind.ENTITY:
        return "Entity", "Entity | str"
    if field.rule in LISTS:
        return LISTS[field.rule][1:]
    if field.count == 1:
        return element, element
    cls = class_of(field)
    return cls.__name__ if cls else f"tuple[{', '.join([element] * field.count)}]", f"Iterable[{element}]"


def _types(twins: Twins) -> tuple[str, str]:
    """What a field reads as, and what can be assigned to it."""
    if choices := dict.fromkeys(choice for field in twins.values() for choice in field.choices):
        return (f"Literal[{', '.join(map(json.dumps, choices))}]",) * 2
    reads, writes = (tuple(dict.fromkeys(each)) for each in zip(*map(_own_types, twins.values()), strict=True))
    return _EITHER.get((reads[0], reads[-1]), " | ".join(reads)), " | ".join(writes)


def _attribute(key: str, twins: Twins, read: str, written: str) -> list[str]:
    field, text = first(twins), either(twins, lambda each, _: each.doc, " ")
    doc = textwrap.fill(f'"""{text}"""', 112) if text and "/" not in field.name else ""
    if read == written and field.access is Access.WRITE:
        return [f"{key}: {read}", *doc.splitlines()]
    body = f"\n{textwrap.indent(doc, '    ')}" if doc else " ..."
    setter = [f"@{key}.setter", f"def {key}(self, value: {written}) -> None: ..."]
    return ["@property", f"def {key}(self) -> {read}:{body}", *(setter if field.access is Access.WRITE else [])]


def _class(head: str, lines: list[str]) -> str:
    return f"\nclass {head}:\n" + textwrap.indent("\n".join(lines), "    ") + "\n"


def _component_stub(layouts: list[Layout]) -> str:
    groups: dict[str, list[Twins]] = {}
    layout, parameters, attributes = layouts[0], [], []
    for twins in visible(layouts):
        field = first(twins)
        group, _, key = field.name.rpartition("/")
        read, written = _types(twins)
        if group:
            groups.setdefault(group, []).append(twins)
            if len(groups[group]) > 1:
                continue
            key, read = group, f"_{layout.name}{group.title()}"
            written = f"{read} | Mapping[str, Any]"
        can_be_null = bool(field.given) or (field.default is None and not field.required)
        read += " | None" * (can_be_null and not field.computed)
        written += " | None" * can_be_null
        attributes += _attribute(key, twins, read, written)
        if field.access is Access.WRITE:
            is_needed = field.required and not field.only and not group
            parameters.append(f"    {key}: {written}{'' if is_needed else ' = ...'},")
    nested = [_group_stub(f"_{layout.name}{group.title()}", fields) for group, fields in groups.items()]
    constructor = ["def __init__(", "    self,", "    *,", *parameters, ") -> None: ..."]
    return "".join(nested) + _class(f"{layout.name}(BuiltIn)", [f'"""{layout.doc}"""', "", *constructor, *attributes])


def _group_stub(name: str, fields: list[Twins]) -> str:
    lines = []
    for twins in fields:
        null = " | None" * (first(twins).given != first(fields[0]).given)
        lines.append(f"{first(twins).name.rpartition('/')[2]}: {_types(twins)[0]}{null}")
    return _class(name, lines)


def stub() -> str:
    names = "".join(f'    "{name}",\n' for name in sorted(layouts[0].name for layouts in components()))
    return _STUB_HEAD + "".join(map(_component_stub, components())) + f"\n__all__ = [\n{names}]\n"
