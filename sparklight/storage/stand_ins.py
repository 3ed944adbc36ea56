"""Gives a simulation that is no World what a World's journal gives: a listener hears of each command and step."""

import json
from array import array
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Protocol

from sparklight.storage.container import to_json
from sparklight.storage.histories import History
from sparklight.storage.states import State
from sparklight.world.commands import COMMANDS, NoDefault
from sparklight.world.history import FAILED_STEP, Command
from sparklight.world.players import action_of
from sparklight.world.simulation import OPTIONAL_MEMBERS, Simulation, member, stepper

_COMMAND_OF = {name: name for name in OPTIONAL_MEMBERS if name in COMMANDS} | {"set_action": "input"}


class Listener(Protocol):
    frame: int
    heard: list[tuple[Any, ...]]

    def stepped(self, digest: int, /) -> None: ...
    def place(self) -> Any: ...
    def jumped(self, place: Any) -> None: ...


class StandIn:
    def __init__(self, simulation: Simulation, listener: Listener) -> None:
        self.__wrapped__, self.listener, self._step = simulation, listener, stepper(simulation)

    def __getattr__(self, name: str) -> Any:
        found = getattr(self.__wrapped__, name)
        if name in ("snapshot", "restore"):
            return getattr(self, f"_{name}")
        return partial(self._command, _COMMAND_OF[name], found) if name in _COMMAND_OF else found

    def _command(self, command: str, method: Callable[..., Any], /, *values: Any, **named: Any) -> Any:
        rest = COMMANDS[command].arguments[len(values) :]
        keywords = {"fields": named} if command == "emit" else named
        defaults: Any = ([] if isinstance(each.default, NoDefault) else each.default for each in rest)
        given: list[Any] = [
            *values,
            *(keywords.get(each.name, default) for each, default in zip(rest, defaults, strict=True)),
        ]
        if command == "input":  # As in a World's journal, the name says whose it is.
            given = [action_of(given[0], given[2] or 0), given[1]]
        copies = json.loads(to_json(given))
        result = method(*values, **named)
        self.listener.heard.append((self.listener.frame, command, *copies))
        return result

    def _snapshot(self) -> Any:
        return member(self.__wrapped__, "snapshot")(), self.listener.place()

    def _restore(self, kept: Any) -> None:
        member(self.__wrapped__, "restore")(kept[0])
        self.listener.jumped(kept[1])

    def step(self, frames: int = 1, hashes: Any = None) -> None:
        one = array("Q", [0])
        for index in range(frames):
            try:
                self._step(1, one)
            except Exception as error:
                self.listener.heard.append((self.listener.frame, FAILED_STEP, str(error)))
                raise
            self.listener.stepped(one[0])
            if hashes is not None:
                hashes[index] = one[0]


def listeners_of(simulation: Any) -> Iterator[Listener]:
    while "__wrapped__" in getattr(simulation, "__dict__", ()):
        if isinstance(simulation, StandIn):
            yield simulation.listener
        simulation = simulation.__wrapped__


class Diary:
    """Keeps the recipe of a snapshot file. Its frames count from its origin."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation, self.frame = simulation, 0
        self._origin: State | None = None
        self._commands: list[Command] = []
        self.heard: list[tuple[Any, ...]] = []

    def history(self) -> History:
        for _, name, *values in self.heard:
            if name == "reset":
                self._origin, self.frame, self._commands = None, 0, []
            else:
                self._commands.append([self.frame, name, *values])
        self.heard.clear()
        return History(self._origin, self._commands)

    def stepped(self, digest: int) -> None:
        if self.heard:
            self.history()
        self.frame += 1

    def place(self) -> tuple[History, int, int]:
        return self.history(), len(self._commands), self.frame

    def jumped(self, place: tuple[History, int, int] | None) -> None:
        self.heard.clear()
        (self._origin, commands), count, self.frame = place or (History(State.of(self._simulation), []), 0, 0)
        self._commands = commands[:count]
