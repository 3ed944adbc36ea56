import pytest

import sparklight as sl

AT_TWO = {"kind": "frame", "op": "eq", "value": 2}


def tally(ask):
    return ask("get", path="/resources/Tally")["value"]


def test_held_keys_give_the_state_that_their_actions_would(ask, scene):
    world = sl.World.load(scene)
    world.set_action("move", 1)
    world.step(7)
    assert ask("step", n=7, held=["D"])["hash"] == world.hash()
    world.set_action("move", 0)
    world.step()
    assert ask("step")["hash"] == world.hash()


@pytest.mark.parametrize(
    ("requests", "jumps"),
    [
        ([{"held": ["Space"], "n": 3}, {"held": ["Space"]}], 1),
        ([{"held": ["Space"]}, {}, {"held": ["Space"]}], 2),
        ([{"tap": ["Space"]}] * 3, 3),
        ([{"tap": ["Space"], "n": 5}], 1),
        ([{"held": ["Space"]}, {"held": ["Space"], "tap": ["Space"], "n": 4}], 2),
        ([{"tap": ["Space"]}, {"held": ["Space"]}], 1),
        ([{"held": ["Space"]}, {"gamepads": [{"tap": ["South"]}]}], 2),
        ([{"actions": {"jump": 1}}, {"actions": {"jump": 1}}, {}, {"actions": {"jump": 1}}], 2),
        ([{"pointer": [5, 5], "tap": ["MouseLeft"], "n": 2}, {"tap": ["MouseLeft"]}], 2),
    ],
)
def test_presses(ask, requests, jumps, tmp_path):
    for request in requests:
        ask("step", **request)
    assert tally(ask)["jumps"] == jumps
    sl.verify_snapshot(ask("save_snapshot", path="now.snapshot")["path"])


def test_a_tap_and_the_mouse_act_in_the_first_step_alone(ask):
    ask("step", n=5, tap=["D"], mouse=[3, 1])
    assert (tally(ask)["x"], tally(ask)["looked"]) == (1, 3)


def test_a_pad_has_no_dead_zone_and_is_connected_only_while_listed(ask):
    ask("step", n=2, gamepads=[{"left_stick": [0.125, 0], "right_trigger": 1}, {"slot": 1, "right_trigger": 0.5}])
    assert ask("get", path="/input/second")["value"] == 0.5
    ask("step")
    assert (tally(ask)["x"], ask("get", path="/input/second")["value"]) == (0.25, 0)


def test_an_action_set_by_name_outlasts_requests(ask):
    ask("step", held=["D"])
    ask("input", action="move", value=2)
    ask("step", n=3)
    assert tally(ask)["x"] == 7


@pytest.mark.parametrize(
    ("op", "fields", "x"),
    [
        ("set", {"path": "/input/move", "value": 2}, 3),
        ("patch", {"path": "/input", "value": {"move": 2}}, 3),
        ("press", {"action": "move", "value": 2}, 3),
        ("follow", {"source": "/frame", "target": "/input/move", "until": AT_TWO, "max_frames": 1}, 3),
    ],
)
def test_letting_go_of_a_key_spares_what_was_set_since(ask, op, fields, x):
    ask("step", held=["D"])
    ask(op, **fields)
    ask("step")
    assert tally(ask)["x"] == x


@pytest.mark.parametrize(
    ("op", "fields"),
    [
        ("until", {"that": AT_TWO, "max_frames": 0}),
        ("follow", {"source": "/resources", "target": "/resources/Tally/x", "until": AT_TWO, "max_frames": 3}),
        ("follow", {"source": "/frame", "target": "/frame", "until": AT_TWO, "max_frames": 3}),
        ("assert", {"that": {"kind": "deterministic"}}),
    ],
)
def test_a_refusal_does_not_let_go_of_the_keys(ask, session, op, fields):
    before = ask("step", held=["D"])["hash"]
    assert not session.answer(op, fields)["ok"]
    assert ask("hello")["hash"] == before


@pytest.mark.parametrize("way", ["snapshot", "world"])
def test_a_loaded_file_goes_on_as_the_run_that_saved_it(ask, way):
    ask("input", action="move", value=3)
    ask("step", actions={"unbound": 1})
    ask(f"save_{way}", path="a.json")
    ask("step")
    actions = ask("get", path="/input")["value"]
    ask(f"load_{way}", path="a.json")
    ask("step")
    assert ask("get", path="/input")["value"] == actions == {"jump": 0, "move": 3, "second": 0}


@pytest.mark.parametrize("way", ["memory", "snapshot", "world"])
def test_keys_that_were_down_in_a_restored_state_are_let_go(ask, way):
    ask("step", held=["D"])
    ask("snapshot", name="a") if way == "memory" else ask(f"save_{way}", path="a.json")
    ask("step", n=2)
    ask("restore", name="a") if way == "memory" else ask(f"load_{way}", path="a.json")
    ask("until", that={"kind": "frame", "op": "eq", "value": 5}, max_frames=9)
    assert tally(ask)["x"] == 1


def test_held_keys_follow_a_new_levels_bindings(ask):
    ask("tell", message="next")
    ask("step", n=4, held=["D"])
    assert tally(ask)["x"] == 1 - 3


def test_steps_stop_once_their_condition_holds(ask):
    there = {"kind": "world", "path": "/resources/Tally/x", "op": "ge", "value": 4}
    assert ask("step", "E_ASSERT_FAILED", n=2, held=["D"], until=there)["frames"] == 2
    assert ask("step", n=50, held=["D"], until=there)["steps"] == 4


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"n": 0}, "at least 1"),
        ({"n": 1.5}, "whole number"),
        ({"n": True}, "whole number"),
        ({"held": ["Spce"]}, 'did you mean "Space"'),
        ({"held": "W"}, "a list"),
        ({"tap": ["South"]}, '"gamepads"'),
        ({"hold": ["W"]}, 'did you mean "held"'),
        ({"mouse": [1]}, "at least 2"),
        ({"actions": {"": 1}}, "empty"),
        ({"gamepads": [{"left_stick": [0.8, 0.8]}]}, "unit disc"),
        ({"gamepads": [{"left_trigger": 1.1}]}, "at most 1"),
        ({"gamepads": [{}, {"slot": 0}]}, "same slot"),
        ({"gamepads": [{"slot": 4}]}, "at most 3"),
        ({"gamepads": [{"held": ["A"]}]}, "unknown button"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(ask, fields, words):
    before = ask("step", held=["D"])["hash"]
    assert words in ask("step", "E_BRIDGE_REQUEST", **fields)["error"]
    assert ask("hello")["hash"] == before
