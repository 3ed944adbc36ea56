"""The list of commands. Each lives in the module of its name, which is imported only to run it."""

from importlib import import_module

import click

COMMANDS = {
    "arena": "Play matches between WebAssembly bots, in space.",
    "bridge": "Send one request to a game that is being served.",
    "check": "Show that a game is deterministic, or say why it is not.",
    "diff": "Name the frame and field where two recordings or states differ.",
    "digest": "Print digests that must be the same on every machine.",
    "fuzz": "Play random inputs, and write what fails as a scenario.",
    "gate": "Show that a commit gives the same bits on several architectures.",
    "hunt": "Find state that leaks from one scenario into the next.",
    "lint": "Find what breaks determinism in a game's Python.",
    "mcp": "Let an agent play and test games, through the Model Context Protocol.",
    "new": "Write a small game, with its tests, to start from.",
    "pins": "Check or update the pinned hashes of the built-in cases.",
    "play": "Play a game in a window, or watch a scenario or a replay.",
    "replay": "Verify a recording, seek in it, or turn it into a test or a video.",
    "run": "Play scenarios and report what held.",
    "schemas": "Write or check the JSON Schemas of scenes and scenarios.",
    "serve": "Let other programs play a game, one step at a time.",
    "shot": "Save a picture of a scene.",
    "snapshot": "Verify a snapshot file against its recipe.",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"sparklight.cli.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            from sparklight.words import suggest

            ctx.fail(f"No such command {args[0]!r}{suggest(args[0], COMMANDS)}.")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


def _show_version(context: click.Context, option: click.Parameter, asked: bool) -> None:
    if asked:
        from sparklight.build import build_info

        click.echo("sparklight {version} (sim_version {sim_version}, {simd})".format_map(build_info()))
        context.exit()


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--version", is_flag=True, is_eager=True, expose_value=False, callback=_show_version, help="Show the version."
)
def sparklight() -> None:
    """A deterministic game engine that can be tested without looking at it."""
