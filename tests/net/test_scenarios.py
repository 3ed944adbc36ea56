import json

import msgspec
import pytest
from net.net_support import SCRIPT, write_game
from scenario.scenario_support import at, do, expect, frames, kind, save_scenario

import sparklight as sl
from sparklight.harness.diff import diff

BAD_LINK = {"clients": 3, "latency_ms": 80, "jitter_ms": 30, "loss": 0.2, "duplication": 0.1, "reordering": 0.1}
INPUTS = [
    do("input", action="move", value=0.3),
    frames(20),
    do("press", action="jump", player=2, frames=3),
    do("input", action="move", value=-0.1, player=1),
    do("until", that=kind("events", filter={"kind": "collision_begin"}), max_frames=200),
    do("keys", tap=["Space"], player=1),
    do("keys", tap=["Space"], player=1),
    do("release", action="move", player=1),
    frames(20),
]
EDITS = [
    do("snapshot", name="early"),
    do("save_snapshot", path="early.snapshot"),
    do("input", action="move", value=1, player=1),
    do("set", path="/entities/Ball0/Transform/position", value=[0, 9]),
    do("spawn", name="Rock", components={"Body": {"velocity": [1, 0]}}),
    do(
        "follow",
        target="/camera/zoom",
        source="/frame",
        offsets=[1],
        until=kind("frame", op="ge", value=90),
        max_frames=99,
    ),
    do("input", action="jump", value=1, player=2),
    do("restore", name="early"),
    do("advance", seconds=0.21),
    do("reset"),
    do("press", action="jump", frames=5),
    do("load_snapshot", path="early.snapshot"),
    do("always", that=kind("in_sync"), frames=2),
    do("input", action="move", value=0.5, player=2),
]


def run(scene, steps, **keys):
    options = {key: keys.pop(key) for key in ("record",) if key in keys}
    file = save_scenario(scene.parent, steps, scene=scene.name, **keys)
    return sl.run_file(file, out=scene.parent / "out", render=False, **options)


@pytest.fixture
def scene(tmp_path):
    return write_game(tmp_path, input={"jump": {"positive": ["Space"]}})


@pytest.mark.parametrize("steps", [INPUTS, INPUTS + EDITS], ids=["inputs", "edits"])
def test_with_no_delay_it_is_the_offline_run(scene, steps):
    plain = run(scene, [frames(2) if "in_sync" in str(step) else step for step in steps])
    played = run(scene, [*steps, expect("in_sync")], network=BAD_LINK | {"outages": [{"frame": 30, "ms": 700}]})
    assert played.passed and played.complete and plain.passed and plain.network is None
    assert (played.hash, played.chain_digest, played.events) == (plain.hash, plain.chain_digest, plain.events)
    network = played.network
    assert network.rollbacks > 3 and 4 < network.deepest_rollback <= 12 and network.stalls > 40 and not network.desyncs


def test_an_input_applies_after_the_delay(scene):
    start = [do("input", action="move", value=1, player=1), frames(2), do("assert", that=at("/input/move@1", "eq", 0))]
    delayed = run(scene, [*start, frames(10), *INPUTS[5:], frames(3)], network={"input_delay": 3, "latency_ms": 20})
    plain = run(scene, [frames(3), start[0], frames(12), *INPUTS[5:]])
    assert delayed.passed and delayed.hash == plain.hash and delayed.events["jump"] == 2
    assert delayed.network.rollbacks == 0


@pytest.mark.parametrize(
    ("keep", "go_back"),
    [
        (do("snapshot", name="then"), do("restore", name="then")),
        (do("save_snapshot", path="then.snapshot"), do("load_snapshot", path="then.snapshot")),
    ],
    ids=["in memory", "in a file"],
)
def test_inputs_under_way_belong_to_a_snapshot(scene, keep, go_back):
    network, start = {"input_delay": 4, "latency_ms": 90}, [do("press", action="move", player=1, frames=5), keep]
    detour = [frames(9), do("input", action="move", value=-1), frames(1), go_back]
    straight, around = (run(scene, [*start, *middle, frames(9)], network=network) for middle in ([], detour))
    assert straight.passed and around.passed and around.hash == straight.hash


def test_a_reset_calls_off_the_inputs_under_way(scene):
    steps = [do("input", action="move", value=1, player=1), frames(1), do("reset"), frames(9)]
    report = run(scene, steps, network={"input_delay": 4})
    assert report.passed and report.hash == run(scene, [frames(9)]).hash


def test_a_perfect_link_stalls_nobody(scene):
    assert run(scene, [frames(30)], network={"spectators": 2}).network.stalls == 0


def test_the_report_is_the_same_in_every_run_and_follows_the_seed(scene):
    first, second, other = (run(scene, INPUTS, network=BAD_LINK | {"seed": seed}).network for seed in (1, 1, 2))
    assert first == second != other
    assert json.loads((scene.parent / "out/trial/report.json").read_text())["network"] == msgspec.to_builtins(other)


@pytest.mark.parametrize("check", [[expect("in_sync")], []], ids=["asserted", "not asserted"])
def test_state_outside_the_world_is_a_desync(tmp_path, check):
    leak = (
        "\nSTEPS = []\n@sl.system\ndef count(world):\n    STEPS.append(1)\n    world.resource(Tally).jumps = len(STEPS)"
    )
    scene = write_game(tmp_path, SCRIPT + leak)
    report = run(scene, INPUTS + check, network=BAD_LINK)
    assert (report.passed, report.failure.code, report.network.desyncs) == (False, "E_DESYNC", 1)
    assert "/resources/Tally/jumps is" in report.failure.message
    (bundle,) = (tmp_path / "out/trial").glob("desync-*")
    assert str(bundle) in report.artifacts and diff(bundle)[0].path == "/resources/Tally/jumps"
    assert run(write_game(tmp_path), INPUTS, network=BAD_LINK).passed and not bundle.exists()


def test_its_recording_verifies_with_no_network(scene):
    report = run(scene, INPUTS, network=BAD_LINK | {"input_delay": 2}, record=True)
    replay = scene.parent / "out/trial/run.replay"
    assert sl.verify_replay(replay).passed and sl.Replay(replay).final_hash == report.hash


def test_a_player_with_no_client(scene):
    failure = run(scene, [do("input", action="move", value=1, player=2)], network={}).failure
    assert (failure.code, failure.message) == ("E_SCENARIO_STEP", "there is no player 2: the network has 2 clients")


@pytest.mark.parametrize(
    ("keys", "code", "words"),
    [
        ({"network": {"clients": 9}}, "E_SCENARIO_SCHEMA", "/network/clients"),
        ({"network": {"loss": 1}}, "E_SCENARIO_SCHEMA", "/network/loss"),
        ({"network": {"latency": 5}}, "E_SCENARIO_SCHEMA", "latency_ms"),
        ({}, "E_SCENARIO_STEP", '`in_sync` needs a scenario with a "network"'),
    ],
)
def test_bad_files(scene, keys, code, words):
    with pytest.raises(sl.SparklightError) as raised:
        run(scene, [expect("in_sync")], **keys)
    assert raised.value.code == code and words in raised.value.message
