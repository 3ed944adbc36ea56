"""Moves and turns the fields that are in the world's frame. A bad value stays as it is, for the edit to refuse."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from sparklight._core import Core
from sparklight._state.problems import Invalid, shown
from sparklight._state.quaternions import Quat
from sparklight._state.values import to_list, to_number
from sparklight._state.vectors import Vec2, Vec3
from sparklight.game.prefabs.contents import Components, Inner, split_path, with_courses

_X, _Y, _Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)
_INDICES = ("0", "1", "2")
_NEARLY_ONE = 1 - 1e-5  # It lets 1.57 pass for a quarter turn.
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

    def points(self, value: Any) -> Any:
        return [list(self.point(each)) for each in to_list(value)]

    def change_of_rotation(self, value: Any) -> Any:
        if self.size == 2 or not self.is_turned:
            return value
        *axis, real = _numbers(value, 4)
        return [*self.direction(axis), real]

    def applied(self, components: Components, is_root: bool) -> Components:
        if not self.is_given:
            return components
        placed, core = dict(components), self.core
        if "Transform" not in components and self._needs_transform(components, is_root):
            placed["Transform"] = {}
        for name, values in placed.items():
            if name in _FOLLOWERS and type(values) is dict and core.components.get(name) is core.built_in.get(name):
                placed[name] = self._moved(self._with_defaults(name, values), _FOLLOWERS[name])
        if "Tween" in placed or "Animation" in placed:
            return with_courses(core, placed, self._tween, self._track)
        return placed

    def _tween(self, row: dict[str, Any]) -> dict[str, Any]:
        if (course := self._course(row["path"])) is None:
            return row
        path, move, move_change = course
        moves = {"start": move, "to": move_change if row.get("relative") else move}
        return row | {"path": path} | {key: self._value(each, row[key]) for key, each in moves.items() if key in row}

    def _track(self, path: str, keys: Any) -> tuple[str, Any]:
        if type(keys) is not list or (course := self._course(path)) is None:
            return path, keys
        path, move, _ = course
        return path, [
            [key[0], self._value(move, key[1]), *key[2:]] if type(key) is list and len(key) > 1 else key for key in keys
        ]

    def _course(self, path: str) -> "tuple[str, _Move, _Move] | None":
        """If the path is to a pose in the instance: what it becomes, how its values move, and how its changes do."""
        entity, keys = split_path(path)
        is_inside = type(entity) is Inner or not path.startswith("/")
        if not is_inside or self.core.components["Transform"] is not self.core.transform:
            return None
        match keys:
            case ["Transform", "position"]:
                return path, Placement.point, Placement.direction
            case ["Transform", "rotation"]:
                return path, Placement.rotation, Placement.change_of_rotation
            case ["Transform", "position", index] if index in _INDICES[: self.size]:
                along = list(self.direction((_X, _Y, _Z)[int(index)][: self.size]))
                axis = max(range(self.size), key=lambda each: abs(along[each]))
                if abs(along[axis]) < _NEARLY_ONE:
                    cause = f"{shown(str(path))} is one coordinate, and the instance's rotation turns it off the axes"
                    raise Invalid(f"{cause}; animate Transform/position whole")
                scaled = partial(_coordinate, 1 if along[axis] > 0 else -1)
                return type(path)(f"{path[:-1]}{axis}"), partial(scaled, list(self.shift)[axis]), partial(scaled, 0)
        return None

    def _value(self, move: "_Move", value: Any) -> Any:
        """As JSON."""
        moved = self._moved({"value": value}, {"value": move})["value"]
        return list(moved) if type(moved) in _PLAIN else moved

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


def _coordinate(sign: int, shift: float, _: Placement, value: Any) -> float:
    return shift + sign * to_number(value)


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
    "CameraPath": {"points": Placement.points, "look_at": Placement.point},
    "Joint": {
        **dict.fromkeys(("anchor", "anchor_b"), Placement.point),
        **dict.fromkeys(("axis", "axle", "cone_axis"), Placement.direction),
    },
}
