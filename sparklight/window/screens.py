"""The two ways to fill a window with a drawing."""

from typing import TYPE_CHECKING, NamedTuple, Protocol

from sparklight.errors import SparklightError
from sparklight.render import render_frame
from sparklight.world.debug_drawing import DebugDrawing
from sparklight.world.drawing import Aim, Drawing, Scenery, Size

if TYPE_CHECKING:
    from sparklight.window.display import Display


class Picture(NamedTuple):
    """It stands in for a world in `render_frame`."""

    rows: Drawing | Scenery
    physics: DebugDrawing | None = None

    def drawing(self, aim: Aim | None = None, ui: bool = False) -> Drawing | Scenery:
        return self.rows

    def debug_drawing(self) -> DebugDrawing:
        assert self.physics is not None
        return self.physics


class Screen(Protocol):
    adapter: str

    def draw(self, picture: Picture, width: int, height: int) -> list[str]:
        """Returns its warnings."""


class GlScreen:
    def __init__(self) -> None:
        from sparklight.render.gl import Renderer

        self._renderer = Renderer()
        self.adapter: str = self._renderer.adapter

    def draw(self, picture: Picture, width: int, height: int) -> list[str]:
        return self._renderer.draw(picture.rows, width, height, debug=picture.physics)


class SoftwareScreen:
    """It needs only OpenGL 1.1, which every desktop has, to copy a frame."""

    adapter = "software"

    def draw(self, picture: Picture, width: int, height: int) -> list[str]:
        from OpenGL import GL

        frame = render_frame(picture, width, height, debug=picture.physics is not None, ui=True)
        GL.glViewport(0, 0, width, height)
        GL.glRasterPos2f(-1, -1)
        GL.glDrawPixels(width, height, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, frame.pixels[::-1].tobytes())
        return frame.warnings


def open_window(title: str, view: Size, size: Size | None, renderer: str | None) -> tuple["Display", Screen]:
    """With no renderer named, it is "gl" where the driver has OpenGL 3.3."""
    try:
        from sparklight.window.display import Display
    except ImportError as error:
        message = f"a window needs glfw, which does not load ({error}); run: pip install glfw PyOpenGL"
        raise SparklightError("E_RENDERER_UNAVAILABLE", message) from None
    try:
        display = Display(title, view, size, renderer != "software")
        try:
            return display, SoftwareScreen() if renderer == "software" else GlScreen()
        except BaseException:
            display.close()
            raise
    except SparklightError:
        if renderer is not None:
            raise
    return open_window(title, view, size, "software")
