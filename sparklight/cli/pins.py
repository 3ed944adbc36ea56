"""`sparklight pins`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sparklight.cli.reporting import json_flag, report
from sparklight.errors import SparklightError

if TYPE_CHECKING:
    from sparklight.cli.account import Account


@click.command("pins")
@click.option("--update", is_flag=True, help="Pin new cases. An existing pin changes only if sim_version went up.")
@click.option("--file", type=click.Path(path_type=Path), metavar="FILE", help="Other pins than the package's own.")
@json_flag
def command(update: bool, file: Path | None, always_json: bool) -> None:
    """Check the built-in digest cases against their pinned hashes.

    Exit 0: all hold, or were written. 1: one does not hold, or may not change. 2: the file cannot be used.
    """

    def work(account: "Account", _: Any) -> tuple[Any, int]:
        from sparklight.harness import pins

        chosen, faults = (file or pins.FILE).absolute(), []
        try:
            if update:
                account.say(f"wrote {chosen}" if pins.update_pins(chosen) else f"{chosen} is up to date")
            elif not (faults := pins.check_pins(chosen)):
                account.say("every pin holds")
        except SparklightError as error:
            if error.code != "E_SIM_VERSION":
                raise
            faults = [str(error)]
        for fault in faults:
            account.say(fault)
        return {"passed": not faults, "file": str(chosen), "faults": faults}, int(bool(faults))

    report(work, always_json)
