"""The commands of `sparklight arena` for a bot's author."""

from typing import TYPE_CHECKING, Any

import click

from sparklight.cli.reporting import json_flag, report
from sparklight.words import counted

if TYPE_CHECKING:
    from sparklight.cli.account import Account


@click.command("inspect")
@click.argument("file", metavar="BOT.wasm")
@json_flag
def inspect(file: str, always_json: bool) -> None:
    """Say whether a module may play under the default rules, and what the host adds to it.

    Exit 0: accepted. 1: refused, with every reason. 2: it cannot be read.
    """

    def work(account: "Account", _: Any) -> tuple[Any, int]:
        from sparklight.arena import Ruleset
        from sparklight.arena.wasm import inspect_bot
        from sparklight.words import printable
        from sparklight.world.arguments import absolute

        bot = inspect_bot(file, Ruleset().memory_pages)
        verdict, details = "refused" if bot.reasons else "accepted", list(map(printable, bot.reasons))
        if added := bot.instrumented:
            kinds = ", ".join(each["type"] for each in added["globals"])
            details += [
                f"in snapshots: its memory, from {counted(added['memory_pages'], 'page')} of 64 KiB",
                f"in snapshots: {counted(len(added['globals']), 'mutable global')}{kinds and f' ({kinds})'}",
                f"the stack is checked at {counted(added['calls'], 'call')}; the largest frame counts as"
                f" {added['largest_frame']:,} of its {added['stack_bytes']:,} bytes",
            ]
        account.entry("FAIL" if bot.reasons else "PASS", f"{file} is {verdict} (SHA-256 {bot.sha256})", details)
        result = {"passed": not bot.reasons, "verdict": verdict, "file": str(absolute(file)), "sha256": bot.sha256}
        return result | {"bytes": bot.size, "reasons": bot.reasons, "instrumented": added}, int(bool(bot.reasons))

    report(work, always_json)


@click.command("abi-header")
@click.option("--out", metavar="FILE", help="Where to write it, if not to standard output. A .rs file gets Rust.")
@json_flag
def abi_header(out: str | None, always_json: bool) -> None:
    """Write the ABI as a header for C and C++, or as a Rust module."""
    from sparklight.arena import abi, sdk

    if out is None:
        click.echo(sdk.c_header().encode(), nl=False)
        return

    def work(account: "Account", _: Any) -> tuple[Any, int]:
        from sparklight.world.arguments import absolute
        from sparklight.writing import write_or_refuse

        file = absolute(out)
        write_or_refuse(file, (sdk.rust_module() if file.suffix == ".rs" else sdk.c_header()).encode(), "E_MATCH_IO")
        account.say(f"wrote {file}")
        return {"passed": True, "file": str(file), "abi_version": abi.VERSION}, 0

    report(work, always_json)


@click.command("new")
@click.argument("folder")
@click.option("--language", type=click.Choice(["c", "rust", "python"]), default="c", show_default=True)
@json_flag
def new(folder: str, language: str, always_json: bool) -> None:
    """Write a small bot into FOLDER, with its SDK and a match to try it in.

    The folder may exist. No file in it is ever replaced.
    """

    def work(account: "Account", _: Any) -> tuple[Any, int]:
        from sparklight.arena import sdk
        from sparklight.cli.new import less_those_there, write_all_or_none
        from sparklight.world.arguments import absolute

        root, build = absolute(folder), sdk.BUILD_COMMANDS[language]
        files = less_those_there(root, {name: text.encode() for name, text in sdk.starter_files(language).items()})
        write_all_or_none(root, files)
        account.say(f"Wrote a bot in {root}. In that folder:")
        for line in filter(None, [build, "sparklight arena run --config match.toml"]):
            account.say(f"  {line}")
        return {"passed": True, "folder": str(root), "files": sorted(files), "build": build}, 0

    report(work, always_json)
