"""The OpenGL renderer. PyOpenGL loads at first use, since it cannot be imported on a machine with no OpenGL."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sparklight.render.gl.renderer import Renderer

__all__ = ["Renderer"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from sparklight.render.gl.availability import unavailable

    try:
        import OpenGL.GL  # noqa: F401
    except (ImportError, OSError, AttributeError) as error:  # The last is how PyOpenGL 3 finds that it has no library.
        raise unavailable(f"PyOpenGL cannot be loaded ({error})") from error
    from sparklight.render.gl.renderer import Renderer

    return Renderer
