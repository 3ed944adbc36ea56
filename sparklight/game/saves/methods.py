from typing import Any

from sparklight._core import Core
from sparklight._state.problems import Invalid
from sparklight.game.saves import slots
from sparklight.game.saves.layouts import SAVED_EVENT
from sparklight.jsonfile import pointer
from sparklight.world import _events, paths
from sparklight.world.arguments import checked


class SaveMethods:
    _core: Core

    def save(self, slot: str, value: Any) -> None:
        """Asks the host to store a JSON value once the step is final. None empties the slot."""
        core, slot = self._core, checked("slot", slots.to_slot, slot)
        with core:
            try:
                value = slots.checked({slot: value})[slot]
                if core.is_stepping:
                    slots.request(core, slot, value)
                    return
            except Invalid as bad:
                raise bad.error("/saves") from None
            path, fields = pointer("saves", slot), {"slot": slot, "value": value}
            core.edit("set", (path, value), paths.put, core, path, value)
            core.edit("emit", (SAVED_EVENT, None, fields), _events.emit, core, SAVED_EVENT, None, fields)

    def saved(self, slot: str, default: Any = None) -> Any:
        """A copy of what the slot holds, or `default` if it is empty."""
        with self._core:
            value = slots.read(self._core, checked("slot", slots.to_slot, slot))
        return default if value is None else value
