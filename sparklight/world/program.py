"""All of a world that is not state: its code, its folder and its threads. Clones share one."""

import os
import sys
from collections.abc import Iterable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from sparklight._core import Core, Stage
from sparklight._physics.effects import PARENT, POSE, WAKE
from sparklight._state import guesses
from sparklight._state.cells import Cell
from sparklight._state.codec import Codec
from sparklight._state.component import Component
from sparklight._state.counterparts import foreign_name
from sparklight._state.fields import Layout
from sparklight._state.keyed import Texts
from sparklight._state.layouts import RESOURCES
from sparklight._state.problems import shown, unknown
from sparklight._state.region import Region, Table
from sparklight._state.store import Store
from sparklight._state.values import to_integer
from sparklight.errors import SparklightError
from sparklight.game import features
from sparklight.game.feature import named
from sparklight.jsonfile import pointer
from sparklight.world import arguments, levels, snapshots
from sparklight.world._edits import break_joint, path_of
from sparklight.world._views import Binding
from sparklight.world.bindings import view_class
from sparklight.world.built_in import BUILT_IN, BuiltIn
from sparklight.world.containers import LiveCompound
from sparklight.world.declarations import Answer, Declaration, ScriptDeclaration, System, declaration_of
from sparklight.world.dimensions import DIMENSIONS, physics_of
from sparklight.world.layouts import BACKDROP, BANKED_TIME, LEVEL
from sparklight.world.scene import Scene
from sparklight.world.scripts import ScriptPackage
from sparklight.world.vehicles import keep_vehicle_whole

MAX_THREADS = 256

_codec_of = cache(Codec)


class Recipe(NamedTuple):
    """What a program is made from. A pickle holds it."""

    folder: Path  # The first scene's.
    scripts: tuple[Path, ...]
    systems: tuple[System[Any], ...]
    components: tuple[type, ...]
    assets: Path | None  # If given, it stands in for every level's own.
    threads: int
    dimensions: int

    @classmethod
    def checked(cls, scene: Scene, folder: Path, assets: Any, threads: Any, systems: Any, components: Any) -> "Recipe":
        """A recipe from the arguments that a user gave."""
        systems, components = arguments.sequence(systems, "systems"), arguments.sequence(components, "components")
        for each in systems:
            if not isinstance(each, System):
                raise SparklightError("E_SCRIPT", f"systems: {_name(each)} is not decorated with @sl.system")
        for each in components:
            if declaration_of(each) is None:
                message = f"components: {_name(each)} is not decorated with @sl.component or @sl.resource"
                raise SparklightError("E_SCRIPT", message)
        threads = arguments.checked("threads", to_integer, threads, 1, MAX_THREADS)
        assets = None if assets is None else arguments.absolute(assets)
        return cls(folder, scene.scripts, systems, components, assets, threads, scene.dimensions)


class Program:
    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        package = self.package = ScriptPackage(
            lambda value: isinstance(value, System) or declaration_of(value) is not None
        )
        with package.loading():
            for file in recipe.scripts:
                package.load(file)
            found = [*package.declared.values(), *recipe.systems, *recipe.components]
            functions = [each for each in found if isinstance(each, System)]
            self.systems: list[System[Any]] = _unique("system", (f for f in functions if not isinstance(f, Answer)))
            answers: list[Answer] = _unique("answer", (each for each in functions if isinstance(each, Answer)))
            self.answers = {each.name: each for each in answers}
            declarations = filter(None, map(declaration_of, found))
            own = _unique("class", (each for each in declarations if isinstance(each, ScriptDeclaration)))
            for declaration in own:
                _ = declaration.codec  # So that a bad annotation fails the load.
        self.built_in = BUILT_IN[recipe.dimensions]
        self.components = self.built_in | {each.name: each for each in own if not each.is_resource}
        self.resources: dict[str, Declaration] = {each.name: each for each in own if each.is_resource}
        self.layouts: dict[str, Layout] = {}
        self.checked_level: tuple[str, Scene] | None = None  # The one that was last asked for, and its path.

    def new_core(self) -> Core:
        """A core with every region, all still empty."""
        store, dimensions = Store(), DIMENSIONS[self.recipe.dimensions]
        physics, check_physics = physics_of(self.recipe.dimensions)
        core = Core(store, physics(store, self.recipe.threads), self)
        store.add(Texts(RESOURCES))
        for layout in (
            dimensions.settings,
            dimensions.camera,
            BACKDROP,
            LEVEL,
            BANKED_TIME,
            *features.SINGLES.values(),
        ):
            check = dimensions.checks.get(layout.name)
            core.add(Component(layout.name, _region(store, layout, Region), _codec_of(layout), check))
        core.read_scale()
        for name, declaration in self.built_in.items():
            layout = declaration.layout
            is_checked = any(field.effects & ~(PARENT | POSE | WAKE) for field in layout.fields.values())
            check = dimensions.checks.get(name, check_physics if is_checked else None)
            component = core.add(Component(name, _region(store, layout, Table), declaration.codec, check))
            component.needs_transform = name not in ("Transform", "Joint", *features.PLACELESS)
            core.built_in[name] = component
        for layout in features.LISTS.values():
            store.add(Region(layout))
        for stage in features.STAGES:
            function, regions = partial(_run_stage, stage.function), core.regions_among(stage.regions)
            core.add_stage(Stage(function, regions, stage.before_systems, stage.while_paused))
        core.transform, core.parent, core.joint = (core.components[name] for name in ("Transform", "Parent", "Joint"))
        for declaration in (*self.components.values(), *self.resources.values()):
            if isinstance(declaration, ScriptDeclaration):
                region = _region(store, declaration.layout, Region if declaration.is_resource else Table)
                core.add(Component(declaration.name, region, declaration.codec))
        self.layouts = self.layouts or {name: region.layout for name, region in store.regions.items()}
        return core

    def resource(self, core: Core, name: str) -> Component | None:
        """The typed resource of this name, if there is one."""
        return core.singles[self.resources[name].layout.name] if name in self.resources else None

    def is_foreign(self, name: str) -> bool:
        """Whether only a world of the other dimensions has a built-in component of this name."""
        return name not in self.built_in and any(name in each for each in BUILT_IN.values())

    # What the compiled parts call:

    keep_vehicle_whole = staticmethod(keep_vehicle_whole)

    def no_component(self, name: str, known: Iterable[str]) -> str:
        """Says why there is no component of this name."""
        if self.is_foreign(name):
            return foreign_name("component", name, self.recipe.dimensions)
        advice = guesses.COMPONENTS.get(name)
        return unknown("component", name, known) + (f"; {advice}" if advice else "")

    def bind(self, core: Core, key: Any) -> Binding:
        """Finds the component or resource that a class or a name stands for."""
        known = self.resources | self.components
        declaration = known.get(key) if isinstance(key, str) else declaration_of(key)
        if declaration is None and isinstance(key, str):
            raise SparklightError("E_PATH_NOT_FOUND", self.no_component(key, known))
        if declaration is None:
            raise SparklightError("E_BAD_VALUE", f"expected a component's class or name, not {_name(key)}")
        name = declaration.name
        if issubclass(declaration.cls, BuiltIn):
            if name not in self.built_in:
                raise SparklightError("E_BAD_VALUE", self.no_component(name, known))
            declaration = self.built_in[name]
        own = (self.resources if declaration.is_resource else self.components).get(name)
        if own is None:
            advice = "declare it in one of the scene's scripts, or pass it in `components`"
            raise SparklightError("E_PATH_NOT_FOUND", f"this world has no {name}: {advice}")
        if not own.matches(declaration):
            raise SparklightError("E_SCRIPT", f"this world's {name} has other fields than the class that was given")
        component = core.singles[own.layout.name] if own.is_resource else core.components[name]
        binding = core.bindings[key] = Binding(component, view_class(declaration), LiveCompound)
        return binding

    def break_joints(self, core: Core, slots: Sequence[int]) -> None:
        for slot in slots:
            break_joint(core, slot, "force")

    restart_journal = staticmethod(snapshots.restart_journal)

    def field_command(self, core: Core, component: Component, entity_id: int, cell: Cell) -> tuple[str, Any] | None:
        """The path and the value of a `set` that gives a script's JSON field what it holds, if any value would."""
        slot, form = 0 if component.is_single else core.find(f"#{entity_id}"), cell.field.form
        assert form is not None
        if not component.is_single and (slot < 0 or component.list_length(slot)):
            return None  # The key does not say which row of the list was written.
        offset = component.codec.layout.offsets[cell.key]
        handle = int.from_bytes(component.copy_rows(slot)[0][offset : offset + 8], sys.byteorder)
        text = core.store.text(handle) or ""
        value = form.unpack(text, core)
        return (path_of(core, component, slot) + pointer(cell.key), value) if form.pack(value, core) == text else None

    def enter_next_level(self, core: Core) -> None:
        levels.enter_next(core)


def _run_stage(function: str, core: Core) -> None:
    named(function)(core)


def _name(value: object) -> str:
    return getattr(value, "__name__", None) or shown(value)


def _region(store: Store, layout: Layout, kind: type[Region]) -> Region:
    """Physics has added its own regions already."""
    return store.regions[layout.name] if layout.name in store.regions else store.add(kind(layout))


def _unique(what: str, declared: Iterable[Any]) -> list[Any]:
    """One of each name, in order. A script's own copy, and the same lines imported as usual, count as one."""
    by_name: dict[str, Any] = {}
    for each in declared:
        first = by_name.setdefault(each.name, each)
        if first is not each and not _is_copy(first, each):
            places = " and ".join(f"{file}, line {line}" for file, line in (first.origin, each.origin))
            raise SparklightError("E_SCRIPT", f'more than one {what} is called "{each.name}": {places}')
    return list(by_name.values())


def _is_copy(first: Any, second: Any) -> bool:
    modules = {getattr(each, "cls", each).__module__ for each in (first, second)}
    places = {(os.path.realpath(file), line) for file, line in (first.origin, second.origin)}
    return len(modules) == 2 and len(places) == 1
