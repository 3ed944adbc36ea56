"""The OpenGL renderer against the software one. Mesa's own software driver will do."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from cli.cli_support import environment, python
from render import scenery_support as scenery
from render.picture_support import Sprite, save_textures, stand_in

import sparklight as sl
from sparklight.render.gl import offscreen
from sparklight.render.tolerance import GL_IN_3D

SAMPLES = Path(__file__).parents[2] / "samples"


@pytest.fixture(autouse=True)
def adapter():
    return offscreen.adapter() or pytest.skip("there is no OpenGL adapter")


@pytest.fixture
def compare(tmp_path):
    def check(world, size=(320, 180), tolerance=None, **options):
        sl.render_frame(world, *size, **options).save(tmp_path / "golden.png")
        frame = sl.render_frame(world, *size, renderer="gl", **options)
        sl.check_golden(frame, tmp_path / "golden.png", tolerance=tolerance)
        assert len(np.unique(frame.pixels.view(np.uint32))) > 1

    return check


@pytest.mark.parametrize("seed", range(4))
def test_sprites_of_every_kind(seed, compare, tmp_path):
    dice = np.random.default_rng(seed)
    art = save_textures(tmp_path, dice.integers(0, 256, (9, 13, 4)), dice.integers(0, 256, (3, 2, 3)))
    sprites = [
        Sprite(
            position=dice.uniform(-150, 150, 2),
            size=dice.uniform(5, 90, 2),
            rotation=dice.uniform(-3, 3) * (index % 2),
            color=int(dice.integers(1 << 32)),
            layer=int(dice.integers(3)),
            texture=index % 3 - 1,
            region=(2, 1, 20, 5) if index % 7 == 0 else (0, 0, 0, 0),
            **{flag: dice.random() < 0.4 for flag in ("circle", "flip_x", "flip_y", "linear", "transposed")},
        )
        for index in range(60)
    ]
    compare(stand_in(sprites, **art))


@pytest.mark.parametrize("seed", range(3))
def test_lit_and_translucent_meshes(seed, compare):
    entities = scenery.scattered(seed, ("box", "sphere", "capsule", "cylinder"), alphas=("ff", "ff", "70"))
    compare(scenery.world_of(entities), (640, 360), GL_IN_3D)


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("size", [(320, 180), (301, 333)], ids=["wide", "letterboxed"])
def test_text_particles_and_debug_drawing(dimensions, size, compare):
    hud = [{"text": "Очки 12", "size": 30, "outline": "#000", "background": "#f008", "radius": 9, "padding": 5}]
    world = sl.World({"version": 1, "dimensions": dimensions, "view": [320, 180], "ui": hud})
    world.spawn(None, [sl.Text(text="Exit"), sl.Emitter(rate=90, speed=(1, 5), end_color="#0f00")])
    world.spawn(None, [sl.Collider(shape="capsule", radius=0.5, length=2)])
    world.step(30)
    compare(world, size, GL_IN_3D if dimensions == 3 else None, ui=True, debug=True)


def test_any_thread_may_take_a_picture():
    worlds = [sl.World({"version": 1, "background": f"#0000{blue:02x}"}) for blue in range(8)]
    with ThreadPoolExecutor(4) as pool:
        frames = pool.map(lambda world: sl.render_frame(world, 33, 17, renderer="gl"), worlds)
    assert [frame.pixels[16, 32].tolist() for frame in frames] == [[0, 0, blue, 255] for blue in range(8)]


@pytest.mark.parametrize("name", ["platformer-menus", "pyramid-ball-topples-crates"])
def test_a_sample_matches_its_goldens_and_names_the_adapter(name, adapter, tmp_path):
    report = sl.run_file(next(SAMPLES.rglob(f"{name}.scenario.json")), out=tmp_path, renderer="gl")
    assert (report.passed, report.complete, report.adapter) == (True, True, adapter)
    assert "OpenGL" in adapter


def write_scenario(folder, color):
    scene = {
        "version": 1,
        "dimensions": 3,
        "entities": [*scenery.scattered(1), scenery.box(size=(3, 3, 3), color=color)],
    }
    steps = [{"do": "assert", "that": {"kind": "screenshot", "name": "it", "tolerance": "exact"}}]
    (file := folder / "a.scenario.json").write_text(
        json.dumps({"version": 1, "name": "a", "scene": scene, "steps": steps})
    )
    return file


def test_goldens_are_always_the_software_renderers_and_a_real_change_still_fails(tmp_path):
    file = write_scenario(tmp_path, "#f00")
    assert sl.run_file(file, out=tmp_path, renderer="gl", update_goldens=True).passed
    assert sl.run_file(file, out=tmp_path).passed and sl.run_file(file, out=tmp_path, renderer="gl").passed
    assert (
        sl.run_file(write_scenario(tmp_path, "#d00"), out=tmp_path, renderer="gl").failure.code == "E_GOLDEN_MISMATCH"
    )


@pytest.mark.skipif(sys.platform != "linux", reason="the variable is libglvnd's")
def test_with_no_driver_screenshots_are_skipped_and_a_picture_is_refused(tmp_path):
    file, bare = write_scenario(tmp_path, "#f00"), environment(__EGL_VENDOR_LIBRARY_FILENAMES=str(tmp_path / "none"))
    suite = python(tmp_path, "-m", "sparklight", "run", file.name, "--renderer", "gl", env=bare).suite
    assert (suite["passed"], suite["complete"], suite["scenarios"][0]["adapter"]) == (True, False, None)
    refused = python(
        tmp_path, "-c", "import sparklight as sl; sl.render_frame(sl.World(), 8, 8, renderer='gl')", env=bare
    )
    assert "E_RENDERER_UNAVAILABLE" in refused.err and "libegl1" in refused.err
