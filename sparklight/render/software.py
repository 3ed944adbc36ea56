"""The software renderer, which gives the same bytes on every machine."""

from sparklight._raster.d3.meshes import draw_meshes
from sparklight._raster.d3.mipmaps import Mipmaps
from sparklight.render.camera import Perspective, flat_camera
from sparklight.render.frame import Frame, kernel
from sparklight.render.shot import Shot


def draw(shot: Shot) -> Frame:
    frame = Frame(shot.port.width, shot.port.height, flat_camera(shot.camera), shot.drawing.background)
    frame.warnings = shot.warnings

    def load_mipmaps(index: int) -> Mipmaps | None:
        texture = shot.texture(index)
        return None if texture is None else texture.mipmaps

    if isinstance(shot.camera, Perspective):
        draw_meshes(frame._canvas(), shot.drawing, shot.camera, load_mipmaps, kernel("d3.blocks").DRAW_BLOCK)
    shot.paint_flat(frame._canvas)
    return frame._letterboxed(*shot.size)
