"""Lays the window's own words over a drawing. They are the UI of a small world that nobody steps."""

import os
from array import array
from functools import lru_cache
from typing import Any

from sparklight.game.view.layouts import DEFAULT_VIEW
from sparklight.render.view import aim_at
from sparklight.world import World
from sparklight.world.drawing import Drawing, Scenery, Size

_WORDS_A_ROW, _TEXTURE_WORD = 16, 9  # Of a SpriteRow.
_MOST_CHARACTERS = 1200  # The terminal has the rest.


def with_banner(drawing: Drawing | Scenery, status: str, errors: str, size: Size) -> Drawing | Scenery:
    banner = _banner(status, errors, drawing.view or DEFAULT_VIEW, size)
    words = array("i", banner.overlay)
    textures = words[_TEXTURE_WORD::_WORDS_A_ROW]
    words[_TEXTURE_WORD::_WORDS_A_ROW] = array("i", (each + len(drawing.textures) * (each >= 0) for each in textures))
    return drawing._replace(overlay=drawing.overlay + words.tobytes(), textures=drawing.textures + banner.textures)


@lru_cache(maxsize=1)
def _banner(status: str, errors: str, view: Size, size: Size) -> Drawing | Scenery:
    em = max(view[0] / 80, view[1] / 45)

    def panel(text: str, anchor: str, background: str, **more: Any) -> dict[str, Any]:
        text = text.replace(f"{os.getcwd()}{os.sep}", "")[:_MOST_CHARACTERS].encode(errors="replace").decode()  # noqa: PTH109
        looks = {"size": em, "padding": em / 2, "background": background, "visible": bool(text)}
        return {"text": text, "anchor": anchor, **looks, **more}

    panels = [panel(status, "bottom_left", "#000000c0"), panel(errors, "top_left", "#800d18f0", width=view[0])]
    return World({"version": 1, "view": list(view), "ui": panels}).drawing(aim_at(*size), True)
