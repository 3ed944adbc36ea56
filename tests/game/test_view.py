"""A scene's `view`: a logical size that pictures scale and letterbox."""

import pytest

import sparklight as sl

SQUARE = {"components": {"Sprite": {"color": "#ff0000", "size": [2, 2]}}}


def world_with(view, **keys):
    return sl.World({"version": 1, "view": view, "background": "#0000ff", **keys})


def test_a_picture_of_another_shape_is_scaled_between_black_bars():
    world = world_with([40, 20], camera={"zoom": 5}, entities=[SQUARE])
    row = sl.render_frame(world, 100, 40).pixels[20, :, :3].tolist()
    black, blue, red = [0, 0, 0], [0, 0, 255], [255, 0, 0]
    assert row == [black] * 10 + [blue] * 30 + [red] * 20 + [blue] * 30 + [black] * 10


def test_a_3d_picture_keeps_its_field_of_view_between_the_bars():
    world = world_with([64, 32], dimensions=3, entities=[{"components": {"Mesh": {"shape": "sphere", "radius": 3}}}])
    tall = sl.render_frame(world, 64, 64).pixels
    assert (tall[16:48] == sl.render_frame(world, 64, 32).pixels).all()
    assert not tall[:16, :, :3].any() and not tall[48:, :, :3].any()


def test_it_is_state_that_paths_dumps_and_levels_reach(tmp_path):
    plain, world = sl.World(), sl.World({"version": 1, "view": [320, 180]}, base_dir=tmp_path)
    assert (plain.get("/view"), world.get("/view/1")) == (None, 180)
    plain.load_dump(world.dump())
    assert plain.hash() == world.hash() != sl.World().hash()
    (tmp_path / "next.scene.json").write_text('{"version": 1}')
    world.load_scene("next.scene.json")
    assert world.get("/view") is None


@pytest.mark.parametrize("view", [[0, 10], [10], "big", [10, 8193], [1.5, 2]])
def test_a_bad_size_is_refused_with_its_path(view):
    with pytest.raises(sl.SparklightError) as caught:
        world_with(view)
    assert caught.value.code == "E_SCENE_SCHEMA" and caught.value.path.startswith("/view")
