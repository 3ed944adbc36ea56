"""Reads and writes `/saves`. An edit here changes what the game reads, and asks no host to store it."""

from typing import Any

from sparklight._state.problems import hint, shown
from sparklight._state.values import to_dict, to_json
from sparklight.game.saves import slots
from sparklight.world.places import Place, not_found


class SavesPlace(Place):
    def read(self) -> Any:
        return to_json(slots.held(self.core))

    def write(self, value: Any) -> None:
        slots.replace(self.core, _given(value))

    def load(self, value: Any) -> None:
        slots.replace(self.core, _given(value) | slots.held(self.core))

    def remove(self) -> None:
        self.write(None)

    def child(self, key: str) -> Place:
        return SlotPlace(self.core, (*self.parts, key))


class SlotPlace(Place):
    anchor = "/saves"

    def peek(self) -> Any:
        held, slot = slots.held(self.core), self.parts[1]
        if slot not in held:
            not_found(self.parts, f"nothing is saved in the slot {shown(slot)}{hint(slot, held)}")
        return held[slot]

    def read(self) -> Any:
        return to_json(self.peek())

    def write(self, value: Any) -> None:
        slots.replace(self.core, slots.held(self.core) | slots.checked({self.parts[1]: value}))

    def remove(self) -> None:
        self.peek()
        self.write(None)


def _given(value: Any) -> dict[str, Any]:
    return {} if value is None else slots.checked(to_dict(value))


def schema() -> dict[str, Any]:
    names = {"minLength": 1, "maxLength": slots.LONGEST_NAME}
    return {"type": ["object", "null"], "propertyNames": names, "maxProperties": slots.MAX_SLOTS}
