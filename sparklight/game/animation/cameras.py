"""Moves the camera, by the last active CameraPath in entity order, or else by the last active CameraFollow."""

import struct
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from sparklight._core import Core
from sparklight._state.component import Component
from sparklight._state.quaternions import Quat
from sparklight._state.values import json_value
from sparklight._state.vectors import Vec3
from sparklight.dmath import atan2, exp, hypot
from sparklight.game.animation._player import slots_with
from sparklight.game.animation.spline import Spline
from sparklight.game.view.layouts import DEFAULT_VIEW
from sparklight.game.view.size import view_of
from sparklight.world import _events
from sparklight.world._edits import set_field
from sparklight.world.dimensions import CAMERA_REGION

Values = dict[str, Any]

_UP = Vec3(0, 1, 0)
_NEARLY = 1 - 1e-9  # Of a path's length, which a sum of steps may just miss.


def move(core: Core) -> None:
    paths, follows = core.built_in["CameraPath"], core.built_in["CameraFollow"]
    for slot in reversed(slots_with(core, paths)):
        if paths.read_key(core, slot, 0, "active"):
            _fly(core, paths, slot)
            return
    for slot in reversed(slots_with(core, follows)):
        follow = follows.read(core, slot)
        if follow["active"] and (pose := _pose_of(core, follow["target"])):
            if core.dimensions == 2:
                _follow_in_plane(core, follow, pose)
            else:
                _write(core, follows, slot, heading=_follow_in_space(core, follow, pose))
            if follow["snap"]:
                _write(core, follows, slot, snap=False)
            return


def _pose_of(core: Core, entity: str | None) -> Values | None:
    return None if entity is None else core.built_in["Transform"].read(core, core.slot(entity))


def _write(core: Core, component: Component, slot: int, **values: Any) -> None:
    for key, value in values.items():
        set_field(core, component, slot, 0, component.codec.cells[key], value)


def _aim(core: Core, **points: Iterable[float]) -> None:
    limit = core.limit
    within = {key: [_clamped(part, -limit, limit) for part in point] for key, point in points.items()}
    if within.get("target") != within["position"]:  # No picture can be taken with both in one place.
        _write(core, core.singles[CAMERA_REGION], 0, **within)


def _clamped(number: float, low: float, high: float) -> float:
    return low if number < low else high if number > high else number


# Following


def _share(core: Core, follow: Values, key: str) -> float:
    """How much of its lag one step makes up."""
    return 1.0 if follow["snap"] or not follow[key] else 1 - exp(-min(core.dt / follow[key], 100))


def _follow_in_plane(core: Core, follow: Values, pose: Values) -> None:
    camera, share, bounds = core.singles[CAMERA_REGION].read(core), _share(core, follow, "smoothing"), follow["bounds"]
    view, position = (view_of(core) if bounds else None) or DEFAULT_VIEW, []
    for axis, now in enumerate(camera["position"]):
        centre = pose["position"][axis] + follow["offset"][axis]
        slack = 0 if follow["snap"] else follow["dead_zone"][axis] / 2
        wanted = _clamped(now, centre - slack, centre + slack)
        if bounds:
            reach, middle = view[axis] / 2 / camera["zoom"], (bounds[axis] + bounds[axis + 2]) / 2
            low, high = min(bounds[axis] + reach, middle), max(bounds[axis + 2] - reach, middle)
            now, wanted = _clamped(now, low, high), _clamped(wanted, low, high)
        position.append(wanted + (now - wanted) * (1 - share))
    _aim(core, position=position)


def _follow_in_space(core: Core, follow: Values, pose: Values) -> float:
    """Returns the new heading."""
    camera, share = core.singles[CAMERA_REGION].read(core), _share(core, follow, "smoothing")
    heading: float = _chased(core, follow, Quat(*pose["rotation"])) if follow["chase"] else follow["heading"]
    turn, origin, points = Quat.from_axis_angle(_UP, heading), Vec3(*pose["position"]), {}
    for key, offset in (("position", "offset"), ("target", "look_offset")):
        wanted = origin + turn.rotate(follow[offset])
        points[key] = wanted + (Vec3(*camera[key]) - wanted) * (1 - share)
    _aim(core, **points)
    return heading


def _chased(core: Core, follow: Values, rotation: Quat) -> float:
    """It goes by the level part of the line of sight, so that a tumbling target does not whirl the picture."""
    x, _, z = Vec3(*follow["offset"]) - Vec3(*follow["look_offset"])
    behind = Vec3(x, 0, z).normalized() if x or z else Vec3(0, 0, 1)
    now, wanted = Quat.from_axis_angle(_UP, follow["heading"]).rotate(behind), rotation.rotate(behind)
    sine, cosine = now.cross(wanted).y, now.dot(wanted)
    share = _share(core, follow, "turn_smoothing")
    if share < 1:
        share *= hypot(sine, cosine)
    return float(follow["heading"] + atan2(sine, cosine) * share)


# Flying


@lru_cache(maxsize=16)
def _spline(points: str, is_closed: bool) -> Spline:
    return Spline([Vec3(*[*point, 0][:3]) for point in json_value(points)], is_closed)


def _fly(core: Core, paths: Component, slot: int) -> None:
    path = paths.draft(core, slot)
    mode, spline = path["mode"], _spline(path["points"].text, path["mode"] == "loop")
    period = spline.length * (2 if mode == "ping_pong" else 1)
    distance = min(path["distance"] + path["speed"] * core.dt, 1e300)
    has_ended = distance >= period * _NEARLY
    if has_ended:
        distance = period if mode == "once" else max(distance, period) % period
    is_returning = distance > spline.length
    position, ahead = spline.at(period - distance if is_returning else distance)
    if core.dimensions == 2:
        _aim(core, position=(position.x, position.y))
    else:
        pose = _pose_of(core, path["target"])
        sight = pose["position"] if pose else path["look_at"]
        _aim(core, position=position, target=sight or position + ahead.normalized() * (-1 if is_returning else 1))
    _advance(core, paths, slot, distance, not (has_ended and mode == "once"))
    kind = "camera_path_end" if path["end_event"] is None and mode == "once" else path["end_event"]
    if has_ended and kind:
        _events.emit(core, kind, core.label_at(slot), {})


def _advance(core: Core, paths: Component, slot: int, distance: float, is_active: bool) -> None:
    """Straight into the row: an edit would check every point again."""
    row, offsets = bytearray(paths.copy_rows(slot)[0]), paths.codec.layout.offsets
    struct.pack_into("=d", row, offsets["distance"], distance)
    row[offsets["active"]] = is_active
    paths.commit([bytes(row)], slot)
