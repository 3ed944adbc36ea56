"""`sparklight diff`."""

from typing import Any

import click

from sparklight.cli.reporting import base_dir_flag, json_flag, report


@click.command("diff")
@click.argument("first", metavar="A")
@click.argument("second", metavar="[B]", required=False)
@base_dir_flag
@json_flag
def command(first: str, second: str | None, base_dir: str | None, always_json: bool) -> None:
    """Name the frame and the field where two replays, snapshots, dumps or logs of hashes first differ.

    A desync's bundle is a folder that holds both.

    Exit 0: they agree. 1: they differ. 2: bad input.
    """

    def work(account: Any, _: Any) -> tuple[Any, int]:
        from sparklight.harness.diff import diff

        found = diff(first, second, base_dir=base_dir)
        if found:
            account.entry("DIFFERENT", str(found[0]), [f"also {each}" for each in found[1:]])
        else:
            account.entry("SAME", f"{first} and {second}" if second else first, [])
        listed = [each.as_json() for each in found]
        return {"passed": not found, "divergence": next(iter(listed), None), "differences": listed}, int(bool(found))

    report(work, always_json)
