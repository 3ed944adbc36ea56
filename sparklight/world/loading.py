"""Puts a scene's settings, resources and entities into a core, and lists every value that does not fit."""

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from sparklight._core import Core
from sparklight._dmath.float_mode import DefaultFloatMode
from sparklight._state.layouts import CLOCK
from sparklight._state.problems import Invalid, Problem, coded, unknown
from sparklight._state.values import to_dict
from sparklight.game import features
from sparklight.game.feature import named
from sparklight.jsonfile import collector_paused, pointer
from sparklight.world import resources, settings
from sparklight.world.dimensions import CAMERA_REGION, SETTING_KEYS
from sparklight.world.layouts import BACKDROP, BANKED_TIME, LEVEL
from sparklight.world.population import Blame, Population
from sparklight.world.scene import ENTITY_KEYS, Scene

_ENTITY_KEYS = frozenset(ENTITY_KEYS)


@contextmanager
def conditions() -> Iterator[None]:
    """Surrounds a load."""
    with collector_paused(), DefaultFloatMode():
        yield


def write_single(core: Core, name: str, values: Any) -> None:
    component = core.singles[name]
    component.commit(component.stage(core, values))


def relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # It is on another drive.
        return path.as_posix()


def first_state(core: Core, scene: Scene, label: str | None, seed: int) -> Core:
    """Fills a new core."""
    with core:
        write_single(core, CLOCK.name, {"seed": seed})
        write_single(core, BANKED_TIME.name, {})
        load(core, scene, label)
    return core


def load(core: Core, scene: Scene, label: str | None, stand_ins: Collection[str] = ()) -> None:
    """If it raises, the core is half loaded. `stand_ins` names entities that take the place of the scene's."""
    problems, values = list(scene.problems), scene.values

    @contextmanager
    def checking(*parts: str) -> Iterator[None]:
        try:
            yield
        except Invalid as bad:
            problems.extend(map(scene.locate, bad.under(*parts)))

    with checking():
        settings.write(core, {key: value for key, value in values.items() if key in SETTING_KEYS})
    with checking("camera"):
        write_single(core, CAMERA_REGION, values["camera"])
    with checking():
        write_single(core, BACKDROP.name, {key: value for key, value in values.items() if key in BACKDROP.fields})
    with checking():
        own, *inherited = (
            relative(each, core.program.recipe.folder) for each in (scene.assets, *scene.inherited_assets)
        )
        level = {"scene": label, "assets": own, "inherited_assets": inherited, "input": values["input"]}
        write_single(core, LEVEL.name, level)

    population = Population(core, stand_ins)
    _add_entities(population, scene)
    with checking("resources"):  # After the entities have names, since a typed resource may refer to one.
        missing = {name: dict[str, Any]() for name in core.program.resources if not resources.exists(core, name)}
        staged = resources.stage(core, missing | values["resources"])
        resources.commit(core, {name: each for name, each in staged.items() if not resources.exists(core, name)})
    of_entities = population.fill()
    for name, key in features.KEYS.items():
        if name in values or core.has_rows(key.regions):
            place = named(key.place)(core, (name,))
            with checking(*place.anchor.split("/")[1:]):
                place.load(values.get(name))
    if problems or of_entities:
        raise coded("E_SCENE_SCHEMA", problems + of_entities)


def _add_entities(population: Population, scene: Scene) -> None:
    add_instance = None
    for file, entries in scene.entities:
        index, blame = -1, partial(_blame_entry, file)
        while (index := index + 1 + population.add_run(entries, index + 1, _ENTITY_KEYS, blame)) < len(entries):
            try:
                entry = to_dict(entries[index])
            except Invalid as bad:
                population.refuse([blame(index, problem) for problem in bad.problems])
                continue
            if "prefab" in entry:
                add_instance = add_instance or named("prefabs.instances:instance_adder")(population, scene)
                add_instance(entry, file, index)
            else:
                _add_entity(population, entry, partial(blame, index))


def _add_entity(population: Population, entry: dict[str, Any], blame: Blame) -> None:
    name = entry.get("name")
    if not _ENTITY_KEYS.issuperset(entry):
        population.refuse(list(map(blame, unknown_keys(population.core, entry, ENTITY_KEYS))), name)
    population.give(population.create(name, blame), entry.get("components", ()), name, blame)


def _blame_entry(file: str | None, index: int, problem: Problem) -> Problem:
    return problem._replace(file=file, path=f"/entities/{index}{problem.path}")


def unknown_keys(core: Core, entry: Mapping[str, Any], known: tuple[str, ...]) -> list[Problem]:
    advice = dict.fromkeys(core.components, '; components go inside "components"')
    advice |= dict.fromkeys(("position", "rotation"), '; without a "prefab", it goes in the Transform')
    return [
        Problem(pointer(key), unknown("key", key, known) + advice.get(key, "")) for key in entry if key not in known
    ]
