"""The buffers that hold four samples a pixel, in linear light."""

import numpy as np
from OpenGL import GL

from sparklight.render.gl.objects import Objects, Program, bind_texture, check_framebuffer, depth_framebuffer

SAMPLES = 4
MULTISAMPLE = GL.GL_TEXTURE_2D_MULTISAMPLE


class Samples:
    """A framebuffer with a depth, and perhaps a colour."""

    def __init__(self, objects: Objects, has_color: bool) -> None:
        self.framebuffer = objects.new("Framebuffer") if has_color else depth_framebuffer(objects)
        self.depth, self.size = objects.new("Texture"), (0, 0)
        self._parts = [(GL.GL_DEPTH_ATTACHMENT, GL.GL_DEPTH_COMPONENT32F, self.depth)]
        if has_color:
            self.color = objects.new("Texture")
            self._parts.append((GL.GL_COLOR_ATTACHMENT0, GL.GL_RGBA16F, self.color))

    def bind(self, size: tuple[int, int]) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.framebuffer)
        GL.glViewport(0, 0, *size)
        if size != self.size:
            self.size = 0, 0
            for attachment, kind, name in self._parts:
                bind_texture(0, name, MULTISAMPLE)
                GL.glTexImage2DMultisample(MULTISAMPLE, SAMPLES, kind, *size, True)
                GL.glFramebufferTexture2D(GL.GL_FRAMEBUFFER, attachment, MULTISAMPLE, name, 0)
            check_framebuffer()
            self.size = size


def sample_offsets() -> np.ndarray:
    """Of the bound framebuffer's samples, from a pixel's centre."""
    places = np.zeros((SAMPLES, 2), np.float32)
    for index in range(SAMPLES):
        GL.glGetMultisamplefv(GL.GL_SAMPLE_POSITION, index, places[index])
    return places - 0.5


class Resolver:
    """Averages each pixel's samples, and writes that in sRGB."""

    def __init__(self, objects: Objects) -> None:
        self._program, self._array = Program(objects, "cover.vertex", "resolve.fragment"), objects.new("VertexArray")

    def resolve(self, samples: Samples, target: int, tile: tuple[int, int, int, int]) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, target)
        GL.glViewport(*tile)
        for feature in (GL.GL_DEPTH_TEST, GL.GL_CULL_FACE, GL.GL_BLEND):
            GL.glDisable(feature)
        bind_texture(0, samples.color, MULTISAMPLE)
        self._program.use(samples=0, corner=tile[:2])
        GL.glBindVertexArray(self._array)
        GL.glDrawArrays(GL.GL_TRIANGLES, 0, 3)
