"""Draws a 3D world: the shadow maps, then depths, what is opaque, and what is not."""

from itertools import product
from typing import Any

import numpy as np
from OpenGL import GL

from sparklight.render.camera import Perspective
from sparklight.render.gl.d3.assets import Cache, Mesh, Skin
from sparklight.render.gl.d3.cast import Cast
from sparklight.render.gl.d3.lens import Lens
from sparklight.render.gl.d3.lights import Lights, linear_color
from sparklight.render.gl.d3.queues import SKIN_UNIT, Queue
from sparklight.render.gl.d3.samples import Resolver, Samples, sample_offsets
from sparklight.render.gl.d3.shadows import Shadows
from sparklight.render.gl.d3.ties import leeway
from sparklight.render.gl.d3.translucency import SHADING, Translucency
from sparklight.render.gl.objects import Objects, Program, bind_texture, check_size, has_extension
from sparklight.render.shot import Scenery, Shot

_LAMPS_UNIT = 2
_TILE_SIDE = 4096  # A larger picture is drawn in parts, since a pixel's samples take up to 80 bytes.


class MeshPainter:
    def __init__(self, objects: Objects) -> None:
        self._meshes, self._skins = Cache(objects, Mesh), Cache(objects, Skin)
        self._depth = Program(objects, "mesh.vertex", "depth.fragment")
        self._holed_depth = Program(objects, "mesh.vertex", "surface skin holed_depth.fragment")
        self._shading = Program(objects, "mesh.vertex", f"surface {SHADING}")
        self._solid, self._holed, self._opaque = Queue(objects), Queue(objects), Queue(objects)
        self._shadows, self._translucency = Shadows(objects), Translucency(objects, self._shading)
        self._samples, self._resolver = Samples(objects, has_color=True), Resolver(objects)
        self._lamps = objects.texture()
        self._has_fine_depth = has_extension("GL_ARB_clip_control")

    def paint(self, shot: Shot, scenery: Scenery, camera: Perspective, target: int) -> None:
        """Fills the framebuffer `target`, and leaves it bound."""
        width, height = shot.port.width, shot.port.height
        lens = Lens(camera, width, height, scenery.units_per_meter, self._has_fine_depth)
        GL.glFrontFace(GL.GL_CW)  # Rows go down, so the picture is mirrored.
        with np.errstate(all="ignore"):  # An instance that is not finite fails every test, and is left out.
            cast = Cast(scenery, lens, self._meshes.get, lambda index: self._skin(shot, index))
            self._meshes.sweep()
            self._skins.sweep()
            self._arrange(cast)
            uniforms = self._light(cast, lens, Lights(scenery.lights, lens))
        size = min(width, _TILE_SIDE), min(height, _TILE_SIDE)
        for corner in product(range(0, width, _TILE_SIDE), range(0, height, _TILE_SIDE)):
            self._samples.bind(size)
            GL.glClearBufferfv(GL.GL_COLOR, 0, (*linear_color(scenery.background), 1))
            self._set_depth_range(GL.GL_ZERO_TO_ONE)
            try:
                self._draw_tile(lens, (*corner, *size), uniforms)
            finally:
                self._set_depth_range(GL.GL_NEGATIVE_ONE_TO_ONE)
            self._resolver.resolve(self._samples, target, (*corner, *size))

    def _skin(self, shot: Shot, index: int) -> Skin | None:
        texture = shot.texture(index)
        return None if texture is None else self._skins.get(texture)

    def _arrange(self, cast: Cast) -> None:
        unfaded = cast.shows & ~cast.is_faded
        opaque = np.flatnonzero(unfaded & ~cast.has_holes)
        self._solid.fill_for_depth(cast, opaque)
        self._holed.fill_for_depth(cast, np.flatnonzero(unfaded & cast.has_holes))
        self._opaque.fill_in_order(cast, opaque)
        self._translucency.arrange(cast)

    def _light(self, cast: Cast, lens: Lens, lights: Lights) -> dict[str, Any]:
        size = 2, len(lights.lamps)
        check_size("the table of lights", *size)
        bind_texture(_LAMPS_UNIT, self._lamps)
        GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, GL.GL_RGBA32F, *size, 0, GL.GL_RGBA, GL.GL_FLOAT, lights.lamps)
        _write_depths()
        return lights.uniforms | self._shadows.draw(cast, lens, lights.sunlight) | {"lamps": _LAMPS_UNIT}

    def _set_depth_range(self, mode: int) -> None:
        """From 0 to 1, a float's precision is even at every distance."""
        if self._has_fine_depth:
            GL.glClipControl(GL.GL_LOWER_LEFT, mode)

    def _draw_tile(self, lens: Lens, tile: tuple[int, int, int, int], uniforms: dict[str, Any]) -> None:
        uniforms = uniforms | lens.placing(lens.axes) | {"skin": SKIN_UNIT, "sample_offsets": sample_offsets()}
        uniforms |= {"near": lens.near, "focal": lens.focal, "centre": lens.centre - tile[:2]}

        def use(program: Program, nearer: float) -> None:
            program.use(**uniforms, projection=lens.projection(tile, nearer))

        _write_depths()
        GL.glClearBufferfv(GL.GL_DEPTH, 0, (0,))
        GL.glDepthFunc(GL.GL_GEQUAL)
        GL.glColorMask(False, False, False, False)
        with leeway(-1) as nearer:
            for queue, program in ((self._solid, self._depth), (self._holed, self._holed_depth)):
                use(program, nearer)
                queue.draw(program)
        GL.glColorMask(True, True, True, True)
        GL.glDepthMask(False)
        use(self._shading, 0)
        self._opaque.draw(self._shading)
        self._translucency.draw(self._samples, use)


def _write_depths() -> None:
    GL.glDisable(GL.GL_BLEND)
    GL.glEnable(GL.GL_DEPTH_TEST)
    GL.glDepthMask(True)
