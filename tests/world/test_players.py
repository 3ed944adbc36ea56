import pytest
from scenario.scenario_support import at, do, frames, save_scenario

import sparklight as sl


def test_each_player_has_their_own_actions_and_presses():
    seen = []

    @sl.system
    def look(world):
        seen.append([(world.action("fire", player), world.pressed("fire", player)) for player in range(3)])

    world = sl.World(systems=[look])
    world.set_action("fire", 1)
    world.step()
    world.set_action("fire", 0.5, player=2)
    world.step(2)
    assert seen == [
        [(1, True), (0, False), (0, False)],
        [(1, False), (0, False), (0.5, True)],
        [(1, False), (0, False), (0.5, False)],
    ]
    assert world.get("/input/fire@2") == world.action("fire@2") == 0.5


def test_player_0_is_the_game_for_one():
    plain, seated = sl.World(), sl.World()
    plain.set_action("fire", 1)
    seated.set_action("fire", 1, player=0)
    assert plain.hash() == seated.hash()


@pytest.mark.parametrize(
    ("name", "player"), [("a", -1), ("a", 256), ("a", "1"), ("a", 1.5), ("a", None), ("a@2", 1), (None, 1), ("", 1)]
)
def test_bad_players_change_nothing(name, player):
    world = sl.World()
    with pytest.raises(sl.SparklightError, match="E_BAD_VALUE"):
        world.set_action(name, 1, player)
    assert world.hash() == sl.World().hash()


def test_steps_and_ops_take_a_player_and_a_replay_keeps_them(tmp_path):
    def holds(**values):
        return do("assert", that=[at(f"/input/{name.replace('_', '@')}", "eq", each) for name, each in values.items()])

    steps = [
        do("input", action="aim", value=0.5, player=1),
        do("command", op="input", args={"action": "aim", "value": 2, "player": 3}),
        do("keys", held=["Space"], actions={"look": 1}, player=2),
        holds(aim=0, aim_1=0.5, aim_3=2, jump=0, jump_2=1, look=0, look_2=1),
        do("release", action="aim", player=1),
        do("press", action="aim", player=3),
        do("keys", held=["Enter"]),
        holds(aim_1=0, aim_3=0, jump_1=1, jump_2=0),
        frames(1),
    ]
    scene = {"version": 1, "input": {"jump": {"positive": ["Space"]}, "jump@1": {"positive": ["Enter"]}}}
    report = sl.run_file(save_scenario(tmp_path, steps, scene=scene), out=tmp_path, record=True)
    assert report.passed, report.failure
    assert sl.Replay(tmp_path / "trial/run.replay").seek(1).action("aim", 1) == 0.5
