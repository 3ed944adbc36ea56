"""`sparklight mcp`."""

import sys
from contextlib import redirect_stdout
from importlib.util import find_spec

import click

from sparklight.cli.reporting import INTERRUPTED, seed_flag
from sparklight.cli.serve import allow_flag, token_flag


@click.command("mcp")
@click.argument("scene", required=False)
@seed_flag
@click.option("--port", type=click.IntRange(1, 65535), metavar="P", help="Play the game that is being served there.")
@token_flag
@allow_flag
def command(scene: str | None, seed: int, port: int | None, token: str | None, allow: tuple[str, ...]) -> None:
    """Let an agent play and test games, through the Model Context Protocol on standard input and output.

    It opens SCENE, or a game's folder, if one is given. Exit 0: the client left. 2: bad input.
    """
    if find_spec("mcp") is None:
        raise click.UsageError(f'This needs the extra mcp: {sys.executable} -m pip install "sparklight[mcp]"')
    if scene and port:
        raise click.UsageError("Give SCENE or --port, not both.")
    from sparklight.control.mcp_server import serve
    from sparklight.control.mcp_tools import Tools

    tools = Tools(allow, port, token)
    with redirect_stdout(sys.stderr):  # A script may print as it loads.
        reply = tools.call("open_game", {"path": scene, "seed": seed}).reply if scene else {"ok": True}
    if not reply["ok"]:
        click.echo(f"{reply['code']}: {reply['error']}", err=True)
        raise SystemExit(2)
    try:
        serve(tools)
    except KeyboardInterrupt:
        raise SystemExit(INTERRUPTED) from None
