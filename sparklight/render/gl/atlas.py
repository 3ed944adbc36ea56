"""Packs sprites' textures into a few pages, so that a change of texture seldom ends a batch."""

from collections.abc import Sequence
from dataclasses import dataclass

from OpenGL import GL

from sparklight.render.gl.objects import Objects, check_size
from sparklight.render.textures import Texture

_SIDE = 2048
_BUDGET_BYTES = 256 * 2**20


@dataclass
class _Shelf:
    page: int
    top: int
    height: int
    used: int = 0


class Atlas:
    """Shaders fetch whole texels, so neighbours need no gap. A changed file is a new texture, with a new place."""

    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self._pages: list[int] = []
        self._shelves: list[_Shelf] = []
        self._places: dict[int, tuple[Texture, int, int, int]] = {}  # By identity: bytes are slow to compare.
        self._size = 0

    def places(self, textures: Sequence[Texture]) -> list[tuple[bytes, int, int, int, int]]:
        """For `Patches.locate`. Once it is over its budget, a new texture makes it start afresh."""
        if self._size > _BUDGET_BYTES and any(id(texture) not in self._places for texture in textures):
            self._clear()
        for texture in sorted(textures, key=lambda texture: -texture.height):
            if id(texture) not in self._places:
                page, x, y = self._room_for(texture.width, texture.height)
                GL.glBindTexture(GL.GL_TEXTURE_2D, page)
                GL.glTexSubImage2D(
                    GL.GL_TEXTURE_2D, 0, x, y, *texture[1:], GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, texture.rgba
                )
                self._places[id(texture)] = texture, page, x, y
        return [(texture.rgba, texture.width, *self._places[id(texture)][1:]) for texture in textures]

    def _clear(self) -> None:
        for page in self._pages:
            self._objects.free("Texture", page)
        self._pages, self._shelves, self._places, self._size = [], [], {}, 0

    def _room_for(self, width: int, height: int) -> tuple[int, int, int]:
        if max(width, height) > _SIDE:
            return self._new_page(width, height), 0, 0
        fitting = [shelf for shelf in self._shelves if height <= shelf.height and shelf.used + width <= _SIDE]
        shelf = min(fitting, key=lambda shelf: shelf.height, default=None)
        if shelf is None:
            shelf = _Shelf(self._new_page(_SIDE, _SIDE), 0, _SIDE)
            self._shelves.append(shelf)
        if not shelf.used and height < shelf.height:  # It is the rest of a page.
            self._shelves.append(_Shelf(shelf.page, shelf.top + height, shelf.height - height))
            shelf.height = height
        shelf.used += width
        return shelf.page, shelf.used - width, shelf.top

    def _new_page(self, width: int, height: int) -> int:
        check_size("a texture", width, height)
        self._pages.append(self._objects.texture())
        self._size += 4 * width * height
        GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, GL.GL_RGBA8, width, height, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, None)
        return self._pages[-1]
