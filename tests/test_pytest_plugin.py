"""The pytest plugin, in projects of its own. It is loaded by name, so these pass whether or not it is installed."""

import json
import tomllib
from pathlib import Path
from xml.etree import ElementTree

from cli.cli_support import environment, python
from PIL import Image
from scenario.scenario_support import expect, frames, save_scenario

FIXTURE_TESTS = """
import pytest
from PIL import Image

@pytest.mark.parametrize("zoom", [20, 40], ids=["a/b", "a?b"])
def test_view(sparklight_world, sparklight_golden, zoom):
    world = sparklight_world("main.scene.json", seed=7)
    assert world.get("/seed") == 7
    world.set("/camera/zoom", zoom)
    sparklight_golden(world, width=64, height=48)
    world.step(30)
    sparklight_golden(world, width=64, height=48)

class TestImages:
    def test_named(self, request):
        request.getfixturevalue("sparklight_golden")(Image.new("RGB", (4, 4), "red"), "square")
"""


def run_pytest(folder, *arguments):
    """Each test's name, with how it ended and what it said."""
    flags = ["-p", "pytest_sparklight", "-p", "no:cacheprovider", "--strict-markers", "--junitxml=results.xml"]
    done = python(folder, "-m", "pytest", *flags, *arguments, env=environment(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1"))
    assert done.code in (0, 1), done.out + done.err
    cases = ElementTree.parse(folder / "results.xml").iter("testcase")
    ends = {case.get("name"): next((each for each in case if each.tag != "properties"), None) for case in cases}
    return {name: ("passed", "") if end is None else (end.tag, end.text) for name, end in ends.items()}


def verdicts(results):
    return {name: verdict for name, (verdict, _) in results.items()}


def test_the_entry_point_names_a_module_that_is_packaged():
    settings = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))
    assert [*settings["project"]["entry-points"]["pytest11"].values()] == settings["tool"]["setuptools"]["py-modules"]


def test_a_project_with_no_scenario_imports_nothing_of_the_engine(tmp_path):
    (tmp_path / "data.json").write_text("{}")
    check = "assert [name for name in sys.modules if name.startswith('sparklight')] == []"
    (tmp_path / "test_other.py").write_text(f"import sys\ndef test_other():\n    {check}")
    assert run_pytest(tmp_path) == {"test_other": ("passed", "")}


def test_scenarios_are_tests_on_several_workers(tmp_path):
    save_scenario(tmp_path / "deep/er", [frames(3)], "passes")
    save_scenario(tmp_path, [frames(5), expect("frame", op="eq", value=6)], "fails")
    save_scenario(tmp_path, [expect("frame_time", max_ms=1)], "skips")
    save_scenario(tmp_path, [expect("screenshot", name="view")], "lacks-golden")
    save_scenario(tmp_path, [], "FAILS", stem="twin")
    save_scenario(tmp_path, [], "no-scene", scene="gone.scene.json")
    save_scenario(tmp_path / "sparklight-out", [], "from-fuzz")
    for name in ("broken", "._litter"):
        (tmp_path / f"{name}.scenario.json").write_text("{")
    results = run_pytest(tmp_path, "-p", "xdist", "-n", "2", "-m", "sparklight")
    said = {
        "fails": "E_ASSERT_FAILED at /steps/1 (assert), frame 5",
        "broken": "line 1, column 2",
        "twin": 'share the name "FAILS"',
        "no-scene": "E_SCENE_IO",
        "lacks-golden": "--sparklight-update-goldens",
    }
    assert verdicts(results) == {"passes": "passed", "skips": "skipped"} | dict.fromkeys(said, "failure")
    assert [name for name, words in said.items() if words not in results[name][1]] == []
    assert (tmp_path / "sparklight-out/fails/failure-frame.png").is_file() and not (tmp_path / "goldens").exists()


def test_goldens_are_written_by_the_flag_then_compared_and_a_failure_leaves_evidence(tmp_path):
    folder, ball = tmp_path / "tests", {"components": {"Body": {}, "Sprite": {}}}
    save_scenario(folder, [expect("screenshot", name="view", width=8, height=8)], "shot")
    (folder / "main.scene.json").write_text(json.dumps({"version": 1, "entities": [ball]}))
    (folder / "test_game.py").write_text(FIXTURE_TESTS)

    assert set(verdicts(run_pytest(tmp_path, "--sparklight-update-goldens")).values()) == {"passed"}
    goldens = sorted((folder / "goldens/test_game").iterdir())
    assert len(goldens) == 5 and goldens[0].name == "TestImages.test_named.square.png"
    assert (folder / "goldens/shot/view.png").is_file()

    Image.new("RGB", (64, 48)).save(next(each for each in goldens if each.name.endswith(".2.png")))
    results = run_pytest(tmp_path, "--sparklight-out=out")
    [message] = [text for verdict, text in results.values() if verdict != "passed"]
    assert "E_GOLDEN_MISMATCH" in message and len(results) == 4
    [dump] = (tmp_path / "out").rglob("world.json")
    assert json.loads(dump.read_text())["frame"] == 30
    assert {each.name.split(".")[-2] for each in dump.parent.iterdir()} == {"actual", "diff", "failure-frame", "world"}

    assert set(verdicts(run_pytest(tmp_path, "--sparklight-no-render", "--sparklight-out=out")).values()) == {"skipped"}
    assert not dump.exists()
    strict = run_pytest(tmp_path, "--sparklight-no-render", "--sparklight-require-complete")
    assert set(verdicts(strict).values()) == {"failure"}
