"""A world's history as JSON, and giving a simulation stored commands."""

from itertools import takewhile
from typing import Any, NamedTuple, Self

from sparklight._state.values import to_integer, to_list, to_text
from sparklight.errors import SparklightError
from sparklight.storage.states import State
from sparklight.world import World
from sparklight.world.commands import COMMANDS, Driver, NoDefault
from sparklight.world.guard import coded_errors
from sparklight.world.history import FAILED_STEP, Command, Start, as_command

RESTORE = "restore"  # In a replay: the frame and serial number of the place gone back to, or two nulls.
_NEVER_STORED = ("step", "advance", "press", "snapshot", "camera")
_OWN_ARGUMENTS = {FAILED_STEP: 1, RESTORE: 2}


class History(NamedTuple):
    """The commands that lead to a state, from `origin`, or else from the game's start."""

    origin: State | None
    commands: list[Command]

    @classmethod
    def of(cls, world: World) -> Self:
        core = world._core
        core.refuse_inside_step("save_snapshot")
        core.settle()
        origin = core.journal.origin
        return cls(None if isinstance(origin, Start) else State(origin), list(map(as_command, core.journal.entries())))


def checked_commands(stored: Any, first: int, last: int) -> list[Command]:
    """Raises Invalid or ValueError unless they are commands, in order, within these frames."""
    for command in to_list(stored):
        first, name = to_integer(command[0], first, last), to_text(command[1])
        if len(command) - 2 not in _argument_counts(name) or type(command[0]) is not int:
            raise ValueError(f'"{name}" with {len(command) - 2} arguments is no command')
    return list(stored)


def _argument_counts(name: str) -> range:
    if name in _OWN_ARGUMENTS:
        return range(_OWN_ARGUMENTS[name], _OWN_ARGUMENTS[name] + 1)
    if name in _NEVER_STORED or name not in COMMANDS:
        return range(0)
    arguments = COMMANDS[name].arguments
    optional = takewhile(lambda each: each.default is NoDefault.OMITTED, reversed(arguments))
    return range(len(arguments) - len(list(optional)), len(arguments) + 1)


def give(driver: Driver, name: str, arguments: list[Any], may_be_mended: bool = False) -> None:
    if name != FAILED_STEP:
        COMMANDS[name].handler(driver, *arguments)
        return
    try:
        with coded_errors():
            driver.step(1)
    except SparklightError:
        return
    if not may_be_mended:
        raise SparklightError("E_SNAPSHOT_MISMATCH", f"a step ran to its end that had failed with: {arguments[0]}")
