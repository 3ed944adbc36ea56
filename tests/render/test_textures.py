"""Finding, caching and warning about textures."""

import os

import numpy as np
import pytest
from PIL import Image
from render.picture_support import Sprite, refused, render, save_textures

from sparklight.render.textures import TextureCache

COVER = Sprite(size=(8, 8), texture=0)


def shown(folder, name):
    return render([COVER], (1, 1), textures=[name], assets=folder).pixels[0, 0, :3].tolist()


@pytest.mark.parametrize("suffix", ["bmp", "gif", "tga", "tiff", "jpg"])
def test_other_formats_load(tmp_path, suffix):
    Image.new("RGB", (8, 8), (200, 100, 50)).save(tmp_path / f"art.{suffix}")
    assert shown(tmp_path, f"art.{suffix}") == pytest.approx([200, 100, 50], abs=3 if suffix == "jpg" else 0)


def test_16_bit_grey_in_another_format_is_scaled(tmp_path):
    Image.fromarray(np.uint16([[100 * 257]])).save(tmp_path / "art.tiff")
    assert shown(tmp_path, "art.tiff") == [100] * 3


@pytest.mark.parametrize("name", ["absent.png", "no\\such\\folder.png", "nul\0.png"])
def test_a_missing_texture_draws_white_under_its_tint_and_warns_once(tmp_path, name):
    frame = render([COVER, Sprite(size=(2, 2), texture=0, color=0xFF0000FF)], textures=[name], assets=tmp_path)
    assert frame.pixels[[0, 4], [0, 4], :3].tolist() == [[255, 255, 255], [255, 0, 0]]
    (warning,) = frame.warnings
    assert repr(name) in warning


def test_a_texture_that_no_sprite_uses_is_not_looked_for():
    assert not render([Sprite()], textures=["absent.png"]).warnings


def test_a_texture_that_cannot_be_read_is_an_error_that_names_it(tmp_path):
    (tmp_path / "notes.png").write_text("not a picture")
    (tmp_path / "folder.png").mkdir()
    Image.new("L", (16_385, 1)).save(tmp_path / "wide.bmp")
    for name, code in {"notes.png": "E_IMAGE_IO", "folder.png": "E_IMAGE_IO", "wide.bmp": "E_LIMIT"}.items():
        with refused(code, name):
            shown(tmp_path, name)


@pytest.mark.parametrize(
    ("region", "warns"),
    [
        ((0, 0, 4, 2), False),
        ((1, 0, 4, 2), True),
        ((0, 1, 4, 2), True),
        ((-1, 0, 2, 2), True),
        ((2**31 - 1,) * 4, True),
    ],
)
def test_a_region_that_sticks_out_warns_once(tmp_path, region, warns):
    frame = render([Sprite(texture=0, region=region)] * 2, **save_textures(tmp_path, np.zeros((2, 4, 3))))
    assert [str(list(region)) in warning and "4x2" in warning for warning in frame.warnings] == [True] * warns


def test_a_changed_file_is_read_again(tmp_path):
    for level in (10, 20):
        Image.new("L", (1, 1), level).save(tmp_path / "art.bmp")
        os.utime(tmp_path / "art.bmp", (level, level))
        assert shown(tmp_path, "art.bmp") == [level] * 3


def test_the_cache_drops_what_was_used_longest_ago(tmp_path):
    a, b, c = (tmp_path / name for name in save_textures(tmp_path, *np.zeros((3, 100, 100, 3)))["textures"])
    cache = TextureCache(budget_bytes=100_000)
    first_a, first_b = cache.load(a), cache.load(b)
    assert cache.load(a) is first_a
    cache.load(c)
    assert cache.load(a) is first_a
    assert cache.load(b) is not first_b

    tiny = TextureCache(budget_bytes=1)
    assert tiny.load(a) is tiny.load(a)
