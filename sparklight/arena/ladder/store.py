"""A ladder's folder: a copy of each module, and a record and a replay of each match.

A match's files are named by a digest of all that decides it, and each is written whole. So there is no journal to tear
and no lock to leave behind, and a match that would go otherwise has other files.
"""

import hashlib
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from sparklight.arena import abi
from sparklight.arena.ladder.entrants import Entrant
from sparklight.arena.readings import Json
from sparklight.arena.ruleset import Ruleset
from sparklight.build import SIM_VERSION
from sparklight.errors import SparklightError
from sparklight.reading import read_bytes
from sparklight.writing import coded_write_errors, write_or_refuse

MATCHES, MODULES = "matches", "modules"
_DIGITS = 20
_OWN_FILE = re.compile(rf"\w[\w-]*-[0-9a-f]{{{_DIGITS}}}\.(json|replay|wasm|wat)|\.[0-9a-f]{{16}}\.tmp", re.ASCII)


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _digest_of_value(value: Any) -> str:
    return digest_of(json.dumps(value, sort_keys=True).encode())


@lru_cache(maxsize=1)
def _digest_of_rules(ruleset: Ruleset) -> str:
    return _digest_of_value(asdict(ruleset))


def _slug(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower())[:16].strip("-") or "bot"


def write(file: Path, data: bytes) -> None:
    write_or_refuse(file, data, "E_MATCH_IO")


def with_module(entrant: Entrant, home: Path, data: bytes) -> Entrant:
    """The copy plays, so a bot may be rebuilt meanwhile, and its replays can still be proven later."""
    assert entrant.file
    sha256 = digest_of(data)
    module = home / MODULES / f"{_slug(entrant.name)}-{sha256[:_DIGITS]}{entrant.file.suffix.lower()}"
    if _read(module) != data:
        write(module, data)
    return entrant._replace(module=module, sha256=sha256)


def _read(file: Path) -> bytes | None:
    with suppress(OSError, SparklightError):
        if file.is_file():  # For a missing one, `read_bytes` searches the whole folder for a name to suggest.
            return read_bytes(file, "E_MATCH_IO")
    return None


def _digest_of_file(file: Path) -> str | None:
    return None if (data := _read(file)) is None else digest_of(data)


class Bout(NamedTuple):
    """One match of a ladder, and its files."""

    sides: tuple[Entrant, Entrant]
    seed: int
    ruleset: Ruleset
    key: str
    folder: Path

    @classmethod
    def of(cls, sides: tuple[Entrant, Entrant], seed: int, ruleset: Ruleset, home: Path) -> "Bout":
        players = [(each.name, each.builtin, each.sha256) for each in sides]  # The replay holds the names.
        key = _digest_of_value([SIM_VERSION, abi.VERSION, _digest_of_rules(ruleset), seed, players])
        return cls(sides, seed, ruleset, key, home / MATCHES)

    @property
    def replay(self) -> Path:
        first, second = (_slug(each.name) for each in self.sides)
        return self.folder / f"{first}-v-{second}-{self.key[:_DIGITS]}.replay"

    @property
    def record(self) -> Path:
        return self.replay.with_suffix(".json")

    def described(self) -> Json:
        return {"players": [each.name for each in self.sides], "seed": self.seed}

    def save(self, result: Json, has_replay: bool) -> None:
        content = {"key": self.key, "result": result, "replay": _digest_of_file(self.replay) if has_replay else None}
        write(self.record, json.dumps(content | {"seal": _digest_of_value(content)}).encode() + b"\n")

    def load(self) -> Json | None:
        """Its result, if the record is whole and its own. That names the `replay` only if it is whole too."""
        with suppress(ValueError, TypeError, LookupError, RecursionError):
            content = dict(json.loads(_read(self.record) or b""))
            if content.pop("seal") == _digest_of_value(content) and content["key"] == self.key:
                has_replay = content["replay"] and content["replay"] == _digest_of_file(self.replay)
                return {**content["result"], "replay": f"{MATCHES}/{self.replay.name}" if has_replay else None}
        return None


def prune(home: Path, kept: Iterable[Path]) -> int:
    """Deletes the files that other ladders left here, and says how many. It goes by the form of their names."""
    found = {file for part in (MATCHES, MODULES) for file in (home / part).glob("*") if _OWN_FILE.fullmatch(file.name)}
    unwanted = found.difference(kept)
    for file in unwanted:
        with coded_write_errors(file, "E_MATCH_IO"):
            file.unlink(missing_ok=True)
    return len(unwanted)
