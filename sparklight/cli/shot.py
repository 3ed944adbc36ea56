"""`sparklight shot`."""

from typing import TYPE_CHECKING, Any

import click

from sparklight.cli.reporting import json_flag, report, seed_flag, size_of

if TYPE_CHECKING:
    from sparklight.cli.account import Account


@click.command("shot")
@click.argument("scene")
@click.argument("out", metavar="OUT.png")
@click.option("--frames", type=click.IntRange(0, 2**31 - 1), default=0, metavar="N", help="Run N steps first.")
@seed_flag
@click.option("--size", metavar="WxH", help="By default the scene's view, or else 640x360.")
@click.option("--renderer", type=click.Choice(["software", "gl"]), default="software", show_default=True)
@click.option("--ui", is_flag=True, help="Draw the UI too.")
@click.option("--debug", is_flag=True, help="Draw colliders, joints and contacts too.")
@json_flag
def command(scene: str, out: str, frames: int, seed: int, size: str | None, always_json: bool, **looks: Any) -> None:
    """Save a picture of SCENE, or of a game's folder, with no window.

    Exit 0: saved. 2: bad input, an error in a script, or OUT.png cannot be written.
    """

    def work(account: "Account", _: Any) -> tuple[Any, int]:
        from sparklight.game.view.layouts import DEFAULT_VIEW
        from sparklight.render import render_frame
        from sparklight.render.arguments import picture_size
        from sparklight.render.images import check_suffix
        from sparklight.world import World
        from sparklight.world.arguments import absolute

        file, sides = absolute(out), None if size is None else picture_size(*size_of(size))
        check_suffix(file)  # Before the steps, which may take long.
        world = World.load(scene, seed=seed)
        world.step(frames)
        frame = render_frame(world, *(sides or world.get("/view") or DEFAULT_VIEW), **looks)
        frame.save(file)
        for warning in frame.warnings:
            account.say(f"warning: {warning}")
        account.say(f"saved {file} ({frame.width}x{frame.height}, frame {world.frame})")
        result = {"passed": True, "file": str(file), "frame": world.frame, "width": frame.width, "height": frame.height}
        return result | {"hash": frame.hash, "warnings": frame.warnings}, 0

    report(work, always_json)
