"""The software renderer, which gives the same bytes on every machine."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol, runtime_checkable

from sparklight._raster.d3.meshes import draw_meshes
from sparklight._raster.d3.mipmaps import Mipmaps
from sparklight._raster.d3.models import Model
from sparklight._raster.sprites import draw_sprites
from sparklight.files import resolve
from sparklight.render.camera import Camera, Perspective
from sparklight.render.frame import Frame, kernel
from sparklight.render.textures import TEXTURES, Texture


class _Surroundings(Protocol):
    @property
    def textures(self) -> Sequence[str]: ...
    @property
    def assets(self) -> Path: ...
    @property
    def background(self) -> int: ...
    @property
    def camera(self) -> Mapping[str, object]: ...
    @property
    def view(self) -> tuple[int, int] | None: ...
    @property
    def overlay(self) -> bytes: ...
    @property
    def warnings(self) -> Sequence[str]: ...


class Drawing(_Surroundings, Protocol):
    """All that a renderer reads of a 2D world. `sprites` holds the `SpriteRow`s of `_raster/draw_list.pxd`."""

    @property
    def sprites(self) -> bytes: ...


@runtime_checkable
class Scenery(_Surroundings, Protocol):
    """The same for a 3D world, with the rows of `_raster/d3/draw_list.pxd`."""

    @property
    def instances(self) -> bytes: ...
    @property
    def models(self) -> Sequence[Model]: ...
    @property
    def lights(self) -> bytes: ...
    @property
    def units_per_meter(self) -> float: ...


def draw(drawing: Drawing, width: int, height: int, camera: Camera) -> Frame:
    frame = Frame(width, height, camera, drawing.background)
    frame.warnings.extend(drawing.warnings)
    draw_rows(drawing, drawing.sprites, frame, camera)
    return frame


def draw_rows(drawing: _Surroundings, sprites: bytes, frame: Frame, camera: Camera) -> None:
    names, loaded = drawing.textures, {}

    def load_texture(index: int) -> Texture | None:
        if texture := _load(drawing, index, frame):
            loaded[index] = texture
        return texture

    for index, region in draw_sprites(frame._canvas(camera), sprites, len(names), load_texture).items():
        frame.warnings.append(
            f"the region {region} sticks out of the texture {names[index]!r},"
            f" which is {loaded[index].width}x{loaded[index].height}; its edge texels are repeated"
        )


def draw_scenery(scenery: Scenery, width: int, height: int, camera: Perspective) -> Frame:
    frame = Frame(width, height, Camera(0, 0, 1), scenery.background)
    frame.warnings.extend(scenery.warnings)

    def load_mipmaps(index: int) -> Mipmaps | None:
        texture = _load(scenery, index, frame)
        return None if texture is None else texture.mipmaps

    draw_meshes(frame._canvas(), scenery, camera, load_mipmaps, kernel("d3.blocks").DRAW_BLOCK)
    return frame


def _load(drawing: _Surroundings, index: int, frame: Frame) -> Texture | None:
    name = drawing.textures[index]
    path = resolve(drawing.assets, name)
    texture = TEXTURES.load(path)
    if texture is None:
        frame.warnings.append(f"the texture {name!r} is missing, and is drawn white: there is no {path}")
    return texture
