import os

import pytest
from net.net_support import Table, driver, offline, play_on_random_link, random_inputs
from scenario.scenario_support import Cart

import sparklight as sl
from sparklight import net
from sparklight._state.journal import MOST_BYTES


@pytest.mark.parametrize("seed", range(int(os.environ.get("SPARKLIGHT_LINKS", "12"))))
def test_every_peer_ends_on_the_offline_hash(scene, seed):
    hashes, wanted = play_on_random_link(scene, seed)
    assert hashes == [wanted] * len(hashes)


def test_eight_players_and_two_spectators(scene):
    script = random_inputs(1, 8, 60)
    match = net.LocalMatch(lambda: sl.World.load(scene), 8, net.Link(latency_ms=30, loss=0.1), spectators=2)
    for frame in range(60):
        for player, name, value in script.get(frame, ()):
            match.set_action(name, value, player)
        match.step()
    match.settle()
    assert {peer.simulation.hash() for peer in match.peers} == {offline(sl.World.load(scene), script, 60)[-1]}
    assert [peer.stats.rollbacks > 0 for peer in match.peers] == [True] * 8 + [False] * 2


def test_a_right_guess_costs_no_rollback(scene):
    table = Table(scene, net.Link(latency_ms=100))
    guest = table.join()
    table.drive = lambda session: session.set_action("move", 1)
    table.until(lambda: guest.frame == 30)
    before = guest.stats.rollbacks
    table.tick(100)
    assert guest.is_predicted and guest.confirmed_frame > 100
    assert guest.stats.rollbacks == before <= 1


@pytest.mark.parametrize("window", [0, 3, 12])
def test_it_stalls_at_the_end_of_its_window(scene, window):
    table = Table(scene, max_rollback=window, input_delay=0)
    guest = table.join(input_delay=0)
    table.until(lambda: guest.frame == 20)
    table.link.cut(2)
    table.tick(100)
    assert [peer.frame - peer.confirmed_frame for peer in table.peers] == [window, window]
    assert guest.stats.stalls > 70
    assert len(table.play(200)) == 1 and not table.errors


def test_a_peer_with_a_fast_clock_waits(scene):
    table = Table(scene, max_rollback=60)
    guest = table.join()
    table.until(lambda: guest.frame > 0)
    for tick in range(900):
        table.tick()
        if tick % 20 == 0:
            guest.tick()
    assert guest.stats.waits > 35
    assert abs(guest.frame - table.host.frame) <= 3
    assert guest.stats.stalls == table.host.stats.stalls == 0 and table.host.stats.waits < 6


def test_a_sound_comes_once_though_its_frame_runs_again(scene):
    table = Table(scene, net.Link(latency_ms=80), input_delay=0)
    guest = table.join(input_delay=0)
    moves = {frame: [(0, "move", frame / 100)] for frame in range(100)}
    table.drive = driver(
        moves | {frame: [(1, "jump", frame % 20 == 0)] for frame in range(20, 100, 10)} | {55: [(0, "jump", 1)]}
    )
    shown, confirmed = [], []
    for _ in range(170):
        table.tick()
        assert not table.errors
        shown += [(each.fields["player"], each.frame) for each in guest.events() if each.kind == "jump"]
        confirmed += [each.as_dict() for each in guest.confirmed_events()]
    assert guest.stats.resimulated_frames > 150
    assert sorted(shown) == [(0, 55), (1, 20), (1, 40), (1, 60), (1, 80)]
    table.play(130)
    assert confirmed + [each.as_dict() for each in guest.confirmed_events()] == [
        each.as_dict() for each in table.host.confirmed_events()
    ]


def test_a_crash_that_a_correction_moves_is_the_same_crash(scene):
    table = Table(scene, net.Link(latency_ms=120), input_delay=0, max_rollback=30)
    guest = table.join(input_delay=0)
    table.drive = driver({30: [(1, "move", -0.5)], 41: [(0, "move", 3)]})
    shown = []
    for _ in range(140):
        table.tick()
        shown += [each.frame for each in guest.events() if each.kind == "collision_begin"]
    real = [each.frame for each in guest.confirmed_events() if each.kind == "collision_begin"]
    assert len(shown) == len(real) == 1 and shown != real


def test_an_error_on_a_wrong_guess_only_stalls(scene):
    table = Table(scene, net.Link(latency_ms=100), input_delay=0)
    table.join(input_delay=0)
    script = {10: [(1, "fuse", 1)], 40: [(1, "fuse", 0)], 41: [(0, "fuse", 1)]}
    table.drive = driver(script)
    assert table.play(80) == {offline(sl.World.load(scene), script, 80)[-1]}
    assert not table.errors and table.host.stats.stalls > 0


def test_an_error_in_a_confirmed_frame_reaches_everyone(scene):
    table = Table(scene)
    table.join()
    table.drive = driver({10: [(0, "fuse", 1), (1, "fuse", 1)]})
    table.until(lambda: not table.living())
    assert all(each.code == "E_SCRIPT" and "both fuses" in each.message for each in table.errors.values())


def test_another_engine_gets_each_player_by_keyword_or_by_name():
    class Seated(Cart):
        def set_action(self, name, value, player=0):
            self.state["actions"][f"{name} of {player}"] = value

    for game, wanted in ((Cart, {"push": 1, "push@1": 2}), (Seated, {"push of 0": 1, "push of 1": 2})):
        match = net.LocalMatch(game, 2, net.Link(latency_ms=50))
        match.set_action("push", 1)
        match.step(20)
        match.set_action("push", 2, 1)
        match.step(20)
        match.settle()
        assert [peer.simulation.state["actions"] for peer in match.peers] == [wanted] * 2


@pytest.mark.parametrize(("rate", "seconds"), [({"dt": 0}, 1), ({"dt": 0.1}, 6), ({"step_hz": 20}, 3)])
def test_another_engine_goes_at_its_own_rate(rate, seconds):
    match = net.LocalMatch(type("Paced", (Cart,), rate))
    start = match.link.time
    match.step(60)
    assert match.link.time - start == pytest.approx(seconds, rel=0.05)


def test_a_game_that_cannot_roll_back_is_told_what_it_lacks():
    class Forward:
        def step(self, frames=1):
            pass

    with pytest.raises(sl.SparklightError, match=r"needs `snapshot\(\)`, which Forward lacks"):
        net.host(Forward(), link=net.Link())


def test_a_long_link_does_not_swell_the_traffic(scene):
    table = Table(scene, net.Link(latency_ms=300, loss=0.3), max_rollback=60)
    table.join()
    table.drive = lambda session: session.set_action("move", session.frame % 256 / 256)
    assert len(table.play(600)) == 1 and table.link.time < 15
    assert max(peer.stats.bytes_sent for peer in table.peers) / table.link.time < 4000


def test_a_long_match_keeps_little(scene):
    table = Table(scene)
    table.join()
    table.drive = lambda session: session.set_action("jump", session.frame % 2)
    table.tick(1500)
    for peer in table.peers:
        timeline = peer._timeline
        assert peer.frame > 1400 and len(timeline._moments) < 40 and len(timeline.inputs._entries) < 40
        assert len(peer.events()) <= 1200


def test_the_replay_of_a_match_has_only_its_confirmed_frames(scene, tmp_path):
    script, table = random_inputs(3, 2, 90), Table(scene, input_delay=0)
    guest = table.join(input_delay=0)
    guest.record(tmp_path / "match.replay")
    table.drive = driver(script)
    table.play(90)
    guest.close()
    assert guest.stats.rollbacks > 5
    assert list(sl.Replay(tmp_path / "match.replay").hashes().values()) == offline(sl.World.load(scene), script, 90)
    assert sl.verify_replay(tmp_path / "match.replay").passed


@pytest.mark.parametrize(
    "call",
    [
        lambda world: net.host(world, players=9),
        lambda world: net.host(world, wait_for=3),
        lambda world: net.host(world, input_delay=-1),
        lambda world: net.host(world, max_rollback="8"),
        lambda world: net.host(world, timeout=0),
        lambda world: net.host(world, key=""),
        lambda world: net.host(world, "nowhere"),
        lambda world: net.host(world, 70000),
        lambda world: net.join(world, 0),
        lambda world: net.join(world, 7, player=0),
        lambda world: net.join(world, 7, player=1, spectator=True),
        lambda world: net.Link(loss=1.5),
        lambda world: net.Link(latency_ms=float("nan")),
        lambda world: net.host(world, link=net.Link()).set_action("move@1", 1),
        lambda world: net.host(world, link=net.Link()).set_action("move", float("inf")),
        lambda world: net.host(world, link=net.Link()).run(10),
        lambda world: net.join(world, ("link", 1), spectator=True, link=net.Link()).set_action("move", 1),
    ],
)
def test_bad_arguments(call):
    with pytest.raises(sl.SparklightError) as raised:
        call(sl.World())
    assert raised.value.code == "E_BAD_VALUE"


def test_a_full_journal_starts_afresh_under_rollback(scene, tmp_path):
    def nearly_full():
        world = sl.World.load(scene)
        world.set("/resources/ballast", "a" * (MOST_BYTES - 2000))
        world.remove("/resources/ballast")
        return world

    def journals():
        return [sum(map(len, peer.simulation._core.journal.mark()[1])) for peer in match.peers]

    match = net.LocalMatch(nearly_full, 2, net.Link(latency_ms=60, loss=0.1))
    assert min(journals()) > MOST_BYTES - 2000
    for frame in range(400):
        for player in range(2):
            match.set_action("move", frame % 3 - 1, player)
        match.step()
    match.settle()
    assert max(journals()) < 50_000
    for peer in match.peers:
        assert peer.stats.rollbacks > 100
        sl.save_snapshot(peer.simulation, tmp_path / "end.snapshot")
        sl.verify_snapshot(tmp_path / "end.snapshot")
