"""Every kind of PNG, from a writer that shares no code with the reader."""

import random
import struct
import zlib

import numpy as np
import pytest
from render.picture_support import refused

from sparklight.errors import SparklightError
from sparklight.render.images import read_image

GREY, RGB, PALETTE, GREY_ALPHA, RGB_ALPHA = 0, 2, 3, 4, 6
CHANNELS = {GREY: 1, RGB: 3, PALETTE: 1, GREY_ALPHA: 2, RGB_ALPHA: 4}
DEPTHS = {GREY: (1, 2, 4, 8, 16), RGB: (8, 16), PALETTE: (1, 2, 4, 8), GREY_ALPHA: (8, 16), RGB_ALPHA: (8, 16)}
KINDS = [
    (color_type, depth, has_trns)
    for color_type, depths in DEPTHS.items()
    for depth in depths
    for has_trns in ((False,) if color_type in (GREY_ALPHA, RGB_ALPHA) else (False, True))
]
ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def header(width, height, depth=8, color_type=GREY, interlaced=False):
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBxxB", width, height, depth, color_type, interlaced))


def scanline(samples, depth):
    """With the Sub filter, which a reader can undo only if it knows how many bytes a pixel has."""
    raw = np.packbits(samples.reshape(-1, 1) >> np.arange(depth)[::-1] & 1)
    step = max(1, samples.shape[-1] * depth // 8)
    return b"\1" + (raw - np.pad(raw, (step, 0))[:-step]).tobytes()


def png(samples, depth, color_type, interlaced=False, chunks=b""):
    passes = [samples[y::down, x::across] for x, y, across, down in ADAM7] if interlaced else [samples]
    data = zlib.compress(b"".join(scanline(row, depth) for part in passes for row in part if row.size))
    head = header(samples.shape[1], samples.shape[0], depth, color_type, interlaced)
    return head + chunks + chunk(b"IDAT", data[:9]) + chunk(b"IDAT", data[9:]) + chunk(b"IEND", b"")


def read(folder, data):
    (folder / "image.png").write_bytes(data)
    return read_image(folder / "image.png")


@pytest.mark.parametrize("interlaced", [False, True])
@pytest.mark.parametrize(("color_type", "depth", "has_trns"), KINDS)
def test_every_kind_decodes_exactly(tmp_path, color_type, depth, has_trns, interlaced):
    dice = np.random.default_rng(depth)
    samples = dice.integers(0, 2**depth, (11, 13, CHANNELS[color_type]))
    samples[0, 1] = samples[0, 0] ^ 1  # the key's nearest neighbour must stay opaque
    chunks, expected = chunk(b"gAMA", struct.pack(">I", 35000)), np.full((11, 13, 4), 255)
    if color_type == PALETTE:
        palette = dice.integers(0, 256, (2**depth, 4), np.uint8)
        listed = 2**depth // 2 if has_trns else 0
        palette[listed:, 3] = 255
        chunks += chunk(b"PLTE", palette[:, :3].tobytes())
        trns, expected = palette[:listed, 3].tobytes(), palette[samples[..., 0]]
    else:
        levels = np.rint(samples * 255 / (2**depth - 1))
        expected[..., :3] = levels[..., : 3 if color_type in (RGB, RGB_ALPHA) else 1]
        if color_type in (GREY_ALPHA, RGB_ALPHA):
            expected[..., 3] = levels[..., -1]
        trns = samples[0, 0].astype(">u2").tobytes()
        expected[has_trns & (samples == samples[0, 0]).all(axis=-1), 3] = 0
    chunks += chunk(b"tRNS", trns) if has_trns else b""

    np.testing.assert_array_equal(read(tmp_path, png(samples, depth, color_type, interlaced, chunks)), expected)


@pytest.mark.parametrize("size", [(16_385, 1), (1, 16_385), (2**31 - 1, 2**31 - 1)])
def test_a_side_past_the_limit_is_refused_from_the_header_alone(tmp_path, size):
    with refused("E_LIMIT", "16384"):
        read(tmp_path, header(*size))


def test_a_damaged_file_is_refused_or_read_right(tmp_path):
    dice = random.Random(0)
    clean = png(np.random.default_rng(0).integers(0, 2**16, (4, 4, 3)), 16, RGB)
    expected, codes = read(tmp_path, clean), []
    for at in range(len(clean)):
        for damaged in (clean[:at], clean[:at] + bytes([clean[at] ^ dice.randrange(1, 256)]) + clean[at + 1 :]):
            try:
                np.testing.assert_array_equal(read(tmp_path, damaged), expected)
            except SparklightError as error:
                assert "image.png" in error.message
                codes.append(error.code)
    assert set(codes) == {"E_IMAGE_IO", "E_LIMIT"}
