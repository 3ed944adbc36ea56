"""`sparklight play`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sparklight.cli.match_flags import match_flags, take_match
from sparklight.cli.reporting import json_flag, out_flag, report, seed_flag, size_of
from sparklight.cli.serve import allow_flag, port_flag, token_flag

if TYPE_CHECKING:
    from sparklight.cli.account import Account


@click.command("play")
@click.argument("path", default=".")
@click.option("--record", metavar="FILE", help="Write what happens as a replay.")
@click.option("--frames", type=click.IntRange(0), metavar="N", help="Close after N steps.")
@seed_flag
@click.option("--renderer", type=click.Choice(["gl", "software"]), help="By default gl, if there is OpenGL 3.3.")
@click.option("--size", metavar="WxH", help="Of the window. By default, a multiple of the scene's view.")
@click.option("--full-screen", is_flag=True, help="Start in full screen.")
@click.option("--paused", is_flag=True, help="Start paused.")
@click.option("--title", metavar="TEXT", help="Of the window, and of the folder of its save slots.")
@match_flags
@port_flag
@token_flag
@allow_flag
@out_flag
@json_flag
def command(path: str, always_json: bool, port: int | None, token: str | None, allow: Any, **flags: Any) -> None:
    """Play a scene or a game's folder in a window, or watch a scenario or a replay. F1 lists the debug keys.

    With a port, other programs play it, as with `sparklight serve`. With --host or --join, it is a match.

    Exit 0: closed. 1: it ended on an error, a failed assertion or a replay that differs, or a port is in use.
    2: bad input, or no display.
    """

    def work(account: "Account", streams: Any) -> tuple[Any, int]:
        from sparklight.control.address import port_or_default
        from sparklight.window import launch
        from sparklight.window.settings import Settings
        from sparklight.world.arguments import absolute

        record = flags["record"] and absolute(flags["record"])
        flags.update(size=launch.checked_size(flags["size"] and size_of(flags["size"])), record=record or None)
        flags.update(out=Path(flags["out"]).absolute())
        match = take_match(flags)
        settings = Settings(**flags, debug=True, say=account.say)
        with launch.alone():
            if not match and port is None and (watched := launch.watch_own_kind(path, settings)):
                return {"passed": True, **watched, "error": None}, 0
            show = launch.load(path, settings)
            if match:
                session = match.open(show, settings, port, streams.text_output())
                outcome = launch.run_match(show, settings, session)
            elif (chosen := port if show.run else port_or_default(port)) is None:
                outcome = launch.run(show, settings)
            else:
                outcome = launch.run_driven(show, settings, chosen, token, allow, streams.text_output())
        error = outcome.error
        if error and not outcome.has_told_error:
            account.say(str(error))
        result: dict[str, Any] = {"passed": error is None, "frames": outcome.frames, "frame": show.world.frame}
        result |= {"hash": show.world.hash(), "adapter": outcome.adapter}
        result |= {"recordings": list(map(str, outcome.recordings))}
        result |= {"player": session.player, "network": asdict(session.stats)} if match else {}
        return result | {"error": error and {"code": error.code, "message": error.message}}, int(error is not None)

    report(work, always_json)
