"""`sparklight check`."""

from typing import Any

import click

from sparklight.cli.reporting import json_flag, out_flag, report, spread_flags
from sparklight.words import counted


@click.command("check")
@click.argument("paths", nargs=-1, required=True, metavar="SCENARIO...")
@click.option("--mode", "modes", multiple=True, metavar="NAME", help="Only these modes. Takes commas.")
@click.option("--frames", type=click.IntRange(0), metavar="N", help="Play at most N frames of each.")
@out_flag
@spread_flags
@json_flag
def command(paths: tuple[str, ...], modes: tuple[str, ...], always_json: bool, **flags: Any) -> None:
    """Show that each scenario or replay is deterministic, or name the frame, the field and the cause.

    The modes are twice, hash_seed, threads, simd, concurrent and rollback.

    Exit 0: nothing found. 1: found. 2: bad input.
    """

    def work(account: Any, _: Any) -> tuple[Any, int]:
        from sparklight.harness.check import check, explained
        from sparklight.scenario.report import LoadError

        def tell(result: Any) -> None:
            if isinstance(result, LoadError):
                account.load_error(result)
                return
            details = [
                *explained(result["findings"]),
                *(f"skipped {e['mode']}: {e['reason']}" for e in result["skipped"]),
            ]
            account.entry(
                "PASS" if result["passed"] else "FAIL",
                f"{result['scenario']} ({counted(result['frames'], 'frame')})",
                details,
            )

        result = check(paths, modes=[name for given in modes for name in given.split(",")], tell=tell, **flags)
        account.say(
            f"Check: {counted(len(result['findings']), 'finding')} in {counted(len(result['scenarios']), 'scenario')}"
        )
        return result, 2 if result["load_errors"] else int(not result["passed"])

    report(work, always_json)
