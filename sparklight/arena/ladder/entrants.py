"""Who plays in a ladder, and under which name."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from sparklight.arena.config import Player
from sparklight.errors import SparklightError
from sparklight.words import printable

SUFFIXES = (".wasm", ".wat")
_MOST_NAME = 54  # A player's name has room for a number after this.


class Entrant(NamedTuple):
    """A built-in, or a bot's `file`. Once that is admitted, `module` is the copy that plays."""

    name: str
    builtin: str | None = None
    file: Path | None = None
    module: Path | None = None
    sha256: str | None = None

    @property
    def player(self) -> Player:
        return Player(name=self.name, builtin=self.builtin, wasm=self.module)

    def described(self) -> dict[str, str | None]:
        file = self.file.name if self.file else None
        return {"name": self.name, "builtin": self.builtin, "file": file, "sha256": self.sha256}


def find_entrants(folder: Path, builtins: Sequence[str]) -> list[Entrant]:
    """In the order of their names. Those that would share one get a longer one."""
    for builtin in builtins:
        Player(builtin=builtin)
    wishes = [(Entrant(each, builtin=each), f"{each} (built-in)") for each in dict.fromkeys(builtins)]
    wishes += [(Entrant(_as_name(file.stem), file=file), _as_name(file.name)) for file in _files_in(folder)]
    wanted, named = Counter(entrant.name for entrant, _ in wishes), dict[str, Entrant]()
    for entrant, longer in wishes:
        base = entrant.name if wanted[entrant.name] == 1 else longer
        name = next(each for number in count(1) if (each := base + f"-{number}" * (number > 1)) not in named)
        named[name] = entrant._replace(name=name)
    return [named[name] for name in sorted(named)]


def passed_over(folder: Path) -> list[str]:
    """The bots that are one folder down, as `arena new` leaves them. Their authors may think that they play."""
    found = (each for each in folder.glob("[!.]*/*") if _is_bot(each))
    return sorted(printable(f"{each.parent.name}/{each.name}") for each in found)


def _is_bot(file: Path) -> bool:
    return file.suffix.lower() in SUFFIXES and file.name[0] != "."


def _files_in(folder: Path) -> list[Path]:
    try:
        found = list(filter(_is_bot, folder.iterdir()))
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise SparklightError("E_MATCH_IO", f"cannot read the folder {folder}: {cause}") from None
    return sorted(found, key=lambda file: file.name)


def _as_name(text: str) -> str:
    """The same on every file system. In a match, # marks a missile."""
    return printable(unicodedata.normalize("NFC", text)).replace("#", "-")[:_MOST_NAME].strip() or "bot"
