"""`run_file` and `run_suite`, on real worlds."""

import json
from pathlib import Path

import pytest
from PIL import Image
from scenario.scenario_support import at, do, expect, frames, kind, save_scenario

import sparklight as sl

WRONG = expect("frame", op="lt", value=0)
YARD = {
    "version": 1,
    "resources": {"aim": 0},
    "entities": [
        {"name": "Floor", "components": {"Collider": {"shape": "box", "size": [9, 1]}}},
        {
            "name": "Apple",
            "components": {
                "Transform": {"position": [0, 2]},
                "Body": {},
                "Collider": {"shape": "circle", "radius": 0.25},
            },
        },
    ],
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def names(suite):
    return [report.scenario for report in suite.scenarios]


def test_a_world_serves_every_step_and_ends_on_the_hash_of_the_same_calls(tmp_path):
    landed = kind("events", filter={"kind": "collision_begin", "target": "Apple"})
    steps = [
        frames(2),
        do("reset"),
        do("advance", seconds=0.05),
        do("snapshot", name="falling"),
        do("until", that=landed, max_frames=120),
        do("follow", target="/resources/aim", source="/frame", until=at("/resources/aim", "gt", 0), max_frames=1),
        do("restore", name="falling"),
        do("press", action="shake", frames=2),
        do("set", path="/entities/Apple/Body/velocity/0", value=1),
        do("patch", path="/entities/Apple/Collider", value={"friction": 0.1}),
        do("spawn", name="Leaf", components={"Sprite": {}}),
        do("remove", path="/entities/Floor"),
        do("camera", zoom=7),
        do("always", that=[kind("no_errors"), kind("count", name="*", op="eq", value=2)], frames=4),
    ]
    report = sl.run_file(save_scenario(tmp_path, steps, scene=YARD, seed=11))

    world = sl.World(YARD, seed=11)
    world.advance(0.05)
    world.set_action("shake", 1)
    world.step(2)
    world.set_action("shake", 0)
    world.set("/entities/Apple/Body/velocity/0", 1)
    world.patch("/entities/Apple/Collider", {"friction": 0.1})
    world.spawn("Leaf", {"Sprite": {}})
    world.remove("/entities/Floor")
    world.patch("/camera", {"zoom": 7})
    world.step(4)
    assert (report.failure, report.seed, report.hash) == (None, 11, world.hash())


@pytest.mark.parametrize("inline", [True, False])
def test_paths_start_at_the_scenarios_folder(tmp_path, inline):
    scene = {"version": 1, "entities": [{"components": {"Sprite": {"texture": "dot.png"}}}]}
    (tmp_path / "game/my art").mkdir(parents=True)
    Image.new("RGB", (1, 1), (9, 8, 7)).save(tmp_path / "game/my art/dot.png")
    (tmp_path / "game/a.scene.json").write_text(json.dumps(scene))
    keys = {"scene": scene if inline else "..\\a.scene.json", "assets": "..\\my art", "goldens": "../pictures"}
    file = save_scenario(tmp_path / "game/checks", [expect("screenshot", name="dot", width=2, height=2)], **keys)

    report = sl.run_file(file, update_goldens=True)
    assert (report.passed, report.warnings) == (True, [])
    with Image.open(tmp_path / "game/pictures/trial/dot.png") as golden:
        assert golden.getpixel((0, 0))[:3] == (9, 8, 7)


def test_a_failed_world_leaves_all_three_kinds_of_evidence(tmp_path):
    report = sl.run_file(save_scenario(tmp_path, [frames(60), WRONG], scene=YARD))
    assert [Path(path).name for path in report.artifacts] == ["world.json", "events.jsonl", "failure-frame.png"]
    assert "collision_begin" in (tmp_path / "sparklight-out/trial/events.jsonl").read_text()


def test_the_evidence_ends_with_the_events_of_the_frame_that_raised(tmp_path):
    source = "import sparklight as sl\n@sl.system\ndef tick(w):\n    w.log(w.frame)\n    1 / (w.frame - 510)"
    (tmp_path / "game.py").write_text(source)
    report = sl.run_file(save_scenario(tmp_path, [frames(600)], scene={"version": 1, "scripts": ["game.py"]}))
    lines = (tmp_path / "sparklight-out/trial/events.jsonl").read_text().splitlines()
    assert report.failure.code == "E_SCRIPT"
    assert [int(json.loads(line)["message"]) for line in lines] == list(range(11, 511))


def test_run_file_raises_what_run_suite_lists(tmp_path):
    file = save_scenario(tmp_path, [], scene="absent.scene.json")
    with pytest.raises(sl.SparklightError) as caught:
        sl.run_file(file)
    (error,) = sl.run_suite(file).load_errors
    assert (error.file, error.code, error.message) == (str(file), "E_SCENE_IO", caught.value.message)


def test_folders_are_searched_deeply_in_order_and_each_file_runs_once(tmp_path):
    for folder, name in [("b", "third"), ("a/z", "second"), ("a", "first"), ("out/old", "copy")]:
        save_scenario(tmp_path / folder, [], name)
    for litter in ("._first.scenario.json", "level.scene.json"):
        (tmp_path / "a" / litter).write_bytes(b"\0\5")
    suite = sl.run_suite([".", "b/third.scenario.json"], out="out")
    assert (names(suite), suite.load_errors) == (["first", "second", "third"], [])
    assert names(sl.run_suite(["b", "a\\z"], out="out")) == ["third", "second"]


def test_a_link_back_to_a_parent_is_followed_once(tmp_path):
    save_scenario(tmp_path / "a", [])
    try:
        (tmp_path / "a/up").symlink_to(tmp_path, target_is_directory=True)
    except OSError:
        pytest.skip("this account cannot make links")
    suite = sl.run_suite("a")
    assert (names(suite), suite.exit_code) == (["trial"], 0)


def test_the_suite_counts_and_its_exit_codes(tmp_path):
    good = save_scenario(tmp_path, [], "good")
    blind = save_scenario(tmp_path, [expect("screenshot", name="a")], "blind")
    bad = save_scenario(tmp_path, [WRONG], "bad")

    def outcome(*paths, **options):
        suite = sl.run_suite(paths, render=False, **options)
        return suite.exit_code, suite.passed, suite.complete, suite.total, suite.failed

    assert outcome(good, require_complete=True) == (0, True, True, 1, 0)
    assert outcome(good, blind) == (0, True, False, 2, 0)
    assert outcome(good, blind, require_complete=True) == (1, False, False, 2, 0)
    assert outcome(bad, good) == (1, False, True, 2, 1)
    assert outcome("absent.scenario.json", bad, good) == (2, False, True, 2, 1)


def test_finding_nothing_is_an_error(tmp_path):
    (error,) = sl.run_suite(tmp_path).load_errors
    assert error.code == "E_SCENARIO_IO"
    assert "found no *.scenario.json" in error.message


def test_of_two_with_one_name_the_first_runs_and_keeps_its_report(tmp_path):
    first, second = save_scenario(tmp_path / "a", [], "Cave"), save_scenario(tmp_path / "b", [], "cave")
    suite = sl.run_suite(tmp_path)
    assert (names(suite), suite.exit_code) == (["Cave"], 2)
    assert all(str(file) in suite.load_errors[0].message for file in (first, second))
    assert (tmp_path / "sparklight-out/Cave/report.json").exists()


def test_an_output_folder_that_cannot_be_written_stops_the_run_at_once(tmp_path):
    file = save_scenario(tmp_path, [frames(10**15)])
    suite = sl.run_suite(file, out=file / "out")
    assert ([error.code for error in suite.load_errors], suite.total) == (["E_SCENARIO_IO"], 0)


@pytest.mark.parametrize("run", ["run_file", "run_suite"])
def test_a_scenario_that_no_longer_loads_loses_its_passing_report(tmp_path, run):
    file, other = save_scenario(tmp_path, []), save_scenario(tmp_path, [], "other")
    assert sl.run_suite([file, other]).passed
    file.write_text("{")
    try:
        getattr(sl, run)(file)
    except sl.SparklightError:
        assert run == "run_file"
    assert [path.parent.name for path in tmp_path.glob("sparklight-out/*/report.json")] == ["other"]


@pytest.mark.parametrize("when", ["import sys\nsys.exit(0)", "@sl.system\ndef quit(world):\n    raise SystemExit(0)"])
def test_a_script_that_exits_or_wanders_harms_no_other_scenario(tmp_path, when):
    (tmp_path / "away").mkdir()
    (tmp_path / "quit.py").write_text(f"import os\nimport sparklight as sl\nos.chdir('away')\n{when}\n")
    save_scenario(tmp_path, [frames(1)], "a", scene={"version": 1, "scripts": ["quit.py"]})
    save_scenario(tmp_path, [frames(1)], "b")
    suite = sl.run_suite(".")
    assert (suite.load_errors or [suite.scenarios[0].failure])[0].code == "E_SCRIPT"
    assert suite.scenarios[-1].passed
    assert (tmp_path / "sparklight-out/b/report.json").exists()


def test_an_unknown_renderer_is_refused():
    with pytest.raises(sl.SparklightError, match="E_BAD_VALUE"):
        sl.run_suite(".", renderer="vulkan")


def test_a_search_passes_over_environments_and_output_unless_they_are_named(tmp_path):
    """An installed Sparklight has the scenario that `new` copies, under the same name."""
    for folder in ("scenarios", ".venv/lib/sparklight/template", "scenarios/sparklight-out"):
        save_scenario(tmp_path / folder, [])
    (tmp_path / ".venv/pyvenv.cfg").touch()
    suite = sl.run_suite(".", out="results")
    assert suite.passed and [Path(each.file).parent.name for each in suite.scenarios] == ["scenarios"]
    assert names(sl.run_suite(".venv")) == ["trial"]


@pytest.mark.parametrize("keywords", [{"paths": None}, {"paths": [3]}, {"out": None}, {"junit": True}])
def test_what_is_no_path_is_a_bad_value(keywords):
    with pytest.raises(sl.SparklightError, match="E_BAD_VALUE"):
        sl.run_suite(**{"paths": "."} | keywords)
