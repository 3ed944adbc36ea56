"""The rows of `_raster/d3/draw_list.pxd`, for NumPy and for vertex arrays."""

import numpy as np
from OpenGL import GL

from sparklight.render.gl.objects import Attribute

MODEL_BOX, PRIMITIVE_COUNT = 0, 4
UNLIT, CASTS_SHADOW = 1, 2
AMBIENT, DIRECTIONAL = 0, 1

VERTEX = np.dtype([("position", "f4", 3), ("normal", "f4", 3), ("uv", "f4", 2), ("end", "f4")])
INSTANCE = np.dtype(
    [
        ("position", "f4", 3),
        ("rotation", "f4", 4),
        ("local_position", "f4", 3),
        ("local_rotation", "f4", 4),
        ("scale", "f4", 3),
        ("stretch", "f4"),
        ("repeat", "f4", 2),
        ("model", "u4"),
        ("color", "u4"),
        ("texture", "i4"),
        ("flags", "u4"),
        ("entity", "u4"),
    ]
)
LIGHT = np.dtype(
    [
        ("kind", "u4"),
        ("color", "u4"),
        ("ground_color", "u4"),
        ("casts_shadow", "u4"),
        ("intensity", "f4"),
        ("range", "f4"),
        ("vector", "f4", 3),
    ]
)


def _in_a_run(*sizes: int) -> list[Attribute]:
    return [Attribute(size, GL.GL_FLOAT, 4 * sum(sizes[:index])) for index, size in enumerate(sizes)]


# In the order of the locations in mesh.vertex.glsl.
VERTEX_ATTRIBUTES = _in_a_run(3, 3, 3)
INSTANCE_ATTRIBUTES = [*_in_a_run(3, 4, 3, 4, 4, 2), Attribute(4, GL.GL_INT, 80)]
