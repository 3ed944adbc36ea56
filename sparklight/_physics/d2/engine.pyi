from typing import ClassVar, Self

from _typeshed import ReadableBuffer

from sparklight._state.store import Store

class Physics:
    """Adds its regions to the store: `physics` (one row, at its defaults), its components' tables, and its own."""

    dimensions: ClassVar[int]
    def __new__(cls, store: Store, threads: int = 1) -> Self: ...
    def settings_edited(self) -> None:
        """After a write to the `physics` row. Wakes everything if gravity or `sleep` changed."""
    def edited(self, slot: int, effects: int) -> None:
        """After an entity's rows were written, added or removed. Once for a whole edit is enough."""
    def edited_many(self, slots: ReadableBuffer, effects: int) -> None:
        """The same for a buffer of uint32 slots."""
    def joints_of(self, slot: int) -> list[int]:
        """The slots of the joints that hold this entity, in entity order. They must be removed before it."""
    def descendants_of(self, slot: int) -> list[int]:
        """The slots of all that ride on this entity, in entity order. They must be removed with it."""
    def descends_from(self, slot: int, ancestor: int) -> bool: ...
    def removing(self, slot: int) -> None:
        """Before an entity is destroyed. Ends its contacts and overlaps, with their events."""
    def repair(self) -> None:
        """Straight after `Store.thaw`."""
    def step(self, frame: int) -> list[int] | None:
        """One step, without the GIL. Returns the slots of joints that broke, for the caller to remove."""
    def check_state(self) -> str | None:
        """What is wrong with rows from outside that the field descriptions cannot catch. Call before `repair`."""
    def drop_caches(self, margin: float = 1.0) -> None:
        """Rebuilds all that is not state, with the fat boxes' margin scaled. Tests show that no result changes."""
    def use_lanes(self, path: str) -> None:
        """Keeps to the kernels of one of `simd.AVAILABLE`. No result changes."""
    def scramble_scratch(self) -> None:
        """Fills the solver's scratch memory with garbage, for the same purpose."""
    def manifold_between(self, slot_a: int, slot_b: int) -> list[tuple[dict[str, float], dict[str, float], float]]:
        """For tests: each point, normal and separation of two entities' first parts, in the first's frame."""
