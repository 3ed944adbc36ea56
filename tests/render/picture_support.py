"""Draw lists written by hand, and a slow renderer that follows the documented rules pixel by pixel."""

import struct
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from sparklight.errors import SparklightError
from sparklight.render import render_frame

BACKGROUND = (16, 32, 48)


@dataclass
class Sprite:
    position: tuple = (0, 0)
    size: tuple = (1, 1)
    rotation: float = 0
    offset: tuple = (0, 0)
    color: int = 0xFFFFFFFF
    layer: int = 0
    texture: int = -1
    region: tuple = (0, 0, 0, 0)
    circle: bool = False
    flip_x: bool = False
    flip_y: bool = False
    linear: bool = False
    transposed: bool = False

    def geometry(self):
        return np.float32([*self.position, self.rotation, *self.size, *self.offset]).tolist()

    def row(self):
        flags = self.circle | self.flip_x << 1 | self.flip_y << 2 | self.linear << 3 | self.transposed << 4
        return struct.pack("7fI6i2I", *self.geometry(), self.color, self.layer, self.texture, *self.region, flags, 0)


def stand_in(sprites=(), textures=(), assets=Path(), position=(0, 0), zoom=1):
    """A world as a renderer sees it. `sprites` may be bytes, to hold rows that no real world would give."""
    drawing = SimpleNamespace(
        sprites=sprites if isinstance(sprites, bytes) else b"".join(sprite.row() for sprite in sprites),
        textures=list(textures),
        assets=assets,
        background=int.from_bytes(bytes(BACKGROUND)),
        camera={"position": list(position), "zoom": zoom},
        view=None,
        overlay=b"",
        warnings=[],
    )
    return SimpleNamespace(drawing=lambda *_: drawing)


def render(sprites=(), size=(8, 8), **world):
    return render_frame(stand_in(sprites, **world), *size)


def covered(frame):
    return (frame.pixels[..., :3] != BACKGROUND).any(axis=-1)


def save_textures(folder, *arrays):
    """Gives the arguments that let `render` find them."""
    names = [f"texture{index}.png" for index in range(len(arrays))]
    for name, array in zip(names, arrays, strict=True):
        Image.fromarray(np.uint8(array)).save(folder / name)
    return {"textures": names, "assets": folder}


def refused(code, match=""):
    return pytest.raises(SparklightError, match=f"^{code}: .*{match}")


def blend(source, alpha, below):
    return np.rint((np.asarray(source) * alpha + np.asarray(below) * (255 - alpha)) / 255)


def reference(sprites, size, textures=(), position=(0, 0), zoom=1, nudge=(0, 0)):
    """The RGB picture, from samples `nudge` pixels away from the centres."""
    rows, columns = np.mgrid[: size[1], : size[0]] + 0.5
    points = complex(*position) + (columns + nudge[0] - size[0] / 2 + 1j * (size[1] / 2 - rows - nudge[1])) / zoom
    image = np.full((size[1], size[0], 3), BACKGROUND, float)
    for sprite in sorted(sprites, key=lambda sprite: sprite.layer):
        x, y, rotation, width, height, offset_x, offset_y = sprite.geometry()
        local = (points - complex(x, y)) * np.exp(-1j * rotation) - complex(offset_x, offset_y)
        across, down = local.real / width, -local.imag / height
        inside = (np.hypot(across, down) if sprite.circle else np.maximum(abs(across), abs(down))) < 0.5
        source = np.full((inside.sum(), 4), 255.0)
        if sprite.texture >= 0:
            source = sample(textures[sprite.texture], sprite, across[inside], down[inside])
        source = np.rint(source * list(sprite.color.to_bytes(4)) / 255)
        image[inside] = blend(source[:, :3], source[:, 3:], image[inside])
    return image


def sample(texture, sprite, across, down):
    left, top, width, height = sprite.region if sprite.region[2] else (0, 0, texture.shape[1], texture.shape[0])
    u, v = 0.5 + (-across if sprite.flip_x else across), 0.5 + (-down if sprite.flip_y else down)
    u, v = (v * width, u * height) if sprite.transposed else (u * width, v * height)

    def texel(u, v):
        column = np.clip(left + np.clip(np.floor(u), 0, width - 1), 0, texture.shape[1] - 1)
        row = np.clip(top + np.clip(np.floor(v), 0, height - 1), 0, texture.shape[0] - 1)
        return texture[row.astype(int), column.astype(int)].astype(float)

    if not sprite.linear:
        return texel(u, v)
    colors, alpha = 0, 0
    for step_u, step_v in [(0, 0), (0, 1), (1, 0), (1, 1)]:
        centre_u, centre_v = np.floor(u - 0.5) + step_u + 0.5, np.floor(v - 0.5) + step_v + 0.5
        near = texel(centre_u, centre_v)
        weight = ((1 - abs(u - centre_u)) * (1 - abs(v - centre_v)))[:, None] * near[:, 3:]
        colors, alpha = colors + weight * near[:, :3], alpha + weight
    return np.rint(np.hstack([colors / np.maximum(alpha, 1e-9), alpha]))
