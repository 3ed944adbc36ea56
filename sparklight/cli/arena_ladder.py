"""`sparklight arena ladder`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from sparklight.cli.reporting import SEED, json_flag, out_flag, report, spread_flags
from sparklight.words import counted

if TYPE_CHECKING:
    from sparklight.cli.account import Account

Json = dict[str, Any]


@click.command("ladder")
@click.argument("folder")
@click.option("--builtin", "builtins", multiple=True, metavar="NAME", help="Enter a built-in too. Takes commas.")
@click.option("--seed", type=SEED, default=0, metavar="N", help="The first seed.")
@click.option("--seeds", type=click.IntRange(1), default=3, show_default=True, metavar="N", help="How many seeds.")
@click.option("--set", "settings", multiple=True, metavar="ruleset.KEY=VALUE", help="Change a rule.")
@click.option("--no-replays", is_flag=True, help="Keep only the results.")
@click.option("--prune", is_flag=True, help="Delete the kept matches and modules that are not of this ladder.")
@out_flag
@spread_flags
@json_flag
def ladder(
    builtins: tuple[str, ...], settings: tuple[str, ...], no_replays: bool, always_json: bool, **flags: Any
) -> None:
    """Rate the .wasm and .wat bots in FOLDER. Each pair plays each seed from both sides.

    Results, replays and a page go to DIR/ladder/. A match that is there already is not played again.

    Exit 0: all played. 1: a bot is refused, or a match did not finish; the rest are rated. 2: bad input.
    """

    def work(account: "Account", _: Any) -> tuple[Any, int]:
        from sparklight.arena import MatchConfig, Player
        from sparklight.arena.config_files import with_settings
        from sparklight.arena.ladder import play_ladder, standings

        ruleset = with_settings(MatchConfig([Player(builtin="idle")]), settings).ruleset
        names = [name.strip() for given in builtins for name in given.split(",") if name.strip()]
        result = play_ladder(builtins=names, ruleset=ruleset, replays=not no_replays, tell=_Crier(account), **flags)
        for line in _table(result["standings"]):
            account.say(line)
        for row in result["standings"]:
            for fault in standings.faults_in_words(row):
                account.say(f"warning: {row['name']}: {fault}")
        for warning in result["warnings"]:
            account.say(f"warning: {warning}")
        if result["pruned"]:
            account.say(f"deleted {counted(result['pruned'], 'file')} of other ladders")
        account.say(f"Ladder: {standings.totals(result)}\nPage: {result['page']}")
        return result, int(not result["passed"])

    report(work, always_json)


class _Crier:
    def __init__(self, account: "Account") -> None:
        self._account, self._done, self._total = account, 0, 0

    def __call__(self, kind: str, item: Json) -> None:
        from sparklight.arena.ladder.standings import title_of
        from sparklight.words import printable

        if kind == "refused":
            self._account.entry("FAIL", f"{printable(item['file'])} is refused", list(map(printable, item["reasons"])))
        elif kind == "plan":
            self._done, self._total = item["matches"] - item["due"], item["matches"]
            self._account.say(f"{item['due']:,} of {self._total:,} matches to play")
        else:
            self._done += 1
            heading = f"[{self._done}/{self._total}] {title_of(item)}"
            if kind == "unfinished":
                self._account.entry("ERROR", heading, [f"{item['code']}: {item['message']}"])
            else:
                outcome = "drawn" if item["winner"] is None else f"won by {item['winner']}"
                self._account.say(f"{heading}: {outcome} after {counted(item['ticks'], 'tick')}")


def _table(rows: list[Json]) -> Iterator[str]:
    from rich.cells import cell_len

    from sparklight.arena.ladder.standings import HEADINGS, cells

    lines = [list(HEADINGS), *map(cells, rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)]
        columns = zip(HEADINGS, line, gaps, strict=True)
        yield "  ".join(cell + gap if heading == "Bot" else gap + cell for heading, cell, gap in columns)
