"""The games on other engines, under the tools that are to serve them."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from storage.storage_support import sparklight

import sparklight as sl
from sparklight.adapters import value_at
from sparklight.storage import factories

EXAMPLES = Path(__file__).parents[2] / "examples"
SNAKE, SIEGE = EXAMPLES / "snake-on-pygame", EXAMPLES / "siege-on-pymunk"


def test_their_scenarios_pass_with_their_goldens(tmp_path):
    done = sparklight(tmp_path, "run", "--require-complete", SNAKE, SIEGE)
    assert done.code == 0, done.err
    assert [len(each["captures"]) for each in done.suite["scenarios"]] == [0, 1, 0, 1]


@pytest.mark.parametrize(
    "scenario", [SNAKE / "eats.scenario.json", SIEGE / "stands.scenario.json"], ids=["snake", "siege"]
)
def test_each_plays_the_same_under_rollback(tmp_path, scenario):
    done = sparklight(tmp_path, "check", "--mode", "rollback", "--frames", "25", scenario)
    assert done.code == 0 and "skipped" not in done.err, done.err


def test_hunt_watches_the_games_own_modules(tmp_path):
    game = shutil.copytree(SNAKE, tmp_path / "snake") / "snake.py"
    planted = game.read_text().replace("self.ticks += 1", "self.ticks += 1; TICKS.append(1)")
    game.write_text(f"TICKS = []\n{planted}")
    found = sparklight(tmp_path, "hunt", "snake", "--seeds", "1", "--frames", "3").suite
    assert (found["leaks"], found["set_aside"]) == ([], [])
    assert [each["global"] for each in found["harmless"]] == ["snake.TICKS"]


def test_threads_wait_for_a_game_that_is_slow_to_import(tmp_path):
    (tmp_path / "slow_game.py").write_text("import time\ntime.sleep(0.1)\nclass Game:\n    def step(self): pass")
    with ThreadPoolExecutor(3) as pool:
        games = pool.map(lambda seed: factories.make(tmp_path, "slow_game.py:Game", seed), range(3))
        assert len(set(map(type, games))) == 1


def test_a_path_into_plain_values_gives_a_copy_as_json():
    state = {"a/b": {3: [(1, 2)]}}
    assert value_at(state, "/a~1b/3/0/1") == 2
    assert value_at(state, "") == {"a/b": {"3": [[1, 2]]}}
    assert value_at(state, "/a~1b/3") is not state["a/b"][3]


@pytest.mark.parametrize("path", ["cells", "/cell", "/cells/1", "/cells/-1", "/cells/00", "/cells/0/0", "/name/0"])
def test_a_path_that_leads_nowhere_is_coded(path):
    with pytest.raises(sl.SparklightError, match="E_PATH_NOT_FOUND"):
        value_at({"cells": [5], "name": "text"}, path)
