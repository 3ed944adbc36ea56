"""Writes what follows from the components' layouts: the tables in the docs, and the stub of their classes.

Run it after changing a layout. A test fails while either is stale.
"""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from sparklight._state.fields import Access, Field, Kind, Layout, Rule
from sparklight.world.dimensions import DIMENSIONS
from sparklight.world.layouts import BACKDROP
from sparklight.world.scene import KEYS
from sparklight.world.schema import MEANINGS
from sparklight.world.settings import BOUNDS
from world_fields import LISTS, Twins, components, either, first, visible
from world_stub import stub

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


def _quoted(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in dict.fromkeys(names))


def _value(field: Field, dimensions: int) -> str:
    if field.choices:
        return _quoted(field.choices)
    if field.kind is Kind.JSON and field.rule not in LISTS:
        return "JSON"
    if field.rule in LISTS:
        return LISTS[field.rule][0]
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


def _row(twins: Twins, layout_count: int) -> list[str]:
    fields = twins.values()
    is_zero = len(set(map(_default, fields))) > 1 and all(each.default in (0, (0,) * each.count) for each in fields)
    default = "zero" if is_zero else either(twins, lambda field, _: _default(field))
    only = either(twins, lambda field, _: _quoted(field.only))
    notes = [
        f"{next(iter(twins))}D only." if len(twins) < layout_count else "",
        f"For {only}." if only else "",
        either(twins, lambda field, _: field.doc, " "),
    ]
    return [f"`{first(twins).name}`", either(twins, _value), default, " ".join(filter(None, notes))]


def _table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, ["---"] * len(header), *rows))


def _field_table(layouts: list[Layout]) -> str:
    return _table(["Field", "Value", "Default", "Meaning"], [_row(each, len(layouts)) for each in visible(layouts)])


def component_tables() -> str:
    sections = []
    for layouts in components():
        only = f" {layouts[0].dimensions}D only." if len(layouts) == 1 else ""
        sections.append(f"## {layouts[0].name}\n\n{layouts[0].doc}{only}\n\n{_field_table(layouts)}")
    return "\n\n".join(sections)


def camera_table() -> str:
    return _field_table([each.camera for each in DIMENSIONS.values()])


def key_table() -> str:
    settings = visible([each.settings for each in DIMENSIONS.values()]) + visible([BACKDROP])
    defaults = {first(twins).name: either(twins, lambda field, _: _default(field)) for twins in settings}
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


if __name__ == "__main__":
    for each in PAGES:
        each.write_text(page(each.read_text("utf-8")), "utf-8")
    STUB.write_text(stub(), "utf-8")
