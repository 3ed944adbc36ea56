"""A world as a driver wants to see it."""

from collections.abc import Collection
from typing import Any

from sparklight.scenario.operators import name_test
from sparklight.world import World
from sparklight.world._views import Entity, living_entities
from sparklight.world.entity_places import components_of
from sparklight.world.layouts import LEVEL


def controls(world: World) -> dict[str, Any]:
    core = world._core
    given = {"scene": world.get("/scene"), "dimensions": core.dimensions}
    return given | {"input": core.singles[LEVEL.name].read(core)["input"], "questions": list(core.program.answers)}


def scene(world: World, name: str | None, components: Collection[str] | None, limit: int | None) -> dict[str, Any]:
    matches = name_test("*" if name is None else name)
    matching = [each for each in living_entities(world._core) if matches(each.name or "")]
    shown = {entity: components_of(world._core, world._core.slot(entity)) for entity in matching[:limit]}
    lit = world.query("Light") if world._core.dimensions == 3 else ()
    return {
        "camera": world.get("/camera"),
        "entity_count": len(matching),
        "entities": [
            {"id": entity.id, "name": entity.name, "components": _only(components, own)}
            for entity, own in shown.items()
        ],
        "lights": [
            {"entity": _label(entity), "light": world.get(f"/entities/#{entity.id}/Light")} for entity, _ in lit
        ],
        "ui": _nodes(world, world.get("/ui") or [], "/ui"),
        "contacts": [
            {"a": _label(entity), "b": _label(each.other), "point": list(each.point), "normal": list(-each.normal)}
            for entity, own in shown.items()
            for each in (world.contacts(entity) if "Collider" in own else ())
            if each.other not in shown or entity.id < each.other.id
        ],
        "resources": world.get("/resources"),
    }


def _only(names: Collection[str] | None, components: dict[str, Any]) -> dict[str, Any]:
    return components if names is None else {name: each for name, each in components.items() if name in names}


def _label(entity: Entity) -> str:
    return entity.name or f"#{entity.id}"


def _nodes(world: World, nodes: list[dict[str, Any]], path: str) -> list[dict[str, Any]]:
    """Each with its `rect`, which is where to click."""
    for index, node in enumerate(nodes):
        node["rect"] = world.get(f"{path}/{index}/rect")
        _nodes(world, node.get("children") or [], f"{path}/{index}/children")
    return nodes
