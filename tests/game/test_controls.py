"""Devices become actions, with no window."""

import math
import random

import pytest

import sparklight as sl
from sparklight.game.controls.devices import Devices, EventQueue, Pad, without_dead_zone
from sparklight.game.controls.mapping import Controls
from sparklight.world.layouts import LEVEL

INPUT = {
    "move": {"positive": ["D", "DpadRight"], "negative": ["A"], "axis": "left_stick_x"},
    "jump": {"positive": ["Space", "South"]},
    "second_jump": {"positive": ["Enter", "South"], "pad": 1},
    "fire": {"positive": ["MouseLeft", "RightTrigger"]},
    "zoom": {"axis": "mouse_wheel"},
}


def keys(*names, **rest):
    return Devices(frozenset(names), **rest)


def pad(*names, **axes):
    return Pad(frozenset(names), axes)


def actions_after(devices, bindings=INPUT):
    world = sl.World({"version": 1, "input": bindings})
    Controls().apply(world._core, devices)
    return {name: value for name, value in world.get("/input").items() if value}


@pytest.mark.parametrize(
    ("devices", "expected"),
    [
        (keys(), {}),
        (keys("D"), {"move": 1}),
        (keys("A"), {"move": -1}),
        (keys("A", "D"), {}),
        (keys("Space"), {"jump": 1, "ui_accept": 1}),
        (keys("MouseLeft", pointer=(3, 4)), {"fire": 1, "mouse_left": 1, "mouse_x": 3, "mouse_y": 4}),
        (keys(wheel=-2, movement=(5, 0)), {"zoom": -2, "mouse_wheel": -2, "mouse_dx": 5}),
        (keys(pads={0: pad(left_stick_x=0.25)}), {"move": 0.25}),
        (keys("A", pads={0: pad(left_stick_x=0.25)}), {"move": -1}),
        (keys(pads={0: pad(left_stick_x=0.25), 3: pad(left_stick_x=-0.75)}), {"move": -0.75, "ui_left": 1}),
        (keys(pads={0: pad("South")}), {"jump": 1, "ui_accept": 1}),
        (keys(pads={1: pad("South")}), {"jump": 1, "second_jump": 1, "ui_accept": 1}),
        (keys(pads={2: pad(right_trigger=0.4, left_stick_y=0.6)}), {"ui_up": 1}),
        (keys(pads={2: pad(right_trigger=0.5)}), {"fire": 1}),
    ],
)
def test_bindings(devices, expected):
    assert actions_after(devices) == expected


def test_a_scene_may_bind_the_ui_itself():
    assert actions_after(keys("Space", "W"), {"ui_accept": {}, "ui_up": {"positive": ["W"]}}) == {"ui_up": 1}


@pytest.mark.parametrize(
    ("binding", "path", "words"),
    [
        ({"positive": ["A", "space"]}, "positive/1", 'did you mean "Space"'),
        ({"negative": ["Return"]}, "negative/0", 'did you mean "Enter"'),
        ({"positive": ["1"]}, "positive/0", 'did you mean "Num1"'),
        ({"positive": ["left_stick_x"]}, "positive/0", 'goes in "axis"'),
        ({"axis": "leftstick_x"}, "axis", 'did you mean "left_stick_x"'),
        ({"pad": 4}, "pad", "3"),
    ],
)
def test_a_wrong_name_is_refused_as_the_scene_loads(binding, path, words):
    with pytest.raises(sl.SparklightError, match=words) as caught:
        sl.World({"version": 1, "input": {"go": binding}})
    assert (caught.value.code, caught.value.path) == ("E_SCENE_SCHEMA", f"/input/go/{path}")


def test_bindings_that_a_snapshot_spoilt_are_passed_over():
    world = sl.World()
    level = world._core.singles[LEVEL.name]
    spoilt = {"a": 5, "": {"positive": ["D"]}, "b": {"positive": [[]]}, "move": INPUT["move"]}
    level.commit(level.stage(world._core, level.read(world._core) | {"input": spoilt}))
    Controls().apply(world._core, keys("D"))
    assert world.action("move") == 1


def test_an_action_that_the_game_set_stays_until_a_device_changes_it():
    world, controls = sl.World({"version": 1, "input": INPUT}), Controls()
    controls.apply(world._core, keys())
    world.set_action("jump", 1)
    controls.apply(world._core, keys("D"))
    assert world.action("jump") == 1
    controls.start_over()
    controls.apply(world._core, keys("D"))
    assert (world.action("jump"), world.action("move")) == (0, 1)


def test_a_new_level_lets_go_of_the_actions_that_it_does_not_bind(tmp_path):
    (tmp_path / "next.scene.json").write_text('{"version": 1, "input": {"dash": {"positive": ["D"]}}}')
    world, controls = sl.World({"version": 1, "input": INPUT}, base_dir=tmp_path), Controls()
    controls.apply(world._core, keys("D"))
    world.load_scene("next.scene.json")
    controls.apply(world._core, keys("D"))
    assert (world.action("move"), world.action("dash")) == (0, 1)


def test_taps_within_one_step_are_all_pressed_in_their_order():
    queue = EventQueue()
    for name in ("Down", "Down", "Enter"):
        queue.button(name, True)
        queue.button(name, False)
    assert [set(queue.next_step().held) for _ in range(5)] == [{"Down"}, set(), {"Down"}, {"Enter"}, set()]


def test_keys_pressed_together_arrive_together():
    queue = EventQueue()
    queue.button("D", True)
    queue.button("Space", True)
    assert queue.next_step().held == queue.next_step().held == {"D", "Space"}


def test_a_click_keeps_its_place_and_movement_adds_up():
    queue = EventQueue()
    queue.point_at(1, 1)
    queue.point_at(10, 10)
    queue.button("MouseLeft", True)
    queue.button("MouseLeft", False)
    queue.point_at(90, 90)
    for _ in range(2):
        queue.move(40, -1)
        queue.scroll(1)
    assert queue.next_step() == Devices(frozenset({"MouseLeft"}), (10, 10), (80, -2), 2, {})
    assert queue.next_step() == Devices(pointer=(10, 10))
    assert queue.next_step() == Devices(pointer=(90, 90))


def test_a_pad_s_tap_between_steps_counts_and_unplugging_lets_go():
    queue = EventQueue()
    queue.set_pads({1: pad("South")})
    queue.set_pads({1: pad()})
    assert [queue.next_step().pads[1].held for _ in range(2)] == [{"South"}, set()]
    queue.set_pads({1: pad("East")})
    queue.next_step()
    queue.set_pads({})
    assert queue.next_step().pads == {}
    queue.set_pads({1: pad()})
    assert queue.next_step().pads[1].held == set()


def test_a_trigger_pulled_and_let_go_between_steps_counts():
    queue = EventQueue()
    queue.set_pads({0: pad(right_trigger=0.9)})
    queue.set_pads({0: pad(right_trigger=0.1)})
    assert [actions_after(queue.next_step()) for _ in range(2)] == [{"fire": 1}, {}]


def test_a_flood_of_events_leaves_no_key_stuck():
    queue = EventQueue()
    for _ in range(5000):
        queue.button("A", True)
        queue.button("A", False)
    assert [queue.next_step().held for _ in range(300)][-40:] == [set()] * 40


def test_sticks_have_a_round_dead_zone_and_stay_in_the_unit_disc():
    assert without_dead_zone(0.2, 0) == without_dead_zone(-0.14, 0.14) == (0, 0)
    assert without_dead_zone(0.6, 0) == pytest.approx((0.5, 0))
    assert without_dead_zone(0, -1) == (0, -1)
    assert without_dead_zone(1, -1) == pytest.approx((math.sqrt(0.5), -math.sqrt(0.5)))
    dice = random.Random(1)
    sticks = (without_dead_zone(dice.uniform(-1, 1), dice.uniform(-1, 1)) for _ in range(2000))
    assert all(x * x + y * y <= 1 for x, y in sticks)


def test_the_mouse_reads_its_actions():
    world = sl.World({"version": 1, "view": [200, 100], "camera": {"position": [5, 1], "zoom": 10}})
    Controls().apply(world._core, keys("MouseRight", pointer=(120, 20), movement=(3, -4), wheel=1))
    mouse = world.mouse
    assert (mouse.position, mouse.movement, mouse.wheel) == (sl.Vec2(120, 20), sl.Vec2(3, -4), 1)
    assert (mouse.left, mouse.right, mouse.middle, mouse.locked) == (False, True, False, False)
    assert mouse.point == sl.Vec2(7, 4)
    with pytest.raises(sl.SparklightError, match=r"use mouse\.point"):
        _ = mouse.ray


@pytest.mark.parametrize("eye", [[3, 4, 9], [0, 12, 0]], ids=["aslant", "straight down"])
def test_the_mouse_s_ray_meets_what_is_drawn_under_it(eye):
    ball = {"Transform": {"position": [2.5, 1, -1]}, "Collider": {"shape": "sphere", "radius": 0.2}}
    ball["Mesh"] = {"color": "#ff0000", "unlit": True}
    scene = {"version": 1, "dimensions": 3, "view": [240, 160], "camera": {"position": eye, "target": [0, 0, 0]}}
    world = sl.World(scene | {"entities": [{"name": "Ball", "components": ball}]})
    rows, columns = (sl.render_frame(world, 240, 160).pixels[..., 0] > 200).nonzero()
    world.set_action("mouse_x", columns.mean() + 0.5)
    world.set_action("mouse_y", rows.mean() + 0.5)
    hit = world.raycast(*world.mouse.ray, 100)
    assert hit.distance == pytest.approx(math.dist(eye, [2.5, 1, -1]) - 0.2, abs=0.01)


def test_quitting_is_an_event_that_a_replay_repeats(tmp_path):
    world = sl.World()
    with sl.record(world, tmp_path / "run.replay"):
        world.quit()
        world.mouse.locked = True
        world.step()
    assert [event.kind for event in world.events()] == ["quit"]
    assert sl.verify_replay(tmp_path / "run.replay").passed
