"""`sparklight arena view`."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sparklight.cli.reporting import json_flag, out_flag, report, size_of
from sparklight.errors import SparklightError
from sparklight.words import counted

if TYPE_CHECKING:
    from sparklight.arena.viewer.reel import Reel
    from sparklight.arena.viewer.remote import Remote
    from sparklight.cli.account import Account
    from sparklight.cli.streams import Streams

Json = dict[str, Any]
_TICK = click.IntRange(0)
_TEXT_SIZE, _VIDEO_SIZE, _PICTURE_SIZE, _EVERY = (80, 24), (640, 360), (1280, 720), 1000


@click.command("view")
@click.argument("file")
@click.option("--window", is_flag=True, help="Show it in 3D. F1 lists the keys.")
@click.option("--video", metavar="FILE", help="Write an animated .gif or .webp.")
@click.option("--picture", metavar="FILE", help="Write a picture of --tick, or of the end.")
@click.option("--tick", type=_TICK, metavar="N", help="Show just this tick. A window opens there, paused.")
@click.option("--from", "first", type=_TICK, metavar="TICK", help="Start there.")
@click.option("--to", "last", type=_TICK, metavar="TICK", help="Stop there.")
@click.option("--every", type=click.IntRange(1), metavar="TICKS", help=f"Print plain frames so far apart ({_EVERY}).")
@click.option("--speed", type=float, default=1, metavar="TIMES", help="From 1/64 to 64 times real time.")
@click.option("--as", "knower", metavar="SHIP", help="Show only what this ship or missile knew.")
@click.option("--follow", metavar="SHIP", help="Keep the camera on it.")
@click.option("--orbit", is_flag=True, help="Let the camera circle.")
@click.option("--paused", is_flag=True, help="Start paused.")
@click.option("--size", metavar="WxH", help="In pixels, or for text in columns and rows.")
@click.option("--renderer", type=click.Choice(["gl", "software"]), help="By default gl in a window, else software.")
@out_flag
@json_flag
def view(file: str, always_json: bool, **flags: Any) -> None:
    """Watch a match's replay: as text, in a window, or as a video. It needs no bots.

    Text is animated on a terminal, and is plain frames anywhere else. Exit 0: it was shown. 2: bad input.
    """

    def work(account: "Account", streams: "Streams") -> tuple[Any, int]:
        from sparklight.arena.viewer.reel import Reel
        from sparklight.storage import Replay

        outputs = [f"--{key}" for key in ("window", "video", "picture", "every") if flags[key] not in (None, False)]
        if len(outputs) > 1:
            raise SparklightError("E_BAD_VALUE", f"{' and '.join(outputs)} do not go together")
        size, reel = None if flags["size"] is None else size_of(flags["size"]), Reel(Replay(file))
        remote = _remote(reel, flags)
        for warning in reel.replay.warnings():
            account.say(f"warning: {warning}")
        result = {"passed": True, "file": str(reel.replay.path), "ticks": reel.last}
        if outputs not in ([], ["--every"]):
            return result | _show_in_3d(remote, size, flags, account), 0
        if always_json:
            return result | {"frames": list(_frames(remote, _text_size(size), flags["every"]))}, 0
        _show_as_text(remote, size, flags, streams)
        raise SystemExit(0)  # The frames are its output.

    report(work, always_json)


def _remote(reel: "Reel", flags: Json) -> "Remote":
    from sparklight.arena.viewer.remote import FASTEST, SLOWEST, Remote

    tick, first, last, speed = (flags[key] for key in ("tick", "first", "last", "speed"))
    if tick is not None and (first, last) != (None, None):
        raise SparklightError("E_BAD_VALUE", "give either --tick, or --from and --to")
    if (start := first or tick or 0) > reel.last:
        raise SparklightError("E_BAD_VALUE", f"the replay has no tick {start}: its last is {reel.last}")
    if last is not None and last < start:
        raise SparklightError("E_BAD_VALUE", f"--to {last} is before --from {start}")
    if not SLOWEST <= speed <= FASTEST:
        raise SparklightError("E_BAD_VALUE", f"--speed must be from {SLOWEST} to {FASTEST}, and not {speed}")
    knower, followed = reel.checked_name(flags["knower"]), reel.checked_name(flags["follow"])
    if knower and followed not in (None, knower):
        raise SparklightError(
            "E_BAD_VALUE", "with --as, only that ship can be followed: it did not know where others were"
        )
    until = last and min(last, reel.last) if tick is None or flags["window"] else tick
    is_paused = flags["paused"] or tick is not None
    return Remote(reel, start, until, speed, is_paused, followed, knower, flags["orbit"])


def _show_in_3d(remote: "Remote", size: tuple[int, int] | None, flags: Json, account: "Account") -> Json:
    from sparklight.arena.viewer import pictures, window
    from sparklight.window.launch import checked_size
    from sparklight.window.settings import Settings
    from sparklight.world.arguments import absolute

    size, renderer = checked_size(size), flags["renderer"]
    if flags["window"]:
        settings = Settings(renderer=renderer, size=size, out=Path(flags["out"]).absolute(), say=account.say)
        return window.watch(remote, settings)
    file = absolute(flags["picture"] if flags["video"] is None else flags["video"])
    if os.path.realpath(file) == os.path.realpath(remote.reel.replay.path):
        raise SparklightError("E_BAD_VALUE", f"cannot write over the replay {file}")
    if flags["video"] is None:
        remote = replace(remote, time=remote.stop, is_paused=True)
        pictures.frame_of(remote, size or _PICTURE_SIZE, renderer or "software").save(file)
        account.say(f"wrote {file}")
        return {"picture": str(file), "tick": remote.tick}
    count, speed = pictures.write_video(remote, file, size or _VIDEO_SIZE, renderer or "software")
    hurry = f", at {speed:.3g} times real time; --from and --to choose a part" * (speed > 1.2 * remote.speed)
    account.say(f"wrote {file}: {counted(count, 'picture')}{hurry}")
    return {"video": str(file), "pictures": count, "speed": speed}


def _text_size(size: tuple[int, int] | None) -> tuple[int, int]:
    from sparklight.arena.viewer.text import LARGEST, SMALLEST

    if size and not all(least <= side <= most for least, side, most in zip(SMALLEST, size, LARGEST, strict=True)):
        limits = "{}x{} to {}x{}".format(*SMALLEST, *LARGEST)
        raise SparklightError("E_BAD_VALUE", f"for text, --size is columns and rows, from {limits}")
    return size or _TEXT_SIZE


def _frames(remote: "Remote", size: tuple[int, int], every: int | None) -> Iterator[Json]:
    from sparklight.arena.viewer.text import plain

    last = min(remote.stop, remote.reel.last)
    for tick in range(remote.tick, last, every or _EVERY):
        yield {"tick": tick, "text": plain(replace(remote, time=tick), size)}
    yield {"tick": last, "text": plain(replace(remote, time=last), size)}


def _show_as_text(remote: "Remote", size: tuple[int, int] | None, flags: Json, streams: "Streams") -> None:
    from sparklight.arena.viewer.terminal import animate, frame_size

    output = streams.text_output()
    checked = frame_size(output) if streams.output_is_terminal and not size else _text_size(size)
    can_animate = streams.output_is_terminal and os.environ.get("TERM") not in ("dumb", "unknown")
    try:
        if can_animate and flags["tick"] is None and flags["every"] is None:
            animate(remote, output, size)
            return
        for number, frame in enumerate(_frames(remote, checked, flags["every"])):
            output.write("\n" * bool(number) + frame["text"])
            output.flush()
    except OSError as error:
        with suppress(OSError):
            output.close()
        if not isinstance(error, BrokenPipeError):  # That is a reader who has seen enough.
            raise SparklightError("E_SCENARIO_IO", f"cannot write to standard output: {error.strerror}") from None
