"""What a renderer needs, copied out of the world."""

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
    assets = recipe.assets or resolve(recipe.folder, core.singles[LEVEL.name].read(core)["assets"])
    background = int(core.singles[BACKDROP.name].read(core)["background"][1:7], 16)
    return Drawing(*sprite_rows(core, sprites), assets, background, core.singles[CAMERA.name].read(core))
