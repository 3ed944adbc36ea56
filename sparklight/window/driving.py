"""Shows a game that the bridge's drivers play. Of the keyboard, it hears only the free camera."""

from collections.abc import Callable, Iterable

from sparklight.control.server import Server
from sparklight.control.session import Session
from sparklight.window.viewer import Viewer


def drive(viewer: Viewer, server: Server, allowed: Iterable[str], ready: Callable[[], None]) -> None:
    """Steps run at the game's own pace, so that they can be watched. Raises Closed."""
    session = Session(viewer.world, allowed)

    def show_frame() -> None:
        viewer.followed()
        if viewer.steps != viewer.settings.frames:  # The last step is still answered.
            viewer.wait_for_step()
        else:
            session.stop()

    viewer.is_watched, viewer.keys = True, {"F4": viewer.debugger.keys["F4"]}
    session.each_frame, session.playback.window_size = show_frame, lambda: viewer.pixels
    viewer.begin()
    viewer.stand_still()
    ready()
    server.serve(session, viewer.stand_still)
