import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from sparklight._core import Core
from sparklight.world._views import Entity
from sparklight.world.arguments import path_text
from sparklight.world.history import named
from sparklight.world.loading import relative


class PrefabMethods:
    _core: Core

    def instantiate(
        self,
        prefab: str | os.PathLike[str],
        name: str | None = None,
        position: Iterable[float] | None = None,
        rotation: float | Iterable[float] | None = None,
        components: Mapping[Any, Any] | Sequence[Any] | None = None,
    ) -> Entity:
        """Places a prefab's entities, whole or not at all, and returns its root. The file is from the first scene's
        folder, and `components` is a merge patch."""
        core, file = self._core, path_text(prefab)
        entry = {"prefab": file, "name": name, "position": position, "rotation": rotation, "components": components}
        with core:
            if core.is_stepping:
                return _instances().instantiate(core, entry)  # type: ignore[no-any-return]
            movable = relative(Path(file), core.program.recipe.folder) if Path(file).is_absolute() else file
            recorded = (movable, name, position, rotation, named(components))
            return core.edit("instantiate", recorded, _instances().instantiate, core, entry)  # type: ignore[no-any-return]

    def instance(self, who: str | Entity) -> list[Entity]:
        """The living entities of the instance that has this name, or this entity, in entity order."""
        with self._core:
            return _instances().members(self._core, who)  # type: ignore[no-any-return]

    def remove_instance(self, who: str | Entity) -> None:
        """Removes all that `instance` gives."""
        with self._core:
            self._core.edit("remove_instance", (who,), _instances().remove_instance, self._core, who)


@cache
def _instances() -> Any:
    return import_module("sparklight.game.prefabs.instances")
