"""What a stored run says of its game, and finding that game again. A file names scripts, and never holds one."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from sparklight._state.values import to_dict, to_integer, to_list, to_text
from sparklight.errors import SparklightError
from sparklight.files import resolve
from sparklight.seals import seal
from sparklight.storage import factories, kinds
from sparklight.world import World, arguments, loading
from sparklight.world.declarations import System, declaration_of
from sparklight.world.history import Start
from sparklight.world.program import Recipe
from sparklight.world.scene import Scene, read_scene, scene_from
from sparklight.world.simulation import Simulation

_ENGINE = f"{Path(__file__).parents[1]}{os.sep}"


@dataclass(frozen=True)
class Game:
    """A scene or a factory, in a folder, from which other paths start; or one of the engine's own kinds."""

    folder: Path
    seed: int
    scene: Any = None  # A file's name, or the scene itself.
    factory: str | None = None
    dimensions: int = 2
    scripts: tuple[str, ...] = ()
    assets: str | None = None
    seals: dict[str, str] = field(default_factory=dict)  # Of each file of code that was run.
    given_names: tuple[str, ...] = ()  # Of the systems and components that came from Python, and not from scripts.
    systems: tuple[System[Any], ...] = ()
    components: tuple[type, ...] = ()
    kind: str | None = None
    setup: Any = None  # All that a simulation of that kind is made from.
    modules: tuple[Path, ...] = ()  # Given by whoever plays it, to be checked against the recording.

    @classmethod
    def of_world(cls, world: World) -> Self:
        program, origin = world._core.program, world._core.journal.origin
        recipe, start = program.recipe, origin if isinstance(origin, Start) else world._source
        folder = recipe.folder
        return cls(
            folder,
            start.seed,
            start.scene_json(),
            dimensions=recipe.dimensions,
            scripts=tuple(loading.relative(each, folder) for each in recipe.scripts),
            assets=recipe.assets and loading.relative(recipe.assets, folder),
            seals=_seals(folder, _helpers(program.package.modules) | program.package.sources),
            given_names=_names(recipe.systems, recipe.components),
        )

    @classmethod
    def of_factory(cls, folder: Path, factory: str, seed: int) -> Self:
        file, name = factories.split(folder, factory)
        seals = _seals(file.parent, _helpers([factories.module_of(file)])) if file.is_file() else {}
        return cls(file.parent, seed, factory=f"{file.name}:{name}", seals=seals)

    def as_json(self, file: Path) -> dict[str, Any]:
        places = {"folder": self.folder.as_posix(), "folder_from_file": loading.relative(self.folder, file.parent)}
        if self.kind:  # It reads no files, and is for strangers to see.
            places = dict.fromkeys(places, ".")
        keys = ("seed", "scene", "factory", "dimensions", "scripts", "assets", "seals", "given_names")
        return places | {key: getattr(self, key) for key in keys + (("kind", "setup") if self.kind else ())}

    @classmethod
    def from_json(cls, stored: Any, file: Path, base_dir: Any = None) -> Self:
        """Raises Invalid, or one of Python's own errors, if it is malformed. It runs nothing."""
        scene, factory, assets = stored["scene"], stored["factory"], stored["assets"]
        game = cls(
            Path(to_text(stored["folder"])),
            to_integer(stored["seed"], 0, 2**64 - 1),
            scene if scene is None or isinstance(scene, str) else to_dict(scene),
            None if factory is None else to_text(factory),
            to_integer(stored["dimensions"], 2, 3),
            tuple(map(to_text, to_list(stored["scripts"]))),
            None if assets is None else to_text(assets),
            {name: to_text(digits) for name, digits in to_dict(stored["seals"]).items()},
            tuple(map(to_text, to_list(stored["given_names"]))),
        )
        if (kind := stored.get("kind")) is not None:
            if kind not in kinds.KINDS:
                raise ValueError(f"this engine has no simulation of the kind {kind!r}")
            game = replace(game, kind=kind, setup=stored["setup"])
        if base_dir is None:
            places = [resolve(file.parent, to_text(stored["folder_from_file"])), game.folder, file.parent]
        else:  # The scene's own folder, or one further up.
            base, parts = arguments.absolute(base_dir), game.folder.parts[1:]
            places = [base.joinpath(*parts[len(parts) - count :]) for count in range(len(parts) + 1)]
        best = max(places, key=lambda place: (game._files_in(place), os.path.isdir(place)))  # noqa: PTH112
        return replace(game, folder=best)

    def _files_in(self, folder: Path) -> int:
        names = [*self.seals, *([self.scene] if isinstance(self.scene, str) else [])]
        return sum(os.path.isfile(resolve(folder, name)) for name in names)  # noqa: PTH113 (it must never raise)

    def given(self, systems: Iterable[System[Any]], components: Iterable[type]) -> Self:
        given = arguments.sequence(systems, "systems"), arguments.sequence(components, "components")
        return replace(self, systems=given[0], components=given[1])

    def with_modules(self, modules: Iterable[Any]) -> Self:
        paths = tuple(map(arguments.absolute, arguments.sequence(modules, "modules")))
        if paths and not self.kind:
            raise SparklightError("E_BAD_VALUE", "only the replay of a match between bots takes modules")
        return replace(self, modules=paths)

    def changed_scripts(self) -> Iterator[str]:
        """A line for each file that is there, and is not what it was."""
        for name, digits in self.seals.items():
            file = resolve(self.folder, name)
            if os.path.isfile(file) and seal_of_source(file.read_bytes()) != digits:  # noqa: PTH113
                yield f"the script {name} has changed"

    def start(self, threads: int = 1) -> Simulation:
        """A new simulation, at its first frame."""
        if self.kind:
            return kinds.make(self.kind, self.setup, self.modules)
        if self.factory:
            self._require([self.factory.rpartition(":")[0]])
            return factories.make(self.folder, self.factory, self.seed, threads)
        if isinstance(self.scene, str):
            self._require([self.scene], "E_SCENE_IO")
        world = self.blank(threads)
        assert isinstance(world, World)
        world.reset()
        return world

    def blank(self, threads: int = 1) -> Simulation:
        """One that is only fit to restore a state into. It spares the loading of a scene's entities."""
        if self.factory or self.kind:
            return self.start(threads)
        with loading.conditions():
            scene = self._scene()
            if odd := [each for each in scene.scripts if each.suffix.lower() != ".py"]:
                raise SparklightError("E_SCRIPT", f"a stored run may only name scripts that end in .py, not {odd[0]}")
            self._require(loading.relative(each, self.folder) for each in scene.scripts)
            assets = self.assets and resolve(self.folder, self.assets)
            recipe = Recipe.checked(scene, self.folder, assets, threads, self.systems, self.components)
            if missing := [name for name in self.given_names if name not in _names(self.systems, self.components)]:
                advice = "pass them again as `systems` and `components`, or declare them in a scene's script"
                message = f"the world had {', '.join(missing)} from Python code; {advice}"
                raise SparklightError("E_SNAPSHOT_MISMATCH", message)
            return World._unloaded(recipe, Start.of_json(self.scene, self.seed))

    def _scene(self) -> Scene:
        """Today's scene says which scripts the game has. Without it, the stored list does."""
        if isinstance(self.scene, str) and os.path.isfile(file := resolve(self.folder, self.scene)):  # noqa: PTH113
            return read_scene(file)
        if isinstance(self.scene, dict):
            return scene_from(self.scene, self.folder)
        return scene_from({"version": 1, "dimensions": self.dimensions, "scripts": list(self.scripts)}, self.folder)

    def _require(self, names: Iterable[str], code: str = "E_SCRIPT") -> None:
        for name in names:
            if not os.path.isfile(file := resolve(self.folder, name)):  # noqa: PTH113
                advice = "if the game's folder has moved, give its place as `base_dir`, or --base-dir"
                raise SparklightError(code, f"the game's file {file} is not there; {advice}")


def _names(systems: Iterable[Any], components: Iterable[Any]) -> tuple[str, ...]:
    return tuple(each.name for each in (*systems, *filter(None, map(declaration_of, components))))


def _helpers(modules: Sequence[ModuleType]) -> dict[Path, bytes]:
    """The sources of these modules, and of those in their folders that they import by whatever means."""
    folders = tuple(f"{Path(each.__file__).parent}{os.sep}" for each in modules if each.__file__)
    waiting, sources = list(modules), dict[Path, bytes]()
    while waiting:
        name = getattr(module := waiting.pop(), "__file__", None) or ""
        is_own = name.endswith(".py") and name.startswith(folders) and "site-packages" not in name
        if is_own and not name.startswith(_ENGINE) and (file := Path(name)) not in sources and file.is_file():
            sources[file] = file.read_bytes()
            names = re.findall(rb"\n *(?:from|import) +([\w.]+)", b"\n" + sources[file])
            waiting += filter(None, (sys.modules.get(each.decode()) for each in names))
            waiting += (each for each in list(vars(module).values()) if isinstance(each, ModuleType))
    return sources


def _seals(folder: Path, sources: dict[Path, bytes]) -> dict[str, str]:
    return {loading.relative(file, folder): seal_of_source(source) for file, source in sorted(sources.items())}


def seal_of_source(source: bytes) -> str:
    """A checkout's line ends are no change."""
    return seal(source.replace(b"\r\n", b"\n"))[:16].hex()
