"""Draws a drawing with the OpenGL context that is current."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import cast

from OpenGL import GL
from OpenGL.error import Error, GLError

from sparklight._raster.canvas import MAX_SIDE
from sparklight.errors import SparklightError
from sparklight.render import arguments
from sparklight.render.camera import Perspective, flat_camera
from sparklight.render.debug import DebugDrawing
from sparklight.render.frame import Frame
from sparklight.render.gl.availability import unavailable
from sparklight.render.gl.d3.painter import MeshPainter
from sparklight.render.gl.flat import FlatPainter
from sparklight.render.gl.objects import Objects, check_framebuffer, check_size, limit
from sparklight.render.gl.plan import Plan
from sparklight.render.shot import Drawing, Scenery, Shot


class Renderer:
    """Make and use it with the same 3.3 core context current. It sets the state that it needs, and leaves it set."""

    def __init__(self) -> None:
        self.adapter = _adapter()
        self._objects, self._size = Objects(), (0, 0)
        self._last: Shot | None = None
        with _reporting():
            self._flat = FlatPainter(self._objects)
            # The viewport alone, with its top row first, as a Frame has it.
            self._picture, self._pixels = self._objects.new("Framebuffer"), self._objects.new("Renderbuffer")

    def draw(
        self,
        drawing: Drawing | Scenery,
        width: int,
        height: int,
        *,
        camera: Mapping[str, object] | None = None,
        debug: DebugDrawing | None = None,
        view: tuple[int, int] | None = None,
    ) -> list[str]:
        """Fills the bound framebuffer, which has this size and one sample a pixel. Returns the picture's warnings.

        `camera` overrides any of the camera's fields, `debug` is the world's `debug_drawing()`, and `view` is the
        logical size to assume if the drawing has none.
        """
        width = arguments.whole_number("width", width, 0, MAX_SIDE)
        height = arguments.whole_number("height", height, 0, MAX_SIDE)
        if not (width and height):
            return []
        shot, target = Shot(drawing, width, height, camera, debug, view), limit(GL.GL_DRAW_FRAMEBUFFER_BINDING)
        try:
            self._paint(Plan(shot))
        finally:
            GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, target)
        left, top, across, down, _ = shot.port
        with _reporting():
            if (across, down) != (width, height):
                GL.glClearBufferfv(GL.GL_COLOR, 0, (0, 0, 0, 1))
            GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self._picture)
            upright = left, height - top, left + across, height - top - down
            GL.glBlitFramebuffer(0, 0, across, down, *upright, GL.GL_COLOR_BUFFER_BIT, GL.GL_NEAREST)
            GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, target)
        return shot.warnings

    def read(self) -> Frame:
        """The last picture, with its black bars."""
        if (shot := self._last) is None:
            raise SparklightError("E_BAD_VALUE", "there is no picture to read, since none was drawn")
        frame, source = Frame(*self._size, flat_camera(shot.camera), 0), limit(GL.GL_READ_FRAMEBUFFER_BINDING)
        frame.warnings = shot.warnings
        with _reporting():
            GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self._picture)
            GL.glReadPixels(0, 0, *self._size, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, frame.pixels)
            GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, source)
        return frame._letterboxed(*shot.size)

    def close(self) -> None:
        """Frees what it holds in the context."""
        self._last = None
        self._objects.close()

    @cached_property
    def _meshes(self) -> MeshPainter:
        return MeshPainter(self._objects)

    def _paint(self, plan: Plan) -> None:
        shot, self._last = plan.shot, None
        with _reporting():
            for feature in (GL.GL_DITHER, GL.GL_SCISSOR_TEST, GL.GL_DEPTH_TEST, GL.GL_CULL_FACE):
                GL.glDisable(feature)
            GL.glDisable(GL.GL_POLYGON_OFFSET_FILL)
            GL.glColorMask(True, True, True, True)
            self._resize(shot.port.width, shot.port.height)
            if isinstance(shot.camera, Perspective):
                self._meshes.paint(shot, cast(Scenery, shot.drawing), shot.camera, self._picture)
            else:
                GL.glClearBufferfv(GL.GL_COLOR, 0, [*(code / 255 for code in shot.drawing.background.to_bytes(3)), 1])
            GL.glViewport(0, 0, *self._size)
            self._flat.paint(plan.patches, plan.flat_textures, *self._size)
        self._last = shot

    def _resize(self, width: int, height: int) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._picture)
        if (width, height) != self._size:
            check_size("the picture", width, height)
            self._size = 0, 0
            GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, self._pixels)
            GL.glRenderbufferStorage(GL.GL_RENDERBUFFER, GL.GL_RGBA8, width, height)
            GL.glFramebufferRenderbuffer(GL.GL_FRAMEBUFFER, GL.GL_COLOR_ATTACHMENT0, GL.GL_RENDERBUFFER, self._pixels)
            check_framebuffer()
            self._size = width, height


def _adapter() -> str:
    try:
        name, version = (GL.glGetString(key) for key in (GL.GL_RENDERER, GL.GL_VERSION))
    except Error:
        name = version = None
    if not (name and version):
        raise unavailable("no context is current")
    adapter = f"{name.decode(errors='replace')}, OpenGL {version.decode(errors='replace')}"
    if [int(number) for number in re.findall(rb"\d+", version)[:2]] < [3, 3]:
        raise unavailable(f"{adapter} is too old")
    return adapter


@contextmanager
def _reporting() -> Iterator[None]:
    try:
        yield
    except (GLError, MemoryError) as error:
        if isinstance(error, MemoryError) or error.err == GL.GL_OUT_OF_MEMORY:
            raise SparklightError("E_LIMIT", "the picture needs more memory than the OpenGL renderer has") from error
        call = getattr(error.baseOperation, "__name__", "a call")
        raise unavailable(f"its driver refuses {call}, with error {int(error.err):#x}") from error
