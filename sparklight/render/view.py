"""Fits a game's logical view into a picture or a window."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sparklight.game.view.layouts import DEFAULT_VIEW
from sparklight.render.camera import Camera, choose_camera, choose_perspective
from sparklight.world.drawing import Aim, Sight, Size


class Viewport(NamedTuple):
    """The part of a picture between its black bars, from the top left, and its pixels for each logical one."""

    left: int
    top: int
    width: int
    height: int
    scale: float


def fit(view: Size | None, width: int, height: int) -> Viewport:
    if view is None:
        return Viewport(0, 0, width, height, 1)
    scale = min(width / view[0], height / view[1])
    across, down = (max(1, round(side * scale)) for side in view)
    return Viewport((width - across) // 2, (height - down) // 2, across, down, scale)


def overlay_camera(view: Size | None, port: Viewport) -> Camera:
    """What shows a drawing's `overlay` in the viewport."""
    across, down = view or DEFAULT_VIEW
    return Camera(across / 2, -down / 2, port.scale if view else min(port.width / across, port.height / down))


def aim_at(width: int, height: int, overrides: object = None) -> Aim:
    """For `World.drawing`: what a picture of this size shows, with these fields in place of the camera's own."""

    def aim(own: Mapping[str, Any], view: Size | None) -> Sight:
        port = fit(view, width, height)
        scale, size = overlay_camera(view, port).zoom, (port.width, port.height)
        if "zoom" not in own:
            return Sight(choose_perspective(own, overrides)._asdict(), None, scale, size)
        x, y, zoom = choose_camera(own, overrides)
        across, down = ((side / 2 + 1) / zoom for side in view or (width, height))
        return Sight({"position": [x, y], "zoom": zoom}, (x - across, y - down, x + across, y + down), scale, size)

    return aim
