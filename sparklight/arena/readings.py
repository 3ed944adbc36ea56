"""The kernel's tables as plain data, with names in place of numbers."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sparklight._state.problems import unknown
from sparklight.arena import abi
from sparklight.arena._kernel import Kernel
from sparklight.arena.tables import EVENTS, FAULTS, KINDS, OUTCOMES, TABLES, TIERS
from sparklight.errors import SparklightError
from sparklight.words import counted

Json = dict[str, Any]
_FLAGS = {"friend": abi.FRIEND, "echo": abi.ECHO, "pinging": abi.PINGING}
_AMOUNTS = {"hit": "damage", "blast": "damage", "collision": "speed"}
_FAULT_WORDS = {
    "rubbish": "wrote a command that is no number, or too many; that part counts as zero",
    "trap": "trapped, and is halted",
    "cycles": "ran out of cycles, and is halted",
    "stack": "overflowed its stack, and is halted",
    "memory": f"gave an address from {abi.IO_EXPORT} that is outside its memory, and is halted",
}


@dataclass(frozen=True)
class Result:
    """`outcome` is `running`, `win` or `draw`. `winner` is a team's number, and `winners` are its players' names."""

    outcome: str
    winner: int | None
    winners: list[str]
    ticks: int
    players: list[Json]

    def __str__(self) -> str:
        verdict = {"win": f"Won by {' and '.join(self.winners)}", "draw": "Drawn", "running": "Undecided"}
        return f"{verdict[self.outcome]} after {counted(self.ticks, 'tick')}"


@dataclass(frozen=True)
class Event:
    frame: int
    kind: str
    target: str | None
    fields: Mapping[str, Any]
    level: str = "info"
    message: str | None = None
    code: str | None = None

    def involves(self, entity: str) -> bool:
        return entity in (self.target, self.fields.get("by"))

    def as_dict(self) -> Json:
        return vars(self) | {"fields": dict(self.fields)}


class Reading:
    """Of one moment. It must not outlive a step."""

    def __init__(self, kernel: Kernel, players: Sequence[str]) -> None:
        self._kernel, self._players = kernel, players

    def rows(self, table: str, only: int | None = None) -> list[Json]:
        row, data = TABLES[table][0], self._kernel.table(list(TABLES).index(table))
        return row.rows(data if only is None else data[only * row.size : (only + 1) * row.size])

    @cached_property
    def _entities(self) -> list[Json]:
        return self.rows("entities")

    @cached_property
    def names(self) -> list[str]:
        """The third missile of `boat` is `boat#3`."""
        launched, names = Counter[int](), list(self._players)
        for row in self._entities[len(names) :]:
            launched[row["player"]] += 1
            names.append(f"{self._players[row['player']]}#{launched[row['player']]}")
        return names

    def entities(self) -> dict[str, Json]:
        return {
            name: row | {"kind": KINDS[row["kind"]], "alive": bool(row["alive"]), "fault": FAULTS[row["fault"]]}
            for name, row in zip(self.names, self._entities, strict=True)
        }

    def rounds(self) -> list[Json]:
        return [row | {"shooter": self.names[row["shooter"]]} for row in self.rows("rounds")]

    def knowledge(self, name: str) -> Json:
        if name not in self.names:
            raise SparklightError("E_PATH_NOT_FOUND", unknown("entity", name, self.names))
        [row] = self.rows("knowledge", self.names.index(name))
        contacts = list(map(self._contact, row["contacts"][: row["contact_count"]], row["subjects"]))
        return {"contacts": contacts, "messages": row["messages"][: row["message_count"]]}

    def _contact(self, row: Json, subject: int) -> Json:
        tier, kind, flags = row["tier"], row["kind"], row.pop("flags")
        row |= {"tier": dict(enumerate(TIERS)).get(tier), "kind": dict(enumerate(KINDS)).get(kind)}
        unknowns = ["position", "velocity", "error"] * (tier < abi.FIX) + ["hull"] * (tier < abi.TRACK)
        row |= dict.fromkeys(unknowns) | {name: bool(flags & bit) for name, bit in _FLAGS.items()}
        return row | {"subject": self.names[subject]}

    def events(self) -> list[Event]:
        return list(map(self._event, self.rows("events")))

    def _event(self, row: Json) -> Event:
        frame, kind, target = self._kernel.frame, EVENTS[row["kind"]], self.names[row["subject"]]
        if kind == "ended":
            result = self.result()
            return Event(frame, kind, None, {"outcome": result.outcome, "winners": result.winners})
        if kind == "fault" and (fault := FAULTS[self._entities[row["subject"]]["fault"]]):
            return Event(frame, kind, target, {"fault": fault}, "error", f"{target} {_FAULT_WORDS[fault]}")
        fields: Json = {"by": self.names[row["other"]]} if row["other"] != row["subject"] else {}
        return Event(frame, kind, target, fields | ({_AMOUNTS[kind]: row["amount"]} if kind in _AMOUNTS else {}))

    def result(self) -> Result:
        [clock], entities, players = self.rows("clock"), self.entities(), list[Json]()
        for index, name in enumerate(self._players):
            ship, own = entities[name], {key: row for key, row in entities.items() if row["player"] == index}
            player = {"name": name} | {key: ship[key] for key in ("team", "alive", "hull", "rounds", "missiles")}
            player |= {"decisions": ship["decisions"], "cycles": ship["total_cycles"], "fault": ship["fault"]}
            faults = [f"{key} {_FAULT_WORDS[row['fault']]}" for key, row in own.items() if row["fault"]]
            players.append(player | {"faults": faults})
        winners = [each["name"] for each in players if each["team"] == clock["winner"]]
        return Result(OUTCOMES[clock["outcome"]], clock["winner"] if winners else None, winners, clock["tick"], players)

    def dump(self) -> Json:
        """Causes come before their effects, so that `diff` names the first."""
        [clock] = self.rows("clock")
        programs = [row | {"steps": row["steps"][: row["count"]]} for row in self.rows("programs")]
        return {
            "programs": dict(zip(self.names, programs, strict=True)),
            "entities": self.entities(),
            "rounds": self.rounds(),
            "signals": self.rows("signals"),
            "knowledge": {name: self.knowledge(name) for name in self.names},
            "players": self.rows("players"),
            "events": self.rows("events"),
            **clock,
            "outcome": OUTCOMES[clock["outcome"]],
        }
