"""Finds out what it was asked to play, and plays it."""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from sparklight.control.address import announce, port_or_default, token_or_default
from sparklight.errors import SparklightError
from sparklight.net import Session
from sparklight.render import arguments
from sparklight.storage.container import REPLAY, format_of
from sparklight.window.matches import MatchPlayer
from sparklight.window.playing import Player
from sparklight.window.settings import Settings
from sparklight.window.viewer import Viewer, viewing
from sparklight.world import World
from sparklight.world.arguments import absolute
from sparklight.world.game_folder import scene_at

FilePath = str | os.PathLike[str]

_INNER_FOLDERS = ("scenes", "scenarios", "levels", "data", "assets")  # Any game may have these, so none is its name.
_PLAYING = threading.Lock()


class Show(NamedTuple):
    world: World
    run: Callable[[Viewer], None] | None = None  # Unless a person is to play it.
    folder: Path | None = None  # The game's, if that is what was named.


class Outcome(NamedTuple):
    frames: int
    adapter: str
    recordings: list[Path]
    error: SparklightError | None  # What ended the run, or what the window was showing when it closed.
    has_told_error: bool


def play(
    scene_or_world: FilePath | Mapping[str, Any] | World | Session,
    title: str | None = None,
    debug: bool = False,
    *,
    frames: int | None = None,
    record: FilePath | None = None,
    renderer: str | None = None,
    size: tuple[int, int] | None = None,
    full_screen: bool = False,
) -> World:
    """Plays in a window until it closes or the game quits, and returns the world as it ended.

    It takes a World, a scene as a dict, or the path of a scene, a game's folder, a scenario or a replay;
    or a Session from `sparklight.net`, which it closes at the end.
    `debug` turns on the debug keys and the reloading of scripts. If SPARKLIGHT_BRIDGE is set, the bridge plays a scene.
    """
    if title is not None and (not isinstance(title, str) or not title.isprintable()):
        raise arguments.bad_value("title", "a line of text", title)
    for name, flag in (("debug", debug), ("full_screen", full_screen)):
        if not isinstance(flag, bool):
            raise arguments.bad_value(name, "True or False", flag)
    if renderer not in (None, "gl", "software"):
        raise arguments.bad_value("renderer", '"gl" or "software"', renderer)
    frames = None if frames is None else arguments.whole_number("frames", frames, 0, 2**53)
    file = None if record is None else absolute(record)
    settings = Settings(title, debug, frames, file, renderer, checked_size(size), full_screen)
    with alone():
        if isinstance(scene_or_world, Session):
            show = Show(_world_of(scene_or_world))
            outcome = run_match(show, settings, scene_or_world)
        else:
            show = load(scene_or_world, settings)
            port = None if show.run else port_or_default(None)
            outcome = run(show, settings) if port is None else run_driven(show, settings, port)
    if outcome.error and not outcome.has_told_error:
        raise outcome.error
    return show.world


@contextmanager
def alone() -> Iterator[None]:
    """glfw is one for the process, so closing a second window would destroy the first."""
    if sys.platform == "darwin" and threading.current_thread() is not threading.main_thread():
        raise SparklightError("E_BAD_VALUE", "on macOS, only the main thread can play")
    if not _PLAYING.acquire(blocking=False):
        advice = 'in a script that the scene loads, call it under `if __name__ == "__main__":`'
        raise SparklightError("E_BAD_VALUE", f"play cannot start while a game is being played; {advice}")
    try:
        yield
    finally:
        _PLAYING.release()


def checked_size(size: object) -> tuple[int, int] | None:
    if size is None:
        return None
    return arguments.picture_size(*arguments.items("size", size, "(width, height)", 2))


def load(what: object, settings: Settings) -> Show:
    if settings.record is not None:
        _check_recordable(settings.record)
    if isinstance(what, World):
        what._core.refuse_inside_step("play")
        return Show(what)
    if isinstance(what, Mapping):
        return Show(World(what, seed=settings.seed))
    if not isinstance(what, str | os.PathLike):
        raise arguments.bad_value("what to play", "a World, a scene or a path", what)
    path = scene_at(named := absolute(what))
    if path.name.lower().endswith(".scenario.json") or _is_replay(path):
        if settings.record and os.path.realpath(path) == os.path.realpath(settings.record):
            raise SparklightError("E_BAD_VALUE", f"cannot record over {path} while it is being played")
        return _load_run(path)
    return Show(World.load(path, seed=settings.seed), folder=None if path == named else named)


def watch_own_kind(what: FilePath, settings: Settings) -> dict[str, Any] | None:
    """The replay of one of the engine's simulations that is no World has a viewer of its own. Returns its report."""
    from sparklight.storage import Replay, kinds

    if not _is_replay(path := absolute(what)) or not path.is_file() or not (replay := Replay(path)).game.kind:
        return None
    if settings.record:
        raise SparklightError("E_BAD_VALUE", f"{path} can be watched, but not recorded again")
    return kinds.viewer(replay.game.kind).watch(replay, settings)


def _is_replay(path: Path) -> bool:
    return path.suffix.lower() == ".replay" or format_of(path) == REPLAY.name


def _check_recordable(file: Path) -> None:
    """`play --record main.scene.json` is an easy slip, and must not cost the scene."""
    if os.path.isfile(file) and file.stat().st_size and not _is_replay(file):  # noqa: PTH113 (it must never raise)
        raise SparklightError("E_BAD_VALUE", f"cannot record over {file}, which is no replay; name a *.replay file")


def _load_run(path: Path) -> Show:
    from sparklight.scenario.document import load_scenario
    from sparklight.scenario.runner import open_world
    from sparklight.storage import Replay
    from sparklight.window import watching

    if _is_replay(path):
        replay = Replay(path)
        world, watch = replay.start(), partial(watching.watch_replay, replay=replay)
    else:
        scenario = load_scenario(path)
        world, watch = open_world(scenario, path.parent), partial(watching.watch_scenario, scenario=scenario, file=path)
    if not isinstance(world, World):
        message = f"{path} plays a {type(world).__name__}, and a window shows only a World; use `sparklight run`"
        raise SparklightError("E_BAD_VALUE", message)
    return Show(world, watch)


def game_name(show: Show) -> str:
    """It names the saves too, so it must be the same in every run, and should be no other game's."""
    if getattr(sys, "frozen", False):  # A stand-alone game may unpack into a new folder each time.
        return Path(sys.executable).stem
    folder = show.folder or show.world._core.program.recipe.folder
    while folder.name.lower() in _INNER_FOLDERS:
        folder = folder.parent
    return folder.name or "Sparklight"


def run(show: Show, settings: Settings) -> Outcome:
    """Raises if there is no window to be had, or no file to record to. The game's own errors are in the outcome."""
    name, error = settings.title or game_name(show), None
    with viewing(show.world, name, settings) as viewer:
        try:
            show.run(viewer) if show.run else Player(viewer, name).run()
        except SparklightError as raised:
            if raised.code == "E_REPLAY_FILE":
                raise
            error = raised
    standing = viewer.notices.first_error()
    return Outcome(viewer.steps, viewer.screen.adapter, viewer.recorder.files, error or standing, error is None)


def _world_of(session: Session) -> World:
    if not isinstance(session.simulation, World):
        raise SparklightError("E_BAD_VALUE", f"a window shows only a World, not a {type(session.simulation).__name__}")
    return session.simulation


def run_match(show: Show, settings: Settings, session: Session) -> Outcome:
    """`frames` is here the match's last frame, so that it means the same to one who joins late."""
    with session:
        if settings.record:
            _check_recordable(settings.record)
            session.record(settings.record)
        played = show._replace(run=lambda viewer: MatchPlayer(viewer, session, settings.frames).run())
        outcome = run(played, replace(settings, debug=False, paused=False, frames=None, record=None))
    return outcome._replace(recordings=[settings.record] if settings.record else [])


def run_driven(
    show: Show,
    settings: Settings,
    port: int,
    token: str | None = None,
    allowed: Iterable[str] = (),
    output: TextIO | None = None,
) -> Outcome:
    """Lets the bridge's drivers play, in place of a person. The port is announced on `output`."""
    from sparklight.control.server import Server
    from sparklight.window.driving import drive

    if show.run:
        raise SparklightError("E_BAD_VALUE", "the bridge plays a scene, and not a scenario or a replay")
    with closing(Server(port, token_or_default(token))) as server:
        ready = partial(announce, server.port, output or sys.stdout)
        driven = show._replace(run=partial(drive, server=server, allowed=allowed, ready=ready))
        return run(driven, replace(settings, debug=False, paused=False))
