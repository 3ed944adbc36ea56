import json
import random
import struct
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from arena.arena_support import EXAMPLES, at, match_of
from cli.cli_support import python

import sparklight as sl
from sparklight.arena import Command, Match, Player, fixture, load_config, random_config
from sparklight.arena.snapshots import Snapshot
from sparklight.arena.tables import EVENTS
from sparklight.harness import matches

DUEL = load_config(EXAMPLES / "duel.toml")


def digest_of(config):
    return Match(config).play()


def test_200_generated_matches_repeat_and_concurrent_replicas_agree():
    assert matches.disagreements(200) == []
    assert len(set(matches.digests_of(range(20)).values())) == 20


def test_replicas_on_threads_agree():
    turn = threading.Barrier(3, timeout=30)

    def digests(config):  # A step holds the GIL, so they are made to take turns.
        match = Match(config)
        return [(turn.wait(), match.play(100))[1] for _ in range(100)]

    with ThreadPoolExecutor(3) as pool:
        first, *others = pool.map(digests, [DUEL] * 3)
    alone = Match(DUEL)
    assert others == [first] * 2 and first == [alone.play(100) for _ in range(100)]


def test_generated_matches_reach_every_event_and_no_cached_hash_is_stale():
    kinds = set()
    for seed in (0, 1, 15, 22):
        match, twin = Match(random_config(seed)), Match(random_config(seed))
        while not match.is_over:
            match.step()
            kinds |= {each.kind for each in match.events()}
            if seed < 2 or match.events():
                twin._kernel.restore(match._tables())
                assert twin.hash() == match.hash()
    assert kinds == set(EVENTS) - {"fault"}


def test_the_example_bots_give_one_digest_in_another_process(tmp_path):
    done = python(tmp_path, "-m", "sparklight", "arena", "run", "--config", str(EXAMPLES / "duel.toml"))
    assert json.loads(done.out)["chain_digest"] == digest_of(DUEL)


@pytest.mark.parametrize("config", [DUEL, fixture("salvo"), fixture("recon")], ids=["bots", "salvo", "recon"])
def test_a_snapshot_carries_on_in_another_match(config):
    match, other = Match(config), Match(config)
    match.step(5003)
    other.step(7000)
    other.restore(match.snapshot())
    assert other.play() == match.play()
    other.reset()
    assert other.play() == digest_of(config)


def test_the_hash_covers_the_seed_and_the_rules():
    config = fixture("drift")
    others = replace(config, seed=9), replace(config, ruleset=config.ruleset.changed({"radio_loss": 0}))
    assert len({Match(each).hash() for each in (config, *others)}) == 3
    for other in others:
        with pytest.raises(sl.SparklightError, match=r"E_SNAPSHOT_MISMATCH.*another (seed|ruleset)"):
            Match(other).restore(Match(config).snapshot())


def test_a_hostile_snapshot_is_refused_whole_or_runs_soundly():
    match, dice, outcomes = Match(random_config(1)), random.Random(1), []
    while not (match.is_over or all(match._tables())):
        match.step()
    assert len(match.entity_names()) > len(match.config.players) and not match.is_over
    sound = Snapshot.from_bytes(original := match.snapshot())
    words = [bytes(4), b"\xff" * 4, *(struct.pack("<I", each) for each in (1, 9, 17, 200, 2**31 - 1, 0x7FF80000))]
    for _ in range(500):
        match.restore(original)
        tables, before = list(sound.tables), match.hash()
        table = dice.choice([k for k, each in enumerate(tables) if each])
        place, word = dice.randrange(len(tables[table]) // 4) * 4, dice.choice([*words, dice.randbytes(4), b""])
        tables[table] = tables[table][:place] + word + tables[table][place + 4 :]
        try:
            match.restore(bytes(sound._replace(tables=tables)))
        except sl.SparklightError as error:
            outcomes.append(error.code)
            assert match.hash() == before
        else:
            outcomes.append("ran")
            match.step(120)
            json.dumps(match.dump(), allow_nan=False)
    assert set(outcomes) == {"ran", "E_SNAPSHOT_FILE", "E_SNAPSHOT_MISMATCH"}
    for data in (b"", original[:-1], original + b"x", original[:40], None):
        with pytest.raises(sl.SparklightError, match="E_SNAPSHOT_FILE"):
            match.restore(data)


class Counter:
    def __init__(self, setup):
        self.seen = (0, {setup.seed})

    def decide(self, view):
        self.seen = (self.seen[0] + 1, self.seen[1])
        return Command(torque=(self.seen[0] % 3, 0, 0))


def test_a_python_pilot_is_in_snapshots_or_says_why_not():
    match = match_of(Player(python=Counter))
    match.step(15)
    saved, digest = match.snapshot(), match.play(100)
    match.restore(saved)
    assert match.play(100) == digest
    match = match_of(Player(python=type("Odd", (Counter,), {"save": lambda self: object()})))
    match.step()
    with pytest.raises(sl.SparklightError, match=r"E_SCRIPT.*cannot hold a Odd"):
        match.snapshot()


@pytest.mark.parametrize(
    ("fly", "words"),
    [
        (lambda match: 1 / 0, "ZeroDivisionError"),
        (lambda match: "left", "must return"),
        (lambda match: Command(thrust=(1, 0)), "three numbers"),
        (lambda match: [Command()] * 9, "at most 8"),
        (lambda match: match.reset(), "in a step"),
        (lambda match: match.step(), "in a step"),
    ],
)
def test_a_python_pilots_mistake_is_named(fly, words):
    match = match_of(at("a", (0, 0, 0), flown=lambda view: fly(match)))
    with pytest.raises(sl.SparklightError, match=words):
        match.step()
    assert match.frame == 0


def test_the_digest_cases_need_only_the_standard_library(tmp_path):
    script = "import sys\nsys.modules.update(dict.fromkeys(['wasmtime', 'numpy', 'blake3', 'msgspec', 'click']))\n"
    script += "from sparklight.harness import digest\nprint(digest.run_case(*digest.find_cases(['arena-salvo'])).chain)"
    done, pins = (
        python(tmp_path, "-c", script),
        json.loads((EXAMPLES / "../../sparklight/harness/pins.json").read_text()),
    )
    assert done.out.strip() == pins["cases"]["arena-salvo"]["chain"], done.err
