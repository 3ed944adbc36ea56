from typing import Any

from sparklight._core import Core
from sparklight.world._views import Entity

class Lookups:
    def _look_into(self, core: Core) -> None: ...
    def get(self, path: str) -> Any:
        """A copy of the JSON value at a path, with defaults filled in."""
    def entity(self, name: str | Entity) -> Entity:
        """The living entity with this name, or `"#id"`."""
