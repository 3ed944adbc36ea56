"""Moves and turns the fields that are in the world's frame. A bad value stays as it is, for the edit to refuse."""

from collections.abc import Callable, Mapping
from typing import Any

from sparklight._core import Core
from sparklight._state.problems import Invalid
from sparklight._state.quaternions import Quat
from sparklight._state.values import to_list, to_number
from sparklight._state.vectors import Vec2, Vec3
from sparklight.game.prefabs.contents import Components, Inner

_X, _Y, _Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)
# The axes that physics gives a joint that has none. They must turn too.
_USUAL_AXES: dict[int, dict[str, dict[str, Any]]] = {
    2: {"prismatic": {"axis": _X[:2]}, "wheel": {"axis": _Y[:2]}},
    3: {
        "revolute": {"axis": _Z},
        "weld": {"axis": _Z},
        "prismatic": {"axis": _X},
        "wheel": {"axis": _Y, "axle": _Z},
        "ball": {"axis": _Y},
    },
}


class Placement:
    """Where an instance goes. Raises Invalid, with the paths `/position` and `/rotation`."""

    def __init__(self, core: Core, position: Any, rotation: Any) -> None:
        given = {} if position is None else {"position": position}
        if rotation is not None:
            given["rotation"] = rotation
        core.transform.stage(core, given, -1)
        self.core, self.size, self.is_given = core, core.dimensions, bool(given)
        self.vector: Any = Vec2 if self.size == 2 else Vec3
        self.shift = self.vector() if position is None else self.vector(*_numbers(position, self.size))
        self.angle = to_number(rotation) if self.size == 2 and rotation is not None else 0
        self.turn = Quat(*_numbers(rotation, 4)).normalized() if self.size == 3 and rotation is not None else _NO_TURN
        self.is_turned = bool(self.angle) or self.turn != _NO_TURN

    def direction(self, value: Any) -> Any:
        if not self.is_turned:
            return value
        vector = self.vector(*_numbers(value, self.size))
        return vector.rotated(self.angle) if self.size == 2 else self.turn.rotate(vector)

    def point(self, value: Any) -> Any:
        return self.shift + (self.direction(value) if self.is_turned else _numbers(value, self.size))

    def spin(self, value: Any) -> Any:
        return value if self.size == 2 else self.direction(value)

    def rotation(self, value: Any) -> Any:
        if not self.is_turned:
            return value
        return self.angle + to_number(value) if self.size == 2 else self.turn * Quat(*_numbers(value, 4))

    def applied(self, components: Components, is_root: bool) -> Components:
        if not self.is_given:
            return components
        placed, core = dict(components), self.core
        if "Transform" not in components and self._needs_transform(components, is_root):
            placed["Transform"] = {}
        for name, values in placed.items():
            if name in _FOLLOWERS and type(values) is dict and core.components.get(name) is core.built_in.get(name):
                placed[name] = self._moved(self._with_defaults(name, values), _FOLLOWERS[name])
        return placed

    def _needs_transform(self, components: Components, is_root: bool) -> bool:
        """One that rides on another of the instance starts at that one's pose, which has moved already."""
        known = self.core.components
        if known["Transform"] is not self.core.transform:
            return False
        parent = components.get("Parent") if known["Parent"] is self.core.parent else None
        if type(parent) is dict:
            return type(parent.get("entity")) is not Inner
        if is_root:
            return "Joint" not in components or known["Joint"] is not self.core.joint
        return any(name in known and known[name].needs_transform for name in components)

    def _with_defaults(self, name: str, values: dict[str, Any]) -> dict[str, Any]:
        if name == "Transform":
            return _ORIGINS[self.size] | values
        if name != "Joint" or not self.is_turned:
            return dict(values)
        kind = values.get("type")
        axes = _USUAL_AXES[self.size].get(kind, {}) if isinstance(kind, str) else {}
        return values | {key: axis for key, axis in axes.items() if values.get(key) is None}

    def _moved(self, values: dict[str, Any], moves: Mapping[str, "_Move"]) -> dict[str, Any]:
        for key, value in values.items():
            if key in moves and value is not None:
                try:  # noqa: SIM105 (`suppress` would double the cost of a field)
                    values[key] = moves[key](self, value)
                except Invalid:
                    pass
        return values


def _numbers(value: Any, count: int) -> list[float]:
    if len(parts := value if type(value) in _PLAIN else to_list(value)) != count:
        raise Invalid(f"expected {count} numbers")
    return list(map(to_number, parts))


_Move = Callable[[Placement, Any], Any]
_NO_TURN = Quat()
_PLAIN = frozenset((list, tuple, Vec2, Vec3, Quat))
_ORIGINS: dict[int, dict[str, Any]] = {
    2: {"position": (0, 0), "rotation": 0},
    3: {"position": (0, 0, 0), "rotation": _NO_TURN},
}
_FOLLOWERS: dict[str, dict[str, _Move]] = {
    "Transform": {"position": Placement.point, "rotation": Placement.rotation},
    "Body": {
        **dict.fromkeys(("velocity", "force"), Placement.direction),
        **dict.fromkeys(("angular_velocity", "torque"), Placement.spin),
    },
    "Character": {"velocity": Placement.direction},
    "TileMap": {"parallax_origin": Placement.point},
    "Joint": {
        **dict.fromkeys(("anchor", "anchor_b"), Placement.point),
        **dict.fromkeys(("axis", "axle", "cone_axis"), Placement.direction),
    },
}
