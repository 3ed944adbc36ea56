"""glfw's devices in the engine's terms, and the free camera. None of it needs a display."""

from types import SimpleNamespace

import glfw
import pytest

from sparklight.game.controls.devices import Devices
from sparklight.game.controls.names import KEYS
from sparklight.window import glfw_input
from sparklight.window.display import first_size
from sparklight.window.free_camera import flown


def state(*buttons, **axes):
    readings = {"LEFT_TRIGGER": -1, "RIGHT_TRIGGER": -1} | axes
    by_number = {getattr(glfw, f"GAMEPAD_AXIS_{name}"): value for name, value in readings.items()}
    down = [getattr(glfw, f"GAMEPAD_BUTTON_{name}") for name in buttons]
    return SimpleNamespace(buttons=[each in down for each in range(15)], axes=[by_number.get(i, 0) for i in range(6)])


def test_each_key_has_a_code_of_its_own():
    names = glfw_input.KEY_NAMES
    assert len(names) == len(KEYS)
    codes = (glfw.KEY_0, glfw.KEY_KP_0, glfw.KEY_NUM_LOCK, glfw.KEY_F12, glfw.KEY_LEFT_SHIFT)
    assert [names[each] for each in codes] == ["Num0", "Keypad0", "NumLock", "F12", "LeftShift"]


def test_a_pad_has_y_up_and_triggers_from_zero():
    pad = glfw_input.pad_of(state("A", "Y", "DPAD_LEFT", "START", LEFT_Y=-1, RIGHT_X=0.1, RIGHT_TRIGGER=1))
    assert pad.held == {"South", "North", "DpadLeft", "Start"}
    assert {name: value for name, value in pad.axes.items() if value} == {"left_stick_y": 1, "right_trigger": 1}


def test_four_pads_keep_their_slots_as_others_come_and_go(monkeypatch):
    plugged = {2: state("A"), 5: state("B"), 6: state("X"), 7: state("Y"), 9: state("START")}
    monkeypatch.setattr(glfw, "joystick_is_gamepad", plugged.__contains__)
    monkeypatch.setattr(glfw, "get_gamepad_state", plugged.get)
    slots = glfw_input.PadSlots()

    def held():
        return {slot: next(iter(pad.held)) for slot, pad in slots.read().items()}

    assert held() == {0: "South", 1: "East", 2: "West", 3: "North"}
    del plugged[5]
    assert held() == {0: "South", 1: "Start", 2: "West", 3: "North"}


def test_the_cursor_is_in_the_view_s_pixels_on_a_dense_screen_with_bars():
    def in_view(*cursor):
        return glfw_input.in_view(cursor, (500, 200), (1000, 400), (200, 100))

    assert [in_view(50, 0), in_view(450, 200), in_view(0, 100)] == [(0, 0), (200, 100), (-25, 50)]


@pytest.mark.parametrize(
    ("view", "screen", "size"),
    [
        ((640, 360), (1920, 1080), (1280, 720)),
        ((640, 360), (1366, 768), (640, 360)),
        ((160, 144), (3840, 2160), (800, 720)),
        ((2000, 1000), (1000, 1000), (900, 450)),
    ],
)
def test_a_new_window_is_a_whole_multiple_of_the_view_that_fits(view, screen, size):
    assert first_size(view, screen) == size


def test_the_flat_camera_follows_a_drag_and_keys_at_any_zoom():
    camera = {"position": [1, 1], "zoom": 10}
    assert flown(camera, Devices(frozenset({"MouseLeft"}), movement=(30, 20)), 1, 1)["position"] == [-2, 3]
    assert flown(camera, Devices(frozenset({"W"}), movement=(30, 20)), 0.5, 1)["position"] == [1, 21]
    assert flown(camera, Devices(wheel=1), 0, 1)["zoom"] > 10


def test_the_deep_camera_flies_where_it_looks_and_never_tips_over():
    camera = {"position": [0, 0, 0], "target": [0, 0, -2], "up": [0, 1, 0], "fov_y": 1}
    moved = flown(camera, Devices(frozenset({"W", "D"})), 0.1, 2)
    assert (moved["position"], moved["target"]) == (pytest.approx([2, 0, -2]), pytest.approx([2, 0, -4]))
    assert flown(camera, Devices(frozenset({"MouseRight"}), movement=(50, 0)), 0, 1)["target"][0] > 0
    for _ in range(20):
        camera = flown(camera, Devices(frozenset({"MouseRight"}), movement=(0, -50)), 0, 1)
    assert camera["target"][1] > 1.9 and camera["target"][2] < 0


@pytest.mark.parametrize(("target", "up"), [([0, -5, 0], [0, 1, 0]), ([0, 0, 0], [0, 1, 0]), ([0, 0, -5], [0, 0, 0])])
def test_a_slow_drag_raises_a_deep_camera_that_looks_straight_down_or_nowhere(target, up):
    camera = {"position": [0, 0, 0], "target": target, "up": up, "fov_y": 1}
    for _ in range(20):
        camera = flown(camera, Devices(frozenset({"MouseLeft"}), movement=(0, -2)), 0, 1)
    assert camera["target"][1] > target[1] + 0.05 and camera["target"][2] < 0 and any(camera["up"])
