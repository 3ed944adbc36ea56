"""Draws sprites, debug shapes and the UI, as the instances that `_raster/patches.pyx` lists."""

from collections.abc import Sequence
from itertools import pairwise

from OpenGL import GL

from sparklight._raster.patches import Patches
from sparklight.render.gl.atlas import Atlas
from sparklight.render.gl.objects import (
    Attribute,
    Objects,
    Program,
    bind_texture,
    check_size,
    enable,
    has_extension,
    point_at,
    switch,
)
from sparklight.render.textures import Texture

_PATCH_BYTES = 72
_PATCH = (
    Attribute(4, GL.GL_UNSIGNED_SHORT, 0),
    Attribute(4, GL.GL_UNSIGNED_SHORT, 8),
    Attribute(3, GL.GL_INT, 16),
    Attribute(4, GL.GL_FLOAT, 32),
    Attribute(4, GL.GL_FLOAT, 48),
)
_SPANS_A_ROW = 4096  # As in patch.fragment.glsl.


class FlatPainter:
    def __init__(self, objects: Objects) -> None:
        # Mesa's software driver blends too coarsely for layers of smoke, so the shader does it wherever it can.
        self._blends_itself = has_extension("GL_EXT_shader_framebuffer_fetch")
        blending = "blend_in_shader" if self._blends_itself else "blend_in_hardware"
        self._program, self._atlas = Program(objects, "patch.vertex", f"{blending} patch.fragment"), Atlas(objects)
        self._array, self._buffer, self._spans = objects.new("VertexArray"), objects.new("Buffer"), objects.texture()
        self._blank = objects.texture()
        GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, GL.GL_RGBA8, 1, 1, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, bytes(4))
        GL.glBindVertexArray(self._array)
        enable(range(len(_PATCH)), divisor=1)

    def paint(self, patches: Patches, textures: Sequence[Texture], width: int, height: int) -> None:
        batches = patches.locate(self._atlas.places(textures))
        if not (rows := patches.rows):
            return
        self._upload_spans(patches.spans)
        self._program.use(size=(width, height), page=0, spans=1, zero=0)
        switch(GL.GL_BLEND, not self._blends_itself)
        GL.glBlendFuncSeparate(GL.GL_SRC_ALPHA, GL.GL_ONE_MINUS_SRC_ALPHA, GL.GL_ZERO, GL.GL_ONE)
        GL.glBindVertexArray(self._array)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._buffer)
        GL.glBufferData(GL.GL_ARRAY_BUFFER, len(rows), rows, GL.GL_STREAM_DRAW)
        for (first, page), (end, _) in pairwise([*batches, (len(rows) // _PATCH_BYTES, -1)]):
            bind_texture(0, self._blank if page < 0 else page)
            point_at(_PATCH, 0, _PATCH_BYTES, first)
            GL.glDrawArraysInstanced(GL.GL_TRIANGLE_STRIP, 0, 4, end - first)

    def _upload_spans(self, spans: bytes) -> None:
        size = _SPANS_A_ROW, len(spans) // (4 * _SPANS_A_ROW) + 1
        check_size("the table of the sprites' outlines", *size)
        bind_texture(1, self._spans)
        padded = spans.ljust(4 * size[0] * size[1], b"\0")
        GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, GL.GL_RG16UI, *size, 0, GL.GL_RG_INTEGER, GL.GL_UNSIGNED_SHORT, padded)
