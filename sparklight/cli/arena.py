"""`sparklight arena`: playing matches. The commands for a bot's author are in `arena_bots`."""

from collections.abc import Callable
from dataclasses import asdict, replace
from time import perf_counter
from typing import TYPE_CHECKING, Any

import click

from sparklight.cli import arena_bots, arena_ladder, arena_view
from sparklight.cli.reporting import SEED, json_flag, report
from sparklight.errors import SparklightError
from sparklight.words import counted, printable

if TYPE_CHECKING:
    from sparklight.arena import MatchConfig, Result
    from sparklight.cli.account import Account

_BENCH_TICKS = 500_000


@click.group("arena", commands=[arena_bots.inspect, arena_bots.abi_header, arena_bots.new, arena_ladder.ladder])
def command() -> None:
    """Play matches between WebAssembly bots, in space."""


command.add_command(arena_view.view)


def _match_flags(function: Callable[..., None]) -> Callable[..., None]:
    for flag in (
        json_flag,
        click.option("--set", "settings", multiple=True, metavar="ruleset.KEY=VALUE", help="Change a rule."),
        click.option("--seed", type=SEED, metavar="N", help="In place of the config's."),
        click.option("--fixture", metavar="NAME", help="drift, tumble, duel, salvo or recon."),
        click.option("--config", metavar="FILE", help="A match, in TOML."),
    ):
        function = flag(function)
    return function


def _config_of(config: str | None, fixture: str | None, seed: int | None, settings: tuple[str, ...]) -> "MatchConfig":
    from sparklight.arena import config_files

    if (config is None) == (fixture is None):
        raise SparklightError("E_BAD_VALUE", "give exactly one of --config FILE and --fixture NAME")
    loaded = config_files.fixture(fixture or "") if config is None else config_files.load_config(config)
    return config_files.with_settings(loaded if seed is None else replace(loaded, seed=seed), settings)


def _tell(account: "Account", result: "Result") -> None:
    lines = [str(result)]
    for player in result.players:
        hull = f"hull {player['hull']:.1f}" if player["alive"] else "destroyed"
        cycles = f"{player['cycles'] // max(player['decisions'], 1):,} cycles each"
        lines.append(f"  {player['name']}: {hull}, {counted(player['decisions'], 'decision')}, {cycles}")
        lines += [f"    {fault}" for fault in player["faults"]]
    account.say("\n".join(map(printable, lines)))


@command.command("run")
@_match_flags
@click.option("--ticks", type=click.IntRange(0), metavar="N", help="Stop after N ticks, if it has not ended.")
@click.option("--out", metavar="FILE", help="Write a replay.")
@click.option("--notes", is_flag=True, help="Show the pilots' notes as they change, and their traps.")
def run(ticks: int | None, out: str | None, notes: bool, always_json: bool, **choice: Any) -> None:
    """Play a match, and print its result and chain digest.

    Exit 0: it was played, whoever won. 2: bad input, or a bot that is refused.
    """

    def work(account: "Account", _: Any) -> tuple[Any, int]:
        from sparklight.arena import Match
        from sparklight.world.arguments import absolute

        latest: dict[str, str] = {}

        def show(tick: int, entity: str, text: str) -> None:
            if latest.get(entity) != text:
                latest[entity] = text
                account.say(printable(f"{tick} {entity}: {text}"))

        config = _config_of(**choice)
        match = Match(config, keep_decisions=out is not None, notes=show if notes else None)
        digest, result = match.play(ticks), match.result()
        _tell(account, result)
        summary = {"passed": True, "seed": config.seed, "ticks": result.ticks, "result": asdict(result)}
        summary |= {"hash": match.hash(), "chain_digest": digest}
        if out is not None:
            match.save_replay(out)
            summary["replay"] = str(absolute(out))
            account.say(f"wrote {absolute(out)}")
        return summary, 0

    report(work, always_json)


@command.command("bench")
@_match_flags
@click.option("--ticks", type=click.IntRange(1, 10**12), default=_BENCH_TICKS, show_default=True, metavar="N")
def bench(ticks: int, always_json: bool, **choice: Any) -> None:
    """Time N ticks, each with its hash. A match that ends is begun again.

    Reading, compiling and setting up are left out.
    """

    def work(account: "Account", _: Any) -> tuple[Any, int]:
        from sparklight.arena import Match

        match = Match(_config_of(**choice))
        digest = match.play(ticks)  # It finds the match's length, and warms the caches.
        length, seconds = match.tick, 0.0
        for done in range(0, ticks, length):
            match.reset()
            match._kernel.prepare()
            start = perf_counter()
            match.step(min(length, ticks - done))
            seconds += perf_counter() - start
        rate = ticks / max(seconds, 1e-9)
        account.say(f"{counted(ticks, 'tick')} in {seconds:.3f} s: {rate:,.0f} a second, {rate * match.dt:,.0f} × real")
        summary = {"passed": True, "ticks": ticks, "seconds": seconds, "ticks_per_second": rate}
        return summary | {"times_real_time": rate * match.dt, "match_ticks": length, "chain_digest": digest}, 0

    report(work, always_json)


@command.command("test")
@click.option("--update", is_flag=True, help="Pin new fixtures. An existing pin changes only if sim_version went up.")
@click.option("--generated", type=click.IntRange(1, 100_000), metavar="N", help="Also repeat N random matches.")
@json_flag
def test(update: bool, generated: int | None, always_json: bool) -> None:
    """Check the fixtures' pinned hashes, at ticks 1, 100 and 10,000 and at the end.

    Each generated match is played here, and then by two other processes at once. Exit 0: all hold. 1: one does not.
    """

    def work(account: "Account", _: Any) -> tuple[Any, int]:
        from sparklight.harness import matches, pins

        cases, fixtures = list(matches.tick_by_tick()), []
        if update:
            pins.update_pins(matches.PINS, cases)
        for case in cases:
            faults = pins.check_pins(matches.PINS, [case])
            account.entry("FAIL" if faults else "PASS", f"{case.label} ({counted(case.frames, 'tick')})", faults)
            checked = [*pins.FRAMES, case.frames]
            fixtures.append({"name": case.label, "passed": not faults, "ticks": checked, "faults": faults})
        result: dict[str, Any] = {"passed": all(each["passed"] for each in fixtures), "fixtures": fixtures}
        if generated:
            faults = matches.disagreements(generated)
            account.entry("FAIL" if faults else "PASS", f"generated ({generated:,}, in three processes)", faults)
            result |= {"passed": result["passed"] and not faults, "generated": {"matches": generated, "faults": faults}}
        return result, int(not result["passed"])

    report(work, always_json)
