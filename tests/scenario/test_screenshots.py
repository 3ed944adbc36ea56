from pathlib import Path

import pytest
from scenario.scenario_support import counts, do, expect, play

MOVE = do("set", path="/x", value=3)


def shot(**fields):
    return expect("screenshot", **{"name": "lane", "width": 10, "height": 4} | fields)


@pytest.fixture
def golden(tmp_path):
    (capture,) = play(tmp_path, [shot()], update_goldens=True).captures
    assert capture.updated
    return Path(capture.golden)


def test_a_missing_golden_fails_and_is_not_written(tmp_path):
    report = play(tmp_path, [shot()])
    assert report.failure.code == "E_GOLDEN_MISSING"
    assert not (tmp_path / "goldens").exists()
    assert report.captures[0].actual_path == str(tmp_path / "out/trial/lane.actual.png")


def test_a_golden_once_written_is_matched(tmp_path, golden):
    assert golden == tmp_path / "goldens/trial/lane.png"
    report = play(tmp_path, [do("step", frames=2), shot(tolerance="exact")])
    (capture,) = report.captures
    assert (report.passed, report.complete, report.adapter, report.artifacts) == (True, True, "software", [])
    assert (capture.name, capture.frame, capture.width, capture.height) == ("lane", 2, 10, 4)
    assert (capture.diff.changed_pixels, capture.updated) == (0, False)


def test_a_mismatch_leaves_pictures_that_the_next_run_removes(tmp_path, golden):
    report = play(tmp_path, [MOVE, shot()])
    (capture,) = report.captures
    assert (report.failure.code, capture.diff.differing_pixels) == ("E_GOLDEN_MISMATCH", 8)
    assert report.artifacts[:2] == [capture.actual_path, capture.diff_path]

    assert play(tmp_path, [shot()]).captures[0].hash != capture.hash
    assert [path.name for path in (tmp_path / "out/trial").iterdir()] == ["report.json"]


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"ignore": [[0, 0, 4, 4]]}, None),
        ({"ignore": [[0, 0, 3, 4]]}, "E_GOLDEN_MISMATCH"),
        ({"tolerance": {"max_diff_ratio": 0.2, "max_delta_e": 101}}, None),
        ({"tolerance": {"max_diff_ratio": 0.2}}, "E_GOLDEN_MISMATCH"),
        ({"width": 11}, "E_GOLDEN_SIZE"),
    ],
)
def test_the_assertions_fields_reach_the_comparison(tmp_path, golden, fields, code):
    assert play(tmp_path, [MOVE, shot(**fields)]).steps[1].assertion.code == code


def test_an_update_does_not_hide_that_one_name_shows_two_pictures(tmp_path):
    assert counts(play(tmp_path, [shot(), shot(), MOVE, shot()], update_goldens=True)) == (2, 1, 0)


def test_with_rendering_off_a_screenshot_is_skipped(tmp_path):
    report = play(tmp_path, [shot()], update_goldens=True, render=False)
    assert (report.passed, report.complete, counts(report), report.adapter) == (True, False, (0, 0, 1), None)
    assert not (tmp_path / "goldens").exists()
