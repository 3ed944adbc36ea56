"""World: the face that users see. Each method hands its work to the part that does it."""

from __future__ import annotations

import copy
import copyreg
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, SupportsIndex, TypeVar, overload

from sparklight._core import Core
from sparklight._dmath.float_mode import DefaultFloatMode
from sparklight._state.values import to_integer
from sparklight.errors import SparklightError
from sparklight.game.methods import GameMethods
from sparklight.world import (
    _events,
    _routes,
    _views,
    arguments,
    dump,
    levels,
    loading,
    paths,
    questions,
    snapshots,
    starts,
    stepping,
)
from sparklight.world._events import Event
from sparklight.world._lookups import Lookups
from sparklight.world._query import Query
from sparklight.world._random import Streams
from sparklight.world._views import Entity
from sparklight.world.declarations import System
from sparklight.world.drawing import Aim, Drawing, Scenery, drawing_of
from sparklight.world.game_folder import scene_at
from sparklight.world.history import Start, as_removed, as_set, named
from sparklight.world.physics import PhysicsMethods
from sparklight.world.players import action_of
from sparklight.world.program import Program, Recipe
from sparklight.world.scene import Scene, read_scene, scene_from
from sparklight.world.snapshots import Snapshot

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from sparklight.world.columns import Entities

FilePath = str | os.PathLike[str]
_FIRST = 0  # The player that needs no check, and no other name for an action.
_A = TypeVar("_A")
_B = TypeVar("_B")
_C = TypeVar("_C")
_D = TypeVar("_D")


class World(Lookups, PhysicsMethods, GameMethods):
    """A game's whole state, and the means to step, read, edit and copy it. Worlds share no state."""

    __slots__ = ("_core",)  # Every method reads it, and a slot is the quickest place.
    random: Streams
    _core: Core
    _source: Start
    _start: Snapshot | None  # A world from a file loads its scene only if it is reset.

    def __init__(
        self,
        scene: Mapping[str, Any] | None = None,
        *,
        seed: int = 0,
        base_dir: FilePath = ".",
        threads: int = 1,
        systems: Iterable[System[Any]] = (),
        components: Iterable[type] = (),
    ) -> None:
        """A world from a scene given as a dict, whose paths start from `base_dir`; or an empty one."""
        folder, content = arguments.absolute(base_dir), {"version": 1} if scene is None else scene
        with loading.conditions():
            self._open(scene_from(content, folder), content, seed, folder, None, threads, systems, components)

    @classmethod
    def load(
        cls,
        path: FilePath,
        *,
        seed: int = 0,
        assets: FilePath | None = None,
        threads: int = 1,
        systems: Iterable[System[Any]] = (),
        components: Iterable[type] = (),
    ) -> Self:
        """A world from a scene file or a game's folder. `assets` replaces the folder that each level names."""
        file, world = scene_at(arguments.absolute(path)), cls.__new__(cls)
        with loading.conditions():
            world._open(read_scene(file), file.name, seed, file.parent, assets, threads, systems, components)
        return world

    def _open(self, scene: Scene, source: Any, seed: int, folder: Path, *options: Any) -> None:
        """`source` is the scene's file name, or its content."""
        label = source if isinstance(source, str) else None
        seed = arguments.checked("seed", to_integer, seed, 0, 2**64 - 1)
        core = self._attach(Program(Recipe.checked(scene, folder, *options)).new_core())
        loading.first_state(core, scene, label, seed)
        self._source = Start(label, seed) if label else Start.of_content(core, source, seed)
        core.journal.begin(self._source)
        if self._source.scene is None:
            snapshots.restart_journal(core, False)
        self._start = snapshots.take(core)

    @classmethod
    def _unloaded(cls, recipe: Recipe, source: Start) -> Self:
        """A world with no state yet, for a stored one."""
        world = cls.__new__(cls)
        world._attach(Program(recipe).new_core())
        world._source, world._start = source, None
        return world

    def _attach(self, core: Core) -> Core:
        self._core, self.random = core, Streams(core)
        self._look_into(core)
        return core

    def __repr__(self) -> str:
        return f"<World at frame {self.frame}>"

    if not TYPE_CHECKING:  # Else a type checker would accept any name at all.

        def __setattr__(self, name: str, value: Any) -> None:
            if name in paths.TOP and type(self) is World and not hasattr(World, name):
                raise AttributeError(f'a World has no attribute "{name}"; it is the path "/{name}" of get and set')
            object.__setattr__(self, name, value)

    # Time

    @property
    def frame(self) -> int:
        """How many steps have run."""
        return self._core.frame

    @property
    def dt(self) -> float:
        """A step's length in seconds."""
        return self._core.dt

    @property
    def time(self) -> float:
        """The simulated seconds so far. A pause adds none."""
        return self._core.time

    @property
    def paused(self) -> bool:
        """While it is true, a step runs only the `on_start` and `while_paused` systems."""
        return bool(self.get("/paused"))

    @paused.setter
    def paused(self, value: bool) -> None:
        self.set("/paused", value)

    def step(self, frames: int = 1, hashes: Any = None) -> None:
        """Runs whole frames. `hashes`, if given, is a writable buffer of uint64 for the state hash after each."""
        if type(frames) is int and frames == 1:
            self._core.step(self, 1, hashes)
        else:
            stepping.step_many(self._core, self, frames, hashes)

    def advance(self, seconds: float) -> int:
        """Runs the whole steps that fit, carries the rest over, and returns how many it ran."""
        self._core.refuse_inside_step("advance")
        frames = self.bank_time(seconds)
        self.step(frames)
        return frames

    def bank_time(self, seconds: float) -> int:
        """Adds to the time that `advance` carries over, and takes out the whole steps due, for the caller to run."""
        with self._core:
            return stepping.bank_time(self._core, seconds)

    def reset(self) -> None:
        """Goes back to the world as it was first loaded."""
        self._core.refuse_inside_step("reset")
        self._start = self._start or starts.first_snapshot(self._core.program, self._source)
        starts.go_back(self._core, self._start, self._source)

    def load_scene(self, path: FilePath, keep: Iterable[str | Entity] = ()) -> None:
        """Changes level, at the end of the step or at once between steps. `path` is from the first scene's folder."""
        core, text, kept = self._core, arguments.path_text(path), arguments.entities(keep, "keep")
        movable = loading.relative(Path(text), core.program.recipe.folder) if Path(text).is_absolute() else text
        with core, loading.conditions():
            core.edit("load_scene", (movable, kept), levels.load_scene, core, text, kept)

    # Input

    def set_action(self, name: str, value: float, player: int = _FIRST) -> None:
        """Holds a player's action at a value until it is set again."""
        self._core.set_action(name if player is _FIRST else action_of(name, player), value, True)

    def action(self, name: str, player: int = _FIRST) -> float:
        """The value of a player's action; 0 if it was never set."""
        return self._core.action(name if player is _FIRST else action_of(name, player))

    def pressed(self, name: str, player: int = _FIRST) -> bool:
        """Whether this is the first step in which the player's action is not 0."""
        return self._core.pressed(name if player is _FIRST else action_of(name, player))

    def released(self, name: str, player: int = _FIRST) -> bool:
        """Whether this is the first step in which the player's action is 0 again."""
        return self._core.released(name if player is _FIRST else action_of(name, player))

    def _rearm(self, action: str) -> None:
        self._core.rearm(action)

    # Paths

    def set(self, path: str, value: Any) -> None:
        """Replaces the value at a path. Like every edit, it applies whole or not at all."""
        core = self._core
        if core.is_stepping:
            _routes.put(core, path, value, paths.put)
        else:
            core.edit(
                "set",
                (path, value if type(value) is float else as_set(path, value)),
                _routes.put,
                core,
                path,
                value,
                paths.put,
            )

    def patch(self, path: str, merge_patch: Any) -> None:
        """Merges into the value at a path: objects merge by key, and null removes a key."""
        with self._core:
            self._core.edit("patch", (path, as_set(path, merge_patch)), paths.patch, self._core, path, merge_patch)

    def remove(self, path: str | Entity) -> None:
        """Removes an entity, or the component, resource, key or list element at a path."""
        core = self._core
        if type(path) is not Entity:
            with core:
                core.edit("remove", () if core.is_stepping else (as_removed(path),), paths.remove, core, path)
        elif core.is_stepping:
            _views.remove_entity(core, path)
        else:
            core.edit("remove", (as_removed(path),), _views.remove_entity, core, path)

    def spawn(self, name: str | None, components: Mapping[Any, Any] | Sequence[Any] = ()) -> Entity:
        """Creates an entity from a dict as in a scene, or from a list of components."""
        core = self._core
        if core.is_stepping:
            return _views.spawn_entity(core, name, components)
        return core.edit("spawn", (name, named(components)), _views.spawn_entity, core, name, components)

    # Typed access

    def __contains__(self, name: str | Entity) -> bool:
        """Whether `entity` would find it."""
        return self._core.has(name)

    def entity_names(self) -> list[str]:
        """The names of the entities that have one, in entity order."""
        return [name for entity in _views.living_entities(self._core) if (name := entity.name) is not None]

    @overload
    def query(self, a: type[_A], /) -> Query[tuple[Entity, _A]]: ...
    @overload
    def query(self, a: type[_A], b: type[_B], /) -> Query[tuple[Entity, _A, _B]]: ...
    @overload
    def query(self, a: type[_A], b: type[_B], c: type[_C], /) -> Query[tuple[Entity, _A, _B, _C]]: ...
    @overload
    def query(self, a: type[_A], b: type[_B], c: type[_C], d: type[_D], /) -> Query[tuple[Entity, _A, _B, _C, _D]]: ...
    @overload
    def query(self, *components: type | str) -> Query[tuple[Any, ...]]: ...
    def query(self, *components: Any) -> Query[Any]:
        """Each entity that has all these components, with a live view of each, in entity order."""
        return Query(self._core, components)

    def resource(self, cls: type[_A]) -> _A:
        """The live view of a typed resource."""
        return _views.resource_view(self._core, cls)

    def column(self, component: type | str, field: str, entities: Entities | None = None) -> NDArray[Any]:
        """A copy of one field of every entity that has the component, in entity order; or of these `entities`."""
        with self._core:
            return _columns().read(self._core, component, field, entities)  # type: ignore[no-any-return]

    def set_column(
        self, component: type | str, field: str, values: ArrayLike | Sequence[Any], entities: Entities | None = None
    ) -> None:
        """Writes what `column` reads."""
        with self._core:
            _columns().edit(self._core, component, field, values, entities)

    def ids(self, component: type | str) -> NDArray[np.int64]:
        """The entity id of each row of the component's columns."""
        with self._core:
            return _columns().ids(self._core, component)  # type: ignore[no-any-return]

    # Events and pictures

    def events(self, kind: str | None = None, target: str | Entity | None = None) -> list[Event]:
        """The last step's events; in a system, those since the start of its previous turn."""
        return _events.select(self._core, kind, target)

    def pending_events(self) -> list[Event]:
        """The events of the unfinished frame: of edits since the last step, and of a step that an exception stopped."""
        return _events.pending(self._core)

    def emit(self, /, kind: str, target: str | Entity | None = None, **fields: Any) -> None:
        """Adds an event of the game's own, whose fields are JSON values."""
        self._core.edit("emit", (kind, target, fields), _events.emit, self._core, kind, target, fields)

    def log(self, message: str, level: str = "info") -> None:
        """Adds a `log` event, at the level `debug`, `info`, `warn` or `error`."""
        text = str(message)
        self._core.edit("log", (text, level), _events.emit, self._core, "log", None, {}, text, level)

    def ask(self, question: str, /, **arguments: Any) -> Any:
        """The JSON value that the `@sl.answer` of this name gives. It may not change the world."""
        return questions.ask(self, question, arguments)

    def drawing(self, aim: Aim | None = None, ui: bool = False) -> Drawing | Scenery:
        """What there is to draw. It changes nothing. With `aim`, it may leave out what the picture will not show."""
        with self._core:
            return drawing_of(self._core, aim, ui)

    # The state as a whole

    def hash(self) -> str:
        """16 hex digits of the whole state, the same on every machine."""
        return f"{self._core.digest():016x}"

    def region_hashes(self) -> dict[str, str]:
        """The same for each region of the state."""
        with self._core:
            self._core.flush()
            return {name: f"{digest:016x}" for name, digest in self._core.store.region_digests().items()}

    def snapshot(self) -> Snapshot:
        """A copy of the whole state."""
        return snapshots.take(self._core)

    def restore(self, snapshot: Snapshot) -> None:
        """Goes back, or forward, to a snapshot of this world or of one that started from the same scene."""
        self._core.refuse_inside_step("restore")
        snapshots.restore(self._core, snapshot)

    def clone(self) -> Self:
        """A world with the same state and future. It shares this one's script modules."""
        return self.__deepcopy__({})

    def dump(self) -> dict[str, Any]:
        """The world as JSON values, with `not_saved` naming what is left out."""
        with self._core:
            return dump.dump(self._core)

    def load_dump(self, dump: Mapping[str, Any]) -> None:
        """Takes on what `dump` gave, ids included, whole or not at all."""
        from sparklight.world.dump_loading import load_dump

        self._core.refuse_inside_step("load_dump")
        with loading.conditions():
            load_dump(self._core, dump)

    def __copy__(self) -> Self:
        return self.clone()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = type(self).__new__(type(self))
        with DefaultFloatMode():
            core = self._core.program.new_core()
            snapshots.restore(core, snapshots.take(self._core))
        _views.move_copied_entities(self._core, core, memo)
        twin.__setstate__({name: _copied(name, value, memo) for name, value in self.__getstate__().items()})
        return twin

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        return super().__reduce_ex__(2)  # The older protocols would try to pickle the compiled base.

    def __getstate__(self) -> dict[str, Any]:
        """The attributes, a subclass's too, less those that are made again from the core."""
        state: Any = object.__getstate__(self)
        attributes = state[0] | state[1] if isinstance(state, tuple) else state  # The second holds `__slots__`.
        return {name: value for name, value in attributes.items() if name not in ("random", "_forces", "_probe")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            object.__setattr__(self, name, value)
        self._attach(self._core)


def _copied(name: str, value: Any, memo: dict[int, Any]) -> Any:
    try:
        return copy.deepcopy(value, memo)
    except TypeError as error:
        message = f"the world's attribute {name} cannot be copied ({error}); leave it out in __getstate__"
        raise SparklightError("E_BAD_VALUE", message) from error


def _unpickled_core(recipe: Recipe, now: Snapshot) -> Core:
    with DefaultFloatMode():
        core = Program(recipe).new_core()
        snapshots.restore(core, now)
    return core


# The core is what a pickle holds, so that a world and its entities in one pickle still belong together.
copyreg.pickle(Core, lambda core: (_unpickled_core, (core.program.recipe, snapshots.take(core))))


def _columns() -> Any:
    from sparklight.world import columns

    return columns
