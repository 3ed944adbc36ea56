"""Seeded matches in which guests come, go, freeze, die and drift at any moment, on a bad link with outages."""

import os
from itertools import pairwise
from random import Random

import pytest
from net.net_support import PLANT, SCRIPT, Table, faulty, write_game

import sparklight as sl
from sparklight import net
from sparklight.net.inputs import applier


class Turmoil:
    def __init__(self, scene, seed):
        self.dice = dice = Random(seed)
        latency, self.seats = dice.choice([0, 30, 100, 250]), dice.choice([2, 3, 4, 8])
        chances = {"loss": dice.choice([0, 0.1, 0.4]), "duplication": 0.1, "reordering": dice.choice([0, 0.3])}
        link = net.Link(seed, latency_ms=latency, jitter_ms=latency / 2, **chances)
        rules = {"wait_for": dice.randint(1, 2), "max_rollback": dice.choice([0, 3, 12, 60]), "recover": True}
        self.table = table = Table(scene, link, players=self.seats, out=None, **rules, **self.options())
        table.drive = self.drive
        self.frozen, self.drifters, self.last_words = {}, set(), []
        self.offline, self.hashes, self.notices = sl.World.load(scene), {}, []
        table.host._timeline.on_confirm.append(self.play_offline)

    def options(self):
        return {"input_delay": self.dice.choice([0, 0, 2, 9, 30]), "timeout": 4}

    def drive(self, session):
        if self.dice.random() < 0.2:
            session.set_action(self.dice.choice(["move", "jump"]), self.dice.choice([0, 1, -0.5]))

    def play_offline(self, confirmed):
        for entry in self.table.host._timeline.inputs.at(confirmed - 1):
            applier(self.offline)(entry)
        self.offline.step()
        self.hashes[confirmed] = self.offline.hash()

    def join(self):
        dice, table = self.dice, self.table
        drift = [table.host.frame + dice.randrange(100) for _ in range(dice.choice([0, 0, 1, 3]))]
        guest = table.join(faulty(table.scene, *drift), spectator=dice.random() < 0.2, **self.options())
        self.drifters |= {guest} if drift else set()

    def meddle(self):
        dice, table = self.dice, self.table
        guest = dice.choice(table.living()[1:] or [None])
        deed = dice.choice(["join", "join", "join", "close", "die", "freeze", "cut", "cut"]) if guest else "join"
        if deed == "join":
            self.join()
        elif deed == "cut":
            table.link.cut(dice.choice([0.2, 1.5, 5]), dice.choice([None, guest.address, guest.address]))
        else:
            table.peers.remove(guest)
            if deed == "freeze":
                self.frozen[guest] = table.link.time + dice.choice([0.3, 2, 6])
            elif deed == "close":
                guest.close()

    def run(self, ticks, chance):
        table = self.table
        for _ in range(ticks):
            if self.dice.random() < chance:
                self.meddle()
            for guest in [guest for guest, time in self.frozen.items() if time <= table.link.time]:
                del self.frozen[guest]
                table.peers.append(guest)
            table.tick()
            table.peers = [table.host, *table.living()[1:]]
            self.notices += [each for each in table.host.confirmed_events() if each.kind.startswith("player_")]


@pytest.mark.parametrize("seed", range(int(os.environ.get("SPARKLIGHT_TURMOILS", "3"))))
def test_those_who_are_left_agree_with_an_offline_run(tmp_path, seed):
    turmoil = Turmoil(write_game(tmp_path, SCRIPT + PLANT), seed)
    table, host = turmoil.table, turmoil.table.host
    turmoil.run(700, 0.03)
    turmoil.run(700, 0)
    assert host not in table.errors
    assert {error.code for error in table.errors.values()} <= {"E_NET_IO", "E_NET_REFUSED"}
    assert not any(peer.stats.dropped["malformed"] for peer in (*table.peers, *table.errors))
    assert all(peer in turmoil.drifters for peer in (*table.peers[1:], *table.errors) if peer.desyncs)

    # Once it is calm, nobody is lost any more, and a free seat can be taken.
    lost = len(table.errors)
    if len(host.players) < turmoil.seats and sum(bool(peer.player) for peer in table.peers) < turmoil.seats - 1:
        table.join(**turmoil.options())
    table.until(lambda: len(host.players) == sum(not peer.is_spectator for peer in table.peers), most=2000)
    last = max(peer.frame for peer in table.peers) + 30
    assert table.play(last) == {turmoil.hashes[last]} and len(table.errors) == lost
    for seat in range(1, turmoil.seats):
        kinds = [each.kind for each in turmoil.notices if each.fields["player"] == seat]
        assert all(before != after for before, after in pairwise(kinds))
