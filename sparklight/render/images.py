"""Image files, and other libraries' images, as arrays of RGBA bytes."""

import io
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, UnidentifiedImageError

from sparklight.errors import SparklightError
from sparklight.render import png
from sparklight.render.arguments import bad_value
from sparklight.writing import write_atomic

Pixels = NDArray[np.uint8]
"""Height × width × RGBA, contiguous."""

MAX_SIDE = 16_384


def read_image(path: Path) -> Pixels:
    """Raises E_LIMIT for a side that is too long, before decoding, and E_IMAGE_IO for anything else."""
    try:
        if not path.is_file():  # Opening a pipe would wait for ever.
            raise OSError("it is not a file")
        with path.open("rb") as file:
            start = file.read(32)
            if start.startswith(png.SIGNATURE):
                _check_size(path, *png.size(start))
                return png.decode(start + file.read())
            with Image.open(file) as image:
                _check_size(path, *image.size)
                return _from_pillow(image)
    except SparklightError:
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning, MemoryError) as error:
        raise SparklightError("E_LIMIT", f"the image {path} has too many pixels to decode") from error
    except UnidentifiedImageError as error:
        raise SparklightError("E_IMAGE_IO", f"cannot read the image {path}: it is in no known format") from error
    except Exception as error:  # Pillow's decoders raise many unrelated types for a damaged file.
        raise SparklightError("E_IMAGE_IO", f"cannot read the image {path}: {_reason(error)}") from error


def encode(pixels: Pixels, suffix: str = ".png") -> bytes:
    """In the format that the file suffix names, or else PNG."""
    image = Image.fromarray(pixels)
    if pixels[..., 3].min() == 255:
        image = image.convert("RGB")
    output = io.BytesIO()
    image.save(output, "PNG" if suffix == ".png" else Image.registered_extensions().get(suffix.lower(), "PNG"))
    return output.getvalue()


def check_suffix(path: Path) -> None:
    """For a name from a command line, where a slip could put a picture in place of a scene."""
    suffix = path.suffix.lower()
    if suffix != ".png" and Image.registered_extensions().get(suffix) not in Image.SAVE:
        raise SparklightError("E_BAD_VALUE", f"{path} is not named as a picture; end it in .png")


def write_image(path: Path, pixels: Pixels, suffix: str = ".png") -> None:
    try:
        write_atomic(path, encode(pixels, suffix))
    except (OSError, ValueError, KeyError) as error:
        raise SparklightError("E_IMAGE_IO", f"cannot write the image {path}: {_reason(error)}") from error


def as_pixels(image: object) -> Pixels:
    """From a frame, a Pillow image, a pygame surface, or an RGB or RGBA array."""
    pygame = sys.modules.get("pygame")  # Whoever holds a surface has imported it.
    if pygame and isinstance(image, pygame.Surface):
        image = Image.frombytes("RGBA", image.get_size(), pygame.image.tobytes(image, "RGBA"))
    if isinstance(image, Image.Image):
        try:
            image = _from_pillow(image)
        except (OSError, ValueError) as error:
            raise SparklightError("E_IMAGE_IO", f"cannot read the Pillow image: {_reason(error)}") from error
    return _from_array(getattr(image, "pixels", image))


def _from_array(image: object) -> Pixels:
    try:
        array = np.asarray(image)
    except (ValueError, TypeError):
        array = np.empty(())
    if array.ndim == 0:
        raise bad_value("image", "a frame, a Pillow image, a pygame surface or an array", image)
    if array.ndim != 3 or array.shape[2] not in (3, 4) or array.size == 0:
        raise bad_value("an image's shape", "(height, width, 3 or 4), with at least one pixel", array.shape)
    if array.dtype != np.uint8 and (array.dtype.kind not in "iu" or array.min() < 0 or array.max() > 255):
        raise SparklightError("E_BAD_VALUE", f"an image must hold integers from 0 to 255; this {array.dtype} does not")
    _check_size("given", array.shape[1], array.shape[0])
    if array.shape[2] == 3:
        array = np.dstack([array, np.full(array.shape[:2], 255, np.uint8)])
    return np.ascontiguousarray(array, np.uint8)


def _from_pillow(image: Image.Image) -> Pixels:
    if image.mode.startswith("I;16"):  # `convert` would clip these, not scale them.
        image = Image.fromarray(png.eight_bits(np.asarray(image), 16))
    return np.asarray(image.convert("RGBA"))


def _check_size(name: object, width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE:
        raise SparklightError("E_LIMIT", f"the image {name} is {width}x{height}; a side is at most {MAX_SIDE} pixels")


def _reason(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error) or type(error).__name__
