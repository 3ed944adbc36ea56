"""Recording, verifying, seeking, and what a replay can be turned into."""

import json
import shutil
from pathlib import Path

import pytest
from cli.cli_support import python
from PIL import Image
from storage.storage_support import change_script, play, recorded, save_game, sparklight, write_scenario

import sparklight as sl
from sparklight.storage import exports, recording

STEPS = [
    {"do": "press", "action": "jump", "frames": 20},
    {"do": "snapshot", "name": "here"},
    {"do": "spawn", "name": "Extra", "components": {"Body": {}}},
    {"do": "apply_impulse", "entity": "Hero", "value": [1, 0]},
    {"do": "step", "frames": 1300},
    {"do": "restore", "name": "here"},
    {"do": "step", "frames": 10},
    {"do": "reset"},
    {"do": "advance", "seconds": 0.5},
    {"do": "set", "path": "/resources/last", "value": 1},
]


def test_a_recorded_run_is_a_regression_test_and_a_scenario(tmp_path):
    save_game(tmp_path)
    first = sl.run_file(write_scenario(tmp_path, "tour", STEPS), out=tmp_path / "out", record=True)
    shutil.copytree(tmp_path / "out", tmp_path / "kept")
    suite = sl.run_suite(tmp_path, out=tmp_path / "out")
    assert [each.scenario for each in suite.scenarios] == ["tour.replay", "tour"] and suite.passed and suite.complete
    result = sparklight(tmp_path, "replay", "kept/tour/run.replay", "--to-scenario", "tests/again.scenario.json")
    again = sl.run_file(result.suite["scenario"], out=tmp_path / "out")
    for each in (suite.scenarios[0], again):
        assert (each.passed, each.frames, each.hash, each.chain_digest) == (True, 1360, first.hash, first.chain_digest)
    assert again.assertions_passed == 3


def test_a_scenario_with_the_default_name_never_replaces_an_earlier_one(tmp_path):
    recorded(tmp_path)
    (earlier := tmp_path / "play.scenario.json").write_text("with its author's assertions")
    result = sparklight(tmp_path, "replay", "play.replay", "--to-scenario")
    assert result.suite["scenario"] == str(tmp_path / "play-2.scenario.json")
    assert earlier.read_text() == "with its author's assertions"


def test_a_mismatch_is_placed_named_and_left_on_disk(tmp_path):
    recorded(tmp_path)
    change_script(tmp_path, "BONUS = 1", "BONUS = 5")
    result = sparklight(tmp_path, "replay", "play.replay", "--verify")
    found = result.suite["divergence"]
    assert (result.code, found["frame"], found["path"], found["a"], found["b"]) == (
        1,
        31,
        "/entities/Hero/Hero/score",
        1,
        5,
    )
    assert "next keyframe, at frame 50" in result.err and "game.py has changed" in result.err
    folder = tmp_path / "sparklight-out/play.replay"
    lines = (folder / "play.roundtrip").read_text("utf-8").splitlines()
    assert '30 input "jump" 1.0' in lines and '31 event {"kind": "jumped", "level": "info", "target": "Hero"}' in lines
    assert [line.split()[0] for line in lines[1:] if "«" in line] == [*map(str, range(31, 101)), "100"]
    bundle = {each.name for each in (folder / "bundle").iterdir()}
    assert bundle == {
        f"{name}.{kind}"
        for name in ("actual-30", "actual-31", "actual-50", "recorded-50")
        for kind in ("png", "snapshot")
    }
    assert (
        sparklight(folder, "diff", "bundle/recorded-50.snapshot", "bundle/actual-50.snapshot").suite["divergence"]["b"]
        == 5
    )

    assert sparklight(tmp_path, "replay", "play.replay", "--seek", 40).code == 1
    assert sparklight(tmp_path, "replay", "play.replay", "--update", "--verify").suite["warnings"] == []
    assert sl.Replay(tmp_path / "play.replay").seek(100).get("/entities/Hero/Hero/score") == 10
    assert not (folder / "bundle").exists()


def test_a_run_that_stops_lists_what_it_never_reached(tmp_path):
    file = recorded(tmp_path)
    change_script(tmp_path, 'world.action("crash")', "world.frame == 60")
    result = sl.verify_replay(file, out=tmp_path)
    assert result.divergence.frame == 60 and "crashed" in result.divergence.note
    rest = (tmp_path / "play.roundtrip").read_text("utf-8").partition("never reached:\n")[2].splitlines()
    assert rest[0].startswith("61 ") and '70 input "jump" 1.0' in rest


def test_a_changed_scene_differs_at_the_first_frame(tmp_path):
    file, scene = recorded(tmp_path), tmp_path / "scenes/main.scene.json"
    scene.write_text(scene.read_text().replace("[40, 1]", "[41, 1]"))
    found = sl.verify_replay(file).divergence
    assert (found.frame, found.path, found.note) == (0, "/entities/Ground/Collider/size/0", None)


def test_sparse_hashes_still_show_a_difference(tmp_path):
    file = recorded(tmp_path, hash_every=25)
    change_script(tmp_path, "BONUS = 1", "BONUS = 5")
    assert list(sl.Replay(file).hashes()) == [25, 50, 75, 100] and sl.verify_replay(file).divergence.frame == 50


def test_pictures_are_compared_if_they_were_recorded(tmp_path):
    scene = save_game(tmp_path)
    scene.write_text(scene.read_text().replace('"Sprite": {}', '"Sprite": {"texture": "hero.png"}'))
    Image.new("RGB", (2, 2), "red").save(tmp_path / "scenes/hero.png")
    write_scenario(tmp_path, "look", [{"do": "step", "frames": 3}])
    assert sparklight(tmp_path, "run", ".", "--record-frames").code == 0
    Image.new("RGB", (2, 2), "blue").save(tmp_path / "scenes/hero.png")
    result = sparklight(tmp_path, "replay", "sparklight-out/look/run.replay")
    assert (result.code, result.suite["divergence"]["region"], result.suite["divergence"]["frame"]) == (1, "pixels", 1)


def test_a_recording_may_begin_midway(tmp_path):
    world = play(sl.World.load(save_game(tmp_path)), 45)
    with sl.record(world, tmp_path / "late.replay"):
        play(world, 45)
    replay = sl.Replay(tmp_path / "late.replay")
    assert (replay.first_frame, replay.last_frame, sl.verify_replay(replay).hash) == (45, 90, world.hash())
    exports.to_scenario(replay, tmp_path / "late.scenario.json")
    assert sl.run_file(tmp_path / "late.scenario.json", out=tmp_path / "out").hash == world.hash()
    for frame in (44, 91):
        with pytest.raises(sl.SparklightError, match="from 45 to 90"):
            replay.seek(frame)


def test_a_crash_becomes_a_failing_test(tmp_path):
    world = sl.World.load(save_game(tmp_path))
    with pytest.raises(sl.SparklightError), sl.record(world, tmp_path / "crash.replay"):
        play(world, 9).set_action("crash", 1)
        world.step()
    exports.to_scenario(sl.Replay(tmp_path / "crash.replay"), file := tmp_path / "crash.scenario.json")
    assert "crashed" in sl.run_file(file, out=tmp_path / "out").failure.message
    change_script(tmp_path, 'raise ValueError("crashed")', "pass")
    assert sl.run_file(file, out=tmp_path / "out").passed


def test_a_process_that_dies_leaves_a_replay(tmp_path):
    save_game(tmp_path)
    code = "import os, sparklight as sl; w = sl.World.load('scenes/main.scene.json')"
    code += "; sl.record(w, 'a.replay'); w.step(700); os._exit(1)"
    python(tmp_path, "-c", code)
    result = sparklight(tmp_path, "replay", "a.replay")
    assert (result.code, result.suite["frames"], result.suite["complete"]) == (
        0,
        600,
        False,
    ) and "cut off" in result.err
    assert sparklight(tmp_path, "run", "a.replay", "--require-complete").code == 1


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no full device here")
def test_a_full_disk_ends_the_recording_and_not_the_world(tmp_path):
    world = sl.World()
    with sl.record(world, tmp_path / "a.replay") as open_recording:
        world.step(300)
        open_recording._file.close()
        open_recording._file = Path("/dev/full").open("wb")  # noqa: SIM115
        with pytest.raises(sl.SparklightError, match=r"E_REPLAY_FILE.*No space"):
            world.step(300)
    world.step()
    assert sl.verify_replay(tmp_path / "a.replay").frames == 300


def test_another_sim_version_opens_but_is_not_verified(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(recording, "SIM_VERSION", 99)
        recorded(tmp_path)
    assert "E_SIM_VERSION" in sparklight(tmp_path, "replay", "play.replay").err
    assert "sim_version 99" in sparklight(tmp_path, "replay", "play.replay", "--seek", 3).suite["warnings"][0]
    assert sparklight(tmp_path, "replay", "play.replay", "--update", "--verify").code == 0


@pytest.mark.parametrize("name", ["a.gif", "a.webp"])
def test_a_video_shows_the_game_moving(tmp_path, name):
    recorded(tmp_path)
    result = sparklight(
        tmp_path, "replay", "play.replay", "--video", name, "--seek", 31, "--frames", 30, "--size", "160x120"
    )
    with Image.open(tmp_path / name) as video:
        assert (video.size, result.suite["pictures"]) == ((160, 120), 11) and video.n_frames > 5


COUNTER = """
import json

class Counter:
    def __init__(self, seed):
        self.total, self.speed = seed, 1
    def set_action(self, name, value):
        self.speed = value
    def apply_impulse(self, entity, impulse, point=None):
        self.total += impulse[0]
    def step(self, frames=1):
        self.total += self.speed * frames
    def dump(self):
        return {"total": self.total, "speed": self.speed}
    def snapshot(self):
        return json.dumps(self.dump()).encode()
    def restore(self, data):
        vars(self).update(json.loads(data))
"""


@pytest.mark.parametrize("has_bytes", [True, False])
def test_a_users_own_simulation_is_recorded_verified_and_sought(tmp_path, has_bytes):
    source = COUNTER if has_bytes else COUNTER.replace(".encode()", "")
    (tmp_path / "counter.py").write_text(source)
    steps = [STEPS[0], STEPS[1], {"do": "input", "action": "go", "value": 2}, *STEPS[4:7]]
    steps += [STEPS[3], *[{"do": "save_snapshot", "path": "end.snapshot"}] * has_bytes, STEPS[6]]
    write_scenario(tmp_path, "count", steps, simulation="counter.py:Counter", seed=3)
    final = sparklight(tmp_path, "run", ".", "--record").suite["scenarios"][0]["hash"]
    file = "sparklight-out/count/run.replay"
    assert sparklight(tmp_path, "replay", file, "--verify", "--seek", 1340).suite["hash"] == final
    assert not has_bytes or sparklight(tmp_path, "snapshot", "verify", "sparklight-out/count/end.snapshot").code == 0
    (tmp_path / "counter.py").write_text(source.replace("self.speed * frames", "min(self.speed, 1.5) * frames"))
    found = sparklight(tmp_path, "replay", file).suite["divergence"]
    assert (found["frame"], found["path"]) == (21, "/total")


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"simulation": "absent.py:make"}, "no such file"),
        ({"simulation": "counter.py"}, "game.py:make"),
        ({"simulation": "counter.py:Countre"}, 'did you mean "Counter"'),
        ({"simulation": "counter.py:Counter", "scene": {"version": 1}}, "or else"),
    ],
)
def test_a_bad_factory_is_explained(tmp_path, keys, words):
    (tmp_path / "counter.py").write_text(COUNTER)
    write_scenario(tmp_path, "bad", [], **keys)
    result = sparklight(tmp_path, "run", ".")
    assert result.code == 2 and words in json.loads(result.out)["load_errors"][0]["message"]


def test_a_changed_helper_is_named(tmp_path):
    (tmp_path / "counter.py").write_text("from rules import START\n" + COUNTER.replace("seed, 1", "START, 1"))
    (tmp_path / "rules.py").write_text("START = 1")
    write_scenario(tmp_path, "count", [STEPS[0]], simulation="counter.py:Counter")
    sparklight(tmp_path, "run", ".", "--record")
    (tmp_path / "rules.py").write_text("START = 20")
    result = sparklight(tmp_path, "replay", "sparklight-out/count/run.replay")
    assert (result.code, result.suite["warnings"]) == (1, ["the script rules.py has changed since the recording"])
