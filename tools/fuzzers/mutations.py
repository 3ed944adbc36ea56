"""Random changes to bytes, to text and to JSON values."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from copy import deepcopy
from random import Random
from typing import Any

EDGES = [2**bits + step for bits in (7, 8, 15, 16, 21, 24, 31, 32, 53, 63, 64) for step in (-1, 0)]
INTEGERS = [0, 1, 2, 3, -1, 17, 64, 100, 1000, -(2**31), -(2**63), 10**30, *EDGES]
FLOATS = [0.0, -0.0, 0.5, -0.5, 1e-3, 1e-7, 1e-20, 1e-38, 1e-45, 5e-324, 1e3, 999_999.0, -999_999.0, 1e9, 1e19, 3.4e38]
FLOATS += [-3.4e38, 1e39, 1e308, math.pi, math.nan, math.inf]
TEXTS = [
    "",
    " ",
    ".",
    "*",
    "#0",
    "#1",
    "#99999999999999999999",
    "a/b",
    "~",
    "\0",
    "\n",
    "\x1b[2J",
    "\ud800",
    "é",
    "😀",
    "²",
]
TEXTS += ["%s{0}", "<&>", "null", "-1", "1e999", "x" * 300, "9" * 5000, "#fff", "#12345678"]
ODDITIES: list[Any] = [None, True, False, [], {}, [[]], [None], [{}], {"": {}}, "x", 1, 0.5]

Place = tuple[Any, Any, str]  # A list or dict, an index or key in it, and the name that the value goes by.


def how_many(dice: Random) -> int:
    """Mostly one, since each further change makes a refusal likelier."""
    return dice.choice((1, 1, 1, 2, 2, 3, 6))


def changed_number(dice: Random, value: float) -> Any:
    if dice.random() < 0.5:
        return dice.choice(INTEGERS if type(value) is int and dice.random() < 0.7 else FLOATS)
    if type(value) is int and dice.random() < 0.6:
        return value + dice.choice((-2, -1, 1, 2, 10))
    return min(value or 1, 1e300) * dice.choice((-1, 1e-6, 0.01, 0.5, 1.0001, 2, 100, 1e5))


def changed_bytes(dice: Random, data: bytes) -> bytes:
    at, other = dice.randrange(len(data) + 1), dice.randrange(len(data) + 1)
    size = dice.choice((1, 1, 1, 2, 4, 8))
    edge = (dice.choice(INTEGERS) % 256**size).to_bytes(size, "little")
    nudged = bytes((byte + dice.choice((1, -1, 1 << dice.randrange(8)))) % 256 for byte in data[at : at + 1])
    put, removed = dice.choice(
        [
            *[(edge, size), (nudged, 1)] * 3,
            (dice.randbytes(size), size),
            (edge, 0),
            (b"\xff" * size, 0),  # Lengthens a number of seven bits a byte.
            (data[other : other + dice.randrange(64)], 0),
            (b"", size),
            (b"", len(data)),
        ]
    )
    return data[:at] + put + data[at + removed :]


def encoded(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def changed_text(dice: Random, text: str, words: Iterable[str] = ()) -> str:
    """Replaces a word or a number, or moves a line."""
    lines, found = text.splitlines(keepends=True), list(re.finditer(r"-?[\w.]+", text))
    if found and dice.random() < 0.7:
        word = dice.choice(found)
        pools: list[list[Any]] = [TEXTS, [*INTEGERS, *FLOATS], [*words, dice.choice(found)[0]]]
        return f"{text[: word.start()]}{dice.choice(dice.choice(pools))}{text[word.end() :]}"
    at = dice.randrange(len(lines) + 1)
    lines[at : at + dice.randrange(2)] = dice.choices(lines or [""], k=dice.randrange(3))
    return "".join(lines)


def as_saved(dice: Random, text: str) -> bytes:
    """Mostly UTF-8, and sometimes another encoding, or damaged."""
    data = text.encode(dice.choice(["utf-8"] * 30 + ["utf-8-sig", "utf-16", "utf-32-be"]), "surrogatepass")
    return changed_bytes(dice, data) if dice.random() < 0.05 else data


def places(value: Any, name: str = "") -> Iterator[Place]:
    members = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, member in members:
        # The kind of a step, a shape or a joint says more about its keys than where it stands does.
        own = key if isinstance(key, str) else f"{name}[]"
        yield value, key, own
        yield from places(member, own)


class Vocabulary:
    """The values that each name has in some examples. Changes draw on them, so that most still make sense."""

    def __init__(self, examples: Iterable[Any]) -> None:
        found: dict[str, dict[str, Any]] = defaultdict(dict)
        for example in examples:
            for parent, key, name in places(example):
                found[name].setdefault(repr(parent[key]), parent[key])
        self.values = {name: list(values.values()) for name, values in found.items()}
        self.texts = [each for values in self.values.values() for each in values if isinstance(each, str)]

    def changed(self, dice: Random, value: Any, name: str = "") -> Any:
        holder = [json.loads(json.dumps(value))]
        for _ in range(how_many(dice)):
            by_name: dict[str, list[Place]] = defaultdict(list)  # So that a long list does not take every change.
            for place in places(holder[0], name):
                by_name[place[2]].append(place)
            parent, key, own = dice.choice(dice.choice([*by_name.values(), [(holder, 0, name)]]))
            if parent is not holder and dice.random() < 0.08:
                del parent[key]
            else:
                parent[key] = deepcopy(self._instead(dice, parent[key], own))
        return holder[0]

    def _instead(self, dice: Random, value: Any, name: str) -> Any:
        roll, other = dice.random(), dice.choice(self.values.get(name) or ODDITIES)
        if roll < 0.08:
            return dice.choice(ODDITIES)
        if roll < 0.3:
            return other
        if isinstance(value, bool):
            return not value
        if isinstance(value, int | float):
            return changed_number(dice, value)
        if isinstance(value, str):
            return dice.choice([*dice.choices(TEXTS + self.texts[:1], k=2), changed_text(dice, value, self.texts)])
        if isinstance(value, dict) and isinstance(other, dict) and other:
            key = dice.choice(list(other))
            return value | {dice.choice(TEXTS) if roll > 0.95 else key: other[key]}
        if isinstance(value, list) and value:
            at, more = dice.randrange(len(value)), dice.choices(self.values.get(f"{name}[]") or value, k=2)
            repeated = value[at : at + 1] * dice.choice((1, 1, 2, 9, 70))
            return dice.choice(
                [value[:at], value[::-1], *(value[:at] + each + value[at:] for each in (more, repeated))]
            )
        return other


def example_of(dice: Random, schema: Any, root: Any, depth: int = 0) -> Any:
    """A value that roughly keeps to a JSON Schema, so that keys which no sample uses are tried too."""
    if not isinstance(schema, dict) or depth > 12:
        return dice.choice(ODDITIES)
    if "$ref" in schema:
        return example_of(dice, root["$defs"][schema["$ref"].rpartition("/")[2]], root, depth + 1)
    if "const" in schema or "enum" in schema:
        return dice.choice(schema.get("enum") or [schema["const"]])
    if "anyOf" in schema:
        return example_of(dice, dice.choice(schema["anyOf"]), root, depth + 1)
    if "allOf" in schema:  # Variants, each of which fixes one key and brings others.
        variant = dice.choice(schema["allOf"])
        fixed, own = variant.get("if", {}).get("properties", {}), variant.get("then", {})
        properties = schema.get("properties", {}) | own.get("properties", {}) | fixed
        schema = {"properties": properties, "required": [*schema.get("required", ()), *own.get("required", ()), *fixed]}
    kind = schema.get("type", "object" if "properties" in schema else None)
    kind = dice.choice(kind) if isinstance(kind, list) else kind
    if kind == "object":
        wanted = [
            (key, each)
            for key, each in schema.get("properties", {}).items()
            if key in schema.get("required", ()) or (dice.random() < 0.25 and each and not each.get("readOnly"))
        ]
        return {key: example_of(dice, each, root, depth + 1) for key, each in wanted if isinstance(each, dict)}
    if kind == "array":
        count = min(schema.get("minItems", 0) + dice.randrange(4), schema.get("maxItems", 9))
        items = schema.get("prefixItems") or [schema.get("items")] * count
        return [example_of(dice, each, root, depth + 1) for each in items]
    if kind in ("number", "integer"):
        low = schema.get("minimum", schema.get("exclusiveMinimum", -3))
        number = dice.uniform(max(low, -3), min(schema.get("maximum", 9), max(low, 0) + 4))
        return number if kind == "number" else math.ceil(number)
    if kind == "string":
        return schema.get("default") or "x"
    return dice.random() < 0.5 if kind == "boolean" else None
