import json
from random import Random

import pytest
from net.net_support import SCRIPT, Table, driver, random_inputs, write_game
from scenario.scenario_support import Cart

import sparklight as sl
from sparklight import net
from sparklight.net import identity


def notices(session):
    events = session.confirmed_events()
    return [(each.kind, each.fields["player"], each.frame) for each in events if each.kind.startswith("player_")]


def refusal(table, world=None, **options):
    guest = table.join(world, **options)
    table.until(lambda: guest in table.errors)
    assert table.host not in table.errors
    return table.errors[guest]


def test_the_handshake_names_all_that_differs(scene, tmp_path):
    other = write_game(tmp_path / "other", SCRIPT + "# Changed.", gravity=[0, -1])
    error = refusal(Table(scene), sl.World.load(other, seed=4))
    assert error.code == "E_NET_REFUSED"
    assert error.message == (
        "the host plays another game: its seed is 0, and this one's is 4; the script game.py differs; the scene differs"
    )


@pytest.mark.parametrize(
    ("script", "keys", "seed", "cause"),
    [
        (SCRIPT, {}, 1, "its seed is 0, and this one's is 1"),
        (SCRIPT + "\n@sl.system\ndef more(world): pass", {}, 0, "the script game.py differs"),
        (SCRIPT, {"step_hz": 30}, 0, "the scene differs"),
    ],
    ids=["seed", "script", "scene"],
)
def test_and_nothing_else(scene, tmp_path, script, keys, seed, cause):
    world = sl.World.load(write_game(tmp_path / "other", script, **keys), seed=seed)
    assert refusal(Table(scene), world).message == f"the host plays another game: {cause}"


def test_another_sim_version_is_refused(scene, monkeypatch):
    table = Table(scene)
    monkeypatch.setattr(identity, "SIM_VERSION", 99)
    error = refusal(table)
    assert error.code == "E_SIM_VERSION" and "99" in error.message


def test_a_copy_with_other_line_ends_and_spacing_is_the_same_game(scene, tmp_path):
    other = write_game(tmp_path / "Copy of game")
    other.with_name("game.py").write_bytes(SCRIPT.replace("\n", "\r\n").encode())
    other.write_text(json.dumps(json.loads(other.read_text()), indent=4), "utf-16")
    table = Table(scene)
    table.join(sl.World.load(other))
    assert len(table.play(10)) == 1 and not table.errors


def test_a_full_match_and_a_seat_that_is_not_there(scene):
    table = Table(scene)
    table.join()
    table.play(5)
    assert [refusal(table, **each).code for each in ({}, {"player": 1}, {"player": 2})] == ["E_NET_REFUSED"] * 3
    assert len(table.play(table.host.frame + 20)) == 1 and len(table.living()) == 2


def test_a_late_player_and_a_late_spectator_get_a_snapshot(scene):
    table = Table(scene, net.Link(2, latency_ms=60, jitter_ms=20, loss=0.2), players=3, wait_for=2)
    early = table.join()
    table.drive = driver(random_inputs(2, 3, 600))
    table.until(lambda: table.host.frame == 100)
    late, watcher = table.join(), table.join(spectator=True)
    assert len(table.play(400)) == 1 and not table.errors
    (notice,) = notices(table.host)
    assert notice[:2] == ("player_joined", 2) and 100 < notice[2] < 250
    assert notices(early) == notices(late) == notices(watcher) == [notice]
    assert late.stats.rollbacks and watcher.player is None and table.host.players == [0, 1, 2]


def test_a_large_snapshot_crosses_a_bad_link(scene):
    world, dice = sl.World.load(scene), Random(0)
    world.set("/resources/noise", dice.randbytes(300_000).hex())
    link = net.Link(1, latency_ms=100, jitter_ms=30, loss=0.3, duplication=0.1, reordering=0.1)
    table = Table(scene, link)
    table.peers = [net.host(world, link=link)]
    table.host = table.peers[0]
    guest = table.join()
    assert len(table.play(5)) == 1 and not table.errors
    assert guest.simulation.get("/resources/noise") == world.get("/resources/noise")
    assert link.time < 6 and table.host.stats.bytes_sent < 700_000


def test_all_drop_a_silent_player_in_the_same_frame_and_it_may_return(scene):
    table = Table(scene, net.Link(3, latency_ms=50, loss=0.1), players=3, timeout=2)
    first, second = table.join(player=1), table.join(player=2, timeout=2)
    table.drive = lambda session: session.set_action("move", 1)
    table.until(lambda: second.frame == 60)
    table.link.cut(1e6, second.address)
    assert len(table.play(200)) == 1
    assert table.errors.pop(second).code == "E_NET_IO" and not table.errors
    (left,) = notices(table.host)
    assert left[:2] == ("player_left", 2) and 50 < left[2] <= 63 and notices(first) == [left]
    assert first.simulation.get("/input") == {"move": 1, "move@1": 1}

    table.peers.remove(second)
    back = table.join(second.simulation, player=2)
    assert len(table.play(300)) == 1 and not table.errors
    assert back.simulation.action("move", 2) == 1 and [each[:2] for each in notices(first)] == [("player_joined", 2)]


def test_one_whose_process_died_takes_its_seat_again_before_the_timeout(scene):
    table = Table(scene, timeout=30)
    table.join()
    table.play(30)
    table.peers.pop()
    assert table.join().player is None
    assert len(table.play(100)) == 1 and not table.errors and table.link.time < 5
    assert [each[0] for each in notices(table.host)] == ["player_left", "player_joined"]


def test_one_who_closes_is_dropped_at_once(scene):
    table = Table(scene, timeout=30)
    guest = table.join()
    table.play(30)
    guest.close()
    table.peers.remove(guest)
    table.play(100)
    assert notices(table.host) == [("player_left", 1, 32)] and table.link.time < 3


def test_the_packets_that_follow_a_goodbye_are_no_strays(scene):
    table = Table(scene, net.Link(latency_ms=40, jitter_ms=30))
    table.join()
    table.play(30)
    table.peers.pop().close()
    table.tick(30)
    assert table.host.players == [0] and not any(table.host.stats.dropped.values())


def test_the_frames_that_a_leaver_confirmed_stand(scene):
    table = Table(scene, input_delay=9)
    guest = table.join(input_delay=0)
    guest.set_action("move", 1)
    table.play(30)
    table.link.cut(0.12)
    table.tick(7)
    table.link.advance(0.01)  # Only its goodbye gets through.
    table.peers.pop().close()
    assert guest.confirmed_frame == 37
    assert table.play(37) == {guest.confirmed_hash}


def test_one_who_was_frozen_hears_that_it_was_dropped(scene):
    table = Table(scene, timeout=1)
    guest = table.join(timeout=60)
    table.play(30)
    table.peers.remove(guest)
    table.tick(90)
    table.peers.append(guest)
    table.tick(30)
    assert table.errors[guest].message == "the host has dropped this peer, which was silent for 1 s"


def test_a_spectator_who_stops_watching_does_not_keep_the_host_from_settling(scene):
    table = Table(scene, wait_for=1, timeout=1)
    watcher = table.join(spectator=True)
    table.play(30)
    table.peers.remove(watcher)
    for tick in range(80):
        table.tick(until=40)
        watcher.poll()
        assert tick > 50 or not table.host.is_settled
    assert table.host.is_settled and watcher.stats.stalls == 0


def test_an_action_that_the_first_state_holds_can_be_released(scene):
    world = sl.World.load(scene)
    world.set_action("move", 1)
    with net.host(world, wait_for=1, input_delay=0, link=net.Link()) as host:
        host.set_action("move", 0)
        host.tick()
    assert world.action("move") == 0


def test_one_who_stays_connected_but_never_plays_is_dropped(scene):
    table = Table(scene, timeout=1)
    guest = table.join()
    table.play(30)
    table.peers.remove(guest)
    with pytest.raises(sl.SparklightError, match="held the match up"):
        for _ in range(200):
            table.tick()
            guest.poll()
    table.play(100)
    assert table.host.players == [0]


def test_a_pause_of_all_is_no_timeout(scene):
    table = Table(scene, timeout=1, max_rollback=0, input_delay=0)
    table.join(timeout=1, input_delay=0)
    table.play(30)
    table.tick(200, until=30)
    assert len(table.play(60)) == 1 and not table.errors


def test_when_the_host_leaves_its_guests_are_told(scene):
    table = Table(scene)
    guest = table.join()
    table.play(30)
    table.peers.pop(0).close()
    table.until(lambda: guest in table.errors, most=60)
    assert table.errors[guest].message == "the host has ended the match: it was closed"


def test_no_host_or_another_key(scene):
    table = Table(scene, key="open sesame")
    for key in (None, "open barley"):
        error = refusal(table, key=key, timeout=1)
        assert error.code == "E_NET_IO" and "the key" in error.message
    assert table.host.stats.dropped["foreign"] > 10 and table.host.stats.bytes_sent == 0
    table.join(key="open sesame")
    assert len(table.play(10)) == 1 and len(table.living()) == 2


def test_another_engine_joins_late_only_if_its_snapshots_are_bytes(scene):
    class Portable(Cart):
        def snapshot(self):
            return json.dumps(self.state).encode()

        def restore(self, snapshot):
            self.state = json.loads(snapshot)

    for game in (Portable, Cart):
        table = Table(scene)
        table.peers = [net.host(game(), wait_for=1, link=table.link)]
        table.host, table.drive = table.peers[0], lambda session: session.set_action("push", 1)
        table.play(20)
        guest = table.join(game())
        assert len(table.play(100)) == 1
        if game is Cart:
            assert "snapshot() -> bytes" in table.errors[guest].message
        else:
            assert not table.errors and guest.simulation.state["x"] == 98
