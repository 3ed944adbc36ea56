"""A match in the engine's one replay format. Its `setup` holds the manifest and every decision."""

import base64
import hashlib
import os
from collections.abc import Sequence
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import Any

from sparklight._dmath.float_mode import DefaultFloatMode
from sparklight._state.values import to_dict, to_text
from sparklight.arena import abi, tapes
from sparklight.arena.config import MatchConfig, Player, Start, refuse
from sparklight.arena.crews import Crew
from sparklight.arena.match import Match
from sparklight.arena.readings import Json
from sparklight.arena.ruleset import Ruleset
from sparklight.errors import SparklightError
from sparklight.reading import read_bytes
from sparklight.storage.container import REPLAY
from sparklight.storage.game import Game
from sparklight.storage.recording import Settings, recording_whole
from sparklight.words import printable
from sparklight.world.arguments import absolute

KIND = "arena"
HASH_EVERY, KEYFRAME_EVERY = 100, 20_000
_PILOT_KEYS = ("builtin", "python", "wasm", "sha256")
# The keys that a player may have of those, and its pilot in words.
_PILOTS: dict[tuple[str, ...], str] = {
    ("builtin",): "the built-in {builtin}",
    ("python",): "the Python class {python}",
    ("wasm", "sha256"): "the module {wasm} (SHA-256 {sha256})",
}


class Playback(Match):
    """It takes its decisions from a replay. Built-ins, and the bots that it is given, run too, and must agree.

    In its `config`, `idle` stands for every other pilot. `manifest()` says who played.
    """

    def __init__(self, config: MatchConfig, manifest: Json, tape: tapes.Tape, crews: list[Crew]) -> None:
        self._manifest, self._crews = manifest, crews
        super().__init__(config)
        self._kernel.tape, self._kernel.is_playing = tape, True

    def _crews_of(self, config: MatchConfig) -> list[Crew]:
        return self._crews

    def manifest(self) -> Json:
        return {**self._manifest}

    def summary(self) -> Json:
        """For `sparklight replay`. A player is `proven` if its pilot ran again, and made each decision so far."""
        result, rules, defaults = asdict(self.result()), asdict(self.config.ruleset), asdict(Ruleset())
        changed = ", ".join(f"{key}={value}" for key, value in rules.items() if value != defaults[key])
        account = [str(self.result()), f"seed {self.config.seed}, {f'with {changed}' if changed else 'default rules'}"]
        for index, (player, recorded) in enumerate(zip(result["players"], self._manifest["players"], strict=True)):
            pilot, crew = {key: recorded[key] for key in _PILOT_KEYS if key in recorded}, self._crews[index]
            player |= pilot | {"proven": bool(crew.builtin or crew.bot)}
            proof = "made these decisions" if player["proven"] else "was not run; its decisions are taken as recorded"
            place = "" if self.config.players[index].start == Start() else ", from a start of its own"
            account.append(f"{player['name']}{place}: {_PILOTS[tuple(pilot)].format(**pilot)} {proof}")
        return {"result": result, "manifest": self.manifest(), "account": list(map(printable, account))}


def save_replay(match: Match, path: str | os.PathLike[str]) -> None:
    file, manifest, tape = absolute(path), match.manifest(), match._kernel.tape
    if tape is None:
        refuse("to save a replay, make the Match with keep_decisions=True")
    counts = [row["decisions"] for row in match.entities().values()]
    tape = [programs[:count] for programs, count in zip(tape, counts, strict=False)]
    if sum(len(each) for programs in tape for each in programs) > tapes.MOST_BYTES - 1024:
        raise SparklightError("E_LIMIT", "a replay holds at most 256 MiB of decisions, before they are compressed")
    setup = manifest | {"abi": abi.VERSION, "decisions": base64.b64encode(tapes.packed(tape)).decode()}
    again = Playback(match.config, manifest, tape, [Crew(each.builtin, None, each.bot) for each in match._crews])
    game = Game(file.parent, match.config.seed, kind=KIND, setup=setup)
    settings = Settings(file.stem, HASH_EVERY, KEYFRAME_EVERY)
    with DefaultFloatMode(), recording_whole(again, file, game, settings, True) as recording:
        recording.simulation.step(match.frame)
        if again.hash() != match.hash():
            raise SparklightError("E_SNAPSHOT_MISMATCH", "the match's decisions do not lead to its state")


def from_setup(setup: Any, modules: Sequence[Path]) -> Playback:
    """What the table of kinds calls."""
    with REPLAY.parsing(Path("the replay")):
        try:
            config, tape = _config_of(setup), _tape_of(setup["decisions"])
        except SparklightError as error:
            raise ValueError(error.message) from None
    digests = [each.get("sha256", "") for each in setup["players"]]
    if all("builtin" in each for each in setup["players"]):  # So one folder serves for all of a ladder's matches.
        modules = [each for each in modules if not each.is_dir()]
    files = _files_by_digest(modules, digests)
    crews = [
        Crew.of(Player(wasm=files[digest]), config) if digest in files else Crew(recorded.get("builtin"))
        for recorded, digest in zip(setup["players"], digests, strict=True)
    ]
    return Playback(config, {key: setup[key] for key in ("seed", "ruleset", "players")}, tape, crews)


def _config_of(setup: Any) -> MatchConfig:
    if setup["abi"] != abi.VERSION:
        raise ValueError(f"its bots have version {setup['abi']} of the ABI")
    players = list(map(_player_of, setup["players"]))
    return MatchConfig(players, setup["seed"], Ruleset().changed(to_dict(setup["ruleset"])))


def _player_of(recorded: Any) -> Player:
    """A built-in that also named a module would pass for that module, proven."""
    pilot = {key: to_text(recorded[key]) for key in _PILOT_KEYS if key in recorded}
    if tuple(pilot) not in _PILOTS:
        raise ValueError("a player has no pilot, or several")
    own = {"name": to_text(recorded["name"]), "team": recorded["team"], "args": recorded["args"]}
    return Player(builtin=pilot.get("builtin", "idle"), start=Start(**recorded["start"]), **own)


@lru_cache(maxsize=2)  # Each seek makes a new match.
def _tape_of(text: str) -> tapes.Tape:
    return tapes.unpacked(base64.b64decode(text))


def _files_by_digest(modules: Sequence[Path], digests: list[str]) -> dict[str, Path]:
    """Each path must hold at least one of the match's modules, so that none is thought proven by mistake."""
    found: dict[str, Path] = {}
    for path in modules:
        files = sorted(each for each in path.glob("*.[wW][aA]*") if each.is_file()) if path.is_dir() else [path]
        own = {hashlib.sha256(read_bytes(file, "E_MATCH_IO")).hexdigest(): file for file in files}
        if not own.keys() & digests:
            played = ", ".join(sorted({each[:16] for each in digests if each})) or "none"
            refuse(f"{path} holds no module of this match; the SHA-256 of those that played begin: {played}")
        found |= own
    return found
