"""Reads and writes `/view`."""

from typing import Any

from sparklight._core import Core
from sparklight.game.view.layouts import LONGEST_SIDE, VIEW
from sparklight.world.places import Place


def view_of(core: Core) -> tuple[int, int] | None:
    row = core.singles[VIEW.name].read(core)
    return row and tuple(row["view"])


class ViewPlace(Place):
    anchor = ""

    def read(self) -> Any:
        size = view_of(self.core)
        return size and list(size)

    def write(self, value: Any) -> None:
        single = self.core.singles[VIEW.name]
        single.commit([] if value is None else single.stage(self.core, {"view": value}))

    def remove(self) -> None:
        self.write(None)


def schema() -> dict[str, Any]:
    side = {"type": "integer", "minimum": 1, "maximum": LONGEST_SIDE}
    return {"type": ["array", "null"], "items": side, "minItems": 2, "maxItems": 2}
