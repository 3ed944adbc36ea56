"""Takes a picture of a world."""

from collections.abc import Mapping
from typing import Protocol

from sparklight.render import arguments, software
from sparklight.render.camera import Camera, Perspective, choose_camera, choose_perspective
from sparklight.render.debug import DebugDrawing, revealing_camera
from sparklight.render.frame import Frame
from sparklight.render.shot import Drawing, Scenery, Shot
from sparklight.render.view import aim_at
from sparklight.world.drawing import Aim
from sparklight.world.scenery import CAMERA

_DEFAULT_VIEW = {key: CAMERA.fields[key].default for key in ("position", "target")}


class Drawable(Protocol):
    def drawing(self, aim: Aim | None = None, ui: bool = False) -> Drawing | Scenery: ...
    def debug_drawing(self) -> DebugDrawing: ...


def render_frame(
    world: Drawable,
    width: int,
    height: int,
    *,
    renderer: str = "software",
    camera: Mapping[str, object] | None = None,
    debug: bool = False,
    ui: bool = False,
) -> Frame:
    """Draws the world as it is now, and changes nothing in it.

    `camera` overrides any of the camera's fields. `debug` draws colliders, joints and contacts over the picture,
    and `ui` the scene's UI.
    """
    width, height = arguments.picture_size(width, height)
    if renderer not in ("software", "gl"):
        raise arguments.bad_value("renderer", '"software" or "gl"', renderer)
    if not hasattr(world, "drawing"):
        raise arguments.bad_value("world", "a World", world)
    for name, flag in (("debug", debug), ("ui", ui)):
        if not isinstance(flag, bool):
            raise arguments.bad_value(name, "True or False", flag)
    drawing = world.drawing(aim_at(width, height, camera), ui)
    shot = Shot(drawing, width, height, camera, world.debug_drawing() if debug else None)
    if renderer == "gl":
        from sparklight.render.gl import offscreen

        return offscreen.draw(shot)
    return software.draw(shot)


def render_evidence(world: Drawable, width: int, height: int) -> Frame:
    """A picture that explains a failure. With nothing to show, it is of the physics, wherever the bodies are."""
    drawing = world.drawing()
    own: Camera | Perspective
    if isinstance(drawing, Scenery):
        is_blind = drawing.camera["position"] == drawing.camera["target"]
        own = choose_perspective(drawing.camera, _DEFAULT_VIEW if is_blind else None)
        if drawing.instances:
            return render_frame(world, width, height, camera=own._asdict())
    elif drawing.sprites:
        return render_frame(world, width, height)
    else:
        own = choose_camera(drawing.camera, None)
    found = revealing_camera(world.debug_drawing(), own, width, height)
    fields = {"position": found[:2], "zoom": found.zoom} if isinstance(found, Camera) else found._asdict()
    return render_frame(world, width, height, camera=fields, debug=True)
