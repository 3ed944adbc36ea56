"""What to say when there is no OpenGL."""

from sparklight.errors import SparklightError

_ADVICE = (
    'The "software" renderer needs none. On Debian and Ubuntu, '
    "`apt install libegl1 libegl-mesa0 libgl1-mesa-dri libopengl0 libgl1` gives OpenGL with or without a GPU"
)


def unavailable(reason: str) -> SparklightError:
    return SparklightError("E_RENDERER_UNAVAILABLE", f"there is no OpenGL 3.3 adapter: {reason}. {_ADVICE}")
