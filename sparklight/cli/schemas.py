"""`sparklight schemas`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sparklight.cli.reporting import json_flag, report
from sparklight.writing import write_or_refuse

if TYPE_CHECKING:
    from sparklight.cli.account import Account


@click.command("schemas")
@click.option("--out", default="schemas", show_default=True, metavar="DIR", help="The folder of the schemas.")
@click.option("--check", is_flag=True, help="Write nothing, and exit 1 if a file is missing or stale.")
@json_flag
def command(out: str, check: bool, always_json: bool) -> None:
    """Write the JSON Schemas of scenes and scenarios, with which editors complete and check those files.

    Exit 0: they are current. 1: --check found one that is not. 2: one cannot be written.
    """

    def work(account: "Account", _: Any) -> tuple[Any, int]:
        schemas = {Path(out, name).absolute(): data for name, data in schema_files().items()}
        stale = [path for path, schema in schemas.items() if not _is_current(path, schema)]
        for path in schemas:
            if path not in stale:
                account.say(f"{path} is up to date")
            elif check:
                account.say(f"{path} is missing or stale; run `sparklight schemas --out {out}`")
            else:
                write_or_refuse(path, schemas[path])
                account.say(f"wrote {path}")
        passed = not (check and stale)
        return {"passed": passed, "files": list(map(str, schemas)), "stale": list(map(str, stale))}, int(not passed)

    report(work, always_json)


def schema_files() -> dict[str, bytes]:
    from sparklight.scenario.document import scenario_schema
    from sparklight.world.schema import scene_schema

    schemas = {"scenario.schema.json": scenario_schema(), "scene.schema.json": scene_schema()}
    return {name: json.dumps(schema, indent=2).encode() + b"\n" for name, schema in schemas.items()}


def _is_current(path: Path, schema: bytes) -> bool:
    """By value, so that a checkout with other line endings is not stale."""
    try:
        return bool(json.loads(path.read_bytes()) == json.loads(schema))
    except (OSError, ValueError):
        return False
