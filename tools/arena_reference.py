"""Writes what follows from the arena's structs and ruleset: the kernel's rows, the examples' SDKs, and tables of docs.

Run it after changing one. A test fails while any is stale.
"""

import re
from dataclasses import fields
from pathlib import Path

from sparklight.arena import abi, sdk, tables
from sparklight.arena.ruleset import MOST_TICKS, Ruleset
from sparklight.arena.structs import Field, Struct

ROOT = Path(__file__).resolve().parents[1]
_VECTORS = {3: "Vec", 4: "Quat"}


def _member(field: Field) -> str:
    if field.type == "f64" and field.length > 1:
        return f"{_VECTORS[field.length]} {field.name}"
    kind = field.type.name if isinstance(field.type, Struct) else sdk.C_TYPES[field.type]
    return f"{kind}{f'[{field.length}]' * (field.length > 1)} {field.name}"


def kernel_rows() -> str:
    numbers = {name: value for name, (value, _) in abi.CONSTANTS.items()} | {"MOST_TICKS": MOST_TICKS}
    for name in ("MOST_PLAYERS", "MOST_ENTITIES", "MOST_SIGNALS", "THROTTLE_STEPS", "AIM_STEPS"):
        numbers[name] = getattr(tables, name)
    lists = {"": tables.TABLES, "OUTCOME_": tables.OUTCOMES, "FAULT_": tables.FAULTS, "EVENT_": tables.EVENTS}
    for prefix, names in (lists | {"PILOT_": tables.BUILT_INS}).items():
        numbers |= {prefix + name.upper().replace("-", "_"): k for k, name in enumerate(names) if name}
    numbers["TABLE_COUNT"] = len(tables.TABLES)
    blocks = {"enum": [f"{name} = {value}" for name, value in numbers.items()]}
    blocks |= {f"struct {name}": [f"double {axis}" for axis in "xyzw"[:size]] for size, name in _VECTORS.items()}
    shared = (abi.CONTACT, abi.MESSAGE, abi.VIEW, abi.COMMAND, abi.DECISION, tables.EXACT_RULES, tables.STEP)
    for each in (*shared, *(row for row, _ in tables.TABLES.values())):
        blocks[f"struct {each.name}"] = list(map(_member, each.fields))
    texts = ("\n    ".join([f"cdef {head}:", *lines]) for head, lines in blocks.items())
    return "# Written by tools/arena_reference.py, from abi.py and tables.py.\n\n" + "\n\n".join(texts) + "\n"


def _table(*rows: tuple[object, ...]) -> str:
    lines = (rows[0], ["---"] * len(rows[0]), *rows[1:])
    return "\n".join(f"| {' | '.join(map(str, cells))} |" for cells in lines)


def _layout(struct: Struct) -> str:
    def type_of(field: Field) -> str:
        return getattr(field.type, "name", field.type) + f" × {field.length}" * (field.length > 1)

    rows = [(struct.offsets[each.name], f"`{each.name}`", type_of(each), each.doc) for each in struct.fields]
    table = _table(
        *(row[:3] if struct is abi.RULES else row for row in [("Offset", "Field", "Type", "Meaning"), *rows])
    )
    return f"## {struct.name}\n\n{struct.doc} {struct.size:,} bytes.\n\n{table}"


def page(file: Path) -> str:
    """The page, with the text between each pair of markers made anew."""
    constants = ((f"`{name}`", *rest) for name, rest in abi.CONSTANTS.items())
    rules = (
        (f"`{each.name}`", f"{each.default:,}", "{:,} to {:,}".format(*each.metadata["bounds"]), each.metadata["doc"])
        for each in fields(Ruleset)
    )
    texts = {
        "constants": _table(("Name", "Value", "Meaning"), *constants),
        "structs": "\n\n".join(map(_layout, reversed(abi.STRUCTS))),
        "rules": _table(("Rule", "Default", "Range", "Meaning"), *rules),
    }
    pattern = r"(<!-- generated (\w+) -->\n).*?(<!-- end -->)"
    return re.sub(pattern, lambda m: f"{m[1]}{texts[m[2]]}\n{m[3]}", file.read_text("utf-8"), flags=re.DOTALL)


def generated() -> dict[Path, str]:
    pages = [ROOT / "docs" / name for name in ("arena-abi.md", "arena-rules.md")]
    sources = {"sparklight/arena/_rows.pxi": kernel_rows()}
    sources |= {"examples/arena/arena.h": sdk.c_header(), "examples/arena/arena.rs": sdk.rust_module()}
    return {ROOT / name: text for name, text in sources.items()} | {each: page(each) for each in pages}


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, "utf-8")
