"""The rasteriser, against a NumPy reference and at its extremes."""

import itertools
import math

import numpy as np
import pytest
from render.picture_support import BACKGROUND, Sprite, blend, covered, reference, render, save_textures

from sparklight import simd

SIZE, CAMERA = (97, 61), {"position": (3.25, -1.5), "zoom": 2.5}
PIXEL_NUDGES = [(0, 0), *itertools.product((-0.001, 0.001), repeat=2)]


def random_textures(dice):
    return [dice.integers(0, 256, (height, width, 4), np.uint8) for width, height in [(1, 1), (7, 5), (16, 23)]]


def random_sprites(dice, count, linear):
    def one():
        return Sprite(
            position=dice.uniform(-22, 22, 2),
            size=dice.uniform(0.2, 18, 2),
            rotation=dice.choice([0, math.pi / 2, math.pi, dice.uniform(-4, 4), dice.uniform(-4, 4)]),
            offset=dice.uniform(-2, 2, 2),
            color=int(dice.choice([0xFFFFFFFF, dice.integers(2**32) | 255, dice.integers(2**32)])),
            layer=int(dice.integers(-2, 2)),
            texture=int(dice.integers(-1, 3)),
            region=(*dice.integers(-2, 6, 2), *dice.integers(1, 8, 2)) if dice.random() < 0.5 else (0, 0, 0, 0),
            **{flag: bool(dice.integers(2)) for flag in ("circle", "flip_x", "flip_y")},
            linear=linear and bool(dice.integers(2)),
        )

    return [one() for _ in range(count)]


@pytest.mark.parametrize("linear", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_random_sprites_match_the_reference(tmp_path, seed, linear):
    dice = np.random.default_rng(seed)
    textures, sprites = random_textures(dice), random_sprites(dice, 50, linear)
    frame = render(sprites, SIZE, **CAMERA, **save_textures(tmp_path, *textures))

    # A centre within a thousandth of a pixel of an edge may fall on either side of it.
    expected = np.array([reference(sprites, SIZE, textures, **CAMERA, nudge=nudge) for nudge in PIXEL_NUDGES])
    errors = abs(frame.pixels[..., :3] - expected).max(axis=-1)
    assert errors.min(axis=0).max() <= (1 if linear else 0)
    assert (errors[0] > 0).mean() < 0.005
    assert (frame.pixels[..., 3] == 255).all()
    assert covered(frame).mean() > 0.4


def test_every_simd_path_gives_the_pinned_bytes(tmp_path, monkeypatch):
    """The scene comes from integers alone, so the hash holds on every machine."""
    texture = (np.arange(9 * 6 * 4).reshape(6, 9, 4) * 2654435761 >> 7) % 256
    sprites = [
        Sprite(
            position=(i * 37 % 101 / 2 - 22, i * 53 % 67 / 2 - 17),
            size=(1 + i % 13, 1 + i % 7),
            rotation=i % 11 * 0.61,
            color=i * 2654435761 % 2**32 if i % 3 else 0xFFFFFFFF,
            texture=-(i % 5 == 0),
            circle=i % 7 == 0,
            flip_x=i % 4 == 0,
            linear=i % 2 == 0,
        )
        for i in range(200)
    ]
    files = save_textures(tmp_path, texture)
    for path in simd.AVAILABLE:
        monkeypatch.setattr(simd, "SELECTED", path)
        assert render(sprites, SIZE, **CAMERA, **files).hash == "13e165fe262ab695", path


@pytest.mark.parametrize("path", simd.AVAILABLE)
def test_every_alpha_blends_every_level_by_the_formula(monkeypatch, path):
    monkeypatch.setattr(simd, "SELECTED", path)
    below = [Sprite((x - 127.5, 0), (1, 256), color=x * 0x01010100 | 255) for x in range(256)]
    above = [Sprite((0, 127.5 - alpha), (256, 1), color=0xFF007B00 | alpha) for alpha in range(256)]
    alpha, level = np.mgrid[:256, :256][..., None]
    assert (render(below + above, (256, 256)).pixels[..., :3] == blend([255, 0, 0x7B], alpha, level)).all()


@pytest.mark.parametrize("rotation", [0, math.pi / 4, math.pi / 2, math.atan2(3, 4), math.pi])
@pytest.mark.parametrize(("side", "zoom"), [(1, 1), (3, 1), (1.25, 2), (0.1, 30), (0.7, 10), (1 / 3, 9), (2**0.5, 3)])
@pytest.mark.parametrize("centre", [0, 5000])
def test_neighbours_leave_no_seam_and_no_overlap(rotation, side, zoom, centre):
    turn = side * complex(math.cos(rotation), math.sin(rotation))
    places = [complex(x, y) * turn + centre for x in range(-12, 13) for y in range(-12, 13)]
    tiles = [Sprite((at.real, at.imag), (side, side), rotation, color=0xFFFFFF80) for at in places]
    frame = render(tiles, (16, 16), zoom=zoom, position=(centre, 0))
    assert (frame.pixels[..., :3] == blend(255, 0x80, BACKGROUND)).all()


@pytest.mark.parametrize("flip", [False, True])
def test_texels_stay_even_when_their_edges_run_through_pixel_centres(tmp_path, flip):
    texture = np.arange(5 * 5 * 3).reshape(5, 5, 3) + 100
    sprite = Sprite(size=(1.5, 1.5), texture=0, flip_x=flip, flip_y=flip)
    frame = render([sprite], (16, 16), zoom=10, **save_textures(tmp_path, texture))
    expected = texture[::-1, ::-1] if flip else texture
    assert (frame.pixels[:15, :15, :3] == expected.repeat(3, axis=0).repeat(3, axis=1)).all()


def test_layers_sort_stably_over_their_whole_range():
    layers = np.random.default_rng(0).choice([-(2**31), -257, -1, 0, 1, 256, 65536, 2**24, 2**31 - 1], 40).tolist()
    sprites = [Sprite((i % 20 - 10, 0), (8, 1), color=i * 0x06050300 | 99, layer=z) for i, z in enumerate(layers)]
    assert (render(sprites, (24, 1)).pixels[..., :3] == reference(sprites, (24, 1))).all()


def test_linear_filtering_stays_inside_its_region(tmp_path):
    atlas = np.full((4, 4, 3), (255, 0, 0))
    atlas[1:3, 1:3] = (0, 255, 0)
    sprite = Sprite(size=(20, 20), rotation=0.4, texture=0, region=(1, 1, 2, 2), linear=True)
    frame = render([sprite], (32, 32), **save_textures(tmp_path, atlas))
    assert np.unique(frame.pixels[covered(frame)], axis=0).tolist() == [[0, 255, 0, 255]]


def test_linear_filtering_does_not_darken_an_edge(tmp_path):
    files = save_textures(tmp_path, [[(255, 255, 255, 255), (0, 0, 0, 0)]])
    frame = render([Sprite(size=(32, 1)), Sprite(size=(32, 1), texture=0, linear=True)], (32, 1), **files)
    assert (frame.pixels == 255).all()


def test_linear_filtering_at_one_texel_a_pixel_is_exact(tmp_path):
    files = save_textures(tmp_path, np.random.default_rng(0).integers(0, 256, (8, 8, 4)))
    linear, nearest = (render([Sprite(size=(8, 8), texture=0, linear=each)], **files) for each in (True, False))
    assert linear.hash == nearest.hash


def test_the_far_end_of_a_huge_texture_is_sharp_from_close_by(tmp_path):
    texture = np.zeros((1, 16384, 3))
    texture[0, -1] = 255
    sprite = Sprite((-8191, 0), (16384, 1), texture=0)
    frame = render([sprite], (8, 1), zoom=100_000, **save_textures(tmp_path, texture))
    assert frame.pixels[0, :, 0].tolist() == [0] * 4 + [255] * 4


@pytest.mark.parametrize("circle", [False, True])
@pytest.mark.parametrize("rotation", [0, 1e-30, 1, 1e30])
def test_huge_tiny_and_far_sprites(circle, rotation):
    def count(position, size, zoom=1):
        return covered(render([Sprite(position, size, rotation, circle=circle)], zoom=zoom)).sum()

    assert count((0, 0), (3e38, 3e38), zoom=3e38) == count((1e6, -1e6), (4e6, 4e6)) == 64
    assert count((0, 0), (1e-30, 1e-30)) == count((0, 0), (1, 1), zoom=1e-40) == count((3e38, 0), (9, 9)) == 0
    strip = Sprite((0, 0), (1e30, 2), rotation, circle=circle)
    assert count((0, 0), strip.size) == (reference([strip], (8, 8))[..., 0] == 255).sum() > 0


def test_rows_of_any_bits_draw_alike_on_every_path(tmp_path, monkeypatch):
    dice = np.random.default_rng(0)
    rows = dice.integers(0, 2**32, (4000, 16), np.uint32)
    numbers = [0, 1, -1, 3, 7.5, 20, 1e-44, 1e-20, 3e38, -3e38, math.inf, math.nan]
    rows[1000:, :7] = dice.choice(np.float32(numbers), (3000, 7)).view(np.uint32)
    rows[:, 7] = rows[:, 7] & 0xFFFFFF03 | 4  # faint, so that later sprites do not hide earlier ones
    rows[:, 9] %= 3
    rows[::2, 10:14] %= 9
    files, hashes = save_textures(tmp_path, *random_textures(dice)), set()
    for path in simd.AVAILABLE:
        monkeypatch.setattr(simd, "SELECTED", path)
        frame = render(rows.tobytes(), (13, 9), **files)
        hashes.add(frame.hash)
    assert len(hashes) == 1
    assert covered(frame).all()


@pytest.mark.parametrize("rows", [b"short", Sprite(texture=0).row()])
def test_a_broken_draw_list_is_refused(rows):
    with pytest.raises(ValueError, match=r"whole rows|names texture 0"):
        render(rows)


@pytest.mark.parametrize(("flip_x", "flip_y"), list(itertools.product((False, True), repeat=2)))
def test_a_transposed_texture_is_flipped_afterwards(tmp_path, flip_x, flip_y):
    texture = np.full((2, 4, 4), 255)
    texture[..., 0] = np.arange(8).reshape(2, 4)
    sprite = Sprite(size=(2, 4), texture=0, transposed=True, flip_x=flip_x, flip_y=flip_y)
    frame = render([sprite], (2, 4), **save_textures(tmp_path, texture))
    assert (frame.pixels[..., 0] == texture[..., 0].T[:: -1 if flip_y else 1, :: -1 if flip_x else 1]).all()
