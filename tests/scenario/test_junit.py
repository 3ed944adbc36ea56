"""`run --junit`."""

import json
from xml.etree import ElementTree

import pytest
from cli.cli_support import python, with_script
from scenario.scenario_support import expect, frames, save_scenario

import sparklight as sl


@pytest.fixture(autouse=True)
def in_its_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def cases(file):
    return {case.get("name"): case for case in ElementTree.parse(file).iter("testcase")}


def test_each_outcome_has_its_element_and_the_totals_agree(tmp_path):
    save_scenario(tmp_path / "levels/one", [frames(2)], "passes")
    save_scenario(tmp_path, [frames(5), expect("frame", op="eq", value=6)], "fails")
    save_scenario(tmp_path, [expect("screenshot", name="view")], "skips")
    (tmp_path / "broken.scenario.json").write_text("{")
    done = python(tmp_path, "-m", "sparklight", "run", ".", "--junit", "ci/results.xml", "--no-render", "-j", "2")
    assert done.code == 2 and set(done.suite["scenarios"][0]["perf"]) == {"mean", "p50", "p95", "p99", "max"}

    [suite] = ElementTree.parse("ci/results.xml").getroot()
    assert [suite.get(total) for total in ("tests", "failures", "errors", "skipped")] == ["4", "1", "1", "1"]
    found = cases("ci/results.xml")
    assert [part.tag for part in found["passes"]] == ["system-out"]
    assert found["passes"].get("classname") == "levels.one"
    assert found["passes"].get("file") == "levels/one/passes.scenario.json"
    failure = found["fails"].find("failure")
    assert failure.attrib == {"type": "E_ASSERT_FAILED", "message": "expected the frame to be 6, found 5"}
    assert "/steps/1" in failure.text
    assert "[[ATTACHMENT|sparklight-out/fails/world.json]]" in found["fails"].findtext("system-out")
    assert "rendering is off" in found["skips"].find("skipped").get("message")
    assert found["broken.scenario.json"].find("error").get("type") == "E_SCENARIO_SCHEMA"


def test_a_skip_is_a_failure_where_it_fails_the_run(tmp_path):
    sl.run_suite(save_scenario(tmp_path, [expect("frame_time", max_ms=1)]), junit="r.xml", require_complete=True)
    assert cases("r.xml")["trial"].find("failure").get("type") == "incomplete"


def test_a_games_text_stays_text(tmp_path):
    source = (
        "@sl.system\ndef shout(world):\n    raise ValueError('</failure>]]>&\"é😀' + chr(27) + chr(0) + chr(65535))"
    )
    sl.run_file(save_scenario(tmp_path, [frames(1)], scene=with_script(tmp_path, source)), junit="r.xml")
    failure = cases("r.xml")["trial"].find("failure")
    assert all('</failure>]]>&"é😀\\x1b\\x00\\uffff' in text for text in (failure.text, failure.get("message")))


def test_a_victim_of_its_batch_is_a_failure(tmp_path):
    (tmp_path / "leak.py").write_text(
        "made = []\nclass Game:\n    def __init__(self): made.append(1)\n"
        "    def step(self, frames): pass\n    def dump(self): return len(made)\n"
    )
    for name in "ab":
        scenario = json.dumps({"version": 1, "name": name, "simulation": "leak.py:Game", "steps": [frames(1)]})
        (tmp_path / f"{name}.scenario.json").write_text(scenario)
    (tmp_path / "batch.txt").write_text("a.scenario.json\nb.scenario.json\n")
    python(tmp_path, "-m", "sparklight", "run", "--batch", "batch.txt", "--against-alone", "--junit", "r.xml")
    assert [case.find("failure") is not None for case in cases("r.xml").values()] == [False, True]


@pytest.mark.parametrize("target", ["trial.scenario.json", ".", "trial.scenario.json/r.xml", "bad\0name"])
def test_a_bad_target_is_refused_before_the_run_and_nothing_is_lost(tmp_path, target):
    scenario = save_scenario(tmp_path, [frames(1)])
    before = scenario.read_bytes()
    with pytest.raises(sl.SparklightError, match="E_SCENARIO_IO: cannot write the report"):
        sl.run_suite(scenario, junit=target)
    assert scenario.read_bytes() == before and not (tmp_path / "sparklight-out").exists()
