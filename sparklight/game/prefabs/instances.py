"""Puts a prefab's parts into a world, and finds and removes them again."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from sparklight._core import Core
from sparklight._state.layouts import MAX_ENTITIES
from sparklight._state.problems import Invalid, Problem, coded, hint, respellings, shown
from sparklight._state.values import to_text
from sparklight.errors import SparklightError
from sparklight.game.prefabs._roster import Roster
from sparklight.game.prefabs.contents import Inner, with_references
from sparklight.game.prefabs.layouts import INSTANCE
from sparklight.game.prefabs.library import Faulty, Library, checked_name
from sparklight.game.prefabs.parts import Origin, Part
from sparklight.world import _edits
from sparklight.world._columns import Column
from sparklight.world._views import Entity, find_entity
from sparklight.world.arguments import checked
from sparklight.world.layouts import LEVEL
from sparklight.world.levels import transaction
from sparklight.world.population import Population
from sparklight.world.scene import Scene

_CALL = Origin(None, "")


def instance_adder(population: Population, scene: Scene) -> Callable[[dict[str, Any], str | None, int], None]:
    """What adds a scene's entries that name prefabs, once it is known that all of them fit in a world."""
    library = Library(population.core, scene.assets)
    if (count := library.total(scene)) > MAX_ENTITIES:
        message = f"with its prefabs the scene has {count:,} entities, and a world holds at most {MAX_ENTITIES:,}"
        raise coded("E_LIMIT", [Problem("/entities", message, file=scene.file)])

    def add(entry: dict[str, Any], file: str | None, index: int) -> None:
        origin = Origin(file, f"/entities/{index}")
        try:
            _add_parts(population, _name_of(entry, origin), library.parts(entry, origin), origin)
        except Faulty as faulty:
            population.refuse(faulty.problems)

    return add


def instantiate(core: Core, entry: dict[str, Any]) -> Entity:
    try:
        name, parts = _name_of(entry, _CALL), _library_of(core).parts(entry, _CALL)
        root = _spawn_alone(core, name, parts[0]) if len(parts) == 1 and not parts[0].looks_inward else None
        if root is None:
            with transaction(core):
                population = Population(core, make=lambda core, name: _edits.spawn(core, name, ()))
                root = _add_parts(population, name, parts, _CALL)
                if problems := population.fill():
                    raise Faulty(problems)
    except Faulty as faulty:
        is_the_callers = all(problem.file is None for problem in faulty.problems)
        raise coded("E_BAD_VALUE" if is_the_callers else "E_SCENE_SCHEMA", faulty.problems) from None
    return find_entity(core, core.label_at(root))


def _name_of(entry: dict[str, Any], origin: Origin) -> str | None:
    try:
        return checked_name(entry.get("name"))
    except Invalid as bad:
        raise Faulty(origin.problems(bad)) from None


def _library_of(core: Core) -> Library:
    """That of the present level's assets folder."""
    level = core.singles[LEVEL.name]
    library: Library | None
    row, library = core.caches.get("prefabs", (None, None))
    if library is None or row != level.copy_rows(0):
        assets = Path(core.program.recipe.folder, level.read_key(core, 0, 0, "assets"))
        library = library if library is not None and library.assets == assets else Library(core, assets)
        core.caches["prefabs"] = level.copy_rows(0), library
    return library


def _spawn_alone(core: Core, name: str | None, part: Part) -> int | None:
    """One entity needs no copy of the state to fall back on. None leaves a mistake to the way that explains it."""
    try:
        slot = _edits.spawn(core, _name_in(name, part), part.components)
    except Invalid:
        return None
    if name is not None and part.suffix:
        _mark(core, slot, name)
    return slot


def _add_parts(population: Population, name: str | None, parts: list[Part], origin: Origin) -> int:
    """Returns the root's slot."""
    core, names = population.core, [_name_in(name, part) for part in parts]
    slots = [population.create(each, origin.locate) for each in names]
    labels = [each or core.label_at(slot) for each, slot in zip(names, slots, strict=True)]

    def outward(reference: Any) -> Any:
        return labels[reference.index] if type(reference) is Inner else reference

    for part, own_name, slot in zip(parts, names, slots, strict=True):
        if slot >= 0 and (len(parts) > 1 or own_name != name):
            _mark(core, slot, (name or labels[0]) + part.group)
        components = with_references(core, part.components, outward) if part.looks_inward else part.components
        population.give(slot, components, own_name, _blame_of(part))
    return slots[0]


def _name_in(name: str | None, part: Part) -> str | None:
    return None if name is None or part.suffix is None else name + part.suffix


def _blame_of(part: Part) -> Callable[[Problem], Problem]:
    return lambda problem: part.blamed(problem._replace(path=problem.path.removeprefix("/components")))


def _mark(core: Core, slot: int, instance: str) -> None:
    marks = core.built_in[INSTANCE]
    marks.commit(marks.stage(core, {"name": instance}, -1), slot)


def members(core: Core, who: str | Entity) -> list[Entity]:
    """Those of the instance with this name, or else of the innermost one that this entity is in."""
    marks, who = core.built_in[INSTANCE], checked("who", to_text, who) if isinstance(who, str) else who
    if (roster := core.caches.get(INSTANCE)) is None:
        roster = core.caches[INSTANCE] = Roster(core.store, marks.region)

    def of(*spellings: str) -> list[Entity]:
        found = {member for each in spellings for member in roster.within(each)}
        return [find_entity(core, f"#{entity}") for _, entity in sorted(found)]

    if isinstance(who, str) and (found := of(who, *respellings(who))):
        return found
    if isinstance(who, str) and core.find(who) < 0:
        nearest = hint(who, dict.fromkeys(Column(core, marks).values(marks.codec.cells["name"])))
        raise SparklightError("E_PATH_NOT_FOUND", f"there is no instance or entity {shown(who)}{nearest}")
    slot = core.slot(who)
    return of(marks.read(core, slot)["name"]) if marks.has(slot) else [find_entity(core, who)]


def remove_instance(core: Core, who: str | Entity) -> None:
    for entity in members(core, who):
        if entity.alive:  # Children and joints go with what holds them.
            _edits.destroy(core, core.slot(entity))
