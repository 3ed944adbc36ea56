"""Writes what follows from the components' layouts: the tables in the docs, and the stub of their classes.

Run it after changing a layout. A test fails while either is stale.
"""

import json
import re
import textwrap
from collections.abc import Callable, Iterable
from pathlib import Path

from sparklight._state.fields import Access, Field, Kind, Layout, Rule
from sparklight.world.built_in import class_of
from sparklight.world.dimensions import DIMENSIONS
from sparklight.world.layouts import BACKDROP
from sparklight.world.scene import KEYS
from sparklight.world.schema import MEANINGS
from sparklight.world.settings import BOUNDS

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "docs" / "scenes.md", ROOT / "docs" / "components.md"]
STUB = ROOT / "sparklight" / "world" / "built_in.pyi"

_WORDS = {
    Kind.BOOL: "true or false",
    Kind.F32: "number",
    Kind.F64: "number",
    Kind.COLOR: "colour",
    Kind.ENTITY: "entity",
    Kind.TEXT: "text",
}
_BOUNDS = {Rule.POSITIVE: " > 0", Rule.EXTENT: " > 0", Rule.NOT_NEGATIVE: " ≥ 0", Rule.SPAN: " ≥ 0"}
_TYPES = {
    Kind.BOOL: "bool",
    Kind.F32: "float",
    Kind.F64: "float",
    Kind.COLOR: "str",
    Kind.TEXT: "str",
    Kind.JSON: "Any",
}

_LISTS = {  # In the docs; as read; as written.
    Rule.POINTS: ("list of `[x, y]`", "list[Vec2]", "Iterable[Iterable[float]]"),
    Rule.POINTS_3D: ("list of `[x, y, z]`", "list[Vec3]", "Iterable[Iterable[float]]"),
    Rule.TRIANGLES: ("list of `[i, j, k]`", "list[list[int]]", "Iterable[Iterable[int]]"),
    Rule.HEIGHTS: ("list of lists of numbers", "list[list[float]]", "Iterable[Iterable[float]]"),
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

Twins = dict[int, Field]  # A field, by the dimensions in which it exists.


def components() -> list[list[Layout]]:
    """Each component's layouts."""
    by_name: dict[str, list[Layout]] = {}
    for layout in (layout for each in DIMENSIONS.values() for layout in each.components):
        by_name.setdefault(layout.name, []).append(layout)
    return list(by_name.values())


def _visible(layouts: list[Layout]) -> list[Twins]:
    """A field that only a later layout has comes after the one that it follows there."""
    order: list[str] = []
    for layout in layouts:
        place = 0
        for name in (field.name for field in layout.fields.values() if field.access is not Access.HIDDEN):
            if name not in order:
                order.insert(place, name)
            place = order.index(name) + 1
    return [{each.dimensions: each.fields[name] for each in layouts if name in each.fields} for name in order]


def _first(twins: Twins) -> Field:
    return next(iter(twins.values()))


# The docs


def _quoted(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in dict.fromkeys(names))


def _value(field: Field, dimensions: int) -> str:
    if field.choices:
        return _quoted(field.choices)
    if field.kind is Kind.JSON and field.rule not in _LISTS:
        return "JSON"
    if field.rule in _LISTS:
        return _LISTS[field.rule][0]
    if field.rule is Rule.QUATERNION:
        return "quaternion"
    word = _WORDS.get(field.kind, "integer")
    is_vector = field.count == dimensions and word == "number" and field.rule is not Rule.ORDERED
    size = word if field.count == 1 else "vector" if is_vector else f"{field.count} {word}s"
    return size + (_BOUNDS.get(field.rule, "") if field.rule else "")


def _default(field: Field) -> str:
    if field.access is Access.READ:
        return "read-only"
    return "required" if field.required else "computed" if field.computed else f"`{json.dumps(field.default)}`"


def _either(twins: Twins, describe: Callable[[Field, int], str], separator: str = "; ") -> str:
    texts = {count: describe(field, count) for count, field in twins.items()}
    if len(set(texts.values())) == 1:
        return next(iter(texts.values()))
    return separator.join(f"{count}D: {text}" for count, text in texts.items())


def _row(twins: Twins, layout_count: int) -> list[str]:
    fields = twins.values()
    is_zero = len(set(map(_default, fields))) > 1 and all(each.default in (0, (0,) * each.count) for each in fields)
    default = "zero" if is_zero else _either(twins, lambda field, _: _default(field))
    only = _either(twins, lambda field, _: _quoted(field.only))
    notes = [
        f"{next(iter(twins))}D only." if len(twins) < layout_count else "",
        f"For {only}." if only else "",
        _either(twins, lambda field, _: field.doc, " "),
    ]
    return [f"`{_first(twins).name}`", _either(twins, _value), default, " ".join(filter(None, notes))]


def _table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, ["---"] * len(header), *rows))


def _field_table(layouts: list[Layout]) -> str:
    return _table(["Field", "Value", "Default", "Meaning"], [_row(each, len(layouts)) for each in _visible(layouts)])


def component_tables() -> str:
    sections = []
    for layouts in components():
        only = f" {layouts[0].dimensions}D only." if len(layouts) == 1 else ""
        sections.append(f"## {layouts[0].name}\n\n{layouts[0].doc}{only}\n\n{_field_table(layouts)}")
    return "\n\n".join(sections)


def camera_table() -> str:
    return _field_table([each.camera for each in DIMENSIONS.values()])


def key_table() -> str:
    settings = _visible([each.settings for each in DIMENSIONS.values()]) + _visible([BACKDROP])
    defaults = {_first(twins).name: _either(twins, lambda field, _: _default(field)) for twins in settings}
    rows = []
    for key in KEYS:
        bounds = " From {:,} to {:,}.".format(*BOUNDS[key]) if key in BOUNDS else ""
        rows.append([f"`{key}`", defaults.get(key, ""), MEANINGS[key] + bounds])
    return _table(["Key", "Default", "Meaning"], rows)


def page(current: str) -> str:
    """The page, with the text between each pair of markers made anew."""
    tables = {"keys": key_table(), "camera": camera_table(), "components": component_tables()}
    pattern = r"(<!-- generated (\w+) -->\n).*?(<!-- end -->)"
    return re.sub(pattern, lambda match: f"{match[1]}{tables[match[2]]}\n{match[3]}", current, flags=re.DOTALL)


# The stub


def _own_types(field: Field) -> tuple[str, str]:
    element = _TYPES.get(field.kind, "int")
    if field.kind is Kind.ENTITY:
        return "Entity", "Entity | str"
    if field.rule in _LISTS:
        return _LISTS[field.rule][1:]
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
    field, text = _first(twins), _either(twins, lambda each, _: each.doc, " ")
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
    for twins in _visible(layouts):
        field = _first(twins)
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
        null = " | None" * (_first(twins).given != _first(fields[0]).given)
        lines.append(f"{_first(twins).name.rpartition('/')[2]}: {_types(twins)[0]}{null}")
    return _class(name, lines)


def stub() -> str:
    names = "".join(f'    "{name}",\n' for name in sorted(layouts[0].name for layouts in components()))
    return _STUB_HEAD + "".join(map(_component_stub, components())) + f"\n__all__ = [\n{names}]\n"


if __name__ == "__main__":
    for each in PAGES:
        each.write_text(page(each.read_text("utf-8")), "utf-8")
    STUB.write_text(stub(), "utf-8")
