"""The paths under `/ui`."""

from collections.abc import Mapping
from typing import Any

from sparklight._core import Core
from sparklight._state.problems import Invalid, shown, unknown
from sparklight._state.values import to_dict, to_json
from sparklight.game.ui import tree
from sparklight.game.ui._kernels import CODEC, find, read_field, write_field
from sparklight.game.ui.arranging import arrangement_of
from sparklight.game.ui.tree import Span
from sparklight.jsonfile import pointer
from sparklight.world.paths import Branch
from sparklight.world.places import Place, ReadOnly, list_index, merged, not_found


class Siblings(Place):
    """The top list of nodes, or a node's `children`."""

    def __init__(self, core: Core, parts: tuple[str, ...], span: Span) -> None:
        self.core, self.parts, self.span = core, parts, span

    def read(self) -> Any:
        return tree.read(self.core, self.span)

    def write(self, value: Any) -> None:
        tree.replace(self.core, self.span, value, is_list=True)

    def remove(self) -> None:
        self.write(None)

    def child(self, key: str) -> Place:
        parts = (*self.parts, key)
        if key == "-":
            return Vacancy(self.core, parts, self.span)
        members = tree.members(self.core, self.span)
        if (place := list_index(key, len(members))) is None:
            not_found(parts, f"a list of {len(members)} has no element {shown(key)}")
        return NodePlace(self.core, parts, members[place])


class UiPlace(Branch):
    """Its children are the top list's, and every node that has a name."""

    @property
    def top(self) -> Siblings:
        return Siblings(self.core, self.parts, tree.whole(self.core))

    def read(self) -> Any:
        return self.top.read() or None

    def write(self, value: Any) -> None:
        self.top.write(value)

    def load(self, value: Any) -> None:
        core = self.core
        named = {name: find(core, name) for name in tree.names(core)}
        kept = [tree.read(core, tree.span_of(core, i))[0] for i in named.values() if tree.fields_of(core, i)["keep"]]
        self.write(value)
        for node in kept:
            if (index := find(core, node["name"])) >= 0:
                try:
                    tree.replace(core, tree.span_of(core, index), node, is_list=False)
                except Invalid as bad:
                    raise Invalid(f"{shown(node['name'])} cannot be kept: {bad.problems[0].message}") from None
        tree.release(core)

    def patch(self, changes: Any) -> None:
        (super().patch if isinstance(changes, Mapping) else self.write)(changes)

    def remove(self) -> None:
        self.write(None)

    def child(self, key: str) -> Place:
        if (index := find(self.core, key)) >= 0:
            return NodePlace(self.core, (*self.parts, key), index, key)
        if key == "-" or (key.isascii() and key.isdigit()):
            return self.top.child(key)
        return Vacancy(self.core, (*self.parts, key), tree.whole(self.core), key)


class Vacancy(Place):
    """The end of a list. Writing to it adds a node."""

    def __init__(self, core: Core, parts: tuple[str, ...], span: Span, name: str | None = None) -> None:
        self.core, self.parts, self.span, self.name = core, parts, span, name

    def read(self) -> Any:
        end = "it stands for the end of the list, where a node can be added"
        not_found(self.parts, end if self.name is None else tree.absence(self.core, self.name))

    def write(self, value: Any) -> None:
        tree.replace(self.core, self.span._replace(start=self.span.end), _called(self.name, value), is_list=False)

    def child(self, key: str) -> Place:
        self.read()
        return self


class NodePlace(Place):
    def __init__(self, core: Core, parts: tuple[str, ...], index: int, name: str | None = None) -> None:
        self.core, self.parts, self.index, self.name = core, parts, index, name

    def read(self) -> Any:
        return tree.read(self.core, tree.span_of(self.core, self.index))[0]

    def write(self, value: Any) -> None:
        tree.replace(self.core, tree.span_of(self.core, self.index), _called(self.name, value), is_list=False)

    def patch(self, changes: Any) -> None:
        if not isinstance(changes, Mapping):
            self.write(changes)
        elif "children" in changes:
            self.write(merged(_fit_for(changes, self.read()), changes))
        else:
            fields = _fit_for(changes, tree.fields_of(self.core, self.index))
            tree.rewrite(self.core, self.index, merged(fields, changes))

    def remove(self) -> None:
        tree.replace(self.core, tree.span_of(self.core, self.index), None, is_list=True)

    def child(self, key: str) -> Place:
        core, parts = self.core, (*self.parts, key)
        if key in CODEC.cells:
            return FieldPlace(self, key)
        if key == "rect":
            item = arrangement_of(core).laid_out().get(self.index)
            return ReadOnly(
                core, parts, item and to_json(item.rect), "it follows from anchor, offset, width and height"
            )
        if key != "children":
            not_found(parts, unknown("field", key, (*CODEC.cells, "children", "rect")))
        if tree.fields_of(core, self.index)["type"] == "text":
            not_found(parts, "a text has no children")
        return Siblings(core, parts, tree.inside(core, self.index))


class FieldPlace(Place):
    def __init__(self, node: NodePlace, key: str) -> None:
        self.core, self.parts, self.node, self.key = node.core, (*node.parts, key), node, key

    @property
    def anchor(self) -> str:
        return pointer(*self.node.parts)

    def read(self) -> Any:
        return read_field(self.core, self.node.name, self.key, self._decoded)

    def _decoded(self, key: str) -> Any:
        fields = tree.fields_of(self.core, self.node.index)
        if key not in fields:
            not_found(self.parts, f"a node of the type {shown(fields['type'])} has no {shown(key)}")
        return fields[key]

    def write(self, value: Any) -> None:
        if not write_field(self.core, self.node.name, self.key, value):
            changes, index = {self.key: value}, self.node.index
            tree.rewrite(self.core, index, _fit_for(changes, tree.fields_of(self.core, index)) | changes)

    def remove(self) -> None:
        self.read()
        self.node.patch({self.key: None})


def _called(name: str | None, node: Any) -> Any:
    return node if name is None else {"name": name, **to_dict(node)}


def _fit_for(changes: Mapping[str, Any], fields: dict[str, Any]) -> dict[str, Any]:
    """The fields, less those that a change of type takes away."""
    kind = changes.get("type", fields["type"])
    only = {key: cell.field.only for key, cell in CODEC.cells.items() if cell.field.only}
    return {key: value for key, value in fields.items() if key not in only or kind in only[key]}
