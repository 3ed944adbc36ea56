"""The part of a picture's work that needs no context."""

from sparklight._raster.patches import Patches
from sparklight.render.shot import Shot


class Plan:
    def __init__(self, shot: Shot) -> None:
        self.shot, self.patches = shot, Patches(shot.port.width, shot.port.height)
        shot.paint_flat(self.patches.canvas)
        self.flat_textures = [texture for texture in shot.textures.values() if texture is not None]
