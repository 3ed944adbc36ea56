"""`sparklight schemas`."""

import json
from pathlib import Path

import click

from sparklight.files import write_atomic


@click.command("schemas")
@click.option("--out", default="schemas", show_default=True, metavar="DIR", help="The folder of the schemas.")
@click.option("--check", is_flag=True, help="Write nothing, and exit 1 if a file is missing or stale.")
def command(out: str, check: bool) -> None:
    """Write the JSON Schemas of scenes and scenarios, with which editors complete and check those files."""
    schemas = {Path(out, name): data for name, data in schema_files().items()}
    stale = [path for path, schema in schemas.items() if not _is_current(path, schema)]
    for path in schemas:
        if path not in stale:
            click.echo(f"{path} is up to date", err=True)
        elif check:
            click.echo(f"{path} is missing or stale; run `sparklight schemas --out {out}`", err=True)
        else:
            _write(path, schemas[path])
    raise SystemExit(1 if check and stale else 0)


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


def _write(path: Path, schema: bytes) -> None:
    try:
        write_atomic(path, schema)
    except OSError as error:
        click.echo(f"E_SCENARIO_IO: cannot write {path}: {error.strerror or error}", err=True)
        raise SystemExit(2) from None
    click.echo(f"wrote {path}", err=True)
