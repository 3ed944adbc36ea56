"""How to play: the keywords of `sl.play`, and the flags of the command."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from sparklight.world.drawing import Size


def _tell(message: str) -> None:
    if sys.stderr is not None:  # A stand-alone game may have no console.
        print(message, file=sys.stderr)


@dataclass(frozen=True)
class Settings:
    title: str | None = None
    debug: bool = False
    frames: int | None = None
    record: Path | None = None
    renderer: str | None = None
    size: Size | None = None
    full_screen: bool = False
    paused: bool = False
    seed: int = 0
    out: Path = Path("sparklight-out")  # Screenshots go under it.
    say: Callable[[str], None] = _tell

    @property
    def outlives_errors(self) -> bool:
        """A run of so many frames has nobody to mend it, and must end."""
        return self.debug and self.frames is None

    def new_screenshot(self, stem: str) -> Path:
        """A file that is not there yet."""
        files = (self.out / "screenshots" / f"{stem}{f'-{number}' * (number > 1)}.png" for number in count(1))
        return next(file for file in files if not file.exists())
