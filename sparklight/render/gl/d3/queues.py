"""Puts instances in batches, and draws those."""

from itertools import pairwise

import numpy as np
from OpenGL import GL

from sparklight.render.gl.d3.assets import Mesh, Skin
from sparklight.render.gl.d3.cast import Cast
from sparklight.render.gl.d3.lens import Indices
from sparklight.render.gl.d3.rows import INSTANCE, INSTANCE_ATTRIBUTES, VERTEX_ATTRIBUTES
from sparklight.render.gl.objects import Objects, Program, bind_texture, point_at, switch

SKIN_UNIT = 0
_MOST_BATCHES = 256  # Each costs tens of microseconds in Python.


class Queue:
    """Instances in a buffer of their own. A batch is a run of them with one mesh, one skin and the same sides."""

    def __init__(self, objects: Objects) -> None:
        self._buffer = objects.new("Buffer")
        self._batches: list[tuple[int, int, Mesh, Skin | None, bool]] = []

    def __bool__(self) -> bool:
        return bool(self._batches)

    def fill_for_depth(self, cast: Cast, chosen: Indices) -> None:
        """Neither their order matters, nor a skin without holes."""
        keys = _keys(cast, chosen, cast.skin[chosen] * cast.has_holes[chosen])
        self._fill(cast, chosen, keys, np.argsort(keys, kind="stable"))

    def fill_in_order(self, cast: Cast, chosen: Indices) -> None:
        keys = _keys(cast, chosen, cast.skin[chosen])
        self._fill(cast, chosen, keys, _nearly_in_order(keys, cast.radii[chosen]))

    def draw(self, program: Program) -> None:
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._buffer)
        for first, count, mesh, skin, shows_backs in self._batches:
            switch(GL.GL_CULL_FACE, not shows_backs)
            program.set(is_smooth=mesh.is_smooth, has_skin=skin is not None)
            if skin:
                bind_texture(SKIN_UNIT, skin.name)
                program.set(skin_extent=skin.extent, mesh_wraps=mesh.wraps)
            GL.glBindVertexArray(mesh.array)
            point_at(INSTANCE_ATTRIBUTES, len(VERTEX_ATTRIBUTES), INSTANCE.itemsize, first)
            GL.glDrawElementsInstanced(GL.GL_TRIANGLES, mesh.triangles.size, GL.GL_UNSIGNED_INT, None, count)

    def _fill(self, cast: Cast, chosen: Indices, keys: Indices, order: Indices) -> None:
        keys, self._batches = keys[order], []
        if not len(keys):
            return
        for first, end in pairwise([0, *(np.flatnonzero(np.diff(keys)) + 1).tolist(), len(keys)]):
            skin, mesh = divmod(int(keys[first]) >> 1, len(cast.meshes))
            self._batches.append((first, end - first, cast.meshes[mesh], cast.skins[skin], bool(keys[first] & 1)))
        rows = cast.rows.view(np.uint8).reshape(-1, INSTANCE.itemsize).take(chosen[order], axis=0)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._buffer)
        GL.glBufferData(GL.GL_ARRAY_BUFFER, rows.nbytes, rows, GL.GL_STREAM_DRAW)


def _keys(cast: Cast, chosen: Indices, skins: Indices) -> Indices:
    return (skins * len(cast.meshes) + cast.mesh[chosen]) * 2 + cast.shows_backs[chosen]


def _nearly_in_order(keys: Indices, radii: np.ndarray) -> Indices:
    """Where the order would take too many batches, it is kept only between fences: the largest, and some at steps."""
    if np.count_nonzero(np.diff(keys)) < _MOST_BATCHES:
        return np.arange(len(keys))
    count = max(_MOST_BATCHES // (2 * len(np.unique(keys))), 8)
    fences = np.zeros(len(keys), bool)
    fences[np.argpartition(-radii, count)[:count]] = fences[:: len(keys) // count] = True
    return np.lexsort((keys, 2 * np.cumsum(fences) - fences))
