"""Exact RGBA from any valid PNG.

Pillow does the decoding, but it drops the low byte of 16-bit colour and misreads some transparency keys.
"""

import io
import struct
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL.PngImagePlugin import PngImageFile

SIGNATURE = b"\x89PNG\r\n\x1a\n"

_GREY, _RGB, _PALETTE, _GREY_ALPHA, _RGB_ALPHA = 0, 2, 3, 4, 6


def size(data: bytes) -> tuple[int, int]:
    if data[12:16] != b"IHDR" or len(data) < 26:
        raise ValueError("it has no PNG header")
    return struct.unpack_from(">II", data, 16)


def decode(data: bytes) -> NDArray[np.uint8]:
    depth, color_type = data[24], data[25]
    key = _check_chunks_and_find_key(data)
    if color_type == _PALETTE or (depth == 8 and not key):
        return np.asarray(_open(data).convert("RGBA"))

    samples = _samples_of_16_bits(data, color_type) if depth == 16 else _samples(data, depth)
    colors = 1 if color_type in (_GREY, _GREY_ALPHA) else 3
    pixels = np.full((*samples.shape[:2], 4), 255, np.uint8)
    levels = eight_bits(samples, depth)
    pixels[..., :3] = levels[..., :colors]
    if color_type in (_GREY_ALPHA, _RGB_ALPHA):
        pixels[..., 3] = levels[..., colors]
    elif key:
        clear = np.frombuffer(key, ">u2", colors) & (2**depth - 1)
        pixels[(samples == clear).all(axis=-1), 3] = 0
    return pixels


def eight_bits(samples: NDArray[Any], depth: int) -> NDArray[np.uint8]:
    """The nearest 8-bit level to each sample."""
    top = 2**depth - 1
    levels = ((np.arange(top + 1) * 255 + top // 2) // top).astype(np.uint8)
    return np.asarray(levels[samples])


def _open(data: bytes) -> PngImageFile:
    # Not Image.open, whose own limit on pixels is below ours.
    return PngImageFile(io.BytesIO(data))


def _check_chunks_and_find_key(data: bytes) -> bytes:
    """The body of the tRNS chunk, if any. Pillow does not check the image data's checksums, so this does."""
    view, start, key, kind = memoryview(data), len(SIGNATURE), b"", b""
    while kind != b"IEND" and start + 8 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, start)
        end = start + 8 + length
        if kind == b"IDAT" and zlib.crc32(view[start + 4 : end]).to_bytes(4, "big") != data[end : end + 4]:
            raise ValueError("its image data is cut short or fails its checksum")
        if kind == b"tRNS":
            key = data[start + 8 : end]
        start = end + 4
    return key


def _samples(data: bytes, depth: int) -> NDArray[Any]:
    image = _open(data)
    stretched = np.atleast_3d(np.asarray(image.convert("L") if image.mode == "1" else image))
    return np.asarray(stretched // (255 // (2**depth - 1)))


def _samples_of_16_bits(data: bytes, color_type: int) -> NDArray[Any]:
    if color_type == _GREY:
        return np.atleast_3d(np.asarray(_open(data)))
    if color_type == _GREY_ALPHA:
        return _unpacked_as(data, "RGBA").view(">u2")
    # Read as little-endian, the same data gives up its low bytes.
    bands = "RGB" if color_type == _RGB else "RGBA"
    high, low = _unpacked_as(data, f"{bands};16B"), _unpacked_as(data, f"{bands};16L")
    return np.asarray(high.astype(np.uint16) << 8 | low)


def _unpacked_as(data: bytes, raw_mode: str) -> NDArray[Any]:
    image = _open(data)
    tile: Any = image.tile[0]
    make_tile: Any = getattr(tile, "_make", tuple)  # It is a plain tuple before Pillow 11.
    image.tile = [make_tile((*tile[:3], raw_mode))]
    return np.asarray(image)
