"""Finds the scene at which a game starts."""

import os
from pathlib import Path

from sparklight.errors import SparklightError

_MAIN, _SUFFIX = "main.scene.json", ".scene.json"
_MOST_LISTED = 12


def scene_at(path: Path) -> Path:
    """A file is itself. Of a folder, it is the `main.scene.json`, or else the only scene."""
    return _first_scene(path) if os.path.isdir(path) else path  # noqa: PTH112 (it must never raise)


def _first_scene(folder: Path) -> Path:
    scenes = sorted(each for depth in ("", "*/", "*/*/") for each in folder.glob(f"{depth}[!.]*{_SUFFIX}"))
    for usual in (folder / _MAIN, folder / "scenes" / _MAIN):
        if usual in scenes:
            return usual
    for found in ([each for each in scenes if each.name == _MAIN], scenes):
        if len(found) == 1:
            return found[0]
    if not scenes:
        raise SparklightError("E_SCENE_IO", f"found no *{_SUFFIX} in {folder}; `sparklight new` makes a game")
    names = ", ".join(each.relative_to(folder).as_posix() for each in scenes[:_MOST_LISTED])
    more = ", ..." * (len(scenes) > _MOST_LISTED)
    raise SparklightError("E_SCENE_IO", f"cannot tell where the game in {folder} starts; name a scene: {names}{more}")
