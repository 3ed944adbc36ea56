"""Models and textures, uploaded once."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

import numpy as np
from OpenGL import GL

from sparklight._raster.d3.models import Model
from sparklight.render.gl.d3.lens import Floats
from sparklight.render.gl.d3.rows import INSTANCE_ATTRIBUTES, VERTEX, VERTEX_ATTRIBUTES
from sparklight.render.gl.objects import Objects, check_size, enable, point_at
from sparklight.render.textures import Texture

_BUDGET_BYTES = 256 * 2**20
_BYTES_AN_ENTRY = 16 * 2**10  # A driver rounds its allocations up.


class Asset:
    size: int
    parts: list[tuple[str, int]]


class Mesh(Asset):
    def __init__(self, objects: Objects, model: Model) -> None:
        vertices, faces = np.frombuffer(model.vertices, VERTEX), np.frombuffer(model.faces, np.uint32).reshape(-1, 4)
        halves = faces[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
        self._vertices, self.triangles = vertices, halves[halves[:, 1] != halves[:, 2]]
        self.is_convex, self.is_smooth = model.is_convex, model.is_smooth
        self.reach = abs(vertices["position"]).max(axis=0, initial=0)
        self.radius = np.linalg.norm(vertices["position"], axis=1).max(initial=0)
        self.wraps = ((vertices["uv"] < 0) | (vertices["uv"] > 1)).any(axis=0)
        self.size = vertices.nbytes + self.triangles.nbytes

        self.parts = [(kind, objects.new(kind)) for kind in ("VertexArray", "Buffer", "Buffer")]
        self.array, vertex_buffer, index_buffer = (name for _, name in self.parts)
        GL.glBindVertexArray(self.array)
        for target, name, data in (
            (GL.GL_ARRAY_BUFFER, vertex_buffer, model.vertices),
            (GL.GL_ELEMENT_ARRAY_BUFFER, index_buffer, self.triangles.tobytes()),
        ):
            GL.glBindBuffer(target, name)
            GL.glBufferData(target, len(data), data, GL.GL_STATIC_DRAW)
        point_at(VERTEX_ATTRIBUTES, 0, VERTEX.itemsize)
        enable(range(len(VERTEX_ATTRIBUTES)), divisor=0)
        enable(range(len(VERTEX_ATTRIBUTES), len(VERTEX_ATTRIBUTES) + len(INSTANCE_ATTRIBUTES)), divisor=1)

    def surrounds(self, point: Floats, scale: Floats, stretch: float) -> bool:
        """For a convex one."""
        corners = self._vertices["position"] * scale - point
        corners[:, 1] += self._vertices["end"] * stretch
        return bool((np.linalg.det(corners[self.triangles]) >= 0).all())


class Skin(Asset):
    """It holds the squares of the codes, times alpha. Those are what the software renderer mixes."""

    def __init__(self, objects: Objects, texture: Texture) -> None:
        check_size("a texture", texture.width, texture.height)
        self.name, self.size = objects.texture(filtering=GL.GL_LINEAR), 3 * len(texture.rgba)
        self.parts, self.has_clear_texels = [("Texture", self.name)], texture.mipmaps.has_clear_texels
        levels = texture.mipmaps.levels
        self.extent = texture.width, texture.height, len(levels) - 1
        GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR_MIPMAP_NEAREST)
        for level, (rgba, width, height) in enumerate(levels):
            texels = np.frombuffer(rgba, np.uint8).reshape(-1, 4).astype(np.float32)
            texels[:, 3] /= 255
            texels[:, :3] *= texels[:, :3] * texels[:, 3:]
            GL.glTexImage2D(GL.GL_TEXTURE_2D, level, GL.GL_RGBA16F, width, height, 0, GL.GL_RGBA, GL.GL_FLOAT, texels)


_Asset = TypeVar("_Asset", bound=Asset)


class Cache(Generic[_Asset]):
    """By identity: neither a model nor a decoded texture ever changes, and an edit makes a new one."""

    def __init__(self, objects: Objects, upload: Callable[[Objects, Any], _Asset]) -> None:
        self._objects, self._upload = objects, upload
        self._entries: dict[int, tuple[object, _Asset]] = {}
        self._used: set[int] = set()
        self._size = 0

    def get(self, source: object) -> _Asset:
        if id(source) not in self._entries:
            asset = self._upload(self._objects, source)
            self._entries[id(source)] = source, asset
            self._size += asset.size + _BYTES_AN_ENTRY
        self._used.add(id(source))
        return self._entries[id(source)][1]

    def sweep(self) -> None:
        """Past its budget, it frees what has not been asked for since the last sweep."""
        for key in self._entries.keys() - self._used if self._size > _BUDGET_BYTES else ():
            asset = self._entries.pop(key)[1]
            self._size -= asset.size + _BYTES_AN_ENTRY
            for part in asset.parts:
                self._objects.free(*part)
        self._used.clear()
