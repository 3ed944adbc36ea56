"""Matches and modules for the arena's tests."""

from pathlib import Path

from sparklight.arena import Command, Match, MatchConfig, Player, Ruleset, Start, abi

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples" / "arena"
SEEKER, BOAT = EXAMPLES / "seeker.wasm", EXAMPLES / "missile-boat.wasm"
THRUST_AT = abi.DECISION.offsets["commands"] + abi.COMMAND.offsets["thrust"]


def match_of(*players, seed=1, **rules):
    return Match(MatchConfig(players, seed, Ruleset(**rules)), keep_decisions=True)


def at(name, position, *, flown=None, team=None, **start):
    """A ship that is idle, or whose decisions are `flown(view)`, or that holds a Command."""
    decide = (lambda view: flown) if isinstance(flown, Command) else flown
    pilot = {"python": type("Pilot", (), {"decide": staticmethod(decide)})} if flown else {"builtin": "idle"}
    return Player(name=name, team=team, start=Start(position=position, **start), **pilot)


def entity(match, name):
    return match.state()["entities"][name]


def events_of(match, ticks):
    found = []
    for _ in range(ticks):
        match.step()
        found += match.events()
    return found


def module(folder, decide="", more="", memory="(memory 1)", io=0, name="bot"):
    file = folder / f"{name}.wat"
    exports = f'(func (export "arena_io_v1") (result i32) (i32.const {io})) (func (export "arena_decide_v1") {decide})'
    file.write_text(f"(module {more} {memory} {exports})")
    return file


def thrusting(value):
    return f"(i32.store (i32.const 0) (i32.const 1)) (f32.store (i32.const {THRUST_AT}) {value})"
