"""The arena's readers: match configs, WebAssembly bots, and a match's snapshots and replays."""

import base64
import json
import struct
import zlib
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from random import Random
from shutil import copy

import wasmtime

from fuzzers.mutations import FLOATS, INTEGERS, as_saved, changed_bytes, changed_number, changed_text, how_many
from fuzzers.reader import ROOT, Reader, may_be_refused
from fuzzers.stored import Blocks, changed_json, sealed
from sparklight import storage
from sparklight.arena import Match, MatchConfig, Player, Ruleset, fixture, load_config
from sparklight.arena.snapshots import Snapshot
from sparklight.arena.structs import Struct
from sparklight.arena.tables import TABLES
from sparklight.arena.wasm import binary
from sparklight.storage.container import MANIFEST, REPLAY, deflated, inflated, read_blocks
from sparklight.storage.verification import rerun

EXAMPLES = ROOT / "examples" / "arena"
TICKS = 150

# Each kind of operand, and of section, that the host reads past or rewrites.
BOT = """(module (type $t (func (param i32) (result i32))) (memory 1 4) (table 2 funcref) (elem (i32.const 0) $f $f)
 (global $n (mut i32) (i32.const 3)) (global (mut v128) (v128.const i64x2 1 2)) (global f64 (f64.const 1))
 (data (i32.const 9000) "text") (data $d "more")
 (func $f (type $t) (local i64 f32)
  (if (local.get 0) (then (drop (call $f (i32.sub (local.get 0) (i32.const 1))))))
  (block (block (br_table 0 1 0 (local.get 0))))
  (select (result i32) (i32.trunc_sat_f32_s (f32.const 1.5)) (memory.size) (local.get 0)))
 (func (export "_initialize") (memory.init $d (i32.const 9100) (i32.const 0) (i32.const 4)))
 (func (export "arena_io_v1") (result i32) (i32.const 0))
 (func (export "arena_decide_v1")
  (global.set $n (call_indirect (type $t) (global.get $n) (i32.const 1)))
  (drop (memory.grow (i32.const 1)))
  (memory.fill (i32.const 8) (i32.const 0) (i32.const 64))
  (memory.copy (i32.const 100) (i32.const 9000) (i32.const 4))
  (global.set 1 (v128.load8_lane 3 (i32.const 0) (i8x16.shuffle 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 31
   (global.get 1) (v128.load32_zero (i32.const 4)))))
  (i32.store (i32.const 0) (i32.add (i32.const 1) (i8x16.extract_lane_s 15 (global.get 1))))
  (f32.store offset=12 (i32.const 0) (f32.const 0.5))))"""


def _play(match: Match, ticks: int = TICKS) -> None:
    match.step(ticks)
    for use in (match.dump, match.result, match.events, match.hash, lambda: match.restore(match.snapshot())):
        use()
    match.step(10)


class Configs(Reader):
    file_name = "fuzzed.toml"

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        for bot in EXAMPLES.glob("*.wasm"):
            copy(bot, folder)

    @cached_property
    def texts(self) -> list[str]:
        files = [*sorted((ROOT / "sparklight" / "arena" / "fixtures").glob("*.toml")), EXAMPLES / "teams.toml"]
        return [file.read_text("utf-8") for file in files]

    def make(self, dice: Random) -> bytes:
        text = dice.choice(self.texts)
        if dice.random() < 0.6:
            chosen = dice.sample(list(asdict(Ruleset()).items()), how_many(dice))
            rules = "".join(f"{key} = {changed_number(dice, value)}\n" for key, value in chosen)
            return f"[ruleset]\n{rules}{text[text.index('[[player]]') :]}".encode()
        for _ in range(how_many(dice)):
            text = changed_text(dice, text, ["[]", "{}", "true", "1979-05-27", '"idle"', "[[1]]", "start", "team"])
        return as_saved(dice, text)

    def use(self) -> None:
        _play(Match(load_config(self.file)))


class Bots(Reader):
    file_name = "fuzzed.wasm"

    @cached_property
    def modules(self) -> list[bytes]:
        return [*(file.read_bytes() for file in sorted(EXAMPLES.glob("*.wasm"))), *[bytes(wasmtime.wat2wasm(BOT))] * 6]

    def make(self, dice: Random) -> bytes:
        if dice.random() < 0.3:  # A change to the text gives a valid module more often.
            for _ in range(20):
                try:
                    return bytes(wasmtime.wat2wasm(changed_text(dice, BOT).encode(errors="replace")))
                except wasmtime.WasmtimeError:
                    continue
        sections = list(binary.sections(dice.choice(self.modules)))
        for _ in range(how_many(dice)):
            at = dice.choices(range(len(sections)), [len(c) ** 0.5 + 1 for _, c in sections])[0]
            number, content = sections[at]
            if dice.random() < 0.05:
                sections[at] = dice.choice([(0, b"\0"), *binary.sections(dice.choice(self.modules))])
            else:
                sections[at] = number, (_changed_code if number == binary.CODE else changed_bytes)(dice, content)
        module = binary.HEADER + b"".join(bytes([number]) + binary.sized(content) for number, content in sections)
        return changed_bytes(dice, module) if dice.random() < 0.03 else module

    def use(self) -> None:
        match = Match(MatchConfig([Player(wasm=self.file), Player(builtin="idle")]))
        _play(match, 30)


def _changed_code(dice: Random, section: bytes) -> bytes:
    """Keeps the sizes of the functions right."""
    try:
        bodies = binary.Reader(section).many(binary.Reader.sized)
        at = dice.randrange(len(bodies))
        bodies[at] = changed_bytes(dice, bodies[at])
    except ValueError:
        return section
    return binary.unsigned(len(bodies)) + b"".join(map(binary.sized, bodies))


def _busy_match(ticks: int) -> Match:
    players = [Player(wasm=EXAMPLES / "missile-boat.wasm"), Player(builtin="gunner", args={"missiles": 6})]
    match = Match(MatchConfig(players, 4, fixture("salvo").ruleset), keep_decisions=True)
    match.step(ticks)
    return match


class Matches(Reader):
    """A snapshot's bytes, or a replay."""

    file_name = "fuzzed.match"

    @cached_property
    def match(self) -> Match:
        return _busy_match(0)

    @cached_property
    def snapshots(self) -> list[Snapshot]:
        return [Snapshot.from_bytes(_busy_match(ticks).snapshot()) for ticks in (10, 900, 2500, 4000)]

    @cached_property
    def replay(self) -> Blocks:
        _busy_match(TICKS).save_replay(self.file)
        return read_blocks(self.file, REPLAY)

    def make(self, dice: Random) -> bytes:
        if dice.random() < 0.25:
            manifest = json.loads(inflated(self.replay[0][1]))
            setup = manifest["game"]["setup"]
            if dice.random() < 0.5:
                decisions = changed_bytes(dice, zlib.decompress(base64.b64decode(setup["decisions"])))
                setup["decisions"] = base64.b64encode(zlib.compress(decisions)).decode()
            else:
                manifest["game"]["setup"] = json.loads(changed_json(dice, json.dumps(setup).encode()))
            return sealed(dice, REPLAY, [(MANIFEST, deflated(json.dumps(manifest).encode())), *self.replay[1:]])
        snapshot = dice.choice(self.snapshots)
        tables, memories = list(snapshot.tables), dict(snapshot.memories)
        for _ in range(how_many(dice)):
            at = dice.choice([index for index, table in enumerate(tables) if table])
            tables[at] = _changed_table(dice, bytearray(tables[at]), list(TABLES.values())[at][0])
        if memories and dice.random() < 0.15:
            memory, size = memories[entity := dice.choice(list(memories))], dice.choice((32, 1 << 20))
            memories[entity] = changed_bytes(dice, memory[:size]) + memory[size:]
        return bytes(snapshot._replace(tables=tables, memories=memories))

    def use(self) -> None:
        if self.file.read_bytes().startswith(REPLAY.first_line):
            replay = storage.Replay(self.file)
            with may_be_refused():
                rerun(replay, frame_limit=TICKS).verification(self.folder / "out")
            replay.seek(min(replay.last_frame, TICKS)).summary()
        else:
            self.match.restore(self.file.read_bytes())
            self.match.dump()
            _play(self.match)


def _changed_table(dice: Random, table: bytearray, row: Struct) -> bytes:
    start = row.size * dice.randrange(len(table) // row.size)
    if dice.random() < 0.15:
        table[start : start + row.size] = table[start : start + row.size] * dice.choice((0, 2, 300))
        return bytes(table)
    field, width = row.words[word := dice.randrange(len(row.words))], row.size // len(row.words)
    bounds = (0, 4) if isinstance(field.bounds, str) else field.bounds
    value = dice.choice(
        [*bounds, bounds[1] - 1, dice.uniform(*bounds), dice.randrange(9), dice.choice(INTEGERS + FLOATS)]
    )
    if str(field.type).startswith("f"):
        packed = struct.pack("<d", value) if width == 8 else struct.pack("<f", min(max(value, -3e38), 3e38))
    else:
        packed = (int(value if abs(value) < 1e40 else 0) % 256**width).to_bytes(width, "little")
    table[start + word * width : start + (word + 1) * width] = packed
    return bytes(table)
