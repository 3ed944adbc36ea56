"""The software renderer, which gives the same bytes on every machine."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol

from sparklight._raster.sprites import draw_sprites
from sparklight.files import resolve
from sparklight.render.camera import Camera
from sparklight.render.frame import Frame
from sparklight.render.textures import TEXTURES, Texture


class Drawing(Protocol):
    """All that a renderer reads of a world. `sprites` holds the `SpriteRow`s of `_raster/draw_list.pxd`."""

    @property
    def sprites(self) -> bytes: ...
    @property
    def textures(self) -> Sequence[str]: ...
    @property
    def assets(self) -> Path: ...
    @property
    def background(self) -> int: ...
    @property
    def camera(self) -> Mapping[str, object]: ...


def draw(drawing: Drawing, width: int, height: int, camera: Camera) -> Frame:
    frame = Frame(width, height, camera, drawing.background)
    names, loaded = drawing.textures, {}

    def load_texture(index: int) -> Texture | None:
        path = resolve(drawing.assets, names[index])
        if texture := TEXTURES.load(path):
            loaded[index] = texture
        else:
            frame.warnings.append(f"the texture {names[index]!r} is missing, and is drawn white: there is no {path}")
        return texture

    for index, region in draw_sprites(frame._canvas(), drawing.sprites, len(names), load_texture).items():
        frame.warnings.append(
            f"the region {region} sticks out of the texture {names[index]!r},"
            f" which is {loaded[index].width}x{loaded[index].height}; its edge texels are repeated"
        )
    return frame
