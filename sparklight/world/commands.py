"""The one table of commands that drive a simulation from outside: name, typed arguments and handler.

A scenario's steps and their JSON Schema are generated from it, and the journal and replays hold its commands.
Whoever reads a command from outside checks it against its `Argument`s and fills in the defaults.
"""

import enum
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from sparklight.errors import SparklightError
from sparklight.words import suggest
from sparklight.world import players
from sparklight.world.simulation import PUSHES, Simulation, member

PATH_PATTERN = "^/"
SCENE_ARGUMENTS = {"load_scene": "path", "instantiate": "prefab"}  # Files, from the first scene's folder.


class NoDefault(enum.Enum):
    REQUIRED = enum.auto()
    OMITTED = enum.auto()  # left out of the handler's call unless given


@dataclass(frozen=True)
class Argument:
    name: str
    type: Any  # an annotation of JSON values
    description: str
    default: Any = NoDefault.REQUIRED
    minimum: int | None = None
    maximum: int | None = None
    pattern: str | None = None


@dataclass(frozen=True)
class Command:
    name: str
    description: str
    arguments: tuple[Argument, ...]
    handler: Callable[..., None]  # takes a Driver, then the arguments by keyword


class Driver:
    """A simulation and what commands remember about it. A tool overrides `step` and `reset` to watch the run."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self.snapshots: dict[str, Any] = {}

    def member(self, name: str) -> Any:
        return member(self.simulation, name)

    def step(self, frames: int) -> None:
        self.simulation.step(frames)

    def reset(self) -> None:
        self.member("reset")()


COMMANDS: dict[str, Command] = {}

_Handler = TypeVar("_Handler", bound=Callable[..., None])


def _command(name: str, description: str, *arguments: Argument) -> Callable[[_Handler], _Handler]:
    def add(handler: _Handler) -> _Handler:
        COMMANDS[name] = Command(name, description, arguments, handler)
        return handler

    return add


_ACTION = Argument("action", str, "The action's name.")
_PLAYER = Argument("player", int, "Whose action; 0 unless given.", NoDefault.OMITTED, 0, players.LAST_PLAYER)
_PATH = Argument("path", str, "A JSON Pointer into the world.", pattern=PATH_PATTERN)
_SNAPSHOT_NAME = Argument("name", str, "The snapshot's name.")


@_command("step", "Runs whole frames.", Argument("frames", int, "How many frames.", minimum=0))
def _step(driver: Driver, frames: int) -> None:
    driver.step(frames)


@_command(
    "advance",
    "Runs the whole frames that fit in a time, and carries the rest over.",
    Argument("seconds", float, "Simulated seconds.", minimum=0),
)
def _advance(driver: Driver, seconds: float) -> None:
    driver.step(driver.member("bank_time")(seconds))


@_command("input", "Holds an action at a value.", _ACTION, Argument("value", float, "The value it keeps."), _PLAYER)
def _input(driver: Driver, action: str, value: float, player: int = 0) -> None:
    players.action_setter(driver.simulation)(players.action_of(action, player) if player else action, value)


@_command("release", "Sets an action to 0.", _ACTION, _PLAYER)
def _release(driver: Driver, action: str, player: int = 0) -> None:
    _input(driver, action, 0.0, player)


@_command(
    "press",
    "Holds an action for some frames, then sets it to 0.",
    _ACTION,
    Argument("frames", int, "How many frames it is held for.", default=1, minimum=1),
    Argument("value", float, "The value that it is held at.", default=1.0),
    _PLAYER,
)
def _press(driver: Driver, action: str, frames: int, value: float, player: int = 0) -> None:
    _input(driver, action, value, player)
    driver.step(frames)
    _release(driver, action, player)


@_command("rearm", "Makes an action that is held count as pressed again in the next frame.", _ACTION, _PLAYER)
def _rearm(driver: Driver, action: str, player: int = 0) -> None:
    players.rearm(driver.simulation, players.action_of(action, player))


@_command("set", "Replaces the value at a path.", _PATH, Argument("value", Any, "The new value."))
def _set(driver: Driver, path: str, value: Any) -> None:
    driver.member("set")(path, value)


@_command("patch", "Merges into the value at a path.", _PATH, Argument("value", Any, "A JSON merge patch."))
def _patch(driver: Driver, path: str, value: Any) -> None:
    driver.member("patch")(path, value)


@_command("remove", "Removes the entity, component or resource at a path.", _PATH)
def _remove(driver: Driver, path: str) -> None:
    driver.member("remove")(path)


@_command(
    "spawn",
    "Creates an entity.",
    Argument("name", str | None, "The entity's name, if it is to have one.", default=None),
    Argument("components", dict[str, Any], "Its components, as in a scene."),
)
def _spawn(driver: Driver, name: str | None, components: dict[str, Any]) -> None:
    driver.member("spawn")(name, components)


@_command(
    "instantiate",
    "Places a prefab's entities.",
    Argument("prefab", str, "A scene file, from the first scene's folder."),
    Argument("name", str | None, "The instance's name, if it is to have one.", default=None),
    Argument("position", list[float] | None, "Where the prefab's origin goes.", default=None),
    Argument("rotation", float | list[float] | None, "An angle in 2D, and a quaternion in 3D.", default=None),
    Argument("components", dict[str, Any] | None, "A merge patch of its root or its inner entities.", default=None),
)
def _instantiate(driver: Driver, prefab: str, name: str | None, position: Any, rotation: Any, components: Any) -> None:
    driver.member("instantiate")(prefab, name, position, rotation, components)


@_command(
    "remove_instance",
    "Removes every entity of a prefab's instance.",
    Argument("name", str, "The instance's name, or one of its entities."),
)
def _remove_instance(driver: Driver, name: str) -> None:
    driver.member("remove_instance")(name)


@_command(
    "camera",
    "Changes the camera's given fields, and keeps the others.",
    Argument("position", list[float], "The image's centre in 2D; the eye in 3D.", default=NoDefault.OMITTED),
    Argument("zoom", float, "Pixels per unit, in 2D.", default=NoDefault.OMITTED),
    Argument("target", list[float], "The point looked at, in 3D.", default=NoDefault.OMITTED),
    Argument("up", list[float], "The image's upward direction, in 3D.", default=NoDefault.OMITTED),
    Argument("fov_y", float, "The vertical field of view, in 3D.", default=NoDefault.OMITTED),
)
def _camera(driver: Driver, **fields: Any) -> None:
    _patch(driver, "/camera", fields)


@_command(
    "load_scene",
    "Changes level.",
    Argument("path", str, "A scene file, from the first scene's folder."),
    Argument("keep", list[str], "The entities that stay.", default=NoDefault.OMITTED),
)
def _load_scene(driver: Driver, path: str, keep: Sequence[str] = ()) -> None:
    driver.member("load_scene")(path, keep)


@_command(
    "set_column",
    "Writes one field of every entity that has a component.",
    Argument("component", str, "The component's name."),
    Argument("field", str, "The field's name."),
    Argument("values", list[Any], "A value for each entity, in entity order."),
    Argument("entities", list[str | int], "The names or ids of those to write, if not all.", default=NoDefault.OMITTED),
)
def _set_column(driver: Driver, component: str, field: str, values: list[Any], entities: Any = None) -> None:
    driver.member("set_column")(component, field, values, *([] if entities is None else [entities]))


@_command(
    "emit",
    "Adds an event of the game's own.",
    Argument("kind", str, "The event's kind."),
    Argument("target", str | None, "The entity that it is about.", default=None),
    Argument("fields", dict[str, Any], "Its fields.", default=NoDefault.OMITTED),
)
def _emit(driver: Driver, kind: str, target: str | None, fields: dict[str, Any] | None = None) -> None:
    driver.member("emit")(kind, target, **fields or {})


@_command(
    "log",
    "Adds a `log` event.",
    Argument("message", str, "Its text."),
    Argument("level", Literal["debug", "info", "warn", "error"], "Its level.", default="info"),
)
def _log(driver: Driver, message: str, level: str) -> None:
    driver.member("log")(message, level)


def _add_push(name: str, description: str, *arguments: Argument) -> None:
    def push(driver: Driver, *values: Any, **named: Any) -> None:
        driver.member(name)(*values, *(named[each.name] for each in arguments[len(values) :]))

    _command(name, description, *arguments)(push)


for _push in PUSHES:
    _words, _has_point = _push.replace("_", " "), _push in ("force", "impulse")
    _add_push(
        f"apply_{_push}",
        f"Applies one {_words} to a body.",
        Argument("entity", str, "The body's entity."),
        Argument("value", Any, f"The {_words}."),
        *[Argument("point", Any, "Where; by default, at its centre of mass.", default=None)] * _has_point,
    )
    _add_push(
        f"apply_{_push}s",
        f"Applies one {_words} to each body.",
        Argument("values", Any, "A row for each, in entity order, or one for all."),
        *[Argument("points", Any, "Where; by default, at their centres of mass.", default=None)] * _has_point,
    )


@_command("reset", "Goes back to the world as it was loaded.")
def _reset(driver: Driver) -> None:
    driver.reset()


@_command("snapshot", "Keeps the world's state in memory, under a name.", _SNAPSHOT_NAME)
def _snapshot(driver: Driver, name: str) -> None:
    driver.snapshots[name] = driver.member("snapshot")()


@_command("restore", "Goes back to a snapshot.", _SNAPSHOT_NAME)
def _restore(driver: Driver, name: str) -> None:
    if name not in driver.snapshots:
        message = f'no snapshot called "{name}" has been taken{suggest(name, driver.snapshots)}'
        raise SparklightError("E_SCENARIO_STEP", message)
    driver.member("restore")(driver.snapshots[name])
