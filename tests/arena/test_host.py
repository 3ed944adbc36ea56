import re
import threading

import pytest
from arena.arena_support import BOAT, ROOT, SEEKER, entity, events_of, match_of, module, thrusting

from sparklight import SparklightError
from sparklight.arena import Match, MatchConfig, Player, abi, wasm
from sparklight.arena.wasm import inspect_bot

RECURSE = "(func $f (param i32) (if (local.get 0) (then (call $f (i32.sub (local.get 0) (i32.const 1))))))"
GROW = "(loop (br_if 0 (i32.ne (memory.grow (i32.const 1)) (i32.const -1))))"
BAD = {
    "loops": ("cycles", {"decide": "(loop (br 0))"}),
    "fills": ("cycles", {"decide": "(loop (memory.fill (i32.const 0) (i32.const 0) (i32.const 65536)) (br 0))"}),
    "loops at its start": ("cycles", {"more": "(func $s (loop (br 0))) (start $s)"}),
    "traps": ("trap", {"decide": thrusting("(f32.const 1)") + "unreachable"}),
    "traps in _initialize": ("trap", {"more": '(func (export "_initialize") unreachable)'}),
    "has data out of bounds": ("trap", {"more": '(data (i32.const 70000) "x")'}),
    "reads out of bounds": ("trap", {"decide": "(drop (i32.load (i32.const 65536)))"}),
    "divides by zero": ("trap", {"decide": "(drop (i32.div_u (i32.const 1) (i32.load (i32.const 0))))"}),
    "recurses": ("stack", {"decide": "(call $f (i32.const -1))", "more": RECURSE}),
    "recurses by a table": ("stack", {"decide": "(call_indirect (i32.const 0))", "more": "(table funcref (elem 1))"}),
    "grows and then writes past the cap": ("trap", {"decide": GROW + "(i32.store (i32.const 4194304) (i32.const 1))"}),
    "points outside": ("memory", {"io": 65_000}),
    "points below": ("memory", {"io": -8}),
    "writes NaN": ("rubbish", {"decide": thrusting("(f32.const nan)")}),
    "writes infinity": ("rubbish", {"decide": thrusting("(f32.const -inf)")}),
    "writes only ones": ("rubbish", {"decide": "(memory.fill (i32.const 0) (i32.const 255) (i32.const 4000))"}),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_bot_harms_only_its_own_ship(tmp_path, name):
    fault, parts = BAD[name]
    bad, plain = Player(wasm=module(tmp_path, **parts)), Player(builtin="idle", name="bot")
    match, control = (match_of(Player(wasm=SEEKER), each) for each in (bad, plain))
    match.step()
    assert [(each.kind, each.level, each.fields) for each in match.events()] == [("fault", "error", {"fault": fault})]
    match.restore(match.snapshot())
    match.play(), control.play()
    assert entity(match, "seeker") == entity(control, "seeker") and match.result().winners == ["seeker"]
    assert entity(match, "bot")["position"] == entity(control, "bot")["position"]
    assert (entity(match, "bot")["decisions"] == 1) == (fault != "rubbish" or name == "writes only ones")


def words_sent(file, **rules):
    match = match_of(Player(wasm=file), **rules)
    match.step()
    return match.get("/programs/bot/words")


def sending(value):
    send, words = (abi.DECISION.offsets[name] for name in ("send", "words"))
    return f"(i32.store (i32.const {send}) (i32.const 1)) (i32.store (i32.const {words}) {value})"


def test_memory_grows_to_the_cap_and_no_further(tmp_path):
    assert words_sent(module(tmp_path, GROW + sending("(memory.size)")), memory_pages=9)[0] == 9


def test_nans_are_canonical(tmp_path):
    zero = "(f32.load (i32.const 9000))"
    assert words_sent(module(tmp_path, sending(f"(i32.reinterpret_f32 (f32.div {zero} {zero}))")))[0] == 0x7FC00000


def test_the_stack_ends_at_a_depth_that_follows_from_the_module_alone(tmp_path):
    def fault_at(depth):
        match = match_of(Player(wasm=module(tmp_path, f"(call $f (i32.const {depth}))", RECURSE)))
        match.step(30)
        return entity(match, "bot")["fault"]

    # 262,144 bytes, less the first frame's 64 + 16 + 2 × 7, hold 2,079 frames of 64 + 16 × 2 + 2 × 15.
    assert [fault_at(depth) for depth in (2113, 2114)] == [None, "stack"]


def test_a_frame_counts_the_vectors_that_blocks_can_merge(tmp_path):
    block = f"(block (result{' v128' * 200}) {'local.get 0 ' * 200})"
    file = module(tmp_path, f"(local v128) {block * 12} unreachable")
    assert inspect_bot(file, 64).instrumented["largest_frame"] > 12 * 200 * 16


def test_the_widest_frames_reach_the_counted_limit_before_the_machines(tmp_path):
    loads = "".join(f"(v128.load offset={k % 128} (local.get 0)) " for k in range(120))
    wide = f"(func $f (param i32) (result v128) {loads} (call $f (local.get 0)) {'f32x4.add ' * 120})"
    notes = []
    file = module(tmp_path, "(drop (call $f (i32.const 0)))", wide)
    match = Match(MatchConfig([Player(wasm=file)]), notes=lambda *note: notes.append(note[2]))
    thread = threading.Thread(target=match.step)
    thread.start(), thread.join()
    assert entity(match, "bot")["fault"] == "stack" and "count as more than" in notes[0]


def test_a_traps_note_has_its_cause_and_its_place(tmp_path):
    notes, more = [], "(func $steer (drop (i32.rem_u (i32.const 1) (i32.load (i32.const 0)))))"
    Match(MatchConfig([Player(wasm=module(tmp_path, "call $steer", more))]), notes=lambda *n: notes.append(n)).step()
    assert notes == [(0, "bot", "halted: integer divide by zero, in steer, in function 2")]


def test_a_passive_segment_can_be_copied_again_after_a_restore(tmp_path):
    copy = f"(memory.init 0 (i32.const {abi.DECISION.offsets['send']}) (i32.const 0) (i32.const 5))"
    match = match_of(Player(wasm=module(tmp_path, copy, '(data "send!")')))
    match.step()
    match.restore(match.snapshot())
    match.step(10)
    assert match.get("/programs/bot/words/0") == ord("!") and entity(match, "bot")["decisions"] == 2


def test_another_wasmtime_is_refused(monkeypatch):
    monkeypatch.setattr("importlib.metadata.version", lambda name: "30.0.1")
    monkeypatch.setattr(wasm, "_obstacle", wasm._obstacle.__wrapped__)
    with pytest.raises(SparklightError, match=r"needs wasmtime 51 \(this is 30.0.1\).*pip install"):
        inspect_bot(SEEKER, 64)


def test_cycles_are_fuel_and_set_the_wait(tmp_path):
    count = (
        "(local i32) (loop (br_if 0 (i32.ne (local.tee 0 (i32.add (local.get 0) (i32.const 1))) (i32.const 20000))))"
    )
    player = Player(wasm=module(tmp_path, count))
    (match := match_of(player)).step()
    cycles = entity(match, "bot")["last_cycles"]
    assert 140_000 <= cycles < 140_010 and entity(match, "bot")["next_decision"] == 71
    for limit, fault in ((cycles, None), (cycles - 1, "cycles")):
        (match := match_of(player, cycle_limit=limit)).step()
        assert entity(match, "bot")["fault"] == fault


@pytest.mark.parametrize("kind", ["i32", "i64", "f32", "f64", "v128", "memory"])
def test_a_snapshot_holds_hidden_globals_and_grown_memory(tmp_path, kind):
    first, bump = f"{kind}.const 0", f"(global.set $g ({kind}.add (global.get $g) ({kind}.const 1)))"
    read = {"i64": "i32.wrap_i64", "f32": "i32.trunc_f32_s", "f64": "i32.trunc_f64_s"}.get(kind, "nop")
    if kind == "v128":
        first, read = "v128.const i32x4 0 0 0 0", "i32x4.extract_lane 3"
        bump = "(global.set $g (i32x4.add (global.get $g) (v128.const i32x4 1 1 1 1)))"
    parts = bump + sending(f"({read} (global.get $g))"), f"(global $g (mut {kind}) ({first}))"
    player = Player(wasm=module(tmp_path, *([sending("(memory.grow (i32.const 1))")] if kind == "memory" else parts)))
    match, other = match_of(player), match_of(player)
    match.step(50)
    saved = match.snapshot()
    match.step(50)
    assert match.get("/programs/bot/words/0") == 10
    for each in (other, match):
        wanted = match.hash()
        each.restore(saved)
        each.step(50)
        assert each.hash() == wanted


def test_the_hash_leaves_out_the_bots_memory(tmp_path):
    files = [module(tmp_path, f"(i32.store (i32.const 9000) (i32.const {k}))", name=f"b{k}") for k in (1, 2)]
    first, second = (match_of(Player(wasm=each)) for each in files)
    assert first.play(100) == second.play(100) and first.snapshot() != second.snapshot()
    with pytest.raises(SparklightError, match="memory of another bot"):
        first.restore(second.snapshot())


REFUSED = {
    "wasi_snapshot_preview1.fd_write": {"more": '(import "wasi_snapshot_preview1" "fd_write" (func))'},
    "env.memory": {"more": '(import "env" "memory" (memory 1))', "memory": ""},
    "threads": {"memory": "(memory 1 1 shared)"},
    "atomics": {"decide": "(drop (i32.atomic.load (i32.const 0)))"},
    "relaxed SIMD": {"decide": "(drop (i32x4.relaxed_trunc_f32x4_s (v128.const i64x2 0 0)))"},
    "memory64": {"memory": "(memory i64 1)"},
    "multi-memory": {"memory": "(memory 1) (memory 1)"},
    "tail calls": {"decide": "(return_call 1)"},
    "exceptions": {"more": "(tag)", "decide": "(throw 0)"},
    "garbage collection": {"more": "(type (struct))"},
    "externref": {"more": "(table 1 externref)"},
    "table.grow": {"more": "(table 1 funcref)", "decide": "(drop (table.grow (ref.null func) (i32.const 1)))"},
    "data.drop": {"more": '(data "x")', "decide": "(data.drop 0)"},
    "mutable global of a reference": {"more": "(global (mut funcref) (ref.null func))"},
    "table of 10,001": {"more": "(table 10001 funcref)"},
    "starts at 65 pages": {"memory": "(memory 65)"},
    "no memory": {"memory": ""},
    "_initialize must be": {"more": '(func (export "_initialize") (param i32))'},
    "the host's": {"more": '(func (export "sparklight:stack"))'},
    "split it": {"decide": "(local" + " i32" * 20_000 + ")"},
    "not valid": {"decide": "i32.add"},
}


@pytest.mark.parametrize("word", REFUSED)
def test_a_refusal_names_its_cause(tmp_path, word):
    with pytest.raises(SparklightError, match=re.escape(word)) as caught:
        match_of(Player(wasm=module(tmp_path, **REFUSED[word])))
    assert caught.value.code == "E_BOT"


def test_no_damaged_module_does_worse_than_to_be_refused_or_halted(tmp_path):
    data, outcomes = BOAT.read_bytes(), set()
    for place in range(8, len(data), 149):
        (file := tmp_path / "bot.wasm").write_bytes(data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :])
        outcomes.add(is_refused := bool(inspect_bot(file, 64).reasons))
        if not is_refused:
            match_of(Player(wasm=file), Player(builtin="pinger")).play(300)
    assert outcomes == {True, False}


def test_the_docs_smallest_bot_thrusts(tmp_path):
    (tmp_path / "bot.wat").write_text(
        (ROOT / "docs/arena-abi.md").read_text("utf-8").split("```wat")[1].split("```")[0]
    )
    (match := match_of(Player(wasm=tmp_path / "bot.wat"))).step()
    assert entity(match, "bot")["throttle"] == 1


@pytest.mark.parametrize("enemy", ["idle", "spinner", "gunner"])
def test_the_seeker_wins(enemy):
    for seed in range(4):
        match = match_of(*[Player(wasm=SEEKER), Player(builtin=enemy)][:: (-1) ** seed], seed=seed)
        match.play()
        assert match.result().winners == ["seeker"]


def test_the_seeker_shoots_missiles_down():
    match = match_of(Player(wasm=SEEKER), Player(wasm=BOAT))
    fates = [each.kind for each in events_of(match, 20_000) if "#" in (each.target or "")]
    assert sorted(fates) == ["destroyed"] * 6 + ["launched"] * 6


def test_the_boats_missiles_find_a_target_and_a_gunner_needs_its_pings():
    (match := match_of(Player(wasm=BOAT), Player(builtin="idle"), rounds=0, beam_damage=0)).play()
    assert match.result().winners == ["missile-boat"]
    for ping_ticks, outcome in ((500, "win"), (0, "draw")):
        (match := match_of(Player(builtin="gunner", args={"ping_ticks": ping_ticks}), Player(builtin="idle"))).play()
        assert match.result().outcome == outcome
