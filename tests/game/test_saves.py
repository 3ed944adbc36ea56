"""Save slots in a world, and in the user's data folder."""

import json

import pytest
from world.world_support import fails, level, save, unchanged

import sparklight as sl
from sparklight.window import save_folder
from sparklight.window.save_folder import SaveFolder


@sl.system(while_paused=True)
def keep_score(world):
    if world.pressed("score"):
        world.save("best", world.saved("best", 0) + 1)
        world.save("best", world.saved("best") * 10)
    if world.action("fail"):
        raise ValueError("a bug")


@pytest.fixture
def world():
    return sl.World(systems=[keep_score])


@pytest.fixture
def warnings(tmp_path, monkeypatch):
    monkeypatch.setenv("SPARKLIGHT_SAVES", str(tmp_path / "data"))
    return []


def stored(warnings, game="Game", **slots):
    """Plays a game that saves these, and returns what it found at its start."""
    world, folder = sl.World(), SaveFolder(game, warnings.append)
    folder.load_into(world)
    found = world.get("/saves")
    for slot, value in slots.items():
        world.save(slot, value)
    world.step()
    folder.store(world.events())
    return found


@pytest.mark.parametrize("paused", [False, True])
def test_a_step_reads_its_own_saves_and_stores_the_last(world, paused):
    world.patch("", {"paused": paused, "saves": {"best": 2}, "input": {"score": 1}})
    world.step()
    assert [event.fields for event in world.events("slot_saved")] == [{"slot": "best", "value": 30}]
    assert world.get("/saves") == {"best": 30}


def test_a_step_that_fails_stores_nothing_then_or_later(world):
    world.patch("/input", {"score": 1, "fail": 1})
    with fails("E_SCRIPT"):
        world.step()
    assert world.saved("best") is None
    world.restore(sl.Snapshot.from_bytes(bytes(world.snapshot())))
    world.set("/input", {})
    world.step()
    assert world.get("/saves") == {} and world.events("slot_saved") == []


def test_slots_roll_back_cross_levels_and_dumps_and_leave_no_trace_when_empty(tmp_path):
    world = sl.World(level(saves={"name": "Ann"}), base_dir=tmp_path)
    before = world.snapshot()
    world.save("name", {"first": ["Bo"]})
    world.saved("name")["first"].clear()
    world.load_scene(save(tmp_path / "next.json", level(saves={"name": "Cy", "sound": True})))
    other = sl.World()
    other.load_dump(world.dump())
    assert other.get("/saves") == {"name": {"first": ["Bo"]}, "sound": True}
    world.restore(before)
    assert world.saved("name") == "Ann"
    world.remove("/saves/name")
    assert world.hash() == sl.World().hash()


@pytest.mark.parametrize(
    ("slot", "value", "code"),
    [
        ("", 1, "E_BAD_VALUE"),
        (3, 1, "E_BAD_VALUE"),
        ("a", {"x": float("nan")}, "E_BAD_VALUE"),
        ("a", object(), "E_BAD_VALUE"),
        ("a" * 201, 1, "E_LIMIT"),
        ("one too many", 1, "E_LIMIT"),
    ],
    ids=range(6),
)
def test_a_bad_save_is_refused(world, slot, value, code):
    world.set("/saves", {str(number): number for number in range(1000)})
    with unchanged(world), fails(code):
        world.save(slot, value)


def test_a_replay_verifies_without_the_saves_that_it_read_and_writes_none(world, warnings, tmp_path):
    stored(warnings, best=4)
    SaveFolder("Game", warnings.append).load_into(world)
    with sl.record(world, tmp_path / "run.replay"):
        world.set_action("score", 1)
        world.step(2)
        world.save("other", [1])
        world.step()
    stored(warnings, best=None)
    replay = sl.Replay(tmp_path / "run.replay", systems=[keep_score])
    assert sl.verify_replay(replay).passed and replay.seek(3).get("/saves") == {"best": 50, "other": [1]}
    assert stored(warnings) == {} and warnings == []


def test_any_name_stays_in_its_games_folder_and_apart_from_the_others(warnings, tmp_path):
    names = ["../../out", "/abs", "a\\b", "CON", "con", "a", "A", ".", "nul\0", "é", "e\u0301", "🎮" * 200, "x~1y"]
    slots = {name: index for index, name in enumerate(names)}
    stored(warnings, "../Game", **slots)
    assert stored(warnings, "../Game") == slots and stored(warnings, "../game") == {} and warnings == []
    files = [each for each in tmp_path.rglob("*") if each.is_file()]
    assert len({each.name.lower() for each in files}) == len(names)
    assert {each.parent.parent for each in files} == {tmp_path / "data"}


@pytest.mark.parametrize("damage", [b"", b'{"version": 1, "sl', b"\xff\x00\x80", b"[]", b'{"slot": "a", "value": 1}'])
def test_a_damaged_file_is_reported_and_kept_when_its_slot_is_saved_again(warnings, tmp_path, damage):
    stored(warnings, a=1)
    (file,) = tmp_path.rglob("*.json")
    for number in (1, 2):
        file.write_bytes(damage)
        assert stored(warnings, a=number) == {} and file.name in warnings[0]
        assert file.with_suffix(f".kept-{number}").read_bytes() == damage
    assert json.loads(file.read_text())["value"] == 2


def test_a_disk_that_refuses_warns_once(warnings, tmp_path):
    (tmp_path / "data").write_text("a file, where the folder should be")
    assert stored(warnings, a=1, b=2) == {}
    assert len(warnings) == 1 and "cannot be saved" in warnings[0]


@pytest.mark.parametrize(
    ("platform", "variables", "folder"),
    [
        ("linux", {"XDG_DATA_HOME": "relative"}, ".local/share/sparklight"),
        ("linux", {"XDG_DATA_HOME": "{}/xdg"}, "xdg/sparklight"),
        ("darwin", {}, "Library/Application Support/Sparklight"),
        ("win32", {"APPDATA": "{}/Roaming"}, "Roaming/Sparklight"),
    ],
)
def test_the_data_folder_is_the_platforms(tmp_path, monkeypatch, platform, variables, folder):
    for name, value in {"SPARKLIGHT_SAVES": "", "HOME": "{}", "USERPROFILE": "{}", **variables}.items():
        monkeypatch.setenv(name, value.format(tmp_path))
    monkeypatch.setattr(save_folder.sys, "platform", platform)
    assert save_folder.data_folder() == tmp_path / folder
