import json
import shutil
import subprocess

import pytest
from arena.arena_support import EXAMPLES, SEEKER, module

import arena_reference
from sparklight._state.hashing import hash_bytes
from sparklight.arena import abi, load_config
from sparklight.harness import matches
from sparklight.world._random import Random

TWO = '[[player]]\nbuiltin = "constant-thrust"\n[[player]]\nbuiltin = "idle"\n'


@pytest.fixture
def arena(cli):
    return lambda *words: cli("arena", *map(str, words))


def test_flags_win_over_the_file(arena, tmp_path):
    (tmp_path / "a.toml").write_text(f"seed = 5\n[ruleset]\ntick_cap = 300\nmax_thrust_accel = 7\n{TWO}")
    (tmp_path / "b.toml").write_bytes(f"seed = 6\n{TWO}".replace("\n", "\r\n").encode("utf-16"))
    settings = ["--set", "ruleset.tick_cap=300", "--set", "ruleset.max_thrust_accel=7.0"]
    first, second = arena("run", "--config", "a.toml"), arena("run", "--config", "b.toml", "--seed", 5, *settings)
    assert first.suite == second.suite and (first.suite["ticks"], first.suite["result"]["outcome"]) == (300, "draw")
    assert arena("run", "--config", "a.toml", "--seed", 0).suite["chain_digest"] != first.suite["chain_digest"]
    assert arena("run", "--config", "a.toml", "--ticks", 20).suite["result"]["outcome"] == "running"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("sead = 1\n" + TWO, 'did you mean "seed"'),
        ("seed = -1\n" + TWO, "seed must be"),
        ("[ruleset]\ntick_cop = 1\n" + TWO, 'did you mean "ruleset.tick_cap"'),
        ("[ruleset]\ntick_cap = 1.5\n" + TWO, "a whole number"),
        ("[ruleset]\nmax_thrust_accel = nan\n" + TWO, "max_thrust_accel must be"),
        ("ruleset = 3\n" + TWO, "must be a table"),
        ("seed = 1", "from 1 to 8 players"),
        (TWO * 5, "from 1 to 8 players"),
        ('[player]\nbuiltin = "idle"', "double brackets"),
        ("[[player]]\nteam = 1", "exactly one of"),
        (TWO + 'wasm = "x.wasm"', "player 2: a player needs exactly one of"),
        ('[[player]]\nbuiltin = "guner"', 'did you mean "gunner"'),
        ('[[player]]\nwasm = "x.wasm"', "no such file"),
        ("[[player]]\nwasm = 3", "must be a path"),
        ('[[player]]\npython = "bot"', "bot.py:Pilot"),
        ('[[player]]\nbuiltin = "gunner"\nargs = { rang = 3 }', 'did you mean "range"'),
        (TWO + 'args = ["x"]', "must hold numbers"),
        (TWO + "start = { position = [1, 2] }", "3 numbers"),
        (TWO + "start = { facing = [0, 0, 0] }", "not zero"),
        (TWO + "team = 1.5", "team must be"),
        ("seed = = 1", "line 1"),
        ("\nseed =\xa01", r"seed =\xa01"),
        ("seed = ", "end of document"),
    ],
)
def test_a_bad_config_is_exit_2_with_its_cause(arena, tmp_path, text, words):
    (tmp_path / "match.toml").write_text(text, "utf-8")
    done = arena("run", "--config", "match.toml")
    assert done.code == 2 and words in done.err and done.suite["error"]["code"].startswith("E_MATCH_")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("", "exactly one of"),
        ("--fixture duel --config x", "exactly one of"),
        ("--fixture dual", 'did you mean "duel"'),
        ("--fixture duel --set ruleset.max_thrust_acel=1", 'did you mean "ruleset.max_thrust_accel"'),
        ("--fixture duel --set ruleset.zzz=1", 'did you mean "ruleset.'),
        ("--fixture duel --set tick_cap=1", 'did you mean "ruleset.tick_cap"'),
        ("--fixture duel --set ruleset.tick_cap", "ruleset.key=value"),
        ("--fixture duel --set ruleset.tick_cap=many", "whole number"),
        ("--fixture duel --ticks 5 --out .", "cannot be written"),
    ],
)
def test_bad_flags_are_exit_2_with_their_cause(arena, flags, words):
    done = arena("run", *flags.split())
    assert done.code == 2 and words in done.err


def test_a_name_cannot_forge_a_line_of_the_account(arena, tmp_path):
    (tmp_path / "a.toml").write_text(TWO + 'name = "x\\nWon by x"')
    assert "\nWon by x" not in arena("run", "--config", "a.toml").err


def test_bench_begins_a_short_match_again(arena):
    flags = "--fixture", "duel", "--set", "ruleset.tick_cap=300"
    result = arena("bench", *flags, "--ticks", 1000).suite
    assert (result["ticks"], result["match_ticks"]) == (1000, 300) and result["ticks_per_second"] > 0
    assert result["chain_digest"] == arena("run", *flags).suite["chain_digest"]


def test_test_checks_the_pins(arena, tmp_path, monkeypatch):
    pins = json.loads(matches.PINS.read_text())
    assert arena("run", "--fixture", "duel").suite["chain_digest"] == pins["cases"]["duel"]["chain"]
    pins["cases"]["salvo"]["10000"] = "0" * 16
    monkeypatch.setattr(matches, "PINS", tmp_path / "pins.json")
    matches.PINS.write_text(json.dumps(pins))
    monkeypatch.setattr(matches, "digests_of", lambda seeds, real=matches.digests_of: real(seeds) | {1: "other"})
    done = arena("test", "--generated", 3)
    assert [each.split(":")[0] for each in done.suite["generated"]["faults"]] == ["random_config(1)"] * 2
    assert done.code == 1 and "salvo at 10000" in done.err
    assert [each["name"] for each in done.suite["fixtures"] if each["passed"]] == ["drift", "tumble", "duel", "recon"]


def test_inspect_lists_every_reason(arena, tmp_path):
    imports = '(import "env" "clock" (func)) (import "env" "seed" (global i32))'
    relaxed = "(func (drop (i32x4.relaxed_trunc_f32x4_s (v128.const i64x2 0 0))))"
    (tmp_path / "bad.wat").write_text(f"(module {imports} (memory 1 1 shared) {relaxed})")
    done, words = arena("inspect", "bad.wat"), ["threads", "relaxed", "env.clock", "env.seed", "_io_v1", "_decide_v1"]
    assert done.code == 1 and all(word in reason for word, reason in zip(words, done.suite["reasons"], strict=True))
    more = '(import "a" "b" (func)) (table 1 externref) (func (export "_initialize") (param i32))'
    file = module(tmp_path, "atomic.fence (drop (table.grow (ref.null extern) (i32.const 1)))", more)
    words = ["atomics", "externref", "a.b", "_initialize", "table.grow"]
    assert all(word in reason for word, reason in zip(words, arena("inspect", file).suite["reasons"], strict=True))
    (tmp_path / "text.wasm").write_text("hello")
    assert [arena("inspect", each).code for each in ("text.wasm", "absent.wasm", module(tmp_path))] == [1, 2, 0]
    assert arena("inspect", SEEKER).suite["instrumented"]["globals"] == [{"index": 0, "type": "i32", "bytes": 4}]


DRAWS = """#include <stdio.h>
#include "arena.h"
static void decide(const ArenaSetup *s, const ArenaView *v, ArenaDecision *d) { d->sleep = s->player + v->tick; }
ARENA_BOT(decide)
int main(void) {
    ArenaIo *io = arena_io_v1();
    io->setup.seed[0] = 5, io->setup.seed[1] = 0xFFFFFFFF;
    ArenaRandom random = arena_random_of(&io->setup);
    for (int k = 0; k < 100; k++) {
        printf("%llu ", (unsigned long long)arena_random_u64(&random));
        printf("%.17g ", arena_random(&random));
        printf("%llu ", (unsigned long long)arena_random_below(&random, 6000000000000000000ULL));
    }
}
"""


@pytest.mark.parametrize("compiler", ["cc -std=c11 -x c", "c++ -std=c++11 -x c++"])
def test_the_header_compiles_and_draws_as_the_engine_does(arena, tmp_path, compiler):
    assert arena("abi-header", "--out", "arena.h").code == 0
    (tmp_path / "draws.c").write_text(DRAWS)
    flags = "-Wall -Wextra -pedantic -Werror draws.c -o draws"
    subprocess.run([*compiler.split(), *flags.split()], check=True)
    printed, random = subprocess.check_output([tmp_path / "draws"]).split(), Random(0xFFFFFFFF00000005)
    wanted = [each for _ in range(100) for each in (random.u64(), random.random(), random.below(6 * 10**18))]
    assert list(map(json.loads, printed)) == wanted


def test_what_follows_from_the_description_is_not_stale():
    assert [path for path, text in arena_reference.generated().items() if path.read_text("utf-8") != text] == []


def test_the_abi_is_frozen():
    layout = [(each.name, [(field.name, field.size) for field in each.fields]) for each in abi.STRUCTS]
    numbers = {name: value for name, (value, _) in abi.CONSTANTS.items()}
    assert (
        hash_bytes(json.dumps([layout, [each.type for each in abi.IO.words], numbers]).encode()) == 0xA60873036253B294
    )


def test_a_new_python_bot_wins_its_match_and_is_never_overwritten(arena):
    assert arena("new", "mine", "--language", "python").code == 0
    done = arena("run", "--config", "mine/match.toml", "--notes")
    assert done.suite["result"]["winners"] == ["Pilot"] and done.err.count("0 Pilot: searching") == 1
    assert arena("new", "mine").code == 2


def test_a_new_c_bot_compiles_and_its_config_finds_the_module(arena, tmp_path):
    assert arena("new", "mine").suite["files"] == ["README.md", "arena.h", "bot.c", "match.toml"]
    subprocess.run(["cc", "-Wall", "-Werror", "-fsyntax-only", "mine/bot.c"], check=True)
    shutil.copy(SEEKER, tmp_path / "mine/bot.wasm")
    done = arena("run", "--config", "mine/match.toml", "--notes")
    assert done.suite["result"]["winners"] == ["bot"] and "bot: hunting" in done.err


def test_the_abi_pages_c_bot_compiles(arena, tmp_path):
    page = (EXAMPLES / "../../docs/arena-abi.md").read_text("utf-8")
    (tmp_path / "bot.c").write_text(page.split("```c\n")[1].split("```")[0])
    assert arena("abi-header", "--out", "arena.h").code == 0 and arena("new", "mine").suite["build"] in page
    subprocess.run(["cc", "-Wall", "-Werror", "-fsyntax-only", "bot.c"], check=True)


def test_the_example_configs_load():
    assert [len(load_config(each).players) for each in sorted(EXAMPLES.glob("*.toml"))] == [2, 2, 4]
