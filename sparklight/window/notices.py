"""What the window has to say. It goes to the terminal, and errors stay over the picture until they are mended."""

from collections.abc import Callable
from pathlib import Path

from sparklight.errors import SparklightError
from sparklight.window.banner import with_banner
from sparklight.world import World
from sparklight.world.drawing import Drawing, Scenery, Size

_MOST_WARNINGS = 200  # A game could make a new one in every frame.


class Notices:
    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self._warned: set[str] = set()
        self._errors: dict[str, tuple[SparklightError, str]] = {}  # With advice, by the work that failed.

    def warn(self, message: str) -> None:
        if message not in self._warned and len(self._warned) < _MOST_WARNINGS:
            self._warned.add(message)
            self._say(f"warning: {message}")

    def failed(self, work: str, error: SparklightError, advice: str = "") -> None:
        if work not in self._errors or self._errors[work][0].message != error.message:
            self._say(f"{error}\n{advice}".strip())
        self._errors[work] = error, advice

    def mended(self, *works: str) -> None:
        for work in works:
            self._errors.pop(work, None)

    def first_error(self) -> SparklightError | None:
        return next((error for error, _ in self._errors.values()), None)

    def print_logs(self, world: World) -> None:
        for event in world.events("log"):
            self._say(f"{event.level} at frame {event.frame}: {event.message}")

    def over(self, drawing: Drawing | Scenery, status: str, size: Size) -> Drawing | Scenery:
        """The drawing, with the status and the errors at the end of its overlay."""
        errors = "\n".join(f"{error}\n{advice}".strip() for error, advice in self._errors.values())
        return with_banner(drawing, status, errors, size) if status or errors else drawing


def blank(view: Size) -> Drawing:
    """For when the game's own picture cannot be drawn."""
    return Drawing(b"", b"", [], [], Path(), 0, {"position": [0, 0], "zoom": 1}, view)
