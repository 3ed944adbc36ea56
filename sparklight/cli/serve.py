"""`sparklight serve`."""

from contextlib import closing

import click

from sparklight.cli.reporting import INTERRUPTED, exit_code_of, seed_flag

port_flag = click.option("--port", type=click.IntRange(0, 65535), metavar="P", help="By default, $SPARKLIGHT_BRIDGE.")
token_flag = click.option("--token", metavar="SECRET", help="A shared secret; by default, $SPARKLIGHT_BRIDGE_TOKEN.")
allow_flag = click.option(
    "--allow",
    multiple=True,
    type=click.Path(exists=True, file_okay=False),
    metavar="DIR",
    help="Lets a driver write under DIR too.",
)


@click.command("serve")
@click.argument("scene", default=".")
@port_flag
@seed_flag
@token_flag
@allow_flag
def command(scene: str, port: int | None, seed: int, token: str | None, allow: tuple[str, ...]) -> None:
    """Let other programs play SCENE, a game's folder or game.py:make, with no window.

    It prints {"port": N}, and then answers JSON Lines on 127.0.0.1. With no port, or 0, it picks one.

    Exit 0: the driver or the game quit. 1: the port is in use. 2: bad input.
    """
    from sparklight.cli.account import Account
    from sparklight.cli.streams import Streams
    from sparklight.control.address import announce, port_or_default, token_or_default
    from sparklight.control.server import Server
    from sparklight.control.session import Session
    from sparklight.errors import SparklightError

    streams = Streams()
    try:
        session = Session.open(scene, seed, allow)
        with closing(Server(port_or_default(port) or 0, token_or_default(token))) as server:
            announce(server.port, streams.text_output())
            server.serve(session)
    except SparklightError as error:
        Account(streams.messages).say(str(error))
        raise SystemExit(exit_code_of(error)) from None
    except KeyboardInterrupt:
        raise SystemExit(INTERRUPTED) from None
