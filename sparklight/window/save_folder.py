"""Keeps a game's save slots in the user's data folder, a file to each."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterable
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

from sparklight._state.hashing import hash_bytes
from sparklight.errors import SparklightError
from sparklight.game.saves.layouts import SAVED_EVENT
from sparklight.jsonfile import pointer, read_json
from sparklight.world import World
from sparklight.world._events import Event
from sparklight.writing import write_atomic

VERSION = 1


def data_folder() -> Path:
    """Where every game's folder of saves is."""
    if given := os.environ.get("SPARKLIGHT_SAVES"):
        return Path(given).absolute()
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 (Path.home raises for a user who has none)
    if sys.platform == "win32":
        return Path(os.environ.get("APPDATA") or home / "AppData" / "Roaming", "Sparklight")
    if sys.platform == "darwin":
        return home / "Library" / "Application Support" / "Sparklight"
    shared = Path(os.environ.get("XDG_DATA_HOME", ""))
    return (shared if shared.is_absolute() else home / ".local" / "share") / "sparklight"


def file_name(name: str) -> str:
    """One that every file system takes, and that differs for names which differ, if only in case."""
    readable = re.sub(r"[^a-z0-9]+", "-", name.lower())[:40].strip("-")
    return f"{readable or 'x'}-{hash_bytes(name.encode(errors='backslashreplace')):016x}"


class SaveFolder:
    """Nothing here raises for a bad file or disk: it calls `warn`, and the game goes on with its slots in memory."""

    def __init__(self, game: str, warn: Callable[[str], None]) -> None:
        self.folder, self._warn_once = data_folder() / file_name(game), cache(warn)
        self._written: dict[str, str] = {}  # Each slot's JSON, where its file is known to be sound.

    def load_into(self, world: World) -> None:
        """Before a world's first step. It is an edit like any other, so a recording has it."""
        newer = {event.fields.get("slot") for event in world.pending_events() if event.kind == SAVED_EVENT}
        self._written = {}
        try:
            files = sorted(each for each in self.folder.iterdir() if each.suffix == ".json")
        except (FileNotFoundError, NotADirectoryError):
            return
        except OSError as error:
            self._warn_once(f"the saves in {self.folder} cannot be read: {error.strerror}")
            return
        for file in files:
            try:
                slot, value = self._read(file)
                if slot not in newer:
                    world.set(pointer("saves", slot), value)
                self._written[slot] = _text_of(slot, value)
            except SparklightError as error:
                self._warn_once(f"the save {file} is left as it is, and not loaded: {error.message}")

    def store(self, events: Iterable[Event]) -> None:
        """After each step that finished, with its events."""
        for event in events:
            if event.kind == SAVED_EVENT and isinstance(slot := event.fields.get("slot"), str):
                try:
                    self._write(slot, event.fields.get("value"))
                except OSError as error:
                    self._warn_once(f"the game cannot be saved in {self.folder}: {error.strerror or error}")

    def _file(self, slot: str) -> Path:
        return self.folder / f"{file_name(slot)}.json"

    def _read(self, file: Path) -> tuple[str, Any]:
        content = read_json(file, "E_BAD_VALUE", "E_BAD_VALUE")
        if not (isinstance(content, dict) and isinstance(content.get("slot"), str) and "value" in content):
            raise SparklightError("E_BAD_VALUE", 'it is not an object with a "slot" and a "value"')
        if content.get("version") != VERSION:
            raise SparklightError("E_BAD_VALUE", f"this engine reads saves of version {VERSION}")
        if file != (own := self._file(content["slot"])):
            raise SparklightError("E_BAD_VALUE", f"its slot's file is called {own.name}")
        return content["slot"], content["value"]

    def _write(self, slot: str, value: Any) -> None:
        file, text = self._file(slot), _text_of(slot, value)
        if self._written.get(slot) == text:
            return
        if slot not in self._written and os.path.lexists(file):
            self._set_aside(file)
        if value is None:
            file.unlink(missing_ok=True)
        else:
            write_atomic(file, text.encode(), durable=True)
        self._written[slot] = text

    def _set_aside(self, file: Path) -> None:
        """The game never saw what this file holds, so it cannot have meant to replace it."""
        spare = next(each for number in count(1) if not os.path.lexists(each := file.with_suffix(f".kept-{number}")))
        file.rename(spare)
        self._warn_once(f"the save {file} was not loaded, so it is kept as {spare.name}")


def _text_of(slot: str, value: Any) -> str:
    return json.dumps({"version": VERSION, "slot": slot, "value": value}, ensure_ascii=False) + "\n"
