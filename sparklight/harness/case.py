"""What a digest case is."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, Protocol

from sparklight._state.hashing import hash_bytes


class Hashed(Protocol):
    """A case's state after a frame. A `World` is one."""

    def hash(self) -> str: ...
    def region_hashes(self) -> dict[str, str]: ...


Observer = Callable[[Hashed], None]


class Regions(NamedTuple):
    """The state of a case that is not a world, or is more than one."""

    hashes: dict[str, str]

    def hash(self) -> str:
        """As in a world, an empty region adds nothing, so a new feature changes no pin."""
        empty = hex_hash(b"")
        return hex_hash("".join(each for each in self.hashes.values() if each != empty).encode())

    def region_hashes(self) -> dict[str, str]:
        return self.hashes


def hex_hash(data: bytes) -> str:
    return f"{hash_bytes(data, 0):016x}"


class Case(Protocol):
    """A run with a label. `needs` names the modules that it takes from outside the standard library."""

    @property
    def label(self) -> str: ...
    @property
    def needs(self) -> tuple[str, ...]: ...
    def play(self, observe: Observer, threads: int) -> None:
        """Runs from the start, and calls `observe` after each frame."""


@dataclass(frozen=True)
class EndlessCase:
    """`states(threads)` yields after each frame, for ever: a digest takes `frames` of them, and pins take more."""

    label: str
    states: Callable[[int], Iterator[Hashed]]
    frames: int
    needs: tuple[str, ...] = ()
    pinned: bool = True

    def play(self, observe: Observer, threads: int) -> None:
        for state in islice(self.states(threads), self.frames):
            observe(state)
