"""Names the entities of a map. Tiled lets names repeat, and a world does not."""

import re

from sparklight.game.tiles.tiled.layers import Layer
from sparklight.game.tiles.tiled.objects import Object


class Names:
    """The first to want a name has it: tile layers, then objects, then other layers. The rest get `name#id`."""

    def __init__(self, layers: list[Layer], objects: list[Object]) -> None:
        self.given: dict[Layer | Object, str] = {}
        self.taken: set[str] = set()
        self.by_id = {each.node.integer("id", 0): each for each in objects}
        self.by_id.pop(0, None)
        whole, *rest = layers
        by_age = sorted(objects, key=lambda each: each.node.integer("id", 0))
        claimants: list[Layer | Object] = [*(each for each in rest if each.kind == "tiles"), *by_age, *rest, whole]
        wanted = {each: "Map" if each is whole else each.node.text("name", "") for each in claimants}
        for each, name in wanted.items():
            if name and name not in self.taken and not re.fullmatch("#[0-9]+", name):
                self._give(each, name)
        for each, name in wanted.items():
            if each not in self.given and (name or isinstance(each, Layer)):
                self._number(each, name or "layer")

    def _give(self, bearer: Layer | Object, name: str) -> None:
        self.given[bearer] = name
        self.taken.add(name)

    def _number(self, bearer: Layer | Object, stem: str) -> None:
        number = bearer.node.integer("id", 0) or len(self.taken)
        while f"{stem}#{number}" in self.taken:
            number += len(self.taken)
        self._give(bearer, f"{stem}#{number}")

    def needed(self, bearer: Object) -> str:
        """An object without a name gets one once something refers to it."""
        if bearer not in self.given:
            self._number(bearer, "object")
        return self.given[bearer]

    def of_id(self, number: int) -> str | None:
        return self.needed(self.by_id[number]) if number in self.by_id else None
