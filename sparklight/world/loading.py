"""Puts a scene's settings, resources and entities into a core, and lists every value that does not fit."""

import gc
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sparklight._core import Core
from sparklight._dmath.float_mode import DefaultFloatMode
from sparklight._state.layouts import CLOCK
from sparklight._state.problems import Invalid, Problem, coded, unknown
from sparklight._state.values import to_dict
from sparklight.game import features
from sparklight.game.feature import named
from sparklight.world import parents, resources, settings
from sparklight.world._edits import commit, create, stage
from sparklight.world.dimensions import CAMERA_REGION, SETTING_KEYS
from sparklight.world.layouts import BACKDROP, BANKED_TIME, LEVEL
from sparklight.world.scene import ENTITY_KEYS, Scene

_ENTITY_KEYS = frozenset(ENTITY_KEYS)
_Entry = tuple[int, int, int, Any]  # The number of its file's list, its index there, its slot and its components.


@contextmanager
def conditions() -> Iterator[None]:
    """Surrounds a load. A scene's many small objects form no cycles, yet would keep the collector busy."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        with DefaultFloatMode():
            yield
    finally:
        if was_collecting:
            gc.enable()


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

    entities = _Entities(core, stand_ins)
    entities.create(scene)
    with checking("resources"):  # After the entities have names, since a typed resource may refer to one.
        missing = {name: dict[str, Any]() for name in core.program.resources if not resources.exists(core, name)}
        staged = resources.stage(core, missing | values["resources"])
        resources.commit(core, {name: each for name, each in staged.items() if not resources.exists(core, name)})
    entities.fill()
    for name, key in features.KEYS.items():
        if name in values or core.has_rows(key.regions):
            place = named(key.place)(core, (name,))
            with checking(*place.anchor.split("/")[1:]):
                place.load(values.get(name))
    if problems or entities.problems:
        raise coded("E_SCENE_SCHEMA", problems + entities.sorted_problems())


class _Entities:
    """Every entity exists before any gets its components, so references may point forward.

    Children come after their parents, and joints last.
    """

    def __init__(self, core: Core, stand_ins: Collection[str]) -> None:
        self.core, self.stand_ins = core, set(stand_ins)
        self.lists: list[tuple[str | None, Any, list[int | None]]] = []  # Slot −1 is checked, but not made.
        self.problems: list[tuple[int, int, Problem]] = []
        self.refused: set[int] = set()

    def create(self, scene: Scene) -> None:
        for file, entries in scene.entities:
            slots: list[int | None] = []
            self.lists.append((file, entries, slots))
            for index, entry in enumerate(entries):
                try:
                    slots.append(self._create(to_dict(entry), index))
                except Invalid as bad:
                    self._note(len(self.lists) - 1, index, bad)
                    slots.append(None)

    def _create(self, entry: dict[str, Any], index: int) -> int:
        if not _ENTITY_KEYS.issuperset(entry):
            for key in (key for key in entry if key not in _ENTITY_KEYS):
                advice = '; components go inside "components"' if key in self.core.components else ""
                self._note(len(self.lists) - 1, index, Invalid(unknown("key", key, ENTITY_KEYS) + advice, key))
        name = entry.get("name")
        if self.stand_ins and isinstance(name, str) and name in self.stand_ins:
            self.stand_ins.remove(name)
            return -1
        try:
            return create(self.core, name)
        except Invalid as bad:
            self._note(len(self.lists) - 1, index, bad, "name")
            return -1

    def fill(self) -> None:
        core, cars, joints, joint_name = self.core, [], [], self.core.joint.name
        children: list[tuple[_Entry, int]] = []
        has_parents = core.components[core.parent.name] is core.parent  # A script may shadow it.
        parent_keys = (core.parent.name, core.program.built_in[core.parent.name].cls)
        for number, (_, entries, slots) in enumerate(self.lists):
            for index, slot in enumerate(slots):
                if slot is None:
                    continue
                components = to_dict(entries[index]).get("components", ())
                if _names(components, joint_name):
                    joints.append((number, index, slot, components))
                elif has_parents and (parent := parents.named_in(core, components, parent_keys)) is not None:
                    children.append(((number, index, slot, components), parent))
                elif core.dimensions == 3 and _names(components, "Vehicle"):
                    cars.append((number, index, slot, components))
                else:
                    self._fill(number, index, slot, components)
        for car in cars:
            self._fill(*car)
        self._fill_children(children)
        for slot in (car[2] for car in cars if children and car[2] >= 0):
            core.physics.edited(slot, 0)  # Its wheels' entities may be among the children.
        for joint in joints:
            self._fill(*joint)

    def _fill_children(self, children: list[tuple[_Entry, int]]) -> None:
        made = {entry[2]: entry for entry, _ in children if entry[2] >= 0}
        order, cycles = parents.parents_first({entry[2]: parent for entry, parent in children if entry[2] >= 0})
        for cycle in cycles:
            number, index = made[cycle[0]][:2]
            self._note(number, index, parents.cycle_of(self.core, cycle), "components")
            self.refused.update(cycle)
        for entry in (*map(made.__getitem__, order), *(entry for entry, _ in children if entry[2] < 0)):
            self._fill(*entry)

    def _fill(self, number: int, index: int, slot: int, components: Any) -> None:
        try:
            staged = stage(self.core, slot, components, False, self.refused)
        except Invalid as bad:
            self._note(number, index, bad, "components")
            self.refused.add(slot)
            return
        if self.refused and (self.core.joint in staged or self.core.parent in staged):
            self.refused.add(slot)  # Physics must not meet a loose end.
        elif slot >= 0:
            commit(self.core, slot, staged)

    def _note(self, number: int, index: int, bad: Invalid, *parts: str) -> None:
        file, entries, _ = self.lists[number]
        name = entries[index].get("name") if isinstance(entries[index], dict) else None
        suffix = f' (in "{name}")' if isinstance(name, str) and name.isprintable() and parts != ("name",) else ""
        for problem in bad.under("entities", index, *parts):
            self.problems.append((number, index, problem._replace(file=file, message=problem.message + suffix)))

    def sorted_problems(self) -> list[Problem]:
        return [problem for _, _, problem in sorted(self.problems, key=lambda each: each[:2])]


def _names(components: Any, name: str) -> bool:
    """Whether a dict has this component, or a list of component objects, which a scene built in Python may have."""
    if type(components) is dict:
        return name in components
    return isinstance(components, list | tuple) and any(each.__class__.__name__ == name for each in components)
