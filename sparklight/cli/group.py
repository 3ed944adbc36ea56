"""The group of commands. Each lives in the module of its name, which is imported only to run it."""

from importlib import import_module

import click

from sparklight.cli.listing import COMMANDS, HELP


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

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write(HELP)


def _show_version(context: click.Context, option: click.Parameter, asked: bool) -> None:
    if asked:
        from sparklight.build import build_info

        click.echo("sparklight {version} (sim_version {sim_version}, {simd})".format_map(build_info()))
        context.exit()


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--version", is_flag=True, is_eager=True, expose_value=False, callback=_show_version)
def sparklight() -> None:
    """Its help is in listing.py."""
