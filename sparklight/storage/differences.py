"""The fields in which two states differ: what a game wrote first, and the solver's own state last."""

import json
import math
import struct
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import islice
from typing import Any

from sparklight._state.fields import Kind
from sparklight._state.packing import Unpacked
from sparklight._state.rows import SLOT_BITS, Rows, layout_from
from sparklight.jsonfile import pointer
from sparklight.storage.states import State
from sparklight.words import counted
from sparklight.world.built_in import BUILT_IN

_ABSENT = "(absent)"
_UNHASHED = ("level", "banked_time")
_AT_THE_TOP = {"clock": (), "physics": (), "backdrop": (), "camera": ("camera",)}
_STRUCTURE = ("_owner", "_next", "_index")


@dataclass(frozen=True)
class Difference:
    """Where two runs part. `a` and `b` are the values, and `ulps` is how many floats apart they lie."""

    frame: int | None
    region: str | None = None
    path: str | None = None
    a: Any = None
    b: Any = None
    ulps: int | None = None
    note: str | None = None

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        place = self.path or (f"the region {self.region}" if self.region else "the state")
        a, b = (_short(each) for each in (self.a, self.b))
        distance = f" ({counted(self.ulps, 'ULP')} apart)" if self.ulps and self.ulps < 2**20 else ""
        text = f"{place} is {a} against {b}{distance}" if (self.a, self.b) != (None, None) else f"{place} differs"
        if self.note and (self.region == "pixels" or (self.region, self.a, self.b) == (None, None, None)):
            return ("" if self.frame is None else f"frame {self.frame}: ") + self.note
        return ("" if self.frame is None else f"frame {self.frame}: ") + text + (f"; {self.note}" if self.note else "")


def _short(value: Any) -> str:
    text = value if value == _ABSENT else json.dumps(value, ensure_ascii=False, default=repr)
    return text if len(text) <= 100 else f"{text[:97]}..."


_Found = tuple[str, tuple[Any, ...], Any, Any, bool]  # The region, the path's parts, both values, and if float32.


def differences(first: State, second: State, frame: int | None, most: int = 10) -> list[Difference]:
    if first.is_of_a_world and second.is_of_a_world:
        found = _Worlds(first.regions, second.regions).differences()
    elif first.is_of_a_world or second.is_of_a_world:
        return [Difference(frame, note="only one of the states is a World's")]
    else:
        found = _of_dumps(first.dump, second.dump)
    return [
        Difference(frame, region, pointer(*parts), a, b, _ulps(a, b, is_single))
        for region, parts, a, b, is_single in islice(found, most)
    ]


def rank_of_region(name: str) -> int:
    """The order of `differences`, for when only the regions' hashes are known."""
    kinds = (name == "actions", name == "entities", name.startswith("component "), name.startswith("resource"))
    return [*kinds, name == "Transform", name[0].isupper(), name in _AT_THE_TOP, name == "events", True].index(True)


def _ulps(a: Any, b: Any, is_single: bool) -> int | None:
    kinds = {type(a), type(b)}
    if not (float in kinds and kinds <= {int, float}):
        return None
    try:
        ranks = [int.from_bytes(struct.pack(">f" if is_single else ">d", abs(each))) for each in (a, b)]
    except OverflowError:
        return None
    return abs(ranks[0] * (-1 if a < 0 else 1) - ranks[1] * (-1 if b < 0 else 1)) if a == a and b == b else None


def _leaves(a: Any, b: Any, parts: tuple[Any, ...]) -> Iterator[tuple[tuple[Any, ...], Any, Any]]:
    if isinstance(a, dict) and isinstance(b, dict):
        for key in a | b:
            yield from _leaves(a.get(key, _ABSENT), b.get(key, _ABSENT), (*parts, key))
    elif isinstance(a, list) and isinstance(b, list):
        for index in range(max(len(a), len(b))):
            ours, theirs = (each[index] if index < len(each) else _ABSENT for each in (a, b))
            yield from _leaves(ours, theirs, (*parts, index))
    elif not _is_same(a, b):
        yield parts, a, b


def _is_same(a: Any, b: Any) -> bool:
    if isinstance(a, float) and isinstance(b, float):
        return (a == b and math.copysign(1, a) == math.copysign(1, b)) or (a != a and b != b)
    return bool(a == b) and isinstance(a, bool) == isinstance(b, bool)


class _Worlds:
    def __init__(self, *states: Unpacked) -> None:
        self.states = states
        self.entities = self._rows("entities")

    def _rows(self, name: str) -> list[Rows]:
        described = next(each.descriptions[name] for each in self.states if name in each.descriptions)
        return [
            Rows(layout_from(name, each.descriptions.get(name, described)), each.rows.get(name, b""), each.texts)
            for each in self.states
        ]

    def differences(self) -> Iterator[_Found]:
        first, second = self.states
        names = [n for n in first.rows | second.rows if first.rows.get(n, b"") != second.rows.get(n, b"")]
        regions = {name: self._rows(name) for name in names if name not in _UNHASHED}
        tables = [name for name, (rows, _) in regions.items() if "_owner" in rows.layout.fields]
        tables.sort(key=lambda name: (not name.startswith("component "), name != "Transform"))
        singles = [name for name in regions if name.startswith("resource ")]
        own = [name for name in tables if name.startswith("component ")]
        if "actions" in regions:  # A cause comes before its effects.
            yield from self._named("actions", "input")
        if "entities" in regions:
            yield from self._living()
        for name in own:
            yield from self._table(name, regions[name], is_hidden=False)
        for name in singles:
            yield from self._plain(name, regions[name], ("resources", name.removeprefix("resource ")))
        if "resources" in regions:
            yield from self._named("resources", "resources")
        for name in tables[len(own) :]:
            yield from self._table(name, regions[name], is_hidden=False)
        for name in filter(regions.__contains__, _AT_THE_TOP):
            yield from self._plain(name, regions[name], _AT_THE_TOP[name])
        for name in tables:
            yield from self._table(name, regions[name], is_hidden=True)
        for name in sorted(regions, key=lambda name: name != "events"):
            if name not in (*tables, *singles, *_AT_THE_TOP, "resources"):
                yield from self._plain(name, regions[name], None)
        for name in tables:
            if (owners := regions[name][0].owners()) != regions[name][1].owners() and owners.keys() == regions[name][
                1
            ].owners().keys():
                yield name, (name,), "its rows", "those in another order", False

    def _label(self, side: int, slot: int) -> str | None:
        rows = self.entities[side]
        if not 0 <= slot < len(rows) or not rows.get(slot, "alive"):
            return None
        return str(rows.get(slot, "name") or f"#{rows.get(slot, 'generation') << SLOT_BITS | slot}")

    def _living(self) -> Iterator[_Found]:
        for slot in range(max(map(len, self.entities))):
            if (a := self._label(0, slot)) != (b := self._label(1, slot)):
                yield "entities", ("entities", a or b), a or _ABSENT, b or _ABSENT, False

    def _named(self, region: str, top: str) -> Iterator[_Found]:
        a, b = ({rows.get(i, "name"): rows.get(i, "value") for i in range(len(rows))} for rows in self._rows(region))
        if region == "actions":
            a, b = dict.fromkeys(b, 0.0) | a, dict.fromkeys(a, 0.0) | b
        for parts, ours, theirs in _leaves(dict(sorted(a.items())), dict(sorted(b.items())), (top,)):
            yield region, parts, ours, theirs, False

    def _table(self, name: str, both: list[Rows], is_hidden: bool) -> Iterator[_Found]:
        a, b = (rows.owners() for rows in both)
        for slot, index in sorted(a | b):
            rows = a.get((slot, index)), b.get((slot, index))
            label, other = self._label(0, slot), self._label(1, slot)
            parts: tuple[Any, ...] = ("entities", label, name.removeprefix("component "))
            if label != other:
                continue
            if rows[0] is None or rows[1] is None:
                if not is_hidden:
                    ours, theirs = (_ABSENT if row is None else "present" for row in rows)
                    yield name, (*parts, index) if index else parts, ours, theirs, False
            elif both[0].row_bytes(rows[0]) != both[1].row_bytes(rows[1]):
                is_listed = "_in_list" in both[0].layout.fields and both[0].get(rows[0], "_in_list")
                yield from self._fields(
                    name, both, (rows[0], rows[1]), (*parts, index) if is_listed else parts, is_hidden
                )

    def _plain(self, name: str, both: list[Rows], parts: tuple[Any, ...] | None) -> Iterator[_Found]:
        """With no `parts`, no path leads here, and the row is named by its region and number."""
        for row in range(min(map(len, both))):
            if both[0].row_bytes(row) != both[1].row_bytes(row):
                yield from self._fields(name, both, (row, row), (name, row) if parts is None else parts, None)
        if len(both[0]) != len(both[1]):
            yield name, parts or (name,), f"{len(both[0])} rows", f"{len(both[1])} rows", False

    def _fields(
        self, region: str, both: list[Rows], rows: tuple[int, int], parts: tuple[Any, ...], is_hidden: bool | None
    ) -> Iterator[_Found]:
        for name, field in (both[0].layout.fields | both[1].layout.fields).items():
            if name not in _STRUCTURE and is_hidden in (None, name.startswith("_")):
                a, b = (self._value(side, both[side], rows[side], name) for side in (0, 1))
                for path, ours, theirs in _leaves(a, b, (*parts, *name.split("/"))):
                    yield region, path, ours, theirs, field.kind is Kind.F32

    def _value(self, side: int, rows: Rows, row: int, name: str) -> Any:
        if (field := rows.layout.fields.get(name)) is None:
            return _ABSENT
        value = rows.get(row, name)
        if field.kind is Kind.ENTITY and isinstance(value, int):
            slot, entities = value & ((1 << SLOT_BITS) - 1), self.entities[side]
            is_current = slot < len(entities) and entities.get(slot, "generation") == value >> SLOT_BITS
            return (is_current and self._label(side, slot)) or f"#{value}"
        return self._label(side, value - 1) if field.kind is Kind.ROW and field.doc == "entities" else value


def _of_dumps(first: Any, second: Any) -> Iterator[_Found]:
    if not all(isinstance(each, dict) and "not_saved" in each for each in (first, second)):
        for parts, a, b in _leaves(first, second, ()):
            yield str(parts[0]) if parts else "dump", parts, a, b, False
        return
    built_in = BUILT_IN[3 if first.get("dimensions") == 3 else 2]
    found = list(_leaves(_by_name(first), _by_name(second), ()))

    def rank(parts: tuple[Any, ...]) -> int:
        if parts[0] == "entities":
            return 1 if len(parts) < 3 else 4 if parts[2] in built_in else 2
        return {"input": 0, "resources": 3, "internal": 6}.get(parts[0], 5)

    for parts, a, b in sorted(found, key=lambda each: rank(each[0])):
        region, is_single = {"input": "actions"}.get(parts[0], parts[0]), parts[0] == "gravity"
        if rank(parts) == 2:
            region = f"component {parts[2]}"
        elif rank(parts) == 4:
            region, is_single = parts[2], True
        elif rank(parts) == 1 and len(parts) == 2:
            a, b = (_ABSENT if each == _ABSENT else parts[1] for each in (a, b))
        yield region, parts, a, b, is_single


def _by_name(dump: dict[str, Any]) -> dict[str, Any]:
    entities = {each.get("name") or f"#{int(each.get('id', -1))}": each for each in dump.get("entities", ())}
    hidden = {name: {"id": each.get("id"), **each.get("internal", {})} for name, each in entities.items()}
    shown = {key: value for key, value in dump.items() if key not in ("not_saved", "sim_version", "time", "scene")}
    internal = {**dump.get("internal", {}), "entities": hidden}
    return shown | {"entities": {name: each.get("components") for name, each in entities.items()}, "internal": internal}
