"""`sparklight hunt`."""

from functools import partial
from typing import Any

import click

from sparklight.cli.reporting import SEED, json_flag, out_flag, report, spread_flags
from sparklight.words import counted


@click.command("hunt")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--seed", type=SEED, default=0, metavar="N", help="Of the first shuffle.")
@click.option("--seeds", type=int, default=4, show_default=True, metavar="N", help="How many shuffles.")
@click.option("--frames", type=click.IntRange(0), metavar="N", help="Play at most N frames of each.")
@click.option("--batch-size", type=click.IntRange(2), metavar="N", help="At most N in one process.")
@out_flag
@spread_flags
@json_flag
def command(paths: tuple[str, ...], always_json: bool, **flags: Any) -> None:
    """Find state that leaks from one scenario or replay into the next in one process.

    Exit 0: nothing found. 1: found. 2: bad input.
    """

    def work(account: Any, _: Any) -> tuple[Any, int]:
        from sparklight.harness.hunt import hunt

        result = hunt(paths, tell=partial(_tell, account), **flags)
        batches = f"{result['batches']:,} batch{'es' * (result['batches'] != 1)}"
        account.say(
            f"Hunt: {counted(len(result['leaks']), 'leak')} in {batches} of {counted(result['scenarios'], 'scenario')}"
        )
        return result, 2 if result["load_errors"] else int(not result["passed"])

    report(work, always_json)


def _tell(account: Any, key: str, item: Any) -> None:
    from sparklight.harness.causes.contrast import described

    if key == "load_errors":
        account.load_error(item)
    elif key == "set_aside":
        account.say(f"set aside {item['scenario']}: {item['reason']}")
    elif key == "harmless":
        account.say(f"harmless here: {item['global']} is left changed by {', '.join(item['scenarios'])}")
    else:
        proof = (
            "confirmed: with that put back, the difference goes"
            if item["confirmed"]
            else "no suspect could be confirmed"
        )
        heading = f"{item['victim']} plays otherwise after {' and '.join(item['poisoners'])}"
        account.entry("LEAK", heading, [*described(item), proof, f"repeat it: {item['command']}"])
