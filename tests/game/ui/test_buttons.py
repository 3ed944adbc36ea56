"""Buttons under the mouse, keys and pads."""

import json

import pytest
from game.ui.ui_support import box, world_with

import sparklight as sl


def button(name, **fields):
    return {"name": name, "action": name.lower(), "width": 50, "height": 20, **fields}


@sl.system(while_paused=True)
def note(world):
    for action in filter(world.pressed, "abcd"):
        world.set("/resources/seen", world.get("/resources/seen") + action)


def menu(*nodes, systems=(), **keys):
    """Unless given others, A, B and C, from y = 0, 20 and 40."""
    nodes = nodes or [box("Menu", None, None, *map(button, "ABC"))]
    return world_with(*nodes, systems=[*systems, note], resources={"seen": ""}, **keys)


def tap(world, *actions):
    for action in actions:
        for value in (1, 0):
            world.set_action(action, value)
            world.step()
    return world.get("/resources/seen")


def point(world, x, y):
    world.patch("/input", {"mouse_x": x, "mouse_y": y})
    world.step()


@pytest.mark.parametrize("paused", [False, True])
def test_keys_move_the_focus_and_press_it(paused):
    world = menu()
    world.set("/paused", paused)
    assert tap(world, "ui_accept", "ui_down", "ui_accept", "ui_right", "ui_accept") == "abb"
    assert tap(world, "ui_down", "ui_down", "ui_accept", "ui_up", "ui_accept") == "abbac"


def test_the_action_is_held_while_the_button_is():
    world = menu(button("A", value=-2))
    world.set_action("ui_accept", 1)
    world.step(3)
    assert (world.action("a"), world.ui["A"].pressed, world.get("/resources/seen")) == (-2, True, "a")
    world.set_action("ui_accept", 0)
    world.step()
    assert (world.action("a"), world.ui["A"].pressed) == (0, False)


def test_the_focus_moves_by_place_in_a_grid():
    rows = (box(None, None, None, *map(button, pair), direction="row", gap=100) for pair in ("AB", "CD"))
    world, visited = menu(box("Grid", None, None, *rows)), ""
    for way in ("right", "down", "left", "left", "down"):
        tap(world, f"ui_{way}")
        visited += world.ui.focused.name
    assert visited == "BDCDB"


def test_the_mouse_hovers_focuses_and_clicks():
    world = menu()
    world.step()
    assert world.ui.hovered is None
    point(world, 10, 20)
    assert world.ui.hovered == world.ui.focused == world.ui["B"]
    tap(world, "ui_down")
    assert (world.ui.hovered.name, world.ui.focused.name) == ("B", "C")
    assert tap(world, "mouse_left") == "b"
    point(world, 50, 20)
    assert world.ui.hovered is None and tap(world, "mouse_left") == "b"


def test_a_drag_presses_nothing_new_and_lets_go_when_it_leaves():
    world = menu()
    world.set_action("mouse_left", 1)
    for y in (5, 25, 5):
        point(world, 5, y)
    assert (world.get("/resources/seen"), world.action("a")) == ("a", 0)


def test_the_button_on_top_gets_the_click():
    world = menu(button("A"), button("B"))
    point(world, 5, 5)
    assert tap(world, "mouse_left") == "b"


@pytest.mark.parametrize(("field", "clicked"), [("visible", ""), ("enabled", ""), ("focusable", "a")])
def test_the_focus_passes_over_what_cannot_take_it(field, clicked):
    world = menu(button("A", **{field: False}), button("B", offset=[0, 30]))
    point(world, 5, 5)
    assert tap(world, "mouse_left", "ui_up", "ui_accept") == clicked + "b"


def test_a_modal_box_shuts_out_the_other_buttons_while_it_shows():
    world = menu(button("A"), box("Sure", None, None, button("B"), modal=True, anchor="center"))
    point(world, 5, 5)
    assert tap(world, "mouse_left", "ui_up", "ui_accept") == "b"
    world.ui["Sure"].visible = False
    assert tap(world, "ui_accept") == "ba"


def test_code_moves_the_focus_and_a_hidden_menu_loses_it():
    world = menu()
    world.step()
    world.ui["C"].focused = True
    assert not world.ui["A"].focused and tap(world, "ui_accept") == "c"
    world.ui["Menu"].visible = False
    assert tap(world, "ui_accept") == "c" and world.ui.focused is None


def test_a_key_held_from_before_does_not_press_a_menu_that_appears():
    world = menu(button("A", visible=False))
    world.set_action("ui_accept", 1)
    world.step()
    world.ui["A"].visible = True
    world.step(2)
    assert world.get("/resources/seen") == ""


def test_a_button_that_a_system_removes_is_seen_by_later_systems_and_then_let_go():
    @sl.system
    def close(world):
        if world.pressed("a"):
            world.remove("/ui")

    world = menu(systems=[close])
    world.set_action("ui_accept", 1)
    world.step()
    assert (world.get("/resources/seen"), world.action("a")) == ("a", 0)


def test_a_pressed_button_that_gets_another_action_lets_go_of_the_first():
    world = menu()
    world.set_action("ui_accept", 1)
    world.step()
    world.ui["A"].action = "d"
    assert world.action("a") == 0


@pytest.mark.parametrize("keep", [False, True])
def test_a_button_that_changes_level_does_so_once(tmp_path, keep):
    @sl.system
    def restart(world):
        if world.pressed("a"):
            world.load_scene("level.json")

    (tmp_path / "level.json").write_text(json.dumps({"version": 1, "ui": [button("A")]}))
    world = menu(button("A", keep=keep), systems=[restart], base_dir=tmp_path)
    world.set_action("ui_accept", 1)
    world.step(4)
    assert (world.get("/resources/seen"), world.action("a")) == ("a", keep)


def test_a_press_rolls_back_and_survives_a_dump():
    world, other = menu(), menu()
    tap(world, "ui_down")
    world.set_action("ui_accept", 1)
    world.step()
    held = world.snapshot()
    other.load_dump(world.dump())
    assert tap(world, "ui_accept", "ui_down", "ui_accept") == tap(other, "ui_accept", "ui_down", "ui_accept") == "bc"
    world.restore(held)
    tap(world, "ui_accept", "ui_down", "ui_accept")
    assert world.hash() == other.hash()
