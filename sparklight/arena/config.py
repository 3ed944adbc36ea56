"""What a match is made from. Each class checks itself, whether it came from a file or from Python."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, NoReturn

from sparklight._state.problems import shown, unknown
from sparklight.arena.abi import MOST_ARGS
from sparklight.arena.ruleset import Ruleset
from sparklight.arena.tables import BUILT_INS, MOST_PLAYERS
from sparklight.errors import SparklightError

_MOST_MAGNITUDE, _MOST_NAME = 1e7, 60


def refuse(message: str) -> NoReturn:
    raise SparklightError("E_BAD_VALUE", message)


def _numbers(name: str, values: Any, least: int, most: int) -> tuple[float, ...]:
    if not isinstance(values, list | tuple) or not least <= len(values) <= most:
        refuse(f"{name} must be a list of {'' if least == most else 'up to '}{most} numbers, and not {shown(values)}")
    for each in values:
        if isinstance(each, bool) or not isinstance(each, int | float) or not abs(each) <= _MOST_MAGNITUDE:
            refuse(f"{name} must hold numbers within ±{_MOST_MAGNITUDE:,.0f}, and not {shown(each)}")
    return tuple(each + 0.0 for each in values)


@dataclass(frozen=True, kw_only=True)
class Start:
    """With no `position`, the seed gives one, and also a `facing` if there is none. Otherwise the nose is along +x."""

    position: Sequence[float] | None = None
    velocity: Sequence[float] = (0, 0, 0)
    facing: Sequence[float] | None = None
    spin: Sequence[float] = (0, 0, 0)

    def __post_init__(self) -> None:
        for name, value in list(vars(self).items()):
            if value is not None or name in ("velocity", "spin"):
                object.__setattr__(self, name, _numbers(f"start.{name}", value, 3, 3))
        if self.facing is not None and max(map(abs, self.facing)) < 1e-9:
            refuse("start.facing must be a direction, and not zero")


@dataclass(frozen=True, kw_only=True)
class Player:
    """It has exactly one of a `wasm` file, the name of a `builtin`, and a `python` class."""

    wasm: str | os.PathLike[str] | None = None
    builtin: str | None = None
    python: type | None = None
    args: Sequence[float] | Mapping[str, float] = ()
    name: str | None = None
    team: int | str | None = None
    start: Start = field(default_factory=Start)

    def __post_init__(self) -> None:
        given = [key for key in ("wasm", "builtin", "python") if getattr(self, key) is not None]
        if len(given) != 1:
            refuse(f"a player needs exactly one of wasm, builtin and python, and has {' and '.join(given) or 'none'}")
        if self.builtin is not None and (not isinstance(self.builtin, str) or self.builtin not in BUILT_INS):
            refuse(unknown("builtin", self.builtin, BUILT_INS))
        if not isinstance(self.wasm, str | os.PathLike | None):
            refuse(f"wasm must be a path, and not {shown(self.wasm)}")
        if not isinstance(self.python, type | None) or (self.python and not hasattr(self.python, "decide")):
            refuse("python must be a class with a `decide` method")
        if self.name is not None and not (isinstance(self.name, str) and 0 < len(self.name) <= _MOST_NAME):
            refuse(f"name must be text of 1 to {_MOST_NAME} characters, and not {shown(self.name)}")
        if "#" in (self.name or ""):
            refuse(f"name may not have a #, which marks a missile, unlike {shown(self.name)}")
        if isinstance(self.team, bool) or not isinstance(self.team, int | str | None):
            refuse(f"team must be a whole number or a name, and not {shown(self.team)}")
        if not isinstance(self.start, Start):
            refuse(f"start must be a Start, and not {shown(self.start)}")
        object.__setattr__(self, "args", self._all_args())

    def _all_args(self) -> tuple[float, ...]:
        defaults = BUILT_INS.get(self.builtin or "", {})
        if not isinstance(self.args, Mapping) or (self.args and not self.builtin):
            given = _numbers("args", self.args, 0, MOST_ARGS)
            return given + tuple(map(float, defaults.values()))[len(given) :]
        for key in self.args:
            if key not in defaults:
                refuse(unknown(f"argument of {self.builtin}", key, defaults))
        return _numbers("args", list({**defaults, **self.args}.values()), 0, MOST_ARGS)

    def _wanted_name(self) -> str:
        file = Path(self.wasm or "").stem.replace("#", "-")
        return (self.name or self.builtin or getattr(self.python, "__name__", file) or "bot")[: _MOST_NAME - 2]


@dataclass(frozen=True)
class MatchConfig:
    players: Sequence[Player]
    seed: int = 0
    ruleset: Ruleset = field(default_factory=Ruleset)

    def __post_init__(self) -> None:
        if not isinstance(self.players, list | tuple) or not all(isinstance(each, Player) for each in self.players):
            refuse(f"players must be a list of Player, and not {shown(self.players)}")
        if not 1 <= len(self.players) <= MOST_PLAYERS:
            refuse(f"a match needs from 1 to {MOST_PLAYERS} players, and this has {len(self.players)}")
        if type(self.seed) is not int or not 0 <= self.seed < 2**64:
            refuse(f"seed must be a whole number from 0 to 2^64 − 1, and not {shown(self.seed)}")
        if not isinstance(self.ruleset, Ruleset):
            refuse(f"ruleset must be a Ruleset, and not {shown(self.ruleset)}")
        named = [each.name for each in self.players if each.name]
        if twice := [name for name in named if named.count(name) > 1]:
            refuse(f"two players have the name {shown(twice[0])}")
        object.__setattr__(self, "players", tuple(self.players))

    @property
    def names(self) -> list[str]:
        """One for each player. A second `gunner` is `gunner-2`."""
        taken, names = {each.name for each in self.players}, []
        for player in self.players:
            choices = (player._wanted_name() + f"-{number}" * (number > 1) for number in count(1))
            names.append(player.name or next(each for each in choices if each not in taken))
            taken.add(names[-1])
        return names

    @property
    def teams(self) -> list[int]:
        """Each player's, numbered from 0 in order of appearance. A player with no `team` is alone in one."""
        keys = [index if each.team is None else str(each.team) for index, each in enumerate(self.players)]
        return [list(dict.fromkeys(keys)).index(key) for key in keys]
