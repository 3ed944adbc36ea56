import pytest
from scenario.scenario_support import at, do, expect, frames, save_scenario

WRONG = do("assert", that=at("/frame", "eq", 40))
SHOT = expect("screenshot", name="sky", width=4, height=4)


def test_a_pass_prints_one_line_and_the_report(cli, tmp_path):
    save_scenario(tmp_path, [frames(40), WRONG])
    result = cli("run", ".")
    (report,) = result.suite["scenarios"]
    line = f"PASS trial (40 frames, 1 passed / 0 failed / 0 skipped, hash {report['hash']})"
    assert (result.code, result.err.splitlines()) == (0, [line, "Scenarios: 1 passed, 0 failed"])
    assert (tmp_path / "sparklight-out/trial/report.json").exists()


def test_a_failure_says_what_was_expected_what_was_found_and_where(cli, tmp_path):
    save_scenario(tmp_path, [frames(3), WRONG, frames(1), WRONG])
    result = cli("run", "trial.scenario.json", "--out", "results")
    assert result.code == 1
    assert result.err.splitlines()[1:4] == [
        "  E_ASSERT_FAILED at /steps/1 (assert), frame 3",
        "    expected /frame to be 40, found 3",
        "  scenario: trial.scenario.json",
    ]
    assert (tmp_path / "results/trial/world.json").exists()
    assert "/steps/3" not in result.err
    assert "/steps/3 (assert), frame 4" in cli("run", ".", "--keep-going").err


def test_a_file_that_does_not_load_exits_2_and_the_others_run(cli, tmp_path):
    save_scenario(tmp_path, [do("stepp")], "broken")
    save_scenario(tmp_path, [], "sound")
    result = cli("run", ".")
    assert (result.code, result.suite["total"], result.suite["load_errors"][0]["code"]) == (2, 1, "E_SCENARIO_SCHEMA")
    assert result.err.startswith("ERROR broken.scenario.json\n")
    assert 'did you mean "step"' in result.err


@pytest.mark.parametrize("flags", [["--no-render"], ["--renderer", "gl"]])
def test_a_skip_is_shown_and_fails_only_when_asked(cli, tmp_path, flags, monkeypatch):
    monkeypatch.setattr("sparklight.render.gl.offscreen.adapter", lambda: None)
    save_scenario(tmp_path, [SHOT])
    result = cli("run", ".", *flags)
    assert (result.code, result.suite["complete"]) == (0, False)
    assert "skipped at /steps/0" in result.err
    assert cli("run", ".", "--require-complete", *flags).code == 1


def test_only_the_flag_writes_a_golden(cli, tmp_path):
    save_scenario(tmp_path, [SHOT])
    assert [cli("run", ".").code for _ in range(2)] == [1, 1]
    assert "  updated goldens" in cli("run", ".", "--update-goldens").err
    assert cli("run", ".", "--require-complete", "--renderer", "software").code == 0


def test_a_games_text_cannot_steer_the_terminal(cli, tmp_path):
    save_scenario(tmp_path, [do("restore", name="[bold]\x1b[2J")])
    assert "[bold]\\x1b[2J" in cli("run", ".").err


@pytest.mark.parametrize("arguments", [["run"], ["run", ".", "--renderer", "ink"], ["walk"], ["run", "."]])
def test_bad_usage_and_an_empty_folder_exit_2(cli, arguments):
    assert cli(*arguments).code == 2
