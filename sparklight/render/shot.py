"""What every renderer does alike: frames a drawing, loads its textures, and decides which pixels flat things cover."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Protocol, cast, runtime_checkable

from sparklight._raster.canvas import Canvas
from sparklight._raster.d3.models import Model
from sparklight._raster.sprites import draw_sprites
from sparklight.files import resolve
from sparklight.render import debug
from sparklight.render.camera import Camera, Perspective, choose_camera, choose_perspective
from sparklight.render.textures import TEXTURES, Texture
from sparklight.render.view import fit, overlay_camera


class Surroundings(Protocol):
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


class Drawing(Surroundings, Protocol):
    """All that a renderer reads of a 2D world. `sprites` holds the `SpriteRow`s of `_raster/draw_list.pxd`."""

    @property
    def sprites(self) -> bytes: ...


@runtime_checkable
class Scenery(Surroundings, Protocol):
    """The same for a 3D world, with the rows of `_raster/d3/draw_list.pxd`."""

    @property
    def instances(self) -> bytes: ...
    @property
    def models(self) -> Sequence[Model]: ...
    @property
    def lights(self) -> bytes: ...
    @property
    def units_per_meter(self) -> float: ...


class Shot:
    """One picture of a drawing. `view` stands in for the drawing's own, if it has none."""

    def __init__(
        self,
        drawing: Drawing | Scenery,
        width: int,
        height: int,
        camera: Mapping[str, object] | None = None,
        physics: debug.DebugDrawing | None = None,
        view: tuple[int, int] | None = None,
    ) -> None:
        self.drawing, self._physics, self.size = drawing, physics, (width, height)
        self.port = fit(drawing.view or view, width, height)
        self.warnings = list(drawing.warnings)
        self.textures: dict[int, Texture | None] = {}
        self.camera: Camera | Perspective
        if isinstance(drawing, Scenery):
            self.camera = choose_perspective(drawing.camera, camera)
        else:
            x, y, zoom = choose_camera(drawing.camera, camera)
            self.camera = Camera(x, y, zoom * self.port.scale)

    def texture(self, index: int) -> Texture | None:
        if index not in self.textures:
            name = self.drawing.textures[index]
            path = resolve(self.drawing.assets, name)
            self.textures[index] = TEXTURES.load(path)
            if self.textures[index] is None:
                self.warnings.append(f"the texture {name!r} is missing, and is drawn white: there is no {path}")
        return self.textures[index]

    def paint_flat(self, canvas_for: Callable[[Camera], Canvas]) -> None:
        """Paints the sprites, then the physics, then the UI. `canvas_for` gives the viewport through a camera."""
        if isinstance(self.camera, Camera):
            self._paint_rows(canvas_for(self.camera), cast(Drawing, self.drawing).sprites)
        if self._physics is not None:
            debug.draw(self._physics, canvas_for, self.camera, self.port.width, self.port.height)
        if self.drawing.overlay:
            self._paint_rows(canvas_for(overlay_camera(self.drawing.view, self.port)), self.drawing.overlay)

    def _paint_rows(self, canvas: Canvas, sprites: bytes) -> None:
        names = self.drawing.textures
        for index, region in draw_sprites(canvas, sprites, len(names), self.texture).items():
            _, width, height = cast(Texture, self.textures[index])
            self.warnings.append(
                f"the region {region} sticks out of the texture {names[index]!r},"
                f" which is {width}x{height}; its edge texels are repeated"
            )
