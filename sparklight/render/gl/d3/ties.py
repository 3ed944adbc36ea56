"""Lets the later of two faces in one plane win, though a GPU rounds their depths differently."""

from collections.abc import Iterator
from contextlib import contextmanager

from OpenGL import GL

_SHARE = 2e-5  # Depths this close are a tie,
_PIXELS = 1 / 64  # and so are those that this much movement of a face would make equal.


@contextmanager
def leeway(sign: int) -> Iterator[float]:
    """What is drawn inside lies nearer or farther by as much as makes a tie. Give the value to `Lens.projection`."""
    GL.glEnable(GL.GL_POLYGON_OFFSET_FILL)
    GL.glPolygonOffset(sign * _PIXELS, 0)
    yield sign * _SHARE
    GL.glDisable(GL.GL_POLYGON_OFFSET_FILL)
