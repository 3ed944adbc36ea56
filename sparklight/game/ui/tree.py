"""Reads and edits the tree by the indices of its rows. Callers hold the core, and edits raise Invalid."""

from typing import Any, NamedTuple

from sparklight._core import Core
from sparklight._state.problems import Invalid, hint, shown
from sparklight.game.ui import _kernels, nodes
from sparklight.game.ui._kernels import CODEC, copy_rows, end_of, find, first_with
from sparklight.game.ui.layouts import MOST_NODES, NODE, RELEASE


class Span(NamedTuple):
    """The rows of some neighbours, and of all inside them."""

    start: int
    end: int
    depth: int


def whole(core: Core) -> Span:
    return Span(0, len(core.store.regions[NODE.name]), 0)


def span_of(core: Core, index: int) -> Span:
    return Span(index, end_of(core, index), nodes.depth_of(_row(core, index)))


def inside(core: Core, index: int) -> Span:
    start, end, depth = span_of(core, index)
    return Span(start + 1, end, depth + 1)


def members(core: Core, span: Span) -> list[int]:
    rows = enumerate(copy_rows(core, span.start, span.end), span.start)
    return [index for index, row in rows if nodes.depth_of(row) == span.depth]


def _row(core: Core, index: int) -> bytes:
    return copy_rows(core, index, index + 1)[0]


def fields_of(core: Core, index: int) -> dict[str, Any]:
    return CODEC.decode(core, _row(core, index))


def names(core: Core) -> list[str]:
    return [name for row in copy_rows(core) if (name := CODEC.decode(core, row)["name"])]


def absence(core: Core, name: object) -> str:
    return f"there is no UI node {shown(name)}{hint(name, names(core))}"


def read(core: Core, span: Span) -> list[dict[str, Any]]:
    return nodes.decoded(core, copy_rows(core, span.start, span.end))


def parts_to(core: Core, index: int) -> tuple[str, ...]:
    """A path to the node: by its name, or else by its place in its list."""
    if name := fields_of(core, index)["name"]:
        return "ui", name
    depths = [nodes.depth_of(row) for row in copy_rows(core, 0, index + 1)]
    parent = next((each for each in range(index, -1, -1) if depths[each] < depths[index]), -1)
    place = str(depths[parent + 1 : index].count(depths[index]))
    return (*parts_to(core, parent), "children", place) if parent >= 0 else ("ui", place)


def replace(core: Core, span: Span, value: Any, *, is_list: bool) -> None:
    encoder = nodes.Encoder(core, lambda name: _is_taken(core, name, span))
    (encoder.add_list if is_list else encoder.add)(value, span.depth)
    if whole(core).end - (span.end - span.start) + len(encoder.rows) > MOST_NODES:
        raise Invalid(nodes.TOO_MANY, is_limit=True)
    _commit(core, span, encoder.rows)


def rewrite(core: Core, index: int, values: dict[str, Any]) -> None:
    """Gives a node other fields, and leaves those inside it."""
    span = span_of(core, index)
    row, own = nodes.own_row(core, values, span.depth), span._replace(end=index + 1)
    if (name := values.get("name")) is not None and _is_taken(core, name, own):
        raise Invalid(f"another node is called {shown(name)}", "name")
    if span != own and nodes.is_text(core, row):
        raise Invalid("a text has no children, and this node has some", "type")
    _commit(core, own, [row])


def _is_taken(core: Core, name: str, replaced: Span) -> bool:
    index = find(core, name)
    return index >= 0 and not replaced.start <= index < replaced.end


def _commit(core: Core, span: Span, rows: list[bytes]) -> None:
    """One button at most has the focus, and none leaves its action held behind it."""
    held = held_action(core)
    _kernels.splice(core, span.start, span.end, b"".join(rows))
    for flag in ("focused", "pressed"):
        holders = [index for index, row in enumerate(rows, span.start) if row[NODE.offsets[flag]]]
        if holders:
            _kernels.move_flag(core, flag, holders[-1])
    if held is not None and held != held_action(core):
        release(core)
        single = core.singles[RELEASE.name]
        single.commit(single.stage(core, {"action": held}))
        if not core.is_stepping:
            release(core)


def held_action(core: Core) -> str | None:
    index = first_with(core, "pressed")
    return None if index < 0 else fields_of(core, index)["action"]


def release(core: Core) -> None:
    """Lets go of the action of a pressed button that was taken away, unless that has come back."""
    single = core.singles[RELEASE.name]
    if waiting := single.read(core):
        if waiting["action"] not in ("", held_action(core)):
            core.set_action(waiting["action"], 0)
        single.commit([])
