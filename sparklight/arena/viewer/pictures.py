"""A moment as a picture, and a run of them as a video."""

from dataclasses import replace
from pathlib import Path

from sparklight.arena.viewer.camera import lens_for
from sparklight.arena.viewer.hud import Hud
from sparklight.arena.viewer.pen import Pen
from sparklight.arena.viewer.remote import Remote
from sparklight.arena.viewer.space import Space
from sparklight.arena.viewer.stage import Stage
from sparklight.render import Frame, arguments, render_frame
from sparklight.storage.videos import Video
from sparklight.window.screens import Picture
from sparklight.world.drawing import Size


def picture_of(remote: Remote, size: Size, hint: str = "") -> Picture:
    moment = remote.moment()
    stage, pen = Stage(lens_for(moment, remote, size)), Pen(size)
    Space(moment, stage, pen).draw()
    Hud(moment, remote, stage.lens, pen).draw(hint)
    return Picture(stage.scenery(pen))


def frame_of(remote: Remote, size: Size, renderer: str = "software") -> Frame:
    size = arguments.picture_size(*size)
    return render_frame(picture_of(remote, size), *size, renderer=renderer, ui=True)


def write_video(remote: Remote, file: Path, size: Size, renderer: str = "software") -> tuple[int, float]:
    """From its time to its stop. Returns how many pictures there are, and their speed."""
    first = int(remote.time)
    video = Video(file, size, remote.stop - first, remote.reel.replay.dt, remote.speed)
    for time in [*range(first, remote.stop, video.every), remote.stop]:
        video.add(frame_of(replace(remote, time=time, speed=video.speed, is_paused=False), size, renderer))
    return video.save(), video.speed
