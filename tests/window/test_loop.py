"""Playing, pausing, rewinding and recording, in a stand-in for the window."""

import json
import signal
import sys

import pytest
from PIL import Image
from window.window_support import SCENE, SCRIPT, idle, pictures, write_game

import sparklight as sl
from sparklight.window import launch, timeline
from sparklight.world.game_folder import scene_at


def test_taps_shorter_than_a_step_all_count_and_the_game_can_quit(sit, game):
    def player(window):
        window.tap("Space", "Space", "Space", "Q")
        yield from window.until(lambda: False)

    sitting = sit(game, player)
    assert (sitting.tally("jumps"), sitting.outcome.error) == (3, None)


@pytest.mark.parametrize("frames", [0, 7])
def test_so_many_frames_with_no_input_are_the_headless_run(sit, game, frames):
    sitting, headless = sit(game, idle, frames=frames), sl.World.load(game / "main.scene.json")
    headless.step(frames)
    assert sitting.world.hash() == headless.hash() and sitting.picture is not None


def test_pause_and_single_steps(sit, game):
    def player(window):
        yield from pictures(5)
        window.tap("F6")
        yield from pictures(5)
        assert window.title == "game (paused at frame 5)"
        window.hold("D")
        window.tap("F8")
        yield from pictures(3)
        window.tap("F8")
        yield from pictures(5)
        assert (window.world.frame, window.tally("walked")) == (7, 2)
        window.tap("Space", "Space", "F6")
        yield from pictures(5)
        assert (window.world.frame, window.tally("jumps"), window.title) == (12, 0, "game")

    sit(game, player)


@pytest.mark.parametrize("before", [100, 640], ids=["short", "across a keyframe"])
def test_play_goes_on_from_a_rewind_and_the_recording_verifies(sit, game, tmp_path, before):
    def player(window):
        window.hold("D")
        yield from pictures(before)
        window.release("D")
        window.hold("F7")
        yield from window.until(lambda: window.title == f"game (paused at frame {before - 60})")
        window.release("F7")
        yield from pictures(3)
        window.tap("F6")
        yield from pictures(10)

    sitting = sit(game, player, record=tmp_path / "run.replay")
    assert (sitting.world.frame, sitting.tally("walked")) == (before - 50, before - 60)
    verified = sl.verify_replay(tmp_path / "run.replay")
    assert (verified.passed, verified.frames, verified.hash) == (True, before + 10, sitting.world.hash())


LEVELS = (
    SCRIPT
    + """    if world.pressed("jump"):
        world.load_scene("two.scene.json")
"""
)


@pytest.mark.parametrize("back", [5, 8], ids=["to the change", "past it"])
def test_no_key_sticks_after_a_rewind_to_a_level_with_other_keys(sit, game, back):
    def player(window):
        window.hold("D")
        yield from pictures(5)
        window.tap("Space")
        yield from pictures(6)
        window.release("D")
        window.tap(*["F7"] * back, "F8")
        yield from pictures(2)
        window.tap("F8")
        yield from pictures(2)

    (write_game(game, LEVELS) / "two.scene.json").write_text(json.dumps(SCENE | {"input": {}}))
    assert sit(game, player).world.action("move") == 0


def test_a_world_left_with_a_key_down_plays_on_with_it_up(sit, game):
    world = sl.World.load(game / "main.scene.json")
    world.set_action("move", 1)
    world.set_action("unbound", 1)
    assert (sit(world, idle, frames=3).tally("walked"), world.action("unbound")) == (0, 1)


def test_the_past_is_bounded(sit, game, monkeypatch):
    monkeypatch.setattr(timeline, "MOST_SECONDS", 0.25)

    def player(window):
        yield from pictures(40)
        window.tap(*["F7"] * 30)
        yield from pictures(2)
        assert window.title == "game (paused at frame 25)"

    sit(game, player)


def test_the_free_camera_takes_the_keys_and_changes_no_state(sit, game):
    def player(window):
        window.tap("F4", "F3")
        yield from pictures(3)
        window.hold("D")
        yield from pictures(8)
        assert window.picture.rows.camera["position"] == [8 / 64 * 400 / 20, 0] and window.picture.physics
        assert (window.tally("walked"), window.world.get("/camera/position")) == (0, [0, 0])
        window.tap("F4")
        yield from pictures(2)
        assert (window.picture.rows.camera["position"], window.tally("walked")) == ([0, 0], 2)

    sit(game, player)


def test_screenshots_never_replace_each_other(sit, game, tmp_path):
    def player(window):
        window.tap("F6", "F12", "F12")
        yield

    sit(game, player, out=tmp_path)
    assert {each.name for each in (tmp_path / "screenshots").iterdir()} == {"frame-0.png", "frame-0-2.png"}
    with Image.open(tmp_path / "screenshots" / "frame-0.png") as image:
        assert [image.getpixel(at)[:3] for at in ((80, 45), (3, 3))] == [(0, 255, 0), (0, 0, 255)]


def test_with_debugging_off_only_full_screen_is_the_window_s(sit, game):
    def player(window):
        window.tap("F4", "F5", "F6", "F7", "Escape", "F11")
        yield from pictures(5)

    sitting = sit(game, player, debug=False, title="Mine")
    assert (sitting.world.frame, sitting.title, sitting.is_full_screen) == (5, "Mine", True)


def test_a_key_that_the_scene_binds_is_the_game_s(sit, game):
    def player(window):
        window.tap("Escape")
        yield from pictures(5)

    assert sit(game, player).world.frame == 0
    sitting = sit(write_game(game, input={"jump": {"positive": ["Escape"]}}), player)
    assert (sitting.world.frame, sitting.tally("jumps")) == (5, 1)


def test_a_locked_mouse_is_freed_by_a_pause(sit, game):
    def player(window):
        window.world.mouse.locked = True
        yield
        assert window.is_locked
        window.tap("F6")
        yield
        assert not window.is_locked

    sit(game, player)


def test_ctrl_c_ends_a_whole_recording(sit, game, tmp_path, request):
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))

    def player(window):
        yield from pictures(3)
        signal.raise_signal(signal.SIGINT)
        yield from window.until(lambda: False)

    with pytest.raises(KeyboardInterrupt):
        sit(game, player, record=tmp_path / "run.replay")
    verified = sl.verify_replay(tmp_path / "run.replay")
    assert (verified.passed, verified.complete, verified.frames) == (True, True, 3)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def scenario(game, walked):
    check = {"kind": "world", "path": "/resources/Tally/walked", "op": "eq", "value": walked}
    steps = [{"do": "step", "frames": 2}, {"do": "reset"}, {"do": "press", "action": "move", "frames": 20}]
    file = game / "walk.scenario.json"
    document = {"version": 1, "name": "walk", "scene": "main.scene.json"}
    file.write_text(json.dumps(document | {"steps": [*steps, {"do": "assert", "that": check}]}))
    return file


def meddler(window):
    window.hold("D")
    window.tap("Space")
    yield from pictures(12)
    window.tap("F7", "F7", "F7")
    yield from pictures(2)
    assert window.title == "game (paused at frame 7)"
    window.tap("F6")
    yield from window.until(lambda: False)


def test_neither_keys_nor_rewinding_change_a_scenario_or_its_replay(sit, game, tmp_path):
    file = scenario(game, 20)
    expected = sl.run_file(file, out=tmp_path / "out").hash
    for sitting in (sit(file, meddler, record=tmp_path / "run.replay"), sit(tmp_path / "run.replay", meddler)):
        assert (sitting.outcome.error, sitting.outcome.frames, sitting.world.hash()) == (None, 22, expected)


def test_a_game_that_is_watched_takes_no_keys_and_no_pointer(sit, game):
    def player(window):
        window.queue.scroll(50)
        yield from pictures(5)
        assert window.world.mouse.locked and not window.is_locked
        window.tap("F4")
        yield from pictures(2)
        assert window.picture.rows.camera["zoom"] == 20
        window.tap("Escape")
        yield from window.until(lambda: False)

    write_game(game, SCRIPT + "    world.mouse.locked = True\n", input={"jump": {"positive": ["Escape"]}})
    assert sit(scenario(game, 20), player).outcome.frames < 10


def test_a_recording_of_any_name_plays_and_replaces_only_a_recording(sit, game):
    for frames in (2, 3):
        sit(game, idle, frames=frames, record=game / "bug")
    assert sit(game / "bug", idle).outcome.frames == 3
    for file, what in ((game / "main.scene.json", game), (game / "game.py", game), (game / "bug", game / "bug")):
        before = file.read_bytes()
        with pytest.raises(sl.SparklightError, match=r"E_BAD_VALUE.*cannot record over"):
            sit(what, idle, record=file)
        assert file.read_bytes() == before


def test_a_failed_assertion_and_a_replay_that_differs_are_errors(sit, game, tmp_path):
    error = sit(scenario(game, 19), idle, record=tmp_path / "run.replay").outcome.error
    assert (error.code, error.path) == ("E_ASSERT_FAILED", "/steps/3")
    write_game(game, SCRIPT.replace("1 *", "2 *"))
    error = sit(tmp_path / "run.replay", idle).outcome.error
    assert error.code == "E_SNAPSHOT_MISMATCH" and "walked" in error.message


SAVING = """
import sparklight as sl

@sl.system
def count(world):
    if world.pressed("jump"):
        world.save("jumps", (world.saved("jumps") or 0) + 1)
"""


def test_a_slot_outlives_the_window_and_a_replay_leaves_it_alone(sit, game, tmp_path):
    def player(window):
        window.tap("Space")
        yield from pictures(3)

    write_game(game, SAVING)
    assert [sit(game, player, record=tmp_path / "run.replay").world.saved("jumps") for _ in range(2)] == [1, 2]
    assert sit(game, player).world.saved("jumps") == 3
    replayed = sit(tmp_path / "run.replay", idle)
    assert (replayed.outcome.error, replayed.world.saved("jumps")) == (None, 2)
    assert sit(game, idle, frames=1).world.saved("jumps") == 3


@pytest.mark.parametrize(("inner", "named"), [("stages", ""), ("data/levels", "data/levels/main.scene.json")])
def test_a_game_and_its_saves_are_named_for_its_own_folder(sit, tmp_path, monkeypatch, inner, named):
    (folder := tmp_path / "Moon" / inner).mkdir(parents=True)
    write_game(folder)
    assert sit(tmp_path / "Moon" / named, idle, frames=0).title == "Moon"
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "Shipped.exe"))
    assert sit(folder, idle, frames=0).title == "Shipped"


def test_a_game_cannot_play_another(game):
    write_game(game, "import sparklight as sl\nsl.play({'version': 1}, frames=0)")
    for _ in range(2):
        with pytest.raises(sl.SparklightError, match=r"E_SCRIPT.*being played"):
            sl.play(game, frames=0)


@pytest.mark.parametrize(
    ("files", "chosen"),
    [
        (["scenes/main", "scenes/two", "old/main"], "scenes/main"),
        (["main", "scenes/main"], "main"),
        (["levels/main", "levels/two"], "levels/main"),
        (["data/levels/only", "data/levels/._only"], "data/levels/only"),
        (["scenes/one", "scenes/two"], "name a scene: scenes/one.scene.json, scenes/two.scene.json"),
        ([], "found no"),
    ],
)
def test_a_folder_s_first_scene(tmp_path, files, chosen):
    for name in files:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / f"{name}.scene.json").touch()
    if chosen in files:
        assert scene_at(tmp_path) == tmp_path / f"{chosen}.scene.json"
    else:
        with pytest.raises(sl.SparklightError, match=f"E_SCENE_IO.*{chosen}"):
            scene_at(tmp_path)


@pytest.mark.parametrize(
    "options", [{"title": 5}, {"debug": "yes"}, {"frames": -1}, {"size": (0, 5)}, {"size": 7}, {"renderer": "vulkan"}]
)
def test_bad_options_are_refused_before_a_window_opens(options):
    with pytest.raises(sl.SparklightError, match="E_BAD_VALUE"):
        launch.play(SCENE, **options)
