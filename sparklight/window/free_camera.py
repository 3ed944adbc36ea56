"""A camera that the developer flies. It is no part of the world's state."""

from collections.abc import Mapping
from typing import Any

from sparklight._state.quaternions import Quat
from sparklight._state.vectors import Vec2, Vec3
from sparklight.dmath import exp
from sparklight.game.controls.devices import Devices
from sparklight.game.controls.mapping import actions_of
from sparklight.game.view.lens import axes_of

_BINDINGS = {
    "across": {"positive": ["D", "Right"], "negative": ["A", "Left"]},
    "along": {"positive": ["W", "Up"], "negative": ["S", "Down"]},
    "rise": {"positive": ["E"], "negative": ["Q"]},
    "hurry": {"positive": ["LeftShift", "RightShift"]},
    "drag": {"positive": ["MouseLeft", "MouseRight", "MouseMiddle"]},
}
_PIXELS_A_SECOND = 400
_METERS_A_SECOND = 10
_RADIANS_A_PIXEL = 0.005
_HURRY = 4
_ZOOMS = 1e-4, 1e6
_STEEPEST = 0.999  # The sine of the pitch. Straight up has no right or left.


def flown(camera: Mapping[str, Any], devices: Devices, seconds: float, units_per_meter: float) -> dict[str, Any]:
    """The camera's fields after this input has acted for so long."""
    actions = actions_of(devices, _BINDINGS)
    seconds *= _HURRY if actions["hurry"] else 1
    push = Vec3(actions["across"], actions["along"], actions["rise"]) * seconds
    drag = Vec2(*devices.movement) * actions["drag"]
    if "zoom" in camera:
        return _panned(camera, push, drag, devices.wheel)
    return _steered(camera, (push * _METERS_A_SECOND + Vec3(0, devices.wheel, 0)) * units_per_meter, drag)


def _panned(camera: Mapping[str, Any], push: Vec3, drag: Vec2, wheel: float) -> dict[str, Any]:
    pixels = Vec2(push.x, push.y) * _PIXELS_A_SECOND + (-drag.x, drag.y)
    zoom = min(max(camera["zoom"] * exp(1.5 * push.z + 0.15 * wheel), _ZOOMS[0]), _ZOOMS[1])
    return {"position": list(pixels / camera["zoom"] + camera["position"]), "zoom": zoom}


def _steered(camera: Mapping[str, Any], push: Vec3, drag: Vec2) -> dict[str, Any]:
    eye, up = Vec3(*camera["position"]), Vec3(*camera["up"] if any(camera["up"]) else (0, 1, 0)).normalized()
    heading = Vec3(*camera["target"]) - eye
    if not heading.length():  # The game's camera shows nothing, which is when a free one is wanted.
        heading = Vec3(0, 0, -1)
    ahead, right, _ = axes_of(heading, up)
    eye += right * push.x + ahead * push.y + up * push.z
    pitched = Quat.from_axis_angle(right, -drag.y * _RADIANS_A_PIXEL).rotate(ahead)
    if abs(pitched.dot(up)) < max(_STEEPEST, abs(ahead.dot(up))) and pitched.cross(up).dot(right) > 0:
        ahead = pitched
    ahead = Quat.from_axis_angle(up, -drag.x * _RADIANS_A_PIXEL).rotate(ahead)
    return {**camera, "position": list(eye), "target": list(eye + ahead * heading.length()), "up": list(up)}
