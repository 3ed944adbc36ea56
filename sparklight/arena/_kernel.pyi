from collections.abc import Callable, Sequence
from typing import Any, Self

from typing_extensions import disjoint_base

@disjoint_base
class Bounds: ...

@disjoint_base
class Pilot: ...

@disjoint_base
class FastPilot(Pilot):
    wants_notes: bool
    def connect(
        self,
        call: int,
        set_fuel: int,
        get_fuel: int,
        memory_data: int,
        context: int,
        function: int,
        memory: int,
        io: int,
    ) -> None: ...

@disjoint_base
class Kernel:
    pilots: dict[int, Any]
    tape: list[list[bytes]] | None
    is_playing: bool
    def __new__(cls, rules: bytes, seed: int, hire: Callable[[int, int, int], Pilot]) -> Self: ...
    def add_player(
        self,
        team: int,
        flown_by: int,
        args: Sequence[float],
        position: Sequence[float],
        velocity: Sequence[float],
        rotation: Sequence[float],
        spin: Sequence[float],
    ) -> None: ...
    @property
    def frame(self) -> int: ...
    @property
    def tick(self) -> int: ...
    @property
    def is_over(self) -> bool: ...
    @property
    def has_events(self) -> bool: ...
    def hash(self) -> int: ...
    def seed_of(self, entity: int) -> int: ...
    def table(self, k: int) -> bytes: ...
    def check(self, tables: list[bytes]) -> None: ...
    def restore(self, tables: list[bytes]) -> None: ...
    def refuse_inside_step(self) -> None: ...
    def prepare(self) -> None: ...
    def step(self, frames: int, hashes: Any, stops_at_end: bool) -> int: ...
