"""Reads Tiled's orthogonal maps as scenes.

Not through pytiled-parser, which fails on older tilesets and on layers of XML elements.
"""

from pathlib import Path
from typing import Any

from sparklight.jsonfile import read_json


def read_scene_or_map(file: Path) -> Any:
    """Tiled also saves as `.json`. No scene has its keys."""
    content = read_json(file, "E_SCENE_IO", "E_SCENE_SCHEMA")
    if not (isinstance(content, dict) and "layers" in content and "tilewidth" in content):
        return content
    from sparklight.game.tiles.tiled.documents import Node
    from sparklight.game.tiles.tiled.scenes import scene_of

    return scene_of(Node(content, file))
