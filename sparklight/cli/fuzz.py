"""`sparklight fuzz`."""

import json
from pathlib import Path
from typing import Any

import click

from sparklight.cli.reporting import SEED, json_flag, out_flag, report, spread_flags
from sparklight.words import counted


@click.command("fuzz")
@click.argument("path", required=False, metavar="[PATH]")
@click.option(
    "--that", multiple=True, metavar="JSON", help="An assertion that must always hold, a list, or a file of one."
)
@click.option(
    "--action", "actions", multiple=True, metavar="NAME", help="Drive these, and not the scene's. Takes commas."
)
@click.option("--seed", type=SEED, default=0, metavar="N", help="Of the first run.")
@click.option("--seeds", type=int, default=50, show_default=True, metavar="N", help="How many runs.")
@click.option("--frames", type=int, default=600, show_default=True, metavar="N", help="The length of each.")
@out_flag
@spread_flags
@json_flag
def command(path: str | None, that: tuple[str, ...], actions: tuple[str, ...], always_json: bool, **flags: Any) -> None:
    """Play random inputs on a game, or with no path, on generated scenes. Write what fails as a short scenario.

    PATH is a game's folder, a scene or a scenario. A run fails if a script raises, an event is an error, or an
    assertion stops holding. A scenario is played up to its first "always" step, whose assertions count too.

    Exit 0: nothing found. 1: found. 2: bad input.
    """

    def work(account: Any, _: Any) -> tuple[Any, int]:
        from sparklight.harness.random_play import fuzz

        assertions = [each for given in map(_read, that) for each in (given if isinstance(given, list) else [given])]
        result = fuzz(path, that=assertions, actions=[name for given in actions for name in given.split(",")], **flags)
        if path and not result["actions"]:
            account.say("warning: the game binds no input, so only its seed varied; name its actions with --action")
        for each in result["failures"]:
            place = "" if each["frame"] is None else f", at frame {each['frame']}"
            details = [f"{each['code']}: {each['message']}", f"scenario: {each['scenario']}"]
            details += [] if each["repeats"] else ["it passes in a fresh process: `check` and `hunt` may say why"]
            account.entry("FAIL", f"seed {each['seed']}{place}, after {counted(each['inputs'], 'input')}", details)
        account.say(f"Fuzz: {result['failed']:,} of {counted(result['runs'], 'run')} failed")
        return result, int(not result["passed"])

    report(work, always_json)


def _read(given: str) -> Any:
    from sparklight.errors import SparklightError
    from sparklight.jsonfile import read_json

    if not given.lstrip().startswith(("{", "[")):
        return read_json(Path(given), "E_SCENARIO_IO", "E_SCENARIO_SCHEMA")
    try:
        return json.loads(given)
    except (ValueError, RecursionError) as error:
        raise SparklightError("E_SCENARIO_SCHEMA", f"--that is not JSON: {error}") from None
