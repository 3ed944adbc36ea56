import json
import shutil
import struct
from dataclasses import replace

import pytest
from arena.arena_support import BOAT, EXAMPLES, SEEKER, at, match_of, module, thrusting
from cli.cli_support import python

import sparklight as sl
from sparklight.arena import Command, Match, Player, fixture, load_config, replays, tapes
from sparklight.arena.snapshots import Snapshot
from sparklight.harness import find_cases, run_case
from sparklight.harness.check import check
from sparklight.harness.diff import diff
from sparklight.storage import container
from sparklight.storage.recording import Recording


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


WITH_NO_PACKAGES = """import sparklight as sl
print(sl.verify_replay("duel.replay").chain_digest)
sl.verify_replay("duel.replay", modules=["seeker.wasm"])
"""


def test_it_verifies_elsewhere_with_the_standard_library_alone(tmp_path):
    digest = (match := match_of(Player(wasm=SEEKER), Player(wasm=BOAT))).play(2000)
    match.save_replay(tmp_path / "duel.replay")
    shutil.copy(SEEKER, tmp_path)
    done = python(tmp_path, "-S", "-c", WITH_NO_PACKAGES)
    assert done.out.strip() == digest and "needs wasmtime" in done.err and "sparklight[arena]" in done.err, done.err


def test_modules_are_proven_and_a_stranger_is_refused(cli, duel, tmp_path):
    done = cli("replay", str(duel[2]), "--verify", "--module", str(BOAT))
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
    for given in (file, opened := sl.Replay(file)):
        assert "did not make the recorded decision" in sl.verify_replay(given, modules=[honest]).divergence.note
    assert sl.verify_replay(opened).passed


def test_one_folder_of_modules_serves_for_built_ins_too(tmp_path):
    bot = shutil.copy(SEEKER, tmp_path / "SEEKER.WASM")
    for player in (Player(wasm=bot), Player(builtin="idle")):
        file = saved(match_of(player), 20, tmp_path / "a.replay")
        assert sl.Replay(file, modules=[tmp_path]).seek(20).summary()["result"]["players"][0]["proven"]
    with pytest.raises(sl.SparklightError, match="holds no module of this match"):
        sl.verify_replay(file, modules=[bot])


def sealed(file, blocks):
    sealer = container.Sealer(container.REPLAY)
    file.write_bytes(container.REPLAY.first_line + b"".join(sealer.block(*each) for each in blocks))
    return file


def rewritten(file, change, **keys):
    (_, manifest), *blocks = container.read_blocks(file, container.REPLAY)
    content = json.loads(container.inflated(manifest))
    change(content["game"]["setup"])
    return sealed(file, [(container.MANIFEST, container.deflated(container.to_json(content | keys))), *blocks])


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
        lambda setup: setup["players"][0].update(name=None),
        lambda setup: setup["players"][0].update(builtin="idle", wasm="seeker.wasm", sha256="0" * 64),
        lambda setup: setup["players"][0].pop("python"),
        lambda setup: setup["ruleset"].update(scan_ticks=0),
        lambda setup: setup.clear(),
    ],
)
def test_a_malformed_replay_is_refused(short, change):
    with pytest.raises(sl.SparklightError, match="E_REPLAY_FILE"):
        sl.verify_replay(rewritten(short, change))


def test_a_replay_that_is_cut_or_begins_at_a_state_of_its_own_is_refused(short):
    whole = short.read_bytes()
    short.write_bytes(whole[:-30])
    with pytest.raises(sl.SparklightError, match="is cut short, at frame 400"):
        sl.Replay(short)
    short.write_bytes(whole)
    with pytest.raises(sl.SparklightError, match="not a run from the start"):
        sl.Replay(rewritten(short, len, is_from_start=False))


def test_a_host_cannot_take_a_match_back(short):
    replay = sl.Replay(short)
    with Recording(replay.start(), short, replay.game, replay.settings, True) as recording:
        recording.simulation.step(100)
        recording.simulation.restore((replay.seek(300).snapshot(), None))
    with pytest.raises(sl.SparklightError, match="no edits and no restores"):
        sl.verify_replay(short)


@pytest.mark.parametrize("part", ["tables", "memories"])
def test_a_doctored_keyframe_is_found_out(tmp_path, monkeypatch, part):
    def doctored(match):
        state = Snapshot.from_bytes(Match.snapshot(match))
        if match.frame == 200 and part == "tables":
            state.tables[2] = state.tables[2].replace(struct.pack("<d", 100), struct.pack("<d", 1))
        elif match.frame == 200:
            state.memories[0] = state.memories[0][:-1] + b"x"
        return bytes(state)

    with monkeypatch.context() as patch:
        patch.setattr(replays, "KEYFRAME_EVERY", 200)
        patch.setattr(replays.Playback, "snapshot", doctored)
        file = saved(match_of(Player(wasm=SEEKER)), 300, tmp_path / "a.replay")
    alone, proven = (sl.verify_replay(sl.Replay(file, modules=each), out=tmp_path) for each in ([], [SEEKER]))
    assert alone.passed == (part == "memories") and "frame 200: its keyframe holds another" in str(proven.divergence)


def test_the_report_says_who_flew_and_under_which_rules(cli, tmp_path):
    saved(match_of(at("seeker", (9, 0, 0)), ship_hull=5), 10, tmp_path / "a.replay")
    done = cli("replay", "a.replay", "--verify")
    assert "seed 1, with ship_hull=5.0" in done.err and done.suite["manifest"]["ruleset"]["ship_hull"] == 5
    assert "seeker, from a start of its own: the built-in idle made these decisions" in done.err
    assert cli("replay", "a.replay", "--update").code == 2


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


def test_the_examples_replay_is_what_the_bots_do_on_this_machine():
    replay = sl.Replay(EXAMPLES / "duel.replay", modules=[SEEKER, BOAT])
    verification = sl.verify_replay(replay)
    assert verification.passed and verification.chain_digest == Match(load_config(EXAMPLES / "duel.toml")).play()


def test_a_replay_does_not_tell_where_it_was_written(tmp_path):
    first, second = (saved(match_of(Player(wasm=SEEKER)), 50, tmp_path / each / "a.replay") for each in "ab")
    assert first.read_bytes() == second.read_bytes()


@pytest.mark.parametrize("name", ["a.replay", "a.bin"])
def test_digest_takes_a_replay(cli, tmp_path, name):
    digest = (match := Match(fixture("duel"), keep_decisions=True)).play(120)
    match.save_replay(tmp_path / name)
    done = cli("digest", name, "--only", "scenario/*")
    assert (done.code, done.out) == (0, f"scenario/{name} {digest}\n")


def test_digest_takes_a_games_replay_with_its_edits(tmp_path):
    world = sl.World()
    with sl.record(world, file := tmp_path / "game.replay"):
        world.step(2)
        saved = world.snapshot()
        world.step(3)
        world.restore(saved)
        world.step(2)
    assert run_case(*find_cases(["game.replay"], scenarios=[file])).chain == sl.verify_replay(file).chain_digest


def test_run_check_and_digest_take_a_match(tmp_path):
    file = saved(Match(fixture("duel"), keep_decisions=True), 120, tmp_path / "a.replay")
    suite = sl.run_suite([file, EXAMPLES / "seeker.scenario.json"], out=tmp_path / "out")
    assert suite.passed and suite.total == 2
    [case] = find_cases(["scenario/*"], scenarios=[EXAMPLES])
    assert run_case(case).chain == suite.scenarios[1].chain_digest
    report = check(file, modes=["rollback"], frames=40, out=tmp_path / "out")
    assert report["passed"] and [each["skipped"] for each in report["scenarios"]] == [[]]
