"""Small tile maps, and Tiled's files written by hand."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import sparklight as sl

FLIP_X, FLIP_Y, FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29
SIDE = 4  # Of a tile, in texels.
SHEET = """<tileset firstgid="1" tilewidth="4" tileheight="4" tilecount="4" columns="2"><image
 source="sheet.png"/>{}</tileset>"""


def level(rows, tiles=None, base_dir=".", **fields):
    tile_map = {"rows": rows, "tiles": {"#": {"color": "#fff", "solid": True}} if tiles is None else tiles, **fields}
    return sl.World(
        {"version": 1, "entities": [{"name": "Level", "components": {"TileMap": tile_map}}]}, base_dir=base_dir
    )


def write_sheet(folder):
    """Four tiles of noise. It returns them by number."""
    texels = np.random.default_rng(1).integers(0, 256, (2 * SIDE, 2 * SIDE, 3), np.uint8)
    Image.fromarray(texels).save(Path(folder, "sheet.png"))
    return {1 + n: texels[n // 2 * SIDE :, n % 2 * SIDE :][:SIDE, :SIDE] for n in range(4)}


def as_drawn(pictures, rows):
    """By Tiled's rule: the diagonal flip first."""

    def tile(cell):
        picture = pictures.get(cell % FLIP_DIAGONAL, np.zeros((SIDE, SIDE, 3), np.uint8))
        picture = picture.transpose(1, 0, 2) if cell & FLIP_DIAGONAL else picture
        return picture[:: -1 if cell & FLIP_Y else 1, :: -1 if cell & FLIP_X else 1]

    return np.vstack([np.hstack([tile(cell) for cell in row]) for row in rows])


def picture_of(world, columns, rows):
    world.set("/background", "#000")
    camera = {"position": [columns / 2, -rows / 2], "zoom": SIDE}
    return sl.render_frame(world, columns * SIDE, rows * SIDE, camera=camera).pixels[..., :3]


def properties(**values):
    kinds = {bool: "bool", int: "int", float: "float", str: "string"}
    tags = (
        f'<property name="{name.replace("__", ".")}" type="{kinds[type(value)]}" value="{str(value).lower()}"/>'
        for name, value in values.items()
    )
    return f"<properties>{''.join(tags)}</properties>"


def layer(data='<data encoding="csv">1,2,0,3,4,0</data>', inside="", keys='name="Ground"'):
    return f'<layer {keys} width="3" height="2">{inside}{data}</layer>'


def write_map(folder, body, tileset=None, keys='orientation="orthogonal"'):
    file = Path(folder, "level.tmx")
    tileset = SHEET.format("") if tileset is None else tileset
    file.write_text(
        f'<map {keys} width="3" height="2" tilewidth="4" tileheight="4">\n{tileset}\n{body}\n</map>', "utf-8"
    )
    return file


def load_map(folder, body, tileset=None, **options):
    return sl.World.load(write_map(folder, body, tileset, **options))


def refused(code, match):
    return pytest.raises(sl.SparklightError, match=f"(?s)^{code}: .*{match}")
