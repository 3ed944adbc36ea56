"""`render_frame`'s arguments, and what a frame can do."""

import io
import math
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image
from render.picture_support import BACKGROUND, Sprite, covered, refused, render, save_textures, stand_in

from sparklight.render import render_frame


def test_an_empty_frame_is_the_background_and_its_hash_knows_its_size():
    frame = render(size=(6, 2))
    assert (frame.width, frame.height, frame.warnings) == (6, 2, [])
    assert frame.pixels.tolist() == [[[*BACKGROUND, 255]] * 6] * 2
    assert frame.hash == render(size=(6.0, np.int64(2))).hash != render(size=(2, 6)).hash


def test_camera_fields_override_the_worlds_one_by_one():
    world = stand_in([Sprite((11, 21))], position=(10, 20), zoom=2)

    def top_left(camera):
        return np.argwhere(covered(render_frame(world, 16, 16, camera=camera)))[0].tolist()

    assert [top_left(each) for each in ({"zoom": 4}, {"position": (11, 21)}, None)] == [[2, 10], [7, 7], [5, 9]]


@pytest.mark.parametrize("side", [0, -1, 8193, 10**400, 1.5, math.nan, True, "8", None])
def test_bad_sides_are_refused(side):
    for size in [(side, 8), (8, side)]:
        with refused("E_BAD_VALUE", "from 1 to 8192"):
            render(size=size)


@pytest.mark.parametrize(
    ("options", "code", "words"),
    [
        ({"renderer": "vulkan"}, "E_BAD_VALUE", "vulkan"),
        ({"camera": 3}, "E_BAD_VALUE", "dict"),
        ({"camera": {"zom": 3}}, "E_BAD_VALUE", 'did you mean "zoom"'),
        ({"camera": {"zoom": 0}}, "E_BAD_VALUE", "positive"),
        ({"camera": {"position": [0, math.inf]}}, "E_BAD_VALUE", "finite"),
        ({"camera": {"position": [0, 0, 0]}}, "E_BAD_VALUE", "position"),
        ({"world": "main.scene.json"}, "E_BAD_VALUE", "World"),
    ],
)
def test_bad_options_are_refused(options, code, words):
    with refused(code, words):
        render_frame(**{"world": stand_in(), "width": 8, "height": 8} | options)


def test_a_frame_saves_shows_itself_and_pickles(tmp_path):
    frame = render([Sprite(size=(3, 5), rotation=1)])
    frame.save(tmp_path / "new" / "frame.png")
    frame.save(str(tmp_path / "frame.bmp"))
    files = {
        tmp_path / "new" / "frame.png": "PNG",
        tmp_path / "frame.bmp": "BMP",
        io.BytesIO(frame._repr_png_()): "PNG",
    }
    for file, kind in files.items():
        with Image.open(file) as image:
            assert image.format == kind
            np.testing.assert_array_equal(image.convert("RGBA"), frame.pixels)
    assert pickle.loads(pickle.dumps(frame)).hash == frame.hash
    with refused("E_IMAGE_IO", "frame.bmp"):
        frame.save(tmp_path / "frame.bmp" / "inside.png")


def test_threads_render_alike(tmp_path):
    files = save_textures(tmp_path, np.random.default_rng(0).integers(0, 256, (8, 8, 4)))
    world = stand_in([Sprite((i % 17, i % 13), (40, 40), i, texture=0) for i in range(300)], **files)
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: render_frame(world, 64, 64).hash, range(16)))) == 1


def test_plain_sprites_and_hashes_need_only_the_standard_library():
    script = """
import sys, types
sys.modules.update(numpy=None, PIL=None)
from sparklight.render import render_frame
drawing = types.SimpleNamespace(
    sprites=bytes.fromhex(sys.argv[1]), textures=[], background=0x102030, camera={"position": [0, 0], "zoom": 1},
    view=None, overlay=b"", warnings=[],
)
print(render_frame(types.SimpleNamespace(drawing=lambda *_: drawing), 8, 8).hash)
"""
    output = subprocess.check_output([sys.executable, "-c", script, Sprite().row().hex()], text=True)
    assert output.strip() == render([Sprite()]).hash
