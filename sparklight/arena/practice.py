"""Pilots written in Python. They see what a bot sees, but nothing confines them or counts their cycles."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import Any

from sparklight.arena import abi
from sparklight.arena._kernel import Pilot
from sparklight.errors import SparklightError
from sparklight.world.guard import coded_errors


@dataclass(frozen=True, kw_only=True)
class Command:
    ticks: int = 0
    thrust: Sequence[float] = (0, 0, 0)
    torque: Sequence[float] = (0, 0, 0)
    aim: Sequence[float] = (0, 0, 0)
    gun: bool = False
    beam: bool = False
    launch: bool = False
    ping: bool = False
    detonate: bool = False


@dataclass(frozen=True)
class Decision:
    """`cycles` is what the pilot chooses to be charged."""

    commands: Sequence[Command] = ()
    sleep: int = 0
    send: bool = False
    words: Sequence[int] = ()
    cycles: int = 0
    note: str = ""


def _command_row(command: Command) -> dict[str, Any]:
    actions = {abi.GUN: command.gun, abi.BEAM: command.beam, abi.LAUNCH: command.launch, abi.PING: command.ping}
    actions[abi.DETONATE] = command.detonate
    for name in ("thrust", "torque", "aim"):
        if len(getattr(command, name)) != 3:
            raise ValueError(f"a command's {name} must be three numbers")
    return vars(command) | {"actions": sum(bit for bit, is_on in actions.items() if is_on)}


def _packed(decision: Decision) -> bytes:
    if len(decision.commands) > abi.MOST_COMMANDS or len(decision.words) > abi.MESSAGE_WORDS:
        raise ValueError(f"a decision has at most {abi.MOST_COMMANDS} commands and {abi.MESSAGE_WORDS} words")
    commands = list(map(_command_row, decision.commands))
    return abi.DECISION.pack(vars(decision) | {"commands": commands, "command_count": len(commands)})


class PythonPilot(Pilot):
    def __init__(self, cls: type, setup: bytes, tell: Callable[[str], object] | None) -> None:
        [row] = abi.SETUP.rows(setup)
        row |= {"seed": row["seed"][0] | row["seed"][1] << 32, "rules": SimpleNamespace(**row["rules"])}
        self._name, self._tell = cls.__name__, tell
        with coded_errors():
            self._pilot = cls() if cls.__init__ is object.__init__ else cls(SimpleNamespace(**row))  # type: ignore[misc]

    def decide(self, view: bytes) -> tuple[int, bytes]:
        [row] = abi.VIEW.rows(view)
        for name in ("contact", "message"):
            row[f"{name}s"] = [SimpleNamespace(**each) for each in row[f"{name}s"][: row.pop(f"{name}_count")]]
        with coded_errors():
            answer = self._pilot.decide(SimpleNamespace(**row))
        try:
            commands = [answer] if isinstance(answer, Command) else answer or ()
            decision = answer if isinstance(answer, Decision) else Decision(commands)
            decision = replace(decision, cycles=min(max(int(decision.cycles), 0), 2**62))
            packed = _packed(decision)
        except Exception as error:
            wanted = "must return a Decision, a Command, a list of them or None"
            raise SparklightError("E_SCRIPT", f"{self._name}.decide {wanted}: {error}") from None
        if decision.note and self._tell:
            self._tell(str(decision.note))
        return decision.cycles, packed

    def save(self) -> bytes:
        """Nothing is pickled, since a snapshot may come from anyone."""
        with coded_errors():
            text = repr(self._pilot.save() if hasattr(self._pilot, "save") else vars(self._pilot))
        try:
            ast.literal_eval(text)
        except (ValueError, SyntaxError):
            advice = "keep only numbers, text, lists, tuples, sets and dicts, or give it `save()` and `load(saved)`"
            raise SparklightError("E_SCRIPT", f"a snapshot cannot hold a {self._name}; {advice}") from None
        return text.encode()

    def load(self, saved: bytes) -> None:
        values = ast.literal_eval(saved.decode())
        if hasattr(self._pilot, "load"):
            with coded_errors():
                self._pilot.load(values)
        else:
            self._pilot.__dict__ = values
