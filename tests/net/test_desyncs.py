import json
import os
import pickle
import subprocess
import sys
from pathlib import Path
from random import Random

from net.net_support import PLANT, SCRIPT, Table, driver, faulty, offline, random_inputs, write_game
from scenario.scenario_support import Cart

import sparklight as sl
from sparklight import net
from sparklight.harness.diff import diff


def bad_link():
    return net.Link(4, latency_ms=70, jitter_ms=20, loss=0.2)


def test_both_sides_name_the_field_and_leave_a_bundle(tmp_path):
    scene = write_game(tmp_path, SCRIPT + PLANT)
    table = Table(scene, bad_link(), players=3)
    guest, other = table.join(faulty(scene, 43), player=1, out=tmp_path / "guest"), table.join(player=2)
    table.drive = lambda session: session.set_action("move", session.frame // 7 % 2)
    table.until(lambda: not table.living())
    for peer in (table.host, guest):
        error = pickle.loads(pickle.dumps(table.errors[peer]))
        desync = error.desync
        assert (error.code, error.path) == ("E_DESYNC", "/resources/Tally/jumps") and peer.desyncs == [desync]
        assert (desync.frame, desync.player, desync.region, desync.a, desync.b) == (44, 1, "resource Tally", 0, 100)
        assert "frame 44 in the region resource Tally: /resources/Tally/jumps is 0 against 100" in error.message
        assert sl.load_snapshot(desync.bundle / "peer.snapshot").get(error.path) == 100
    assert table.errors[other].code == "E_DESYNC" and "/resources/Tally/jumps" in table.errors[other].message
    done = subprocess.run([sys.executable, "-m", "sparklight", "diff", str(desync.bundle)], capture_output=True)
    found = json.loads(done.stdout)["divergence"]
    assert (done.returncode, found["frame"], found["path"], found["a"], found["b"]) == (1, 44, error.path, 0, 100)


def test_recovery_brings_all_to_the_offline_hash(tmp_path):
    scene, script = write_game(tmp_path, SCRIPT + PLANT), random_inputs(1, 2, 400)
    table = Table(scene, bad_link(), recover=True)
    guest = table.join(faulty(scene, 43, 200))
    table.drive = driver(script)
    assert table.play(400) == {offline(sl.World.load(scene), script, 400, (2, 2))[-1]} and not table.errors
    assert [each.frame for each in guest.desyncs] == [each.frame for each in table.host.desyncs] == [44, 201]


def test_states_that_take_longer_than_the_timeout_cost_no_seat(tmp_path):
    scene = write_game(tmp_path, SCRIPT + PLANT, resources={"noise": Random(0).randbytes(600_000).hex()})
    table = Table(scene, recover=True, timeout=0.5, out=None)
    guest = table.join(faulty(scene, 20))
    assert len(table.play(120)) == 1 and not table.errors
    assert [each.path for each in guest.desyncs] == ["/resources/Tally/jumps"] and table.link.time > 4


def test_the_manual_shows_the_message_as_it_is(tmp_path, monkeypatch):
    scene = write_game(tmp_path, SCRIPT + PLANT)
    monkeypatch.chdir(tmp_path)
    table = Table(scene, out="sparklight-out")
    table.join(faulty(scene, 40))
    table.until(lambda: table.host in table.errors)
    message = str(table.errors[table.host]).replace(str(Path.cwd()), "/games/pong").replace(os.sep, "/")
    assert f"```text\n{message}\n```" in (Path(__file__).parents[2] / "docs" / "network.md").read_text("utf-8")


def test_a_game_that_keeps_differing_leaves_few_bundles(tmp_path):
    scene = write_game(tmp_path, SCRIPT + PLANT)
    table = Table(scene, net.Link(), recover=True)
    table.join(faulty(scene, *range(200)))
    assert len(table.play(260)) == 1 and not table.errors
    assert table.host.stats.desyncs > 10 and len(list((tmp_path / "out").iterdir())) == 8


def test_the_last_frames_are_compared_too(tmp_path):
    scene = write_game(tmp_path, SCRIPT + PLANT)
    table = Table(scene)
    table.join(faulty(scene, 22))
    table.play(23)
    assert [error.desync.frame for error in table.errors.values()] == [23, 23]


def test_a_spectator_cannot_end_the_match(tmp_path):
    scene = write_game(tmp_path, SCRIPT + PLANT)
    table = Table(scene)
    table.join()
    watcher = table.join(faulty(scene, 30), spectator=True)
    assert len(table.play(150)) == 1
    assert list(table.errors) == [watcher] and table.errors[watcher].desync.player is None
    assert [each.frame for each in table.host.desyncs] == [31]


def test_another_engine_is_named_from_its_dumps(tmp_path):
    def drift(cart):
        cart.state["x"] += cart.frame == 15

    games = iter([Cart(), Cart(drift)])
    match = net.LocalMatch(lambda: next(games), 2, net.Link(latency_ms=30), out=tmp_path)
    try:
        match.step(60)
    except net.DesyncError as error:
        desync = error.desync
    assert (desync.frame, desync.path, desync.a, desync.b) == (15, "/x", 0, 1)
    assert diff(desync.bundle)[0].path == "/x"
