from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from sparklight._core import Core
from sparklight._state.problems import shown
from sparklight.errors import SparklightError
from sparklight.world._views import Entity

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from sparklight.world.built_in import Emitter


class ParticleMethods:
    _core: Core
    spawn: Callable[..., Entity]

    def burst(self, emitter: Emitter | Entity | str, position: Iterable[float], count: int, **fields: Any) -> Entity:
        """Throws out `count` particles like those of an Emitter, or of an entity's, with `fields` changed.

        They come from a new entity, which removes itself after the last.
        """
        from sparklight.world.built_in import Emitter

        with self._core:
            if isinstance(emitter, Emitter):
                given = dict(emitter._given_fields())  # type: ignore[attr-defined]
            else:
                given = self._core.built_in["Emitter"].read(self._core, self._emitting(emitter))
            given.pop("alive", None)
            copy = given | fields | {"burst": count, "rate": 0, "once": True}
            return self.spawn(None, {"Transform": {"position": position}, "Emitter": copy})

    def particles(self, entity: Entity | str) -> NDArray[np.float32]:
        """Where the particles of an entity's Emitter are: a row for each."""
        import numpy as np

        from sparklight.game.particles.painting import positions_of

        with self._core:
            packed = positions_of(self._core, self._emitting(entity))
        return np.frombuffer(packed, np.float32).reshape(-1, self._core.dimensions)

    def _emitting(self, entity: Entity | str) -> int:
        slot = self._core.slot(entity)
        if not self._core.built_in["Emitter"].has(slot):
            raise SparklightError("E_PATH_NOT_FOUND", f"{shown(self._core.label_at(slot))} has no Emitter")
        return slot
