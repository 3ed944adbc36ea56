"""What the tools ask of a game. `World` implements all of it; another game implements what it can."""

import inspect
import json
from collections.abc import Callable, Mapping
from typing import Any, Protocol

from sparklight._state.hashing import hash_bytes
from sparklight.errors import SparklightError
from sparklight.world.plain import plain


class Simulation(Protocol):
    """Anything that goes forward in fixed steps. `OPTIONAL_MEMBERS` lists what else it may offer."""

    def step(self, frames: int = 1, hashes: Any = None) -> None:
        """Runs whole frames. `hashes`, if given, is a writable buffer of uint64 for the state hash after each."""


class SimulationEvent(Protocol):
    """One of the things that a simulation's `events()` returns. It must stay valid after later steps."""

    kind: str
    level: str
    code: str | None
    message: str | None
    fields: Mapping[str, Any]

    def involves(self, entity: str) -> bool:
        """Whether the entity with this name, or `"#id"`, is the event's target or one of its pair."""

    def as_dict(self) -> dict[str, Any]:
        """The event as JSON values."""


PUSHES = ("force", "torque", "impulse", "angular_impulse")

OPTIONAL_MEMBERS = {
    "frame": "frame: int",
    "hash": "hash() -> str",
    "bank_time": "bank_time(seconds) -> int",
    "set_action": "set_action(name, value)",
    "get": "get(path)",
    "set": "set(path, value)",
    "patch": "patch(path, merge_patch)",
    "remove": "remove(path)",
    "spawn": "spawn(name, components)",
    "instantiate": "instantiate(prefab, name, position, rotation, components)",
    "remove_instance": "remove_instance(name)",
    "load_scene": "load_scene(path, keep)",
    "set_column": "set_column(component, field, values)",
    "emit": "emit(kind, target, **fields)",
    "log": "log(message, level)",
    **{f"apply_{push}": f"apply_{push}(entity, ...)" for push in PUSHES},
    **{f"apply_{push}s": f"apply_{push}s(rows, ...)" for push in PUSHES},
    "entity_names": "entity_names() -> list[str]",
    "events": "events() -> list[SimulationEvent]",
    "pending_events": "pending_events() -> list[SimulationEvent]",
    "reset": "reset()",
    "snapshot": "snapshot()",
    "restore": "restore(snapshot)",
    "dump": "dump()",
    "load_dump": "load_dump(dump)",
    "ask": "ask(question, **arguments)",
    "render": "render(width, height)",
}


def member(simulation: Simulation, name: str) -> Any:
    """The optional member `name`, or an error that says what the simulation's author has to add."""
    signature = OPTIONAL_MEMBERS[name]
    found = getattr(simulation, name, None)
    if found is None:
        raise SparklightError("E_SCENARIO_STEP", f"this needs `{signature}`, which {_name(simulation)} lacks")
    return found


def unwrapped(simulation: Any) -> Simulation:
    """The game behind a tool's stand-ins, each of which has it as `__wrapped__`."""
    while "__wrapped__" in getattr(simulation, "__dict__", ()):
        simulation = simulation.__wrapped__
    return simulation  # type: ignore[no-any-return]


def _name(simulation: Simulation) -> str:
    return type(unwrapped(simulation)).__name__


def state_hash(simulation: Any) -> str:
    """16 hex digits, from `hash()` or else from `dump()`. Empty, if it has neither."""
    if hasattr(simulation, "hash"):
        value = simulation.hash()
        return f"{value & 2**64 - 1:016x}" if isinstance(value, int) else _digits_of(str(value).lower())
    if not hasattr(simulation, "dump"):
        return ""
    dump = simulation.dump()
    try:
        return _digits_of(json.dumps(dump, default=plain))
    except TypeError:  # A key is a tuple, say.
        return _digits_of(json.dumps(plain(dump)))


def _digits_of(text: str) -> str:
    return text if len(text) == 16 and not text.strip("0123456789abcdef") else f"{hash_bytes(text.encode()):016x}"


def stepper(simulation: Simulation) -> Callable[[int, Any], None]:
    """Its `step(frames, hashes)`. One that takes no buffer has it filled from `state_hash`."""
    step: Any = simulation.step
    if _takes_buffer(step):
        return step  # type: ignore[no-any-return]
    if not hasattr(simulation, "dump"):
        member(simulation, "hash")

    def step_and_hash(frames: int, hashes: Any) -> None:
        for index in range(frames):
            step(1)
            hashes[index] = int(state_hash(simulation), 16)

    return step_and_hash


def _takes_buffer(step: Callable[..., None]) -> bool:
    try:
        signature = inspect.signature(step)
    except ValueError:
        return True  # A compiled method may not say.
    try:
        *_, name = signature.bind(1, None).arguments
    except TypeError:
        if not signature.parameters:
            raise SparklightError("E_SCRIPT", "a simulation's `step` takes a count: `step(self, frames=1)`") from None
        return False
    # The `dt` of `step(frames, dt=1 / 60)` is no place for it.
    return name == "hashes" or not isinstance(signature.parameters[name].default, int | float)
