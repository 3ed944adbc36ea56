"""A match, as a Simulation."""

import os
from array import array
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any

from sparklight._dmath.float_mode import DefaultFloatMode
from sparklight._state.hashing import hash_bytes
from sparklight._state.problems import shown
from sparklight._state.values import to_integer, to_number
from sparklight.arena import snapshots, starts, tables
from sparklight.arena._kernel import Kernel
from sparklight.arena.config import MatchConfig, refuse
from sparklight.arena.crews import OWN_PILOT, Crew, Hiring
from sparklight.arena.readings import Event, Json, Reading, Result
from sparklight.arena.ruleset import TICK_HZ
from sparklight.errors import SparklightError
from sparklight.seals import chain_digest
from sparklight.world.arguments import checked

_MOST_FRAMES, _TICK_NANOSECONDS = 10**12, 10**9 // TICK_HZ


class Match:
    """A frame is a tick. After the end, frames go on and nothing else changes.

    With `keep_decisions`, it can `save_replay`. `notes(tick, entity, text)` hears what pilots write for their authors.
    """

    dt = 1 / TICK_HZ

    def __init__(
        self,
        config: MatchConfig,
        *,
        keep_decisions: bool = False,
        notes: Callable[[int, str, str], object] | None = None,
    ) -> None:
        if not isinstance(config, MatchConfig):
            refuse(f"a Match is made from a MatchConfig, such as load_config gives, and not from {shown(config)}")
        self.config, self._names, self._crews = config, config.names, self._crews_of(config)
        self._hire, self._banked = Hiring(config, self._crews, notes and partial(self._tell, notes)), 0
        self._kernel = Kernel(tables.EXACT_RULES.pack(asdict(config.ruleset)), config.seed, self._hire)
        with DefaultFloatMode():
            poses = list(starts.poses(config))
        for player, team, crew, pose in zip(config.players, config.teams, self._crews, poses, strict=True):
            self._kernel.add_player(team, crew.flown_by, tuple(player.args), *pose)  # type: ignore[arg-type]
        self._kernel.tape = [] if keep_decisions else None
        self._first = self._tables()

    def _crews_of(self, config: MatchConfig) -> list[Crew]:
        return [Crew.of(player, config) for player in config.players]

    def _tell(self, notes: Callable[[int, str, str], object], entity: int, text: str) -> None:
        notes(self.tick, self._reading().names[entity], text)

    def __repr__(self) -> str:
        return f"<Match of {', '.join(self._names)} at tick {self.tick}>"

    # Playing

    @property
    def frame(self) -> int:
        return self._kernel.frame

    @property
    def tick(self) -> int:
        return self._kernel.tick

    @property
    def is_over(self) -> bool:
        return self._kernel.is_over

    def step(self, frames: int = 1, hashes: Any = None) -> None:
        if type(frames) is not int or not 0 <= frames <= _MOST_FRAMES:
            frames = checked("frames", to_integer, frames, 0, _MOST_FRAMES)
        self._kernel.step(frames, hashes, False)

    def play(self, ticks: int | None = None) -> str:
        """Runs to the end, or for at most so many ticks. Returns their chain digest."""
        most = self.config.ruleset.tick_cap
        most = most if ticks is None else min(most, checked("ticks", to_integer, ticks, 0, 2**64))
        hashes = array("Q", bytes(8 * most))
        return chain_digest(hashes[: self._kernel.step(most, hashes, True)])

    def bank_time(self, seconds: float) -> int:
        if not 0 <= checked("seconds", to_number, seconds) <= _MOST_FRAMES / TICK_HZ:
            refuse(f"seconds must be from 0 to {_MOST_FRAMES // TICK_HZ:,}, and not {shown(seconds)}")
        frames, self._banked = divmod(self._banked + round(seconds * 10**9), _TICK_NANOSECONDS)
        return frames

    def save_replay(self, path: str | os.PathLike[str]) -> None:
        """Of the match so far. It is played again as it is written, so its bots are known to repeat themselves."""
        from sparklight.arena.replays import save_replay

        save_replay(self, path)

    # Reading

    def _reading(self) -> Reading:
        return Reading(self._kernel, self._names)

    def _tables(self) -> list[bytes]:
        return [self._kernel.table(index) for index in range(len(tables.TABLES))]

    def hash(self) -> str:
        """It covers the hash of the frame before, and so the whole match up to now."""
        return f"{self._kernel.hash():016x}"

    def region_hashes(self) -> dict[str, str]:
        return {name: f"{hash_bytes(data):016x}" for name, data in zip(tables.TABLES, self._tables(), strict=True)}

    def result(self) -> Result:
        return self._reading().result()

    def manifest(self) -> Json:
        """The seed, the ruleset, and who played, with each module's SHA-256."""
        config, players = self.config, []
        for player, name, team, crew in zip(config.players, self._names, config.teams, self._crews, strict=True):
            own = {"args": list(player.args), "start": asdict(player.start)}
            players.append({"name": name, "team": team, **crew.described(player), **own})
        return {"seed": config.seed, "ruleset": asdict(config.ruleset), "players": players}

    def entities(self) -> dict[str, Json]:
        """The ships and missiles by name, the dead too."""
        return self._reading().entities()

    def state(self) -> Json:
        """The truth: `tick`, `entities`, and `rounds`, of which there may be thousands."""
        reading = self._reading()
        return {"tick": self.tick, "entities": reading.entities(), "rounds": reading.rounds()}

    def knowledge(self, entity: str) -> Json:
        """The `contacts` and `messages` that have reached a ship or missile. Its pilot is not told a `subject`."""
        return self._reading().knowledge(entity)

    def events(self) -> list[Event]:
        return self._reading().events() if self._kernel.has_events else []

    def entity_names(self) -> list[str]:
        return [name for name, row in self.entities().items() if row["alive"]]

    def dump(self) -> Json:
        rest = self._reading().dump()
        return {"seed": rest["seed"], "ruleset": asdict(self.config.ruleset), **rest}

    def get(self, path: str) -> Any:
        from sparklight.adapters import value_at

        return value_at(self.dump(), path)

    # Going back

    def snapshot(self) -> bytes:
        self._kernel.refuse_inside_step()
        memories = {entity: pilot.save() for entity, pilot in self._kernel.pilots.items()}
        return bytes(snapshots.Snapshot(self._tables(), self._banked, memories))

    def restore(self, snapshot: bytes) -> None:
        """Whole or not at all."""
        with snapshots.parsing():
            saved = snapshots.Snapshot.from_bytes(snapshot)
            self._kernel.check(saved.tables)
            pilots = self._pilots_of(saved)
        self._kernel.restore(saved.tables)
        self._kernel.pilots, self._banked = pilots, saved.banked_nanoseconds

    def reset(self) -> None:
        self._kernel.restore(self._first)
        self._kernel.pilots, self._banked = {}, 0

    def _pilots_of(self, saved: snapshots.Snapshot) -> dict[int, Any]:
        ours, theirs = (dict(zip(tables.TABLES, each, strict=True)) for each in (self._first, saved.tables))
        clocks = tables.CLOCK.rows(ours["clock"] + theirs["clock"])
        for key, word in (("rules_hash", "ruleset"), ("seed", "seed")):
            if clocks[0][key] != clocks[1][key]:
                raise SparklightError("E_SNAPSHOT_MISMATCH", f"the snapshot is of a match with another {word}")
        if [row["team"] for row in tables.PLAYER.rows(theirs["players"])] != self.config.teams:
            raise SparklightError("E_SNAPSHOT_MISMATCH", "the snapshot is of a match with other players or teams")
        pilots = {}
        for entity, row in enumerate(tables.ENTITY.rows(theirs["entities"])):
            is_thinking = row["alive"] and row["decisions"] and tables.FAULTS[row["fault"]] in (None, "rubbish")
            if is_thinking and self._crews[row["player"]].flown_by == OWN_PILOT:
                if entity not in saved.memories:
                    message = f"the snapshot lacks the memory of a pilot of {self._names[row['player']]}"
                    raise SparklightError("E_SNAPSHOT_MISMATCH", message)
                pilots[entity] = self._hire(entity, row["player"], self._kernel.seed_of(entity))
                pilots[entity].load(saved.memories[entity])
        return pilots
