import json
import math
import os
import random
import re
import shutil
import subprocess
import sys
import time
from html.parser import HTMLParser
from itertools import combinations
from pathlib import Path

import pytest
from arena.arena_support import module, thrusting
from cli.cli_support import environment

import sparklight as sl
from sparklight.arena import Match, MatchConfig, Player, Ruleset
from sparklight.arena.ladder import errands, play_ladder, round_robin, store
from sparklight.arena.ladder.ratings import Game, fit
from sparklight.jobs import Lost, processes

# Ships start just inside the edge and any step outside kills, so whoever thrusts outwards loses at once.
RULES = {"tick_cap": 300, "start_radius": 999.9, "arena_radius": 1000, "outside_damage": 1e6}
FLAGS = [word for key, value in RULES.items() for word in ("--set", f"ruleset.{key}={value}")]


@pytest.fixture
def bots(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "bots").mkdir()
    module(folder, name="still")
    module(folder, thrusting("(f32.const 1)"), name="ahead")
    module(folder, thrusting("(f32.const -1)"), name="astern")
    return folder


@pytest.fixture
def here(monkeypatch):
    """Runs the tasks in this process, which saves starting one."""
    monkeypatch.setattr(processes.Processes, "run", lambda self, task: task.run())


@pytest.fixture
def command(cli):
    return lambda *words: cli("arena", "ladder", *map(str, words))


def climb(rules=None, **options):
    return play_ladder("bots", **{"seeds": 2, "ruleset": Ruleset(**RULES | (rules or {}))} | options)


def published(out="sparklight-out"):
    return [Path(out, "ladder", name).read_bytes() for name in ("ladder.json", "ladder.html")]


def random_games(seed, names="abcdefg", count=300):
    dice = random.Random(seed)
    pairs = [dice.sample(names, 2) for _ in range(count)]
    return [Game(*pair, dice.choice([*pair, min(pair), None])) for pair in pairs]


def root_of(falling):
    low, high = -1e4, 1e4
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if falling(middle) > 0 else (low, middle)
    return low


def chance(lead):
    return 1 / (1 + 10 ** (-lead / 400))


@pytest.mark.parametrize(
    "games",
    [
        random_games(1),
        [Game("a", "b", "a")] * 5000,
        [Game(*pair, pair[0]) for pair in combinations("abcdefghijkl", 2)] * 50,
        [Game("a", "b", "a"), Game("c", "d", None)],
    ],
    ids=["mixed", "perfect", "pecking order", "two groups"],
)
def test_each_bot_is_expected_to_score_what_it_scored(games):
    elos = {name: rating.elo for name, rating in fit(games).items()}
    imagined = root_of(lambda own: sum(0.5 - chance(own - elo) for elo in elos.values()))
    assert math.fsum(elos.values()) / len(elos) == pytest.approx(1500)
    for name, elo in elos.items():
        own = [game for game in games if name in game[:2]]
        expected = chance(elo - imagined) + sum(chance(elo - elos[game[game.first == name]]) for game in own)
        assert expected == pytest.approx(0.5 + sum({name: 1, None: 0.5}.get(game.winner, 0) for game in own), abs=1e-6)


def test_ratings_have_the_same_bits_in_any_order_and_on_any_machine():
    games = [Game(a, b, [a, b, a, None][k * k % 7 % 4]) for k, (a, b) in enumerate([*combinations("abcde", 2)] * 4)]
    ratings = fit(games)
    random.Random(1).shuffle(games)
    assert fit(Game(second, first, winner) for first, second, winner in games) == ratings
    assert store.digest_of(repr(ratings).encode())[:16] == "d529b51de39ff08c"


def test_the_margin_is_that_of_a_fair_coin():
    rating = fit([Game("a", "b", "a"), Game("a", "b", "b")] * 5000)["a"]
    assert rating == pytest.approx((1500, 1.96 * 400 / math.log(10) / math.sqrt(10_000 / 4) / 2), rel=1e-3)


def test_each_pair_plays_each_seed_from_both_sides_and_can_be_proven(bots, here):
    ladder = climb(seed=2**64 - 1)
    names = ["ahead", "astern", "still"]
    wanted = [([a, b], seed) for a in names for b in names for seed in (0, 2**64 - 1) if a != b]
    assert sorted((each["players"], each["seed"]) for each in ladder["matches"]) == wanted
    for each in ladder["matches"]:
        players = [Player(wasm=bots / f"{name}.wat") for name in each["players"]]
        match = Match(MatchConfig(players, each["seed"], Ruleset(**RULES)))
        assert (match.play(), match.result().winners or [None]) == (each["chain_digest"], [each["winner"]])
    for row in ladder["standings"]:
        assert row["won"] == sum(each["winner"] == row["name"] for each in ladder["matches"])
        assert row["won"] + row["drawn"] + row["lost"] == 8
    best, home = ladder["standings"][0], Path(ladder["folder"])
    assert (best["name"], best["rank"], best["lost"]) == ("still", 1, 0) and best["elo"] > 1500
    shutil.rmtree(bots)
    assert sl.verify_replay(home / each["replay"]).chain_digest == each["chain_digest"]
    proof = sl.Replay(home / each["replay"], modules=[home / "modules"]).seek(each["ticks"]).summary()
    assert [player["proven"] for player in proof["result"]["players"]] == [True, True]


def test_only_what_changed_is_played_again(bots, here, monkeypatch):
    def counts(**options):
        ladder = climb(**options)
        return ladder["played"], ladder["reused"]

    assert counts() == (12, 0)
    first = published()
    assert counts() == (0, 12) and published() == first
    assert counts(seeds=3) == (6, 12)
    assert counts(builtins=["idle"]) == (12, 12)
    assert counts(rules={"tick_cap": 299}) == (12, 0)
    module(bots, name="ahead")
    assert counts() == (8, 4) and counts(out="afresh") == (12, 0) and published() == published("afresh") != first
    module(bots, thrusting("(f32.const 1)"), name="ahead")
    assert counts() == (0, 12) and published() == first
    monkeypatch.setattr(store, "SIM_VERSION", -1)
    assert counts() == (12, 0)


def test_a_damaged_file_costs_only_its_match(bots, here):
    home = Path(climb()["folder"])
    first, records = published(), sorted(home.glob("matches/*.json"))
    records[0].write_bytes(records[0].read_bytes()[:-20])
    records[1].write_bytes(bytes(300))
    records[2].write_text(re.sub(r'"winner": [^,]+', '"winner": "me"', records[2].read_text()))
    records[3].write_text("[1]")
    shutil.copy(records[11], records[4])
    records[5].with_suffix(".replay").unlink()
    records[6].with_suffix(".replay").write_bytes(b"")
    next(home.glob("modules/*")).write_bytes(b"")
    assert climb()["played"] == 7 and published() == first


def test_replays_are_optional_and_pruning_spares_what_is_wanted(bots, here):
    ladder = climb(replays=False)
    home = Path(ladder["folder"])
    assert {each["replay"] for each in ladder["matches"]} == {None} and not list(home.glob("matches/*.replay"))
    assert climb()["played"] == 12 and climb(replays=False)["played"] == 0
    (home / "matches" / "mine.replay").touch()
    (bots / "still.wat").unlink()
    assert climb(prune=True)["pruned"] == 2 * 8 + 1 and (home / "matches" / "mine.replay").exists()
    assert climb()["played"] == 0


def test_a_bot_that_is_rebuilt_meanwhile_plays_as_it_was(bots, here):
    climb(out="calm")
    climb(tell=lambda kind, item: module(bots, "unreachable", name="still"))
    assert published() == published("calm")


def test_a_killed_ladder_resumes_on_other_workers_with_the_same_bytes(bots, monkeypatch):
    from distributed import LocalCluster

    (bots / "astern.wat").unlink()
    words = [sys.executable, "-m", "sparklight", "arena", "ladder", "bots", *FLAGS, "--seeds", "500", "--jobs", "1"]
    with subprocess.Popen(words, env=environment(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        deadline = time.monotonic() + 60
        while len(list(Path().glob("sparklight-out/ladder/matches/*.json"))) < 5 and time.monotonic() < deadline:
            time.sleep(0.01)
        process.kill()
    resumed = climb(seeds=3, jobs=2)
    assert resumed["reused"] >= 5 and len(resumed["matches"]) == 6
    with monkeypatch.context() as patch:
        patch.setattr(processes.Processes, "run", lambda self, task: task.run())
        climb(seeds=3, out="unbroken")
        assert published("unbroken") == published()
        climb(seeds=1)
    private = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    local = {"processes": False, "protocol": "tcp://", "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=1, scheduler_kwargs=private, **local) as cluster:
        assert climb(seeds=1, cluster=cluster.scheduler_address, out="far")["played"] == 2
    assert published("far") == published()


def test_bad_bots_are_reported_and_the_rest_are_rated(bots, here, command):
    module(bots, more='(import "env" "peek" (func))', memory="(memory 100)", name="greedy")
    module(bots, "unreachable", name="crasher")
    (bots / "empty.WASM").touch()
    (bots / "folder.wasm").mkdir()
    (bots / "._still.wat").touch()
    done = command("bots", *FLAGS, "--seeds", 1, "--builtin", "idle, idle")
    refused = {each["name"]: each["reasons"] for each in done.suite["refused"]}
    assert done.code == 1 and list(refused) == ["empty", "folder", "greedy"] and len(done.suite["matches"]) == 20
    assert len(refused["greedy"]) == 2 and all(reason in done.err for each in refused.values() for reason in each)
    rows = {row["name"]: row for row in done.suite["standings"]}
    assert rows["crasher"]["faults"] == [{"fault": "its ship trapped, and is halted", "matches": 8}]
    assert [rows[name]["rank"] for name in ("crasher", "idle", "still")] == [1, 1, 1]
    assert re.search(rf"^1  still +{rows['still']['elo']:.0f} ", done.err, re.MULTILINE)
    assert climb({"memory_pages": 100}, seeds=1)["refused"][-1]["reasons"] == refused["greedy"][:1]


def test_a_bot_that_is_too_large_is_not_copied(bots, here):
    (bots / "huge.wasm").write_bytes(bytes((2 << 20) + 1))
    [refused] = climb(seeds=1, replays=False)["refused"]
    assert "the limit is 2 MiB" in refused["reasons"][0] and not list(Path("sparklight-out").rglob("huge*"))


def test_bots_in_sub_folders_are_named(bots, here, command):
    for name in ("mine", ".cache"):
        (bots / name).mkdir()
        module(bots / name)
    done, warning = command("bots", *FLAGS, "--seeds", 1, "--no-replays"), "mine/bot.wat does not play"
    assert (done.code, len(done.suite["standings"]), len(done.suite["warnings"])) == (0, 3, 1) and warning in done.err
    for file in bots.glob("*.wat"):
        file.unlink()
    assert warning in command("bots").suite["error"]["message"]


def test_the_page_may_be_named_and_its_links_still_lead_to_the_replays(tmp_path, here, command):
    done = command(tmp_path, *FLAGS, "--seeds", 1, "--builtin", "idle,pulse,", "--out", page := tmp_path / "a/b.html")
    links = set(re.findall(r'href="([^"]+\.replay)"', page.read_text("utf-8")))
    assert done.suite["page"] == str(page) and len(links) == 2
    assert all(sl.verify_replay(page.parent / each).passed for each in links)


def test_an_unfinished_match_gives_no_result_and_is_tried_again(bots, here, monkeypatch):
    play, lost = errands.play, Lost("E_LIMIT", "it was stopped")
    with monkeypatch.context() as patch:
        patch.setattr(round_robin, "_AT_ONCE", 5)
        patch.setattr(errands, "play", lambda bout, keep: lost if "still" in bout.record.name else play(bout, keep))
        ladder = climb()
    assert not ladder["passed"] and (len(ladder["unfinished"]), len(ladder["matches"])) == (8, 4)
    assert [ladder["standings"][-1][key] for key in ("name", "rank", "elo")] == ["still", None, None]
    assert b"E_LIMIT: it was stopped" in published()[1]
    assert [climb()[key] for key in ("played", "passed")] == [8, True]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems forbid these names")
def test_names_stay_text_and_apart(bots, here, command):
    for file in bots.iterdir():
        file.unlink()
    for name in ("<img src=x onerror=a()>", "idle", "a#1\n\x1b[2J", os.fsdecode(b"\xff"), "x" * 70, "x" * 71, " "):
        module(bots, name=name)
    (bots / '"><script>\x1b.wasm').touch()
    (bots / "link.wasm").symlink_to("nowhere")
    done = command("bots", "--set", "ruleset.tick_cap=1", "--seeds", 1, "--builtin", "idle", "--no-replays")
    names = ["<img src=x onerror=a()>", "\\udcff", "a-1\\n\\x1b[2J", "bot", "idle (built-in)", "idle.wat", "x" * 54]
    assert [row["name"] for row in done.suite["standings"]] == [*names, "x" * 54 + "-2"] and "\x1b" not in done.err
    assert done.suite["refused"][-1]["reasons"] == ["cannot read it: it is a link to nothing"]
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, attributes: tags.append(tag), texts.append
    parser.feed(published()[1].decode())
    assert "img" not in tags and tags.count("script") == 1 and set(names) <= set(texts)
    assert json.loads(published()[0])["standings"] == done.suite["standings"]


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        (["nowhere"], "E_MATCH_IO", "cannot read the folder"),
        (["bots/still.wat"], "E_MATCH_IO", "cannot read the folder"),
        ([".", "--builtin", "idle"], "E_BAD_VALUE", "junk.wasm is refused: it is not a WebAssembly module"),
        (["bots", "--builtin", "guner"], "E_BAD_VALUE", 'did you mean "gunner"'),
        (["bots", "--set", "ruleset.tick_cop=1"], "E_BAD_VALUE", "tick_cap"),
        (["bots", "--seeds", 10**12], "E_LIMIT", "at most 100,000 matches"),
        (["bots", "--jobs", 0], "E_BAD_VALUE", "jobs must be"),
        (["bots", "--out", "junk.wasm"], "E_MATCH_IO", "cannot write"),
    ],
)
def test_bad_input_is_named(bots, here, command, words, code, message):
    Path("junk.wasm").write_text("junk")
    done = command(*words)
    assert (done.code, done.suite["error"]["code"]) == (2, code) and message in done.suite["error"]["message"]
