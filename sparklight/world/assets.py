"""Finds a level's textures and sounds."""

import os
from pathlib import Path

from sparklight._core import Core
from sparklight.files import resolve, split_color_key
from sparklight.world.layouts import LEVEL


def located(core: Core, names: list[str]) -> tuple[list[str], Path]:
    """The names, with a full path for each file that only an inherited folder has; and the level's own folder."""
    recipe = core.program.recipe
    level = core.singles[LEVEL.name].read(core)
    assets = recipe.assets or resolve(recipe.folder, level["assets"])
    if level["inherited_assets"] and not recipe.assets:
        inherited = [resolve(recipe.folder, each) for each in level["inherited_assets"]]
        names = [_locate(name, assets, inherited) for name in names]
    return names, assets


def _locate(name: str, assets: Path, inherited: list[Path]) -> str:
    plain, _ = split_color_key(name)
    if os.path.lexists(resolve(assets, plain)):
        return name
    found = (str(file) for folder in inherited if os.path.lexists(file := resolve(folder, plain)))
    return next((file + name.removeprefix(plain) for file in found), name)
