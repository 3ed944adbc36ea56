import json
import shutil
from dataclasses import replace

import pytest
from arena.arena_support import BOAT, EXAMPLES, SEEKER, at, match_of, module, thrusting
from cli.cli_support import python

import sparklight as sl
from sparklight.arena import Command, Match, Player, fixture, load_config, replays, tapes
from sparklight.harness.check import check
from sparklight.harness.diff import diff
from sparklight.storage import container


@pytest.fixture(scope="module")
def duel(tmp_path_factory):
    config = load_config(EXAMPLES / "duel.toml")
    match = Match(replace(config, ruleset=config.ruleset.changed({"ship_hull": 300})), keep_decisions=True)
    digest, file = match.play(23_000), tmp_path_factory.mktemp("arena") / "duel.replay"
    match.save_replay(file)
    return match, digest, file


def saved(match, ticks, file):
    match.play(ticks)
    match.save_replay(file)
    return file


def test_it_verifies_elsewhere_with_no_modules_and_no_wasmtime(duel, tmp_path):
    shutil.copy(duel[2], tmp_path)
    script = "import sys\nsys.modules['wasmtime'] = None\nfrom sparklight.cli import main\nmain()"
    done = python(tmp_path, "-c", script, "replay", "duel.replay", "--verify")
    assert (done.code, done.suite["chain_digest"]) == (0, duel[1])
    assert [each["proven"] for each in done.suite["result"]["players"]] == [False, False]
    done = python(tmp_path, "-c", script, "replay", "duel.replay", "--module", str(SEEKER))
    assert done.code == 2 and "sparklight[arena]" in done.err


def test_modules_are_proven_and_a_stranger_is_refused(duel, tmp_path):
    done = python(tmp_path, "-m", "sparklight", "replay", str(duel[2]), "--verify", "--module", str(BOAT))
    assert (done.code, [each["proven"] for each in done.suite["result"]["players"]]) == (0, [False, True])
    with pytest.raises(sl.SparklightError, match="holds no module of this match"):
        sl.verify_replay(sl.Replay(duel[2], modules=[module(tmp_path)]))


@pytest.mark.parametrize("modules", [[], [EXAMPLES]])
def test_a_seek_from_a_keyframe_plays_on_to_the_same_end(duel, modules):
    live, replay = Match(duel[0].config), sl.Replay(duel[2], modules=modules)
    live.step(20_555)
    sought = replay.seek(20_555)
    assert replay.keyframes == [0, 20_000] and list(replay.hashes())[:2] == [100, 200]
    assert sought.dump() == live.dump() and sought.manifest() == json.loads(json.dumps(live.manifest()))
    assert sought.play(2445) == live.play(2445) and sought.hash() == duel[0].hash()


def test_a_host_that_flew_for_a_bot_is_found_out_by_its_module(tmp_path):
    honest, other = (module(tmp_path, thrusting(f"(f32.const {k})"), name=f"bot{k}") for k in (0, 1))
    forged = match_of(Player(wasm=other))
    forged.manifest = match_of(Player(wasm=honest)).manifest
    file = saved(forged, 300, tmp_path / "forged.replay")
    assert sl.verify_replay(file).passed
    assert "did not make the recorded decision" in sl.verify_replay(sl.Replay(file, modules=[honest])).divergence.note


def rewritten(file, change):
    (_, manifest), *blocks = container.read_blocks(file, container.REPLAY)
    content, sealer = json.loads(container.inflated(manifest)), container.Sealer(container.REPLAY)
    change(content["game"]["setup"])
    blocks.insert(0, (container.MANIFEST, container.deflated(container.to_json(content))))
    file.write_bytes(container.REPLAY.first_line + b"".join(sealer.block(*each) for each in blocks))
    return file


def with_word(word, value):
    def change(setup):
        tape = tapes.unpacked(replays.base64.b64decode(setup["decisions"]))
        tape[0][15] = tape[0][15][: 4 * word] + value.to_bytes(4, "little") + tape[0][15][4 * word + 4 :]
        setup["decisions"] = replays.base64.b64encode(tapes.packed(tape)).decode()

    return change


@pytest.fixture
def short(tmp_path):
    return saved(match_of(at("a", (0, 0, 0), flown=Command(thrust=(1, 0, 0)))), 400, tmp_path / "short.replay")


def test_one_changed_count_of_cycles_shows_at_the_next_hash(short):
    assert sl.verify_replay(short).passed
    assert sl.verify_replay(rewritten(short, with_word(1, 5))).divergence.frame == 200


@pytest.mark.parametrize(
    "change",
    [
        with_word(2, 99),
        with_word(13, 101),
        with_word(0, 9),
        lambda setup: setup.update(decisions=setup["decisions"][:20]),
        lambda setup: setup.update(players=[]),
        lambda setup: setup.update(abi=2),
        lambda setup: setup["players"][0].update(builtin="rogue"),
        lambda setup: setup["players"][0].update(start=5),
        lambda setup: setup["ruleset"].update(scan_ticks=0),
        lambda setup: setup.clear(),
    ],
)
def test_a_malformed_replay_is_refused(short, change):
    with pytest.raises(sl.SparklightError, match="E_REPLAY_FILE"):
        sl.verify_replay(rewritten(short, change))


def test_programs_of_every_length_survive_the_tape(tmp_path):
    def fly(view):
        return [Command(ticks=k, thrust=(-k / 8, 0, 0), beam=True, aim=(k, -1, 0)) for k in range(view.tick // 10 % 9)]

    match = match_of(at("a", (0, 0, 0), flown=fly))
    match.step(50)
    before = match.snapshot()
    match.step(400)
    match.restore(before)
    assert sl.verify_replay(saved(match, 200, tmp_path / "a.replay")).hash == match.hash()


def test_diff_names_the_field(tmp_path):
    ships = (at("a", (0, 0, 0), flown=lambda view, k=k: Command(thrust=(k * (view.tick > 150), 0, 0))) for k in (0, 1))
    first, *_ = diff(*(saved(match_of(ship), 300, tmp_path / f"{k}.replay") for k, ship in enumerate(ships)))
    assert (first.frame, first.path, first.a, first.b) == (200, "/programs/a/steps/0/thrust/0", 0, 100)


def test_run_and_check_take_replays_and_scenarios(tmp_path):
    saved(Match(fixture("duel"), keep_decisions=True), 120, tmp_path / "a.replay")
    source = "from sparklight.arena import *\ndef make(seed):\n"
    source += f"    return Match(MatchConfig([Player(wasm={str(SEEKER)!r}), Player(builtin='pinger')], seed))\n"
    (tmp_path / "arena_game.py").write_text(source)
    that = [{"kind": "world", "path": "/entities/seeker/decisions", "op": "eq", "value": 6}, {"kind": "no_errors"}]
    steps = [{"do": "advance", "seconds": 0.06}, {"do": "assert", "that": that}]
    scenario = {"version": 1, "name": "bots", "simulation": "arena_game.py:make", "steps": steps}
    (tmp_path / "bots.scenario.json").write_text(json.dumps(scenario))
    suite = sl.run_suite(tmp_path, out=tmp_path / "out")
    assert suite.passed and suite.total == 2
    report = check(tmp_path, modes=["rollback"], out=tmp_path / "out")
    assert report["passed"] and [each["skipped"] for each in report["scenarios"]] == [[], []]
