"""What `sparklight replay --video` and `sparklight play` call, through the table of kinds."""

from pathlib import Path
from typing import Any

from sparklight.arena.viewer import pictures, window
from sparklight.arena.viewer.reel import Reel
from sparklight.arena.viewer.remote import Remote
from sparklight.storage import Replay
from sparklight.window.settings import Settings
from sparklight.world.drawing import Size


def write_video(replay: Replay, file: Path, size: Size, first: int, last: int) -> tuple[int, float]:
    reel = Reel(replay)
    remote = Remote(reel, min(first, reel.last), last if last < reel.last else None)
    return pictures.write_video(remote, file, size)


def watch(replay: Replay, settings: Settings) -> dict[str, Any]:
    reel = Reel(replay)
    until = None if settings.frames is None else min(settings.frames, reel.last)
    return window.watch(Remote(reel, until=until, is_paused=settings.paused), settings)
