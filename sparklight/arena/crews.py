"""Gives each ship and missile a pilot of its own."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sparklight.arena import abi
from sparklight.arena.config import MatchConfig, Player
from sparklight.arena.practice import PythonPilot
from sparklight.arena.tables import BUILT_INS

if TYPE_CHECKING:
    from sparklight.arena.wasm.verdicts import Bot

OWN_PILOT, ON_TAPE = -1, -2  # Beside the numbers of the built-ins.


class Crew:
    """One player's side of a match. With none of a built-in, a class and a bot, its decisions come from a replay."""

    def __init__(self, builtin: str | None = None, cls: type | None = None, bot: "Bot | None" = None) -> None:
        self.builtin, self.cls, self.bot = builtin, cls, bot

    @classmethod
    def of(cls, player: Player, config: MatchConfig) -> "Crew":
        if player.wasm is None:
            return cls(player.builtin, player.python)
        from sparklight.arena.wasm import load_bot

        return cls(bot=load_bot(player.wasm, config.ruleset.memory_pages))

    @property
    def flown_by(self) -> int:
        return list(BUILT_INS).index(self.builtin) if self.builtin else OWN_PILOT if self.cls or self.bot else ON_TAPE

    def described(self, player: Player) -> dict[str, Any]:
        if self.bot:
            return {"wasm": Path(player.wasm or "").name, "sha256": self.bot.sha256}
        return {"python": self.cls.__qualname__} if self.cls else {"builtin": self.builtin}


class Hiring:
    """The kernel holds this, and this does not hold the match, so a match's instances go as soon as it does."""

    def __init__(self, config: MatchConfig, crews: list[Crew], notes: Callable[[int, str], object] | None) -> None:
        self._config, self._crews, self._notes = config, crews, notes
        self._shared = {"abi_version": abi.VERSION, "players": len(crews), "rules": asdict(config.ruleset)}

    def __call__(self, entity: int, player: int, seed: int) -> Any:
        config, crew = self._config, self._crews[player]
        own = {"seed": [seed & 0xFFFFFFFF, seed >> 32], "player": player, "team": config.teams[player]}
        setup = abi.SETUP.pack(self._shared | own | {"args": config.players[player].args})
        tell = self._notes and partial(self._notes, entity)
        if crew.cls:
            return PythonPilot(crew.cls, setup, tell)
        from sparklight.arena.wasm.pilot import WasmPilot

        assert crew.bot
        return WasmPilot(crew.bot, config.ruleset, setup, tell)
