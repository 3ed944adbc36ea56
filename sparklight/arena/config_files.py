"""Match configs in TOML, the built-in ones, and changes to one from the command line."""

import json
import os
import re
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from sparklight._dmath.float_mode import DefaultFloatMode
from sparklight._state.problems import shown, unknown
from sparklight.arena.config import MatchConfig, Player, Start, refuse
from sparklight.arena.ruleset import Ruleset, unknown_rule
from sparklight.errors import SparklightError
from sparklight.files import resolve
from sparklight.jsonfile import decode
from sparklight.reading import read_bytes
from sparklight.words import printable, suggest
from sparklight.world.arguments import absolute

FIXTURES = ("drift", "tumble", "duel", "salvo", "recon")
MOST_BYTES = 1 << 20


def load_config(path: str | os.PathLike[str]) -> MatchConfig:
    """A `python` player's file is imported."""
    file = absolute(path)
    data = read_bytes(file, "E_MATCH_IO", MOST_BYTES)
    with _naming(f"{file}", "E_MATCH_SCHEMA"), DefaultFloatMode():
        try:
            content = tomllib.loads(text := decode(data))
        except json.JSONDecodeError as error:
            refuse(f"line {error.lineno}: {error.msg}")
        except (ValueError, RecursionError) as error:
            refuse(f"it is not TOML: {error}{_line_named(error, text)}")
        return _config(content, file.parent)


def _line_named(error: Exception, text: str) -> str:
    """With its unseen characters escaped, since one of those is often the cause."""
    found = re.search(r"at line ([0-9]+)", str(error))
    return ": " + printable(text.split("\n")[int(found[1]) - 1].rstrip("\r")[:120]) if found else ""


def fixture(name: str) -> MatchConfig:
    if name not in FIXTURES:
        refuse(unknown("fixture", name, FIXTURES))
    return load_config(Path(__file__).with_name("fixtures") / f"{name}.toml")


def with_settings(config: MatchConfig, settings: Iterable[str]) -> MatchConfig:
    """Each is written as `ruleset.key=value`."""
    for setting in settings:
        key, equals, text = (part.strip() for part in setting.partition("="))
        if not equals:
            refuse(f"--set is written as ruleset.key=value, and not {shown(setting)}")
        if key == "seed":
            refuse('unknown key "seed"; use --seed')
        if not key.startswith("ruleset."):
            raise unknown_rule(key)
        config = replace(config, ruleset=config.ruleset.changed({key.removeprefix("ruleset."): _number(text)}))
    return config


def _number(text: str) -> float | str:
    try:
        return int(text) if text.isdecimal() else float(text)
    except ValueError:
        return text


@contextmanager
def _naming(place: str, code: str = "E_BAD_VALUE") -> Iterator[None]:
    try:
        yield
    except SparklightError as error:
        if error.code != "E_BAD_VALUE":
            raise
        raise SparklightError(code, f"{place}: {error.message}", error.path) from None


def _table(name: str, value: Any, keys: Iterable[str] | None = None) -> dict[str, Any]:
    if not isinstance(value, dict):
        refuse(f"{name} must be a table, and not {shown(value)}")
    for key in value:
        if keys is not None and key not in keys:
            refuse(unknown("key", key, keys))
    return value


def _config(content: dict[str, Any], folder: Path) -> MatchConfig:
    if isinstance(version := content.get("version", 1), bool) or version != 1:
        refuse(f"this engine reads configs of version 1, not {shown(version)}")
    _table("a config", content, ("version", "seed", "ruleset", "player"))
    if not isinstance(tables := content.get("player", []), list):
        refuse("each player is a [[player]] table, in double brackets")
    players = []
    for number, table in enumerate(tables, 1):
        with _naming(f"player {number}"):
            players.append(_player(table, folder))
    ruleset = Ruleset().changed(_table("ruleset", content.get("ruleset", {})))
    return MatchConfig(players, content.get("seed", 0), ruleset)


def _player(table: Any, folder: Path) -> Player:
    given = dict(_table("it", table, [each.name for each in fields(Player)]))
    start = given.get("start", {})
    start = {"position": start} if isinstance(start, list) else start
    given["start"] = Start(**_table("start", start, [each.name for each in fields(Start)]))
    if isinstance(given.get("wasm"), str):
        given["wasm"] = resolve(folder, given["wasm"])
    if "python" in given and not given.keys() & {"wasm", "builtin"}:
        given["python"] = _class_named(given["python"], folder)
    return Player(**given)


def _class_named(text: Any, folder: Path) -> Any:
    from sparklight.storage import factories
    from sparklight.world.guard import coded_errors

    if not isinstance(text, str) or not text.rpartition(":")[0].endswith(".py"):
        refuse(f'python is written as "bot.py:Pilot", and not {shown(text)}')
    file, name = factories.split(folder, text)
    read_bytes(file, "E_MATCH_IO")
    with coded_errors():
        members = vars(factories.module_of(file))
    if name not in members:
        refuse(f"{file} has no class {shown(name)}{suggest(name, members)}")
    return members[name]
