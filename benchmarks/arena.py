"""The arena: ticks a second with a hash of each, the example bots against real time, and the size of a replay."""

import tempfile
from array import array
from dataclasses import replace
from pathlib import Path
from time import perf_counter

from targets import Scoreboard

from sparklight import Replay, verify_replay
from sparklight.arena import Match, MatchConfig, fixture, load_config

EXAMPLES = Path(__file__).parents[1] / "examples" / "arena"
MINUTE = 60_000


def lasting(config: MatchConfig) -> MatchConfig:
    """Hulls that outlast a minute, and rounds to fire for all of it."""
    return replace(config, ruleset=config.ruleset.changed({"tick_cap": MINUTE, "ship_hull": 10_000, "rounds": 1000}))


def ticks_a_second(config: MatchConfig) -> float:
    """The best of seven whole matches. Starting the instances is timed too."""
    match, best = Match(config), 0.0
    match.play()
    ticks, hashes = match.tick, array("Q", bytes(8 * match.tick))
    for _ in range(7):
        match.reset()
        start = perf_counter()
        match.step(ticks, hashes)
        best = max(best, ticks / (perf_counter() - start))
    return best


def replay_of(config: MatchConfig, file: Path) -> tuple[float, str]:
    match = Match(config, keep_decisions=True)
    digest, start = match.play(), perf_counter()
    match.save_replay(file)
    written = perf_counter()
    assert match.tick == MINUTE and verify_replay(file).chain_digest == digest
    verified = perf_counter()
    Replay(file).seek(MINUTE - 1)
    decisions = sum(each["decisions"] for each in match.state()["entities"].values())
    times = f"write {written - start:.2f} s, verify {verified - written:.2f} s, seek {perf_counter() - verified:.3f} s"
    return file.stat().st_size / 1000, f"{decisions:,} decisions; {times}"


def main() -> None:
    board, bots = Scoreboard(), load_config(EXAMPLES / "duel.toml")
    board.at_least("built-in duel, ticks a second", ticks_a_second(fixture("duel")), 500_000)
    for label, config in (("duel", bots), ("minute", lasting(bots))):
        result = (match := Match(config), match.play())[0].result()
        assert all(each["decisions"] >= result.ticks // 10 for each in result.players)
        board.at_least(f"example bots' {label}, times real time", ticks_a_second(config) / 1000, 200, "at 100 Hz each")
    with tempfile.TemporaryDirectory() as folder:
        for label, config in (("built-ins", fixture("duel")), ("example bots", bots)):
            size, detail = replay_of(lasting(config), Path(folder, "minute.replay"))
            board.at_most(f"replay of a minute of {label}, kB", size, 200, detail)
    board.exit()


if __name__ == "__main__":
    main()
