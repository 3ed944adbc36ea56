"""What the tools ask of a game. `World` implements all of it; another game implements what it can."""

from collections.abc import Mapping
from typing import Any, Protocol

from sparklight.errors import SparklightError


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
    "entity_names": "entity_names() -> list[str]",
    "events": "events() -> list[SimulationEvent]",
    "pending_events": "pending_events() -> list[SimulationEvent]",
    "reset": "reset()",
    "snapshot": "snapshot()",
    "restore": "restore(snapshot)",
    "dump": "dump()",
    "render": "render(width, height)",
}


def member(simulation: Simulation, name: str) -> Any:
    """The optional member `name`, or an error that says what the simulation's author has to add."""
    signature = OPTIONAL_MEMBERS[name]
    found = getattr(simulation, name, None)
    if found is None:
        raise SparklightError("E_SCENARIO_STEP", f"this needs `{signature}`, which {type(simulation).__name__} lacks")
    return found
