import sys

import pytest
from scenario.scenario_support import Cart, at, counts, do, expect, frames, kind, play

from sparklight.scenario.requests import STEP_TYPES
from sparklight.world.commands import COMMANDS, Driver

PUSH = do("input", action="push", value=1)


def state_after(folder, steps, **state):
    cart = Cart(**state)
    assert play(folder, steps, cart).failure is None
    return cart.state


def test_every_command_is_a_step():
    own = {"save_snapshot", "load_snapshot", "until", "always", "follow", "assert", "keys", "command"}
    assert {step.__struct_config__.tag for step in STEP_TYPES} == {*COMMANDS, *own}


def test_commands_need_no_scenario():
    cart = Cart()
    COMMANDS["press"].handler(Driver(cart), action="push", frames=4, value=2)
    assert (cart.frame, cart.state["x"], cart.state["actions"]) == (4, 8, {"push": 0})


def test_an_input_is_held_until_it_is_released(tmp_path):
    steps = [do("input", action="push", value=-2), frames(3), do("release", action="push"), frames(4)]
    state = state_after(tmp_path, steps)
    assert (state["x"], state["frame"]) == (-6, 7)


@pytest.mark.parametrize(("fields", "x", "frame"), [({}, 1, 3), ({"frames": 4, "value": 0.25}, 1, 6)])
def test_a_press_lets_go_by_itself(tmp_path, fields, x, frame):
    state = state_after(tmp_path, [do("press", action="push", **fields), frames(2)])
    assert (state["x"], state["frame"]) == (x, frame)


def test_advance_carries_the_remainder_over(tmp_path):
    report = play(tmp_path, [do("advance", seconds=0.15)] * 3)
    assert ([step.frame for step in report.steps], report.frames) == ([1, 3, 4], 4)


def test_edits_reach_the_simulation(tmp_path):
    steps = [
        do("set", path="/x", value=9),
        do("spawn", name="Crate", components={"Load": 1}),
        do("spawn", components={"Load": 2}),
        do("spawn", name="Barrel", components={}),
        do("patch", path="/entities/Crate", value={"Lid": True}),
        do("remove", path="/entities/Barrel"),
        do("camera", position=[3, 4]),
    ]
    state = state_after(tmp_path, steps)
    assert state["x"] == 9
    assert state["entities"] == {"Crate": {"Load": 1, "Lid": True}, None: {"Load": 2}}
    assert state["camera"] == {"zoom": 1, "position": [3, 4]}


def test_reset_and_restore_turn_the_frame_back_but_not_the_frames_run(tmp_path):
    steps = [frames(2), do("snapshot", name="early"), frames(3), do("restore", name="early"), do("reset"), frames(1)]
    report = play(tmp_path, steps)
    assert ([step.frame for step in report.steps], report.frames) == ([2, 2, 5, 2, 0, 1], 6)


def test_restoring_a_misspelt_snapshot_suggests_the_name(tmp_path):
    failure = play(tmp_path, [do("snapshot", name="bridge"), do("restore", name="brigde")]).failure
    assert (failure.code, failure.path) == ("E_SCENARIO_STEP", "/steps/1")
    assert 'did you mean "bridge"' in failure.message


@pytest.mark.parametrize(("goal", "passed", "ran"), [(0, True, 0), (3, True, 3), (5, True, 5), (6, False, 5)])
def test_until_checks_before_its_first_frame_and_after_its_last(tmp_path, goal, passed, ran):
    report = play(tmp_path, [PUSH, do("until", that=at("/x", "eq", goal), max_frames=5)])
    assert (report.passed, report.frames) == (passed, ran)


def test_until_wants_its_whole_list_at_once_and_names_what_was_lacking(tmp_path):
    that = [at("/x", "le", 2), at("/x", "ge", 4)]
    report = play(tmp_path, [PUSH, do("until", that=that, max_frames=7)])
    assert report.failure.message == "gave up after 7 frames: expected /x to be at most 2, found 7.0"
    assert counts(report) == (1, 1, 0)


def test_a_missing_path_means_not_yet_in_until(tmp_path):
    def arrive(cart):
        if cart.frame == 4:
            cart.state["flag"] = 1

    assert play(tmp_path, [do("until", that=at("/flag", "ne", 0), max_frames=9)], Cart(arrive)).frames == 4
    failure = play(tmp_path, [do("until", that=at("/flag", "ne", 0), max_frames=3)], Cart(arrive)).failure
    assert failure.code == "E_ASSERT_FAILED"
    assert "the cart has no /flag" in failure.message


def test_always_steps_before_it_checks_and_stops_at_the_first_bad_frame(tmp_path):
    assert play(tmp_path, [PUSH, do("always", that=at("/x", "gt", 0), frames=6)]).passed
    report = play(tmp_path, [PUSH, do("always", that=at("/x", "ne", 3), frames=6)])
    assert (report.frames, report.failure.code) == (3, "E_ASSERT_FAILED")
    assert "after 3 of 6 frames" in report.failure.message
    assert play(tmp_path, [do("always", that=at("/y", "eq", 0), frames=6)]).failure.code == "E_PATH_NOT_FOUND"


@pytest.mark.parametrize(
    ("fields", "written"),
    [
        ({}, [0, 1, 2, 3, 4, 5]),
        ({"offsets": [0.5, 100]}, [0.5, 101, 2.5, 103, 4.5, 105]),
        ({"offsets": [-50, 50], "period": 2}, [-50, -49, 52, 53, -46, -45]),
        ({"min": 2, "max": 3.5}, [2, 2, 2, 3, 3.5, 3.5]),
    ],
)
def test_follow_writes_before_each_frame(tmp_path, fields, written):
    seen = []
    follow = do("follow", target="/aim", source="/x", until=at("/x", "ge", 6), max_frames=6, **fields)
    assert play(tmp_path, [PUSH, follow], Cart(lambda cart: seen.append(cart.state["aim"]))).passed
    assert seen == written


@pytest.mark.parametrize(
    ("source", "code", "ran"),
    [("/x", "E_ASSERT_FAILED", 4), ("/camera", "E_SCENARIO_STEP", 0), ("/nothing", "E_PATH_NOT_FOUND", 4)],
)
def test_follow_fails_on_its_limit_or_a_source_that_is_no_number(tmp_path, source, code, ran):
    report = play(tmp_path, [do("follow", target="/aim", source=source, until=at("/x", "gt", 0), max_frames=4)])
    assert (report.failure.code, report.frames) == (code, ran)


def test_an_absurd_limit_costs_nothing_until_it_is_reached(tmp_path):
    assert play(tmp_path, [do("until", that=kind("frame", op="eq", value=2), max_frames=10**18)]).frames == 2


def test_keep_going_passes_a_failed_assertion_but_not_a_step_that_could_not_run(tmp_path):
    wrong = expect("frame", op="eq", value=99)
    steps = [wrong, frames(1), wrong, do("patch", path="/nothing", value={}), frames(1)]
    assert len(play(tmp_path, steps).steps) == 1
    report = play(tmp_path, steps, keep_going=True)
    assert [step.ok for step in report.steps] == [False, True, False, False]
    assert (report.failure.path, counts(report)) == ("/steps/0", (0, 2, 0))


@pytest.mark.parametrize(("trouble", "said"), [(lambda: sys.exit(3), "SystemExit: 3"), (lambda: 1 / 0, "by zero")])
def test_whatever_a_game_raises_fails_only_its_step(tmp_path, trouble, said):
    report = play(tmp_path, [frames(10**18)], Cart(lambda cart: trouble() if cart.frame == 3 else None))
    assert (report.failure.code, report.frames) == ("E_SCRIPT", 2)
    assert said in report.failure.message
    assert "test_steps.py, line" in report.failure.message


class OnlySteps:
    def step(self, frames=1, hashes=None):
        hashes[0] = 255


def test_a_simulation_needs_nothing_but_step(tmp_path):
    report = play(tmp_path, [frames(3), expect("frame", op="eq", value=3)], OnlySteps())
    assert (report.passed, report.hash, report.events) == (True, "00000000000000ff", {})


@pytest.mark.parametrize(
    ("step", "member"),
    [
        (PUSH, "set_action"),
        (do("advance", seconds=1), "bank_time"),
        (do("snapshot", name="a"), "snapshot"),
        (do("assert", that=at("/x", "exists")), "get"),
        (expect("no_errors"), "events"),
        (expect("count", name="*", op="eq", value=0), "entity_names"),
        (expect("screenshot", name="a"), "render"),
    ],
)
def test_a_step_names_the_member_that_a_simulation_lacks(tmp_path, step, member):
    failure = play(tmp_path, [step], OnlySteps()).failure
    assert failure.code == "E_SCENARIO_STEP"
    assert f"`{member}(" in failure.message
    assert "OnlySteps" in failure.message


@pytest.mark.parametrize(("goal", "code"), [(5, None), (9, "E_PATH_NOT_FOUND")])
def test_follow_waits_while_its_source_is_away(tmp_path, goal, code):
    def serve(cart):
        cart.state.pop("ball", None)
        if cart.frame in (2, 3):
            cart.state["ball"] = 10 * cart.frame

    cart = Cart(serve)
    follow = do("follow", target="/aim", source="/ball", offsets=[0, 1], until=at("/frame", "ge", goal), max_frames=5)
    report = play(tmp_path, [follow], cart)
    assert (report.failure and report.failure.code, report.frames, cart.state["aim"]) == (code, 5, 31)


def test_follow_fails_if_it_never_steered(tmp_path):
    follow = do("follow", target="/aim", source="/bal", until=at("/frame", "ge", 2), max_frames=5)
    assert play(tmp_path, [follow]).failure.code == "E_PATH_NOT_FOUND"
