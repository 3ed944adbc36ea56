"""`world.ui`: typed access to the UI's nodes."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from sparklight._core import Core
from sparklight._state.problems import shown
from sparklight.errors import SparklightError
from sparklight.game.ui import _kernels, tree
from sparklight.jsonfile import pointer
from sparklight.world import paths

_T = TypeVar("_T")


class Rect(NamedTuple):
    """In the view's pixels, from its top left."""

    x: float
    y: float
    width: float
    height: float


class _Field(Generic[_T]):
    def __set_name__(self, owner: type, key: str) -> None:
        self.key = key

    def __get__(self, node: "Node", owner: type | None = None) -> _T:
        if node is None:
            return self
        value = _kernels.read_field(node._core, node._name, self.key, node._get)
        return tuple(value) if type(value) is list else value  # type: ignore[return-value]

    def __set__(self, node: "Node", value: _T) -> None:
        core = node._core
        if not (core.is_stepping and _kernels.write_field(core, node._name, self.key, value)):
            _edit(core, "set", paths.put, f"{node.path}/{self.key}", value)


def _edit(core: Core, command: str, apply: Callable[..., None], *arguments: Any) -> None:
    with core:
        core.edit(command, arguments, apply, core, *arguments)


def _node_at(core: Core, index: int) -> "Node":
    return Node(core, tree.parts_to(core, index), tree.fields_of(core, index)["name"])


class Node:
    """A live view of a node, which it knows by its name, or else by its place in its list."""

    __slots__ = ("_core", "_name", "_parts")

    type = _Field[str]()
    visible = _Field[bool]()
    keep = _Field[bool]()
    anchor = _Field[str | None]()
    offset = _Field[Sequence[float]]()
    width = _Field[float | None]()
    height = _Field[float | None]()
    grow = _Field[float]()
    padding = _Field[Any]()
    background = _Field[str]()
    radius = _Field[float]()
    opacity = _Field[float]()
    direction = _Field[str]()
    gap = _Field[float]()
    justify = _Field[str]()
    align = _Field[str]()
    modal = _Field[bool]()
    color = _Field[str]()
    size = _Field[float]()
    text = _Field[str]()
    text_align = _Field[str]()
    outline = _Field[str | None]()
    shadow = _Field[str | None]()
    line_height = _Field[float]()
    wrap = _Field[bool]()
    texture = _Field[str | None]()
    region = _Field[Sequence[int] | None]()
    filter = _Field[str]()
    count = _Field[int]()
    value = _Field[float]()
    max = _Field[float]()
    action = _Field[str]()
    highlight = _Field[str]()
    enabled = _Field[bool]()
    focusable = _Field[bool]()
    focused = _Field[bool]()
    hovered = _Field[bool]()
    pressed = _Field[bool]()

    def __init__(self, core: Core, parts: tuple[str, ...], name: str | None) -> None:
        self._core, self._parts, self._name = core, parts, name

    def __repr__(self) -> str:
        return f"<UI node {self.path}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and (self._core, self._parts) == (other._core, other._parts)

    def __hash__(self) -> int:
        return hash(self._parts)

    @property
    def name(self) -> str | None:
        return self._name

    @property
    def path(self) -> str:
        return pointer(*self._parts)

    @property
    def rect(self) -> Rect | None:
        """Where it is laid out, or None while it is hidden."""
        rect = self._get("rect")
        return None if rect is None else Rect(*rect)

    @property
    def children(self) -> list["Node"]:
        with self._core:
            return [_node_at(self._core, index) for index in tree.members(self._core, self._inside())]

    def add(self, node: Mapping[str, Any] | None = None, /, **fields: Any) -> "Node":
        """Adds a last child, from a dict as in a scene, from keywords, or from both."""
        return _add(self._core, f"{self.path}/children", self._inside, node, fields)

    def clear(self) -> None:
        """Removes its children."""
        _edit(self._core, "remove", paths.remove, f"{self.path}/children")

    def remove(self) -> None:
        """Removes it, and all inside it."""
        _edit(self._core, "remove", paths.remove, self.path)

    def _get(self, key: str) -> Any:
        with self._core:
            return paths.get(self._core, f"{self.path}/{key}")

    def _inside(self) -> tree.Span:
        place: Any = paths.locate(self._core, f"{self.path}/type")
        return tree.inside(self._core, place.node.index)


def _add(core: Core, path: str, span: Callable[[], tree.Span], node: Any, fields: dict[str, Any]) -> Node:
    if not isinstance(node, Mapping | None):
        raise SparklightError("E_BAD_VALUE", f"a node is a dict, not {shown(node)}; a name goes in name=", path)
    with core:
        index = span().end
        _edit(core, "set", paths.put, f"{path}/-", {**(node or {}), **fields})
        return _node_at(core, index)


class Ui:
    """The UI's nodes, by name."""

    __slots__ = ("_core",)

    def __init__(self, core: Core) -> None:
        self._core = core

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and _kernels.find(self._core, name) >= 0

    def __getitem__(self, name: str) -> Node:
        if name not in self:
            with self._core:
                raise SparklightError("E_PATH_NOT_FOUND", tree.absence(self._core, name), pointer("ui", name))
        return Node(self._core, ("ui", name), name)

    def get(self, name: str) -> Node | None:
        return Node(self._core, ("ui", name), name) if name in self else None

    def add(self, node: Mapping[str, Any] | None = None, /, **fields: Any) -> Node:
        """Adds a node over all the others, from a dict as in a scene, from keywords, or from both."""
        return _add(self._core, "/ui", lambda: tree.whole(self._core), node, fields)

    @property
    def children(self) -> list[Node]:
        """The nodes at the top of the tree."""
        with self._core:
            return [_node_at(self._core, index) for index in tree.members(self._core, tree.whole(self._core))]

    @property
    def focused(self) -> Node | None:
        """The button that keys and pads would press."""
        return self._with("focused")

    @property
    def hovered(self) -> Node | None:
        """The button under the mouse. While there is one, a click is not meant for the game."""
        return self._with("hovered")

    def _with(self, flag: str) -> Node | None:
        with self._core:
            index = _kernels.first_with(self._core, flag)
            return None if index < 0 else _node_at(self._core, index)
