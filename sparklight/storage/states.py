"""A simulation's state, in a form that can be stored and compared without the simulation."""

import base64
import json
from functools import cached_property
from typing import Any

from sparklight._state import packing
from sparklight.errors import SparklightError
from sparklight.storage.container import to_json
from sparklight.world import World, snapshots
from sparklight.world.guard import coded_errors
from sparklight.world.plain import plain
from sparklight.world.simulation import Simulation, member, unwrapped
from sparklight.world.snapshots import Snapshot


class State:
    """A World's is its snapshot's bytes. Another's is JSON: its `dump()`, and its `snapshot()` if that is bytes."""

    def __init__(self, data: bytes | Snapshot) -> None:
        self._data = data

    @classmethod
    def of(cls, simulation: Simulation) -> "State":
        if isinstance(simulation := unwrapped(simulation), World):
            return cls(simulation.snapshot())
        with coded_errors():
            dump, snapshot = (getattr(simulation, name, lambda: None)() for name in ("dump", "snapshot"))
        exact = base64.b64encode(snapshot).decode() if isinstance(snapshot, bytes) else None
        return cls(to_json({"dump": plain(dump), "snapshot": exact}))

    @classmethod
    def of_dump(cls, dump: Any) -> "State":
        return cls(to_json({"dump": dump, "snapshot": None}))

    def __bytes__(self) -> bytes:
        return bytes(self._data)

    @property
    def size(self) -> int:
        """About how many bytes it holds."""
        return self._data._size() if isinstance(self._data, Snapshot) else len(self._data)

    @property
    def is_of_a_world(self) -> bool:
        return isinstance(self._data, Snapshot) or not self._data.startswith(b"{")

    @cached_property
    def regions(self) -> packing.Unpacked:
        return packing.unpack(bytes(self))

    @cached_property
    def _parts(self) -> dict[str, Any]:
        parts: dict[str, Any] = json.loads(bytes(self))
        return parts

    @property
    def dump(self) -> Any:
        return self._parts["dump"]

    @property
    def is_exact(self) -> bool:
        return self.is_of_a_world or self._parts["snapshot"] is not None

    def pour_into(self, simulation: Simulation) -> None:
        simulation = unwrapped(simulation)
        if self.is_of_a_world != isinstance(simulation, World):
            raise SparklightError("E_SNAPSHOT_MISMATCH", f"the state is not that of a {type(simulation).__name__}")
        if isinstance(simulation, World):
            snapshots.restore(simulation._core, Snapshot.from_bytes(bytes(self)), is_same_game=True)
        elif self.is_exact:
            member(simulation, "restore")(base64.b64decode(self._parts["snapshot"]))
        else:
            name = type(simulation).__name__
            raise SparklightError("E_SCENARIO_STEP", f"this needs `snapshot() -> bytes`, which {name} lacks")
