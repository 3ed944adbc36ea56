"""Takes a picture of a world."""

from collections.abc import Mapping
from typing import Protocol

from sparklight._raster.canvas import MAX_SIDE
from sparklight.errors import SparklightError
from sparklight.render import arguments, software
from sparklight.render.camera import choose_camera
from sparklight.render.frame import Frame


class Drawable(Protocol):
    def drawing(self) -> software.Drawing: ...


def render_frame(
    world: Drawable, width: int, height: int, *, renderer: str = "software", camera: Mapping[str, object] | None = None
) -> Frame:
    """Draws the world as it is now, and changes nothing in it. `camera` overrides `position` or `zoom`."""
    width = arguments.whole_number("width", width, 1, MAX_SIDE)
    height = arguments.whole_number("height", height, 1, MAX_SIDE)
    if renderer == "gl":
        raise SparklightError("E_RENDERER_UNAVAILABLE", 'this build has no "gl" renderer; use "software"')
    if renderer != "software":
        raise arguments.bad_value("renderer", '"software" or "gl"', renderer)
    if not hasattr(world, "drawing"):
        raise arguments.bad_value("world", "a World", world)
    drawing = world.drawing()
    return software.draw(drawing, width, height, choose_camera(drawing.camera, camera))
