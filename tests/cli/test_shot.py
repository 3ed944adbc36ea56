import json

import pytest
from PIL import Image

import sparklight as sl

BALL = {"Body": {}, "Collider": {"shape": "circle", "radius": 1}, "Sprite": {"color": "#ff8800"}}
SCENE = {"version": 1, "view": [96, 64], "ui": [{"text": "Hi"}], "entities": [{"components": BALL}]}


@pytest.fixture(autouse=True)
def scene(tmp_path):
    (file := tmp_path / "my game" / "main.scene.json").parent.mkdir()
    file.write_text(json.dumps(SCENE))
    return file


@pytest.mark.parametrize(
    ("flags", "size", "looks"),
    [([], (96, 64), {}), (["--size", "200x100", "--ui", "--debug"], (200, 100), {"ui": True, "debug": True})],
)
def test_it_saves_what_python_would_draw(cli, tmp_path, flags, size, looks):
    result = cli("shot", "my game", "new/ball.png", "--frames", "20", *flags)
    world = sl.World(SCENE)
    world.step(20)
    expected = sl.render_frame(world, *size, **looks)
    assert (result.code, result.suite["frame"], result.suite["hash"]) == (0, 20, expected.hash)
    sl.check_golden(expected, tmp_path / "new" / "ball.png")


def test_a_scene_with_no_view_is_640_by_360_and_warnings_are_told(cli, scene, tmp_path):
    scene.write_text(json.dumps({"version": 1, "entities": [{"components": {"Sprite": {"texture": "gone.png"}}}]}))
    assert "warning: the texture 'gone.png' is missing" in cli("shot", str(scene), "out.JPG").err
    with Image.open(tmp_path / "out.JPG") as image:
        assert (image.format, image.size) == ("JPEG", (640, 360))


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["my game", "my game/main.scene.json"], "E_BAD_VALUE"),
        (["my game", "out.png", "--size", "0x9"], "E_BAD_VALUE"),
        (["my game", "out.png", "--size", "large"], "E_BAD_VALUE"),
        (["gone.scene.json", "out.png"], "E_SCENE_IO"),
        (["my game", "my game/main.scene.json/out.png"], "E_IMAGE_IO"),
    ],
)
def test_bad_input_writes_nothing(cli, scene, tmp_path, arguments, code):
    result = cli("shot", *arguments)
    assert (result.code, result.suite["error"]["code"]) == (2, code)
    assert json.loads(scene.read_text()) == SCENE and not (tmp_path / "out.png").exists()
