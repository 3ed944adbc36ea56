"""Blends what is not opaque, from back to front."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
from OpenGL import GL

from sparklight.errors import SparklightError
from sparklight.render.gl.d3.cast import Cast
from sparklight.render.gl.d3.lens import Indices
from sparklight.render.gl.d3.queues import Queue
from sparklight.render.gl.d3.samples import MULTISAMPLE, Samples
from sparklight.render.gl.d3.ties import leeway
from sparklight.render.gl.objects import Objects, Program, bind_texture

SHADING = "skin shadow shade.fragment"
_BEHIND_UNIT, _FRONT_UNIT = 3, 4
_MOST_PEELED = 256  # Instances. More are a cloud of particles, whose layers would each cost a pass.
_MOST_LAYERS = 16

Use = Callable[[Program, float], None]  # Makes a program current, with the picture's uniforms and a leeway.


class Translucency:
    """Shapes that lie apart are sorted. Those that may cut through each other are peeled, a layer at a time."""

    def __init__(self, objects: Objects, shading: Program) -> None:
        self._shading, self._sorted, self._by_entity = shading, Queue(objects), Queue(objects)
        self._layers, self._query = [Samples(objects, has_color=False) for _ in range(2)], objects.new("Query")
        self._peeling: tuple[Program, Program] | None = None
        with suppress(SparklightError):  # A driver without the extension refuses these, and only sorts.
            self._peeling = (
                Program(objects, "mesh.vertex", "sample_masks surface layer peel.fragment"),
                Program(objects, "mesh.vertex", f"sample_masks surface layer {SHADING}"),
            )

    def arrange(self, cast: Cast) -> None:
        chosen = np.flatnonzero(cast.shows & (cast.is_faded | cast.has_holes))
        are_few = len(chosen) <= _MOST_PEELED
        lie_apart = are_few and not _may_cross(cast, chosen)
        # Spheres that lie apart are in the order of the lengths of their tangents from the eye.
        farness = cast.distances[chosen] ** 2 - lie_apart * cast.radii[chosen] ** 2
        self._sorted.fill_in_order(cast, chosen[np.argsort(-farness, kind="stable")])
        self._by_entity.fill_in_order(cast, chosen if are_few and not lie_apart else chosen[:0])

    def draw(self, target: Samples, use: Use) -> None:
        """The target is bound, and has the depths of what is opaque."""
        GL.glEnable(GL.GL_BLEND)
        GL.glBlendFunc(GL.GL_SRC_ALPHA, GL.GL_ONE_MINUS_SRC_ALPHA)
        if self._peeling and self._by_entity:
            self._peel(target, use, *self._peeling)
        elif self._sorted:
            use(self._shading, 0)
            self._sorted.draw(self._shading)

    def _peel(self, target: Samples, use: Use, finding: Program, shading: Program) -> None:
        behind, front = self._layers
        front.bind(target.size)
        behind.bind(target.size)
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, target.framebuffer)
        GL.glBlitFramebuffer(0, 0, *target.size, 0, 0, *target.size, GL.GL_DEPTH_BUFFER_BIT, GL.GL_NEAREST)
        use(shading, 0)
        shading.set(behind=_BEHIND_UNIT, front=_FRONT_UNIT)
        for layers_left in reversed(range(_MOST_LAYERS)):
            bind_texture(_BEHIND_UNIT, behind.depth, MULTISAMPLE)
            front.bind(target.size)
            GL.glDepthMask(True)
            GL.glClearBufferfv(GL.GL_DEPTH, 0, (1,))
            if layers_left and not self._find_farthest(use, finding):  # The last layer takes all that is left.
                return
            target.bind(target.size)
            GL.glDepthMask(False)
            GL.glDepthFunc(GL.GL_GEQUAL)
            bind_texture(_FRONT_UNIT, front.depth, MULTISAMPLE)
            shading.use()
            (self._by_entity if layers_left else self._sorted).draw(shading)
            behind, front = front, behind

    def _find_farthest(self, use: Use, finding: Program) -> bool:
        """Writes where the next layer ends. False if there is none."""
        GL.glDepthFunc(GL.GL_LESS)
        with leeway(1) as nearer:
            use(finding, nearer)
            finding.set(behind=_BEHIND_UNIT)
            GL.glBeginQuery(GL.GL_ANY_SAMPLES_PASSED, self._query)
            self._by_entity.draw(finding)
            GL.glEndQuery(GL.GL_ANY_SAMPLES_PASSED)
        return bool(GL.glGetQueryObjectuiv(self._query, GL.GL_QUERY_RESULT))


def _may_cross(cast: Cast, chosen: Indices) -> bool:
    """Whether one of them can cover itself, or the spheres around two of them meet."""
    meshes = [cast.meshes[index] for index in cast.mesh[chosen]]
    if any(not mesh.is_convex and len(mesh.triangles) > 2 for mesh in meshes):
        return True
    centres, radii = cast.centres[chosen], cast.radii[chosen]
    return bool(np.triu(np.linalg.norm(centres[:, None] - centres, axis=2) < radii[:, None] + radii, 1).any())
