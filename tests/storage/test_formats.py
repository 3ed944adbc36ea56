"""Files as each format version first wrote them. They are never written again: a new version adds its own."""

import json
from pathlib import Path

import pytest

import sparklight as sl
from sparklight.arena import Match, load_config
from sparklight.build import SIM_VERSION
from sparklight.window.save_folder import SaveFolder

FORMATS = Path(__file__).with_name("formats")
# Between them, these two worlds have every built-in component, shape and joint. Each was saved at frame 60.
HASHES_AT_FRAME_90 = {2: "065e8461821081a7", 3: "666b4cbab6885788"}
MATCH_DIGEST = "ddd7be6a217b0682841572d76820b07798273804f02605fab649454b9025eff2"

pytestmark = pytest.mark.filterwarnings("ignore::sparklight.SparklightWarning")


def stored(name):
    return json.loads((FORMATS / name).read_text("utf-8"))


def shaped_like(now, then):
    """Less the keys that have been added since."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {key: shaped_like(now[key], then[key]) for key in then}
    if isinstance(then, list) and isinstance(now, list) and len(now) == len(then):
        return [shaped_like(*pair) for pair in zip(now, then, strict=True)]
    return now


def test_a_snapshot_a_dump_and_a_replay_of_one_run_agree():
    world = sl.load_snapshot(FORMATS / "version-1.snapshot")
    replay, other = sl.Replay(FORMATS / "version-1.replay"), world.clone()
    other.reset()
    other.load_dump(stored("version-1.dump.json"))
    for each in (world, other, replay.seek(100)):
        assert (each.frame, each.get("/entities/Hero/Hero/score"), each.get("/seed")) == (100, 2, 7)
    assert len(replay.hashes()) == 100 and [each[1] for _, each in replay._commands()] == ["input"] * 4


@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_snapshot_of_every_component_holds_what_it_held_and_plays_on(dimensions):
    file, dump = FORMATS / f"version-1-all-{dimensions}d.snapshot", stored(f"version-1-all-{dimensions}d.dump.json")
    world = sl.load_snapshot(file)
    held = {key: dump[key] for key in ("entities", "resources", "ui", "saves", "input", "camera")}
    assert shaped_like(world.dump(), held) == held
    world.step(30)
    if SIM_VERSION == 1:
        assert world.hash() == HASHES_AT_FRAME_90[dimensions]
        sl.verify_snapshot(file)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_scene_and_a_dump_of_every_component_load(dimensions):
    world = sl.World.load(FORMATS / f"scenes/all-{dimensions}d.scene.json")
    world.load_dump(dump := stored(f"version-1-all-{dimensions}d.dump.json"))
    assert world.get("/entities/Pair.b/Transform/position/1") == 9 and world.saved("best") == 7
    assert [each["id"] for each in world.dump()["entities"]] == [each["id"] for each in dump["entities"]]
    world.step()
    assert world.frame == 61


def test_a_match_config_and_its_replay_open():
    config, replay = load_config(FORMATS / "version-1.match.toml"), sl.Replay(FORMATS / "version-1-match.replay")
    assert (config.seed, list(config.names), replay.last_frame) == (7, ["gunner", "target"], 300)
    if SIM_VERSION == 1:
        assert Match(config).play() == sl.verify_replay(replay).chain_digest == MATCH_DIGEST


def test_a_save_slot_is_found_where_it_was(monkeypatch):
    monkeypatch.setenv("SPARKLIGHT_SAVES", str(FORMATS / "saves"))
    SaveFolder("My Game", pytest.fail).load_into(world := sl.World())
    assert world.saved("Best time") == {"seconds": 12.5}


@pytest.mark.parametrize(
    ("name", "text", "read"),
    [
        ("a.scene.json", '{"version": 2}', sl.World.load),
        ("a.scenario.json", '{"version": 2, "name": "a", "scene": {"version": 1}, "steps": []}', sl.run_file),
        ("a.toml", "version = 2\nlater = 1", load_config),
        ("a.json", '{"version": 2, "not_saved": []}', lambda file: sl.World().load_dump(json.loads(file.read_text()))),
    ],
)
def test_a_later_version_is_refused_by_name(tmp_path, name, text, read):
    (tmp_path / name).write_text(text)
    with pytest.raises(sl.SparklightError, match=r"this engine reads \w+ of version 1, not 2"):
        read(tmp_path / name)
