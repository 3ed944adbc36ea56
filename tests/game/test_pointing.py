"""From the world to the view's pixels, and scenarios that point at things by name."""

import json

import pytest

import sparklight as sl

SCENES = {
    2: ({"camera": {"position": [1, -2], "zoom": 12}}, [4, 1], {"Sprite": {"color": "#f00"}}),
    3: (
        {"dimensions": 3, "camera": {"position": [3, 4, 9], "up": [0.2, 1, 0], "fov_y": 1}},
        [2.5, 1, -1],
        {"Mesh": {"shape": "sphere", "radius": 0.2, "color": "#f00", "unlit": True}},
    ),
}
UI = [
    {"name": "Play", "anchor": "bottom_right", "text": "Play", "action": "play"},
    {"name": "Secret", "visible": False, "text": "?", "action": "secret"},
]


def scene_in(dimensions):
    keys, position, looks = SCENES[dimensions]
    ball = {"name": "Ball", "components": {"Transform": {"position": position}, **looks}}
    return {"version": 1, "view": [240, 160], "ui": UI, "entities": [ball], **keys}


def play(folder, steps, dimensions=2, **keys):
    file = folder / "point.scenario.json"
    file.write_text(json.dumps({"version": 1, "name": "point", "scene": scene_in(dimensions), "steps": steps} | keys))
    return sl.run_file(file, out=folder / "out", render=False)


def holds(action, value):
    return {"do": "assert", "that": {"kind": "world", "path": f"/input/{action}", "op": "approx", "value": value}}


@pytest.mark.parametrize("dimensions", SCENES)
def test_a_point_shows_where_it_is_drawn_and_the_pointer_goes_there(dimensions, tmp_path):
    world = sl.World(scene_in(dimensions))
    rows, columns = (sl.render_frame(world, 240, 160).pixels[..., 0] > 200).nonzero()
    x, y = world.to_view(SCENES[dimensions][1])
    assert (x, y) == pytest.approx((columns.mean() + 0.5, rows.mean() + 0.5), abs=0.3)
    steps = [{"do": "keys", "pointer": "Ball"}, holds("mouse_x", x), holds("mouse_y", y)]
    assert play(tmp_path, steps, dimensions).passed


def test_a_point_behind_the_camera_or_of_the_other_dimension_has_no_pixel():
    world = sl.World(scene_in(3))
    assert world.to_view((6, 8, 18)) is None
    with pytest.raises(sl.SparklightError, match="3 numbers"):
        world.to_view((1, 2))


@pytest.mark.parametrize("keys", [{}, {"network": {"clients": 2}}], ids=["alone", "networked"])
def test_a_scenario_clicks_a_button_by_its_name(keys, tmp_path):
    assert play(tmp_path, [{"do": "keys", "pointer": "Play", "tap": ["MouseLeft"]}, holds("play", 1)], **keys).passed


@pytest.mark.parametrize(("name", "code"), [("Secret", "E_SCENARIO_STEP"), ("Nothing", "E_PATH_NOT_FOUND")])
def test_what_is_hidden_or_absent_cannot_be_pointed_at(name, code, tmp_path):
    report = play(tmp_path, [{"do": "keys", "pointer": name}])
    assert (report.failure.code, report.frames) == (code, 0) and name in report.failure.message
