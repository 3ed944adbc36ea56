"""Turns the nodes that users write into rows, with every problem listed, and back."""

from collections.abc import Callable
from typing import Any

from sparklight._core import Core
from sparklight._state.problems import Invalid, Problem, gathered, shown
from sparklight._state.values import to_dict, to_list, to_number
from sparklight.game.controls.names import DEFAULT_BINDINGS, MOUSE_X, MOUSE_Y
from sparklight.game.ui._kernels import CODEC, copy_rows
from sparklight.game.ui.layouts import DEEPEST, DEFAULTS, MOST_NODES, NODE, check_text

# A node that gives no type has that of the first of these keys that it has.
TELLING_KEYS = {"action": "button", "text": "text", "texture": "image", "value": "bar", "max": "bar"}
TOO_MANY = f"a UI has at most {MOST_NODES:,} nodes"

_DEPTH = NODE.offsets["_depth"]


def depth_of(row: bytes) -> int:
    return row[_DEPTH]


def own_row(core: Core, values: dict[str, Any], depth: int) -> bytes:
    """The row of a node's own fields. Raises Invalid."""
    kind = values.get("type", next((kind for key, kind in TELLING_KEYS.items() if key in values), "box"))
    values = {"type": kind, **(DEFAULTS.get(kind, {}) if isinstance(kind, str) else {}), **values}
    if "padding" in values:
        values["padding"] = _four_sides(values["padding"])
    row = bytearray(CODEC.encode(core, values, None))
    _check(values)
    row[_DEPTH] = depth
    return bytes(row)


def _four_sides(padding: Any) -> Any:
    try:
        sides = to_list(padding) if hasattr(padding, "__len__") else [to_number(padding)] * 4
    except Invalid:
        return padding
    return [*sides, *sides] if len(sides) == 2 else sides


def _check(values: dict[str, Any]) -> None:
    name = values.get("name")
    if name is not None and (name in ("", "-") or (name.isascii() and name.isdigit())):
        raise Invalid(f"{shown(name)} cannot be a name, since a path would take it for a place in a list", "name")
    if values.get("action") in ("", MOUSE_X, MOUSE_Y, *DEFAULT_BINDINGS):
        raise Invalid(f"a button needs an action of the game's own, not {shown(values['action'])}", "action")
    check_text(values.get("text") or "")


class Encoder:
    """Gathers the rows of new nodes. `is_taken` says whether a node that stays has a name."""

    def __init__(self, core: Core, is_taken: Callable[[str], bool]) -> None:
        self.core, self.is_taken = core, is_taken
        self.rows: list[bytes] = []
        self.names: set[str] = set()
        self.count = 0

    def add_list(self, nodes: Any, depth: int) -> None:
        problems: list[Problem] = []
        for index, node in enumerate(() if nodes is None else to_list(nodes)):
            try:
                self.add(node, depth)
            except Invalid as bad:
                if bad.problems[-1].is_limit:  # A list that contains itself has too many paths to try.
                    raise gathered(problems + bad.under(index)) from None
                problems += bad.under(index)
        if problems:
            raise gathered(problems)

    def add(self, node: Any, depth: int) -> None:
        self.count += 1
        if depth >= DEEPEST or self.count > MOST_NODES:
            raise Invalid(TOO_MANY if depth < DEEPEST else f"nodes nest at most {DEEPEST} deep", is_limit=True)
        values, problems = dict(to_dict(node)), list[Problem]()
        children = values.pop("children", None)
        try:
            self.rows.append(own_row(self.core, values, depth))
            self.claim(values.get("name"))
        except Invalid as bad:
            problems += bad.problems
        try:
            count = self.count
            self.add_list(children, depth + 1)
            if not problems and self.count > count and is_text(self.core, self.rows[count - self.count - 1]):
                raise Invalid("a text has no children; put it and them in a box")
        except Invalid as bad:
            problems += bad.under("children")
        if problems:
            raise gathered(problems)

    def claim(self, name: str | None) -> None:
        if name is None:
            return
        if name in self.names or self.is_taken(name):
            raise Invalid(f"another node is called {shown(name)}", "name")
        self.names.add(name)


def is_text(core: Core, row: bytes) -> bool:
    return bool(CODEC.decode(core, row)["type"] == "text")


def decoded(core: Core, rows: list[bytes]) -> list[dict[str, Any]]:
    """The nodes of a run of rows, with those inside each under its `children`."""
    nodes: list[dict[str, Any]] = []
    lists = {depth_of(rows[0]): nodes} if rows else {}
    for row in rows:
        values = CODEC.decode(core, row)
        lists[depth_of(row)].append(values)
        if values["type"] != "text":
            values["children"] = lists[depth_of(row) + 1] = []
    return nodes


def audit(core: Core) -> None:
    """Holds rows from outside to all that an edit is held to."""
    rows, encoder, deepest = copy_rows(core), Encoder(core, lambda _: False), 0
    if len(rows) > MOST_NODES:
        raise Invalid(TOO_MANY, NODE.name)
    for index, row in enumerate(rows):
        try:
            CODEC.verify(core, row)
            values = CODEC.decode(core, row)
            if depth_of(row) > min(deepest, DEEPEST - 1):
                raise Invalid("it is inside no node")
            _check(values)
            encoder.claim(values["name"])
        except Invalid as bad:
            raise gathered(bad.under(NODE.name, index)) from None
        deepest = depth_of(row) + (values["type"] != "text")
