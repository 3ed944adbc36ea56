"""`sparklight lint`."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from sparklight.cli.reporting import INTERRUPTED, json_flag
from sparklight.cli.streams import Streams
from sparklight.words import counted, printable

if TYPE_CHECKING:
    from sparklight.harness.lint import LintReport


@click.command("lint")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@json_flag
def command(paths: tuple[str, ...], always_json: bool) -> None:
    """Find what breaks determinism in each PATH, a Python file or a folder of them.

    Standard error gets a line for each finding, and standard output, unless it is a terminal, the JSON report. The
    comment "# sparklight: ignore[RULE] reason" silences a finding.

    Exit 0: no findings. 1: findings. 2: a path is missing or holds no Python, or a file does not parse.
    """
    from sparklight.harness.lint import lint_paths

    streams = Streams()
    try:
        report = lint_paths(paths)
    except KeyboardInterrupt:
        streams.messages.write("Interrupted.\n")
        raise SystemExit(INTERRUPTED) from None
    for line in _account(report):
        streams.messages.write(printable(line) + "\n")
    if always_json or not streams.output_is_terminal:
        try:
            streams.write_output(_as_json(report).encode())
        except OSError as error:
            streams.messages.write(f"E_SCENARIO_IO: cannot write the report to standard output: {error.strerror}\n")
            raise SystemExit(2) from None
    raise SystemExit(report.exit_code)


def _as_json(report: "LintReport") -> str:
    """Each finding is one line, so that `grep` and `head` keep its place and its advice together."""
    members = []
    for key, value in {"passed": report.exit_code == 0, **asdict(report)}.items():
        rows = ",\n".join(f"    {json.dumps(each)}" for each in value) if isinstance(value, list) else ""
        members.append(f'  "{key}": [\n{rows}\n  ]' if rows else f'  "{key}": {json.dumps(value)}')
    return "{\n" + ",\n".join(members) + "\n}\n"


def _account(report: "LintReport") -> list[str]:
    lines = [str(finding) for finding in report.findings]
    lines += [f"{error.code}: {error.message}" for error in report.load_errors]
    counts = [f"{counted(len(report.findings), 'finding')} in {counted(report.files, 'file')}"]
    if report.silenced:
        counts.append(f"{report.silenced} silenced")
    if report.load_errors:
        counts.append(f"{len(report.load_errors)} could not be checked")
    return [*lines, f"Lint: {', '.join(counts)}"]
