"""Draws the sun's shadow maps."""

from typing import Any

import numpy as np
from OpenGL import GL

from sparklight.render.gl.d3.cascades import fit_cascades
from sparklight.render.gl.d3.cast import Cast
from sparklight.render.gl.d3.lens import Floats, Lens, axes_along
from sparklight.render.gl.d3.queues import SKIN_UNIT, Queue
from sparklight.render.gl.objects import Objects, Program, bind_texture, depth_framebuffer

MAPS_UNIT = 1
_ARRAY = GL.GL_TEXTURE_2D_ARRAY
_SIDES = (256, 512, 1024, 2048)
_TEXELS_A_PIXEL = 6


class Shadows:
    def __init__(self, objects: Objects) -> None:
        self._plain = Program(objects, "mesh.vertex", "depth.fragment")
        self._holed = Program(objects, "mesh.vertex", "surface skin holed_shadow.fragment")
        self._queue, self._framebuffer = Queue(objects), depth_framebuffer(objects)
        self._maps, self._shape = objects.texture(_ARRAY), (0, 0)
        self._reserve(1, 1)

    def draw(self, cast: Cast, lens: Lens, sunlight: Floats | None) -> dict[str, Any]:
        """Leaves the maps bound, and returns the uniforms of shadow.glsl."""
        bind_texture(MAPS_UNIT, self._maps, _ARRAY)
        receivers, casters = np.flatnonzero(cast.shows & cast.is_lit), np.flatnonzero(cast.casts)
        if sunlight is None or not (len(receivers) and len(casters)):
            return {"shadow_maps": MAPS_UNIT, "cascade_count": 0}
        axes, boxes = axes_along(sunlight, np.array([0.0, 1, 0])), cast.boxes(casters)
        side = next((side for side in _SIDES if side >= _TEXELS_A_PIXEL * lens.size.max()), _SIDES[-1])
        cascades = fit_cascades(lens, axes, cast.boxes(receivers), boxes, side)
        self._reserve(side, len(cascades))
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._framebuffer)
        GL.glViewport(0, 0, side, side)
        GL.glDepthFunc(GL.GL_LESS)
        GL.glEnable(GL.GL_DEPTH_CLAMP)  # What lies between the sun and a box is pressed onto it.
        low, high = boxes.along(axes)
        for layer, cascade in enumerate(cascades):
            GL.glFramebufferTextureLayer(GL.GL_FRAMEBUFFER, GL.GL_DEPTH_ATTACHMENT, self._maps, 0, layer)
            GL.glClearBufferfv(GL.GL_DEPTH, 0, (1,))
            within = (low < cascade.low + cascade.size).all(axis=1) & (high[:, :2] > cascade.low[:2]).all(axis=1)
            for program, has_holes in ((self._plain, False), (self._holed, True)):
                self._queue.fill_for_depth(cast, casters[within & (cast.has_holes[casters] == has_holes)])
                program.use(**lens.placing(axes), projection=cascade.projection(), skin=SKIN_UNIT)
                self._queue.draw(program)
        GL.glDisable(GL.GL_DEPTH_CLAMP)
        return {
            "shadow_maps": MAPS_UNIT,
            "cascade_count": len(cascades),
            "cascade_lows": [[*cascade.low, cascade.end] for cascade in cascades],
            "cascade_sizes": [cascade.size for cascade in cascades],
            "map_side": float(side),
            "sun_axes": axes @ lens.axes.T,
        }

    def _reserve(self, side: int, count: int) -> None:
        if count and (side != self._shape[0] or count > self._shape[1]):
            self._shape, size = (0, 0), (side, side, count)
            GL.glTexImage3D(_ARRAY, 0, GL.GL_DEPTH_COMPONENT32F, *size, 0, GL.GL_DEPTH_COMPONENT, GL.GL_FLOAT, None)
            self._shape = side, count
