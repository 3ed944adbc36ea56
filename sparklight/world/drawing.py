"""What a renderer needs, copied out of the world."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from sparklight._core import Core
from sparklight.files import resolve
from sparklight.world._sprites import sprite_rows
from sparklight.world.layouts import BACKDROP, CAMERA, LEVEL, SPRITE


class Drawing(NamedTuple):
    sprites: bytes  # The visible ones, as packed SpriteRows, in entity order.
    textures: list[str]
    assets: Path
    background: int  # 0xRRGGBB.
    camera: dict[str, Any]


def drawing_of(core: Core) -> Drawing:
    recipe = core.program.recipe
    (sprites,) = (each for each in core.all_components if each.codec.layout is SPRITE)  # A script may shadow its name.
    rows, textures = sprite_rows(core, sprites)
    level = core.singles[LEVEL.name].read(core)
    assets = recipe.assets or resolve(recipe.folder, level["assets"])
    if level["inherited_assets"] and not recipe.assets:
        inherited = [resolve(recipe.folder, each) for each in level["inherited_assets"]]
        textures = [_locate(name, assets, inherited) for name in textures]
    background = int(core.singles[BACKDROP.name].read(core)["background"][1:7], 16)
    return Drawing(rows, textures, assets, background, core.singles[CAMERA.name].read(core))


def _locate(texture: str, assets: Path, inherited: list[Path]) -> str:
    """The texture's full path if only an inherited folder has it, and otherwise its name."""
    if os.path.lexists(resolve(assets, texture)):
        return texture
    return next((str(file) for folder in inherited if os.path.lexists(file := resolve(folder, texture))), texture)
