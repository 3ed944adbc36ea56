import gc
import json
import re
from pathlib import Path
from random import Random

import pytest
from PIL import Image

import sparklight as sl
from sparklight.control.session import Session
from sparklight.scenario.ops import OPS
from sparklight.storage import factories

JUMPED = {"kind": "events", "filter": {"kind": "jumped", "fields": {"count": 2}}, "op": "eq", "count": 1}
NEVER = {"kind": "world", "path": "/resources/Tally/x", "op": "lt", "value": -999}


def exported(ask, path="tests/it.scenario.json"):
    reply = ask("export", path=path)
    report = sl.run_file(reply["path"])
    assert report.hash == reply["hash"], report.failure
    return report


def test_the_manual_and_the_client_have_every_op():
    manual = (Path(__file__).parents[2] / "docs" / "bridge.md").read_text("utf-8")
    assert [op for op in OPS if not (re.search(rf"^\|[^|]*`{op}`", manual, re.M) and hasattr(sl.Bridge, op))] == []


def test_the_scene(ask):
    ask("step", n=30)
    scene = ask("scene")["scene"]
    assert [each["name"] for each in scene["entities"]] == ["Floor", "Ball"]
    assert [(each["a"], each["b"], each["normal"]) for each in scene["contacts"]] == [("Floor", "Ball", [0, 1])]
    assert (scene["ui"][0]["text"], scene["ui"][0]["rect"][:2], scene["camera"]["zoom"]) == ("Go", [0, 0], 20)
    few = ask("scene", name="B*", components=["Body"])["scene"]
    assert [list(each["components"]) for each in few["entities"]] == [["Body"]] and len(few["contacts"]) == 1
    world = sl.World({"version": 1, "dimensions": 3})
    world.spawn("Sun", [sl.Light(type="directional")])
    assert Session(world).answer("scene", {})["scene"]["lights"][0]["entity"] == "Sun"


@pytest.mark.parametrize(
    ("size", "physical"), [({}, [160, 90]), ({"width": 320}, [320, 180]), ({"size": [9, 7]}, [9, 7])]
)
def test_a_screenshot(ask, scene, size, physical):
    reply = ask("screenshot", path="shots/a.png", **size)
    assert (reply["physical"], reply["logical"]) == (physical, [160, 90])
    with Image.open(reply["path"]) as image:
        assert (
            image.tobytes()
            == sl.render_frame(sl.World.load(scene), *physical, ui=True).pixels[..., : len(image.mode)].tobytes()
        )


def test_events_are_those_of_all_steps_and_an_assertion_counts_from_the_start(ask):
    ask("step", tap=["Space"])
    assert [each["fields"] for each in ask("step", n=9, tap=["Space"])["events"] if each["kind"] == "jumped"] == [
        {"count": 2}
    ]
    assert ask("assert", that=JUMPED)["passed"]
    assert len(ask("listen", filter={"kind": "jumped"})["events"]) == 2 and ask("listen")["events"] == []
    ask("reset")
    assert ask("assert", "E_ASSERT_FAILED", that=JUMPED)["passed"] is False


def test_events_past_the_limit_are_counted_and_never_miscounted(scene, monkeypatch):
    monkeypatch.setattr("sparklight.scenario.event_log.MOST_KEPT", 3)
    session = Session.open(str(scene))
    for _ in range(6):
        session.answer("step", {"tap": ["Space"]})
    assert session.answer("listen", {})["events_lost"] >= 3
    assert session.answer("assert", {"that": JUMPED})["code"] == "E_LIMIT"
    by_kind = {"kind": "events", "filter": {"kind": "jumped"}, "op": "eq", "count": 6}
    assert session.answer("assert", {"that": [by_kind, {"kind": "no_errors"}]})["passed"]


def test_tell_and_ask(ask):
    ask("tell", message="hello")
    assert "hello" in [each["message"] for each in ask("step", held=["D"])["events"]]
    assert ask("ask", question="is_past", arguments={"x": 0.5})["answer"] == {"passed": True}
    before = ask("hello")["hash"]
    assert 'did you mean "is_past"' in ask("ask", "E_BAD_VALUE", question="is_pst")["error"]
    assert "'y'" in ask("ask", "E_BAD_VALUE", question="is_past", arguments={"y": 1})["error"]
    assert "game.py, line" in ask("ask", "E_SCRIPT", question="is_past", arguments={"x": "far"})["error"]
    assert "changed the world" in ask("ask", "E_SCRIPT", question="meddle")["error"]
    assert ask("hello")["hash"] == before


def test_the_game_quits_at_its_step(ask, session):
    reply = ask("step", n=50, actions={"leave": 1})
    assert (reply["quit"], reply["quit_at"], reply["steps"], session.is_over) == (True, 5, 5, True)


def test_too_many_steps_are_refused(ask):
    for op, fields in (
        ("step", {"n": 10**18}),
        ("advance", {"seconds": 1e9}),
        ("until", {"that": NEVER, "max_frames": 10**7}),
    ):
        ask(op, "E_LIMIT", **fields)


@pytest.mark.parametrize("seed", range(8))
def test_an_export_repeats_any_run(ask, session, seed):
    dice = Random(seed)
    ball = "/entities/Ball/Transform/position/0"
    requests = [
        *[("step", {"n": 3, "held": ["D", "Space"]}), ("step", {}), ("step", {"tap": ["Space"], "mouse": [1, 2]})] * 2,
        ("step", {"n": 2, "gamepads": [{"left_stick": [-0.3, 0.1], "tap": ["South"]}], "until": NEVER}),
        ("step", {"actions": {"move": 0.5}, "pointer": [4, 4]}),
        ("until", {"that": NEVER, "max_frames": 2}),
        ("until", {"that": NEVER, "max_frames": 0}),
        ("always", {"that": NEVER, "frames": 4}),
        ("follow", {"source": "/resources/Tally/x", "target": ball, "until": NEVER, "max_frames": 3}),
        ("follow", {"source": "/resources/typo", "target": ball, "until": NEVER, "max_frames": 2}),
        ("assert", {"that": [{"kind": "no_errors"}]}),
        ("assert", {"that": NEVER}),
        ("input", {"action": "move", "value": 3}),
        ("press", {"action": "jump"}),
        ("advance", {"seconds": 0.025}),
        ("set", {"path": ball, "value": 2.0}),
        ("set", {"path": ball, "value": "far"}),
        ("spawn", {"name": "Box", "components": {"Sprite": {}}}),
        ("remove", {"path": "/entities/Box"}),
        ("tell", {"message": {"a": 1.0}}),
        ("tell", {"message": "next"}),
        ("reset", {}),
        *((op, {"name": "a"}) for op in ("snapshot", "restore")),
        *((f"{verb}_{noun}", {"path": f"{noun}.json"}) for verb in ("save", "load") for noun in ("snapshot", "world")),
    ]
    for op, fields in dice.choices(requests, k=80):
        session.answer(op, fields)
    for noun in ("snapshot", "world"):
        Path(f"{noun}.json").unlink(missing_ok=True)
    report = exported(ask)
    assert report.passed and report.complete


def test_an_export_reads_a_file_from_elsewhere(ask, scene):
    world = sl.World.load(scene)
    world.set_action("move", 1)
    world.step(4)
    sl.save_snapshot(world, "old.snapshot")
    ask("load_snapshot", path="old.snapshot")
    ask("step", n=3)
    assert exported(ask).passed and ask("get", path="/resources/Tally/x")["value"] == 4
    assert "warnings" not in ask("export", path="a.scenario.json")
    ask("save_snapshot", path="old.snapshot")
    assert "old.snapshot" in ask("export", path="a.scenario.json")["warnings"][0]


def test_an_export_fails_where_a_system_raised_unless_the_driver_went_back(ask):
    ask("snapshot", name="start")
    assert ask("step", "E_SCRIPT", n=9, actions={"crash": 1})["frames"] == 4
    assert exported(ask).failure.code == "E_SCRIPT"
    ask("restore", name="start")
    ask("step", n=9)
    assert exported(ask).passed


@pytest.mark.parametrize(
    "requests",
    [
        [("press", {"action": "crash", "frames": 9})],
        [("input", {"action": "crash", "value": 1}), ("advance", {"seconds": 1})],
        [("step", {"n": 9, "actions": {"crash": 1}}), ("assert", {"that": {"kind": "no_errors"}})],
        [("step", {"n": 9, "actions": {"crash": 1}}), ("save_world", {"path": "wreck.json"})],
    ],
)
def test_going_back_mends_an_export_whatever_raised_and_whoever_looked(ask, session, requests):
    assert "E_SCRIPT" in [session.answer(op, fields).get("code") for op, fields in requests]
    ask("reset")
    assert exported(ask).passed


def test_a_world_that_python_has_changed_is_not_exported(scene):
    world = sl.World.load(scene)
    world.remove("/entities/Ball")
    assert "factory" in Session(world).answer("export", {"path": "a.scenario.json"})["error"]


def test_files_stay_in_the_allowed_folders_and_off_other_kinds(scene, tmp_path, monkeypatch):
    for name in ("work", "temporary", "allowed", "private"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "temporary"))
    Path("link").symlink_to(tmp_path / "private")
    Path("notes.png").write_text("mine")
    Path("level.json").write_bytes(scene.read_bytes())
    session = Session.open(str(scene), allowed=[tmp_path / "allowed"])
    for op, name in (("screenshot", "a.png"), ("save_snapshot", "b"), ("save_world", "c.json"), ("export", "d.json")):
        for folder in (".", ".", "../temporary", "../allowed/new"):
            assert session.answer(op, {"path": f"{folder}/{name}"})["ok"]
        others = [each for each in ("a.png", "b", "c.json") if each != name and Path(each).exists()]
        for path in (f"../private/{name}", f"link/{name}", "notes.png", "level.json", ".", *others):
            assert session.answer(op, {"path": path})["code"] == "E_BRIDGE_DENIED", path
        for path in (f"notes.png/{name}", f"a\0{name}", "x" * 999 + name):
            assert not session.answer(op, {"path": path})["ok"]
    assert (list(Path("link").iterdir()), Path("notes.png").read_text()) == ([], "mine")


def run_steps(scene, *steps):
    Path("a.scenario.json").write_text(json.dumps({"version": 1, "name": "a", "scene": scene.name, "steps": steps}))
    return sl.run_file("a.scenario.json")


def test_a_command_step_fails_on_a_false_verdict(scene):
    walk, mark = {"do": "keys", "frames": 3, "held": ["D"]}, {"do": "snapshot", "name": "a"}
    past = {"do": "command", "op": "ask", "question": "is_past", "arguments": {"x": 3}}
    same = {"do": "command", "op": "compare", "args": {"name": "a"}}
    assert run_steps(scene, walk, walk, past, mark, same).assertions_passed == 2
    for steps in ([walk, {"do": "step", "frames": 9}, past], [mark, walk, same]):
        assert (run_steps(scene, *steps).failure.code, run_steps(scene, *steps).failure.path) == (
            "E_ASSERT_FAILED",
            "/steps/2",
        )
    assert run_steps(scene, {"do": "command", "op": "save_world", "path": "../a"}).failure.code == "E_SCENARIO_STEP"
    with pytest.raises(sl.SparklightError, match=r'(?s)E_SCENARIO_SCHEMA.*/steps/0.*did you mean "question"'):
        run_steps(scene, {"do": "command", "op": "ask", "qestion": "is_past"})


def test_a_command_reads_what_a_step_saved(scene):
    load = {"do": "command", "op": "load_snapshot", "path": "a.snapshot"}
    assert run_steps(scene, {"do": "save_snapshot", "path": "a.snapshot"}, load).passed


def test_a_refusal_leaves_a_game_on_another_engine_as_it_was(scene):
    Path("picky.py").write_text(
        "class Picky:\n"
        "    def __init__(self): self.x = self.D = 0.0\n"
        "    def step(self, frames=1): self.x += 1\n"
        "    def set_action(self, name, value): self.D = {'D': value}[name]\n"
        "    def dump(self): return dict(vars(self))\n"
        "    def load_dump(self, dump): self.x = dump['x']; self.D = dump['D']\n"
        "    def snapshot(self): return self.x, self.D\n"
        "    def restore(self, kept): self.x, self.D = kept\n"
    )
    Path("half.json").write_text('{"x": 9}')
    session = Session.open("picky.py:Picky")
    assert '"Q"' in session.answer("step", {"held": ["D", "Q"]})["error"]
    assert not session.answer("load_world", {"path": "half.json"})["ok"]
    assert session.answer("scene", {})["scene"] == {"x": 0, "D": 0}
    assert sl.run_file(session.answer("export", {"path": "a.scenario.json"})["path"]).passed


def test_a_game_with_no_hash_of_its_own_is_exported(scene):
    Path("bare.py").write_text("class Bare:\n    def step(self, frames=1, hashes=None): pass\n")
    session = Session.open("bare.py:Bare")
    session.answer("step", {"n": 3})
    assert sl.run_file(session.answer("export", {"path": "a.scenario.json"})["path"]).frames == 3


def test_a_game_on_another_engine(scene):
    Path("cart.py").write_text(
        "import json\n"
        "class Cart:\n"
        "    def __init__(self): self.x, self.push = 0, 0\n"
        "    def step(self, frames=1): self.x += self.push * frames\n"
        "    def set_action(self, name, value): self.push = value if name == 'D' else self.push\n"
        "    def dump(self): return dict(vars(self))\n"
    )
    session = Session.open("cart.py:Cart")
    session.answer("step", {"n": 3, "held": ["D"]})
    assert session.answer("step", {"n": 2})["steps"] == 5
    assert session.answer("scene", {})["scene"] == {"x": 3, "push": 0}
    assert "get(path)" in session.answer("get", {"path": "/x"})["error"]
    assert sl.run_file(session.answer("export", {"path": "cart.scenario.json"})["path"]).passed


def test_a_factory_opens_while_old_worlds_are_being_collected(scene):
    for name in ("first", "second"):
        Path(name).mkdir()
        Path(name, "idle.py").write_text("class Idle:\n    def step(self, frames=1, hashes=None): pass\n")
    thresholds = gc.get_threshold()
    try:
        for name in ("first", "second"):
            gc.collect()
            gc.disable()
            sl.World.load(scene)
            gc.set_threshold(gc.get_count()[0] + 500)  # The next collection falls within a listing of sys.modules.
            gc.enable()
            assert type(factories.make(Path.cwd(), f"{name}/idle.py:Idle", 0)).__name__ == "Idle"
    finally:
        gc.set_threshold(*thresholds)
        gc.enable()
