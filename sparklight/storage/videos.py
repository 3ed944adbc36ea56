"""Writes pictures as an animated GIF or WebP."""

import io
from pathlib import Path
from typing import Any

from sparklight.errors import SparklightError
from sparklight.writing import write_or_refuse

MOST_PICTURES = 900  # Pillow holds them all in memory.
_FORMATS = {".gif": "GIF", ".webp": "WEBP"}


class Video:
    """Twenty pictures a second, one of each `every` frames. A long stretch gets more `speed` than was asked, to fit."""

    def __init__(self, file: Path, size: tuple[int, int], frames: int, dt: float, speed: float = 1) -> None:
        if file.suffix.lower() not in _FORMATS:
            raise SparklightError("E_BAD_VALUE", f"a video's name must end in .gif or .webp, unlike {file.name}")
        if size[0] * size[1] > 1920 * 1080:
            raise SparklightError("E_LIMIT", "a video has at most the pixels of 1920x1080")
        most = MOST_PICTURES * 640 * 360 // max(size[0] * size[1], 640 * 360)
        natural = max(1, round(0.05 / dt)) if dt > 0 else 3
        self.every = max(1, round(natural * speed), -(-frames // most))
        self.speed, self._milliseconds = self.every / natural, round(natural * dt * 1000)
        self._file, self._format, self._images = file, _FORMATS[file.suffix.lower()], list[Any]()

    def add(self, picture: Any) -> None:
        from PIL import Image

        from sparklight.render.images import as_pixels

        image = Image.fromarray(as_pixels(picture)).convert("RGB")
        self._images.append(image.quantize(method=Image.Quantize.FASTOCTREE) if self._format == "GIF" else image)

    def save(self) -> int:
        """Returns how many pictures it has."""
        output, (cover, *rest) = io.BytesIO(), self._images
        cover.save(output, self._format, save_all=True, append_images=rest, duration=self._milliseconds, loop=0)
        write_or_refuse(self._file, output.getvalue(), "E_IMAGE_IO")
        return len(self._images)
