"""Decoded textures, kept for as long as their files stay the same."""

import threading
from collections import OrderedDict
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from sparklight._raster.d3.mipmaps import Mipmaps
from sparklight.errors import SparklightError
from sparklight.files import split_color_key


class _Texels(NamedTuple):
    rgba: bytes
    width: int
    height: int


class Texture(_Texels):
    @cached_property
    def mipmaps(self) -> Mipmaps:
        return Mipmaps(*self)


class TextureCache:
    """Past its budget it drops the textures used longest ago, but never the newest. Threads may share it."""

    _BYTES_AN_ENTRY = 1024  # so that tiny textures are bounded too

    def __init__(self, budget_bytes: int) -> None:
        self._room = budget_bytes
        self._entries: OrderedDict[Path, tuple[tuple[int, ...], Texture]] = OrderedDict()
        self._lock = threading.Lock()

    def load(self, path: Path) -> Texture | None:
        """None if there is no such file. One that cannot be read is E_IMAGE_IO, and one too large E_LIMIT.

        A name that ends in `#rrggbb` is the file before that, with its texels of that colour made clear.
        """
        name, color_key = split_color_key(path.name)
        file = path.parent / name
        try:
            status = file.stat()
        except (FileNotFoundError, NotADirectoryError, ValueError):
            return None
        except OSError as error:
            raise SparklightError("E_IMAGE_IO", f"cannot read the image {path}: {error.strerror}") from error
        stamp = (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)
        with self._lock:
            if (entry := self._entries.get(path)) and entry[0] == stamp:
                self._entries.move_to_end(path)
                return entry[1]

        from sparklight.render.images import read_image

        pixels = read_image(file)
        if color_key:
            pixels = pixels * (pixels[..., :3] != list(color_key)).any(axis=2, keepdims=True)
        texture = Texture(pixels.tobytes(), pixels.shape[1], pixels.shape[0])
        with self._lock:
            if path in self._entries:
                self._drop(path)
            self._room -= self._cost(texture)
            while self._room < 0 and self._entries:
                self._drop(next(iter(self._entries)))
            self._entries[path] = stamp, texture
        return texture

    def _drop(self, path: Path) -> None:
        self._room += self._cost(self._entries.pop(path)[1])

    def _cost(self, texture: Texture) -> int:
        return len(texture.rgba) + self._BYTES_AN_ENTRY


TEXTURES = TextureCache(budget_bytes=256 * 2**20)
