"""Reads prefab files, each once, and flattens those inside them."""

import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Any

from sparklight._core import Core
from sparklight._state.fields import Checked
from sparklight._state.problems import Invalid, Problem, coded, gathered, shown
from sparklight._state.values import to_dict, to_text
from sparklight.errors import SparklightError
from sparklight.files import resolve, split_color_key
from sparklight.game.prefabs.contents import Components, Inner, with_files, with_references
from sparklight.game.prefabs.parts import Origin, Part, Prefab
from sparklight.game.prefabs.placement import Placement
from sparklight.world.history import as_json, named
from sparklight.world.loading import relative, unknown_keys
from sparklight.world.scene import ENTITY_KEYS, INSTANCE_KEYS, Scene, read_scene

MAX_PARTS, MAX_NESTING = 100_000, 16


class Faulty(Exception):
    """Problems that know their files, and whose paths are whole."""

    def __init__(self, problems: list[Problem]) -> None:
        self.problems = list(dict.fromkeys(problems))


class Library:
    """The prefabs of one level. Their paths of textures and sounds are made to start from its `assets`."""

    def __init__(self, core: Core, assets: Path) -> None:
        self.core, self.assets = core, assets
        self._files: dict[tuple[str | None, str], Path] = {}
        self._scenes: dict[Path, Scene] = {}
        self._sizes: dict[Path, tuple[int, int]] = {}
        self._prefabs: dict[Path, Prefab | Faulty] = {}
        self._rebased_tiles: dict[str | None, dict[Checked, Checked]] = {}

    def total(self, scene: Scene) -> int:
        """How many entities a scene has with its instances."""
        return sum(self._size(entry, origin)[0] if _is_instance(entry) else 1 for entry, origin in _entries(scene))

    def _size(self, entry: Mapping[str, Any], origin: Origin, outer: tuple[Path, ...] = ()) -> tuple[int, int]:
        """How many entities an entry makes, and how deep it nests. It builds nothing, so a vast one is refused at once.

        Raises SparklightError for a file that cannot be read, a cycle or a limit.
        """
        try:
            file = self._file(entry, origin)
        except Invalid:
            return 1, 0  # `parts` reports it.
        if file in outer:
            circle = " > ".join(each.name for each in (*outer[outer.index(file) :], file))
            raise _refusal("E_SCENE_SCHEMA", origin, f"the prefabs hold one another in a circle: {circle}")
        if file not in self._sizes and len(outer) < MAX_NESTING:
            self._sizes[file] = self._measured(file, origin, (*outer, file))
        count, depth = self._sizes.get(file, (1, 1))
        if len(outer) + depth > MAX_NESTING:
            raise _refusal("E_LIMIT", origin, f"prefabs nest at most {MAX_NESTING} deep")
        if count > MAX_PARTS:
            raise _refusal("E_LIMIT", origin, f"{file.name} makes {count:,} entities; the most is {MAX_PARTS:,}")
        return count, depth

    def _measured(self, file: Path, origin: Origin, chain: tuple[Path, ...]) -> tuple[int, int]:
        try:
            scene = self._scenes[file] = read_scene(file)
        except SparklightError as error:
            if error.code != "E_SCENE_IO":
                raise
            raise _refusal(error.code, origin, error.message) from None
        entries = _entries(scene)
        sizes = [self._size(entry, place, chain) if _is_instance(entry) else (1, 0) for entry, place in entries]
        return sum(count for count, _ in sizes) + _needs_root(entries), max((each for _, each in sizes), default=0) + 1

    def _file(self, entry: Mapping[str, Any], origin: Origin) -> Path:
        text = entry["prefab"]
        key = origin.file, to_text(os.fspath(text) if isinstance(text, os.PathLike) else text)
        if key not in self._files:
            folder = self.core.program.recipe.folder if origin.file is None else Path(origin.file).parent
            self._files[key] = resolve(folder, key[1])
        return self._files[key]

    def parts(self, entry: Mapping[str, Any], origin: Origin, giver: Scene | None = None) -> list[Part]:
        """The entities of an entry, in their places. `giver` is the prefab that it is in. Raises Faulty."""
        problems = self._unknown_keys(entry, INSTANCE_KEYS, origin)
        path, core = origin.path, self.core
        try:
            file = self._file(entry, origin)
        except Invalid as bad:
            raise Faulty(problems + origin.problems(bad, "prefab")) from None
        if file not in self._prefabs:
            self._size(entry, origin)
            self._prefabs[file] = self._flattened(self._scenes[file])
        if isinstance(prefab := self._prefabs[file], Faulty):
            raise Faulty(problems + prefab.problems)
        try:
            placement = Placement(core, entry.get("position"), entry.get("rotation"))
        except Invalid as bad:
            problems, placement = problems + origin.problems(bad), Placement(core, None, None)
        try:
            patch = _as_patch(core, entry.get("components"))
            patch = self._rebased_patch(patch, giver) if giver else patch
            parts = prefab.placed(core, placement, patch, Origin(origin.file, f"{path}/components"))
        except Invalid as bad:
            problems += origin.problems(bad, "components")
        if problems:
            raise Faulty(problems)
        return parts

    def _flattened(self, scene: Scene) -> Prefab | Faulty:
        core, entries, problems = self.core, _entries(scene), list(scene.problems)
        if "/dimensions" in scene.sources and scene.dimensions != core.dimensions:
            message = f"this prefab is {scene.dimensions}D, and the world is {core.dimensions}D"
            return Faulty([scene.locate(Problem("/dimensions", message))])
        added = _needs_root(entries)
        prefab = Prefab([Part("", "", {"Transform": {}}, (Origin(scene.file, ""),))] * added, {})
        for entry, origin in entries:
            try:
                _extend(prefab, self._parts_within(scene, entry, origin, len(prefab.parts), len(entries) == 1))
            except Invalid as bad:
                problems += origin.problems(bad)
            except Faulty as faulty:
                problems += faulty.problems
        for index, part in enumerate(prefab.parts if not problems else ()):
            try:
                prefab.parts[index] = _tied(core, prefab, part, added)
            except Invalid as bad:
                problems += part.origins[-1].problems(bad)
        return Faulty(problems) if problems else prefab

    def _parts_within(self, scene: Scene, entry: Any, origin: Origin, start: int, is_alone: bool) -> list[Part]:
        name = checked_name(to_dict(entry).get("name"))
        if _is_instance(entry):
            parts = self.parts(entry, origin, scene)
            return parts if is_alone and name is None else [_nested(self.core, part, name, start) for part in parts]
        if problems := self._unknown_keys(entry, ENTITY_KEYS, origin):
            raise Faulty(problems)
        try:
            components = self._rebased(to_dict(entry.get("components", {})), scene)
        except Invalid as bad:
            raise gathered(bad.under("components")) from None
        suffix = f".{name}" if name else None if start else ""
        return [Part(suffix, "", components, (Origin(origin.file, f"{origin.path}/components", components),))]

    def _unknown_keys(self, entry: Mapping[str, Any], known: tuple[str, ...], origin: Origin) -> list[Problem]:
        is_sound = all(map(known.__contains__, entry))
        return [] if is_sound else list(map(origin.locate, unknown_keys(self.core, entry, known)))

    def _rebased(self, components: Components, scene: Scene) -> Components:
        done = self._rebased_tiles.setdefault(scene.file, {})
        return with_files(self.core, components, partial(self._rebased_path, scene), done)

    def _rebased_patch(self, patch: Components, scene: Scene) -> Components:
        """A key may be a component of the root or an inner entity, and only the right reading finds a path."""
        inner = {key: self._rebased(each, scene) for key, each in patch.items() if type(each) is dict}
        return self._rebased(patch | inner, scene)

    def _rebased_path(self, scene: Scene, text: str) -> str:
        if text[0] in "/\\" or PureWindowsPath(text).drive:
            return text
        # Not `resolve`: its answer depends on links and on how the disk spells a name, and this one is hashed.
        folders = scene.assets, *scene.inherited_assets
        files = [os.path.normpath(each / text.replace("\\", "/")) for each in folders]
        there = (each for each in files if len(files) > 1 and os.path.lexists(split_color_key(each)[0]))
        return relative(Path(next(there, files[0])), self.assets)


def _as_patch(core: Core, given: Any) -> Components:
    """From JSON, or from component objects in a list or a dict."""
    if given is None:
        return {}
    is_json = type(given) is list and given and type(given[0]) in (dict, str, int, float, bool)
    patch = {
        getattr(key, "__name__", key): to_dict(value) if hasattr(value, "__sparklight__") else value
        for key, value in to_dict(given if is_json else named(given)).items()
    }
    return as_json(core, patch)  # type: ignore[no-any-return]


def checked_name(name: Any) -> str | None:
    try:
        if name is not None and (not (name := to_text(name)) or _place_in(name) is not None):
            raise Invalid(
                f'an entity cannot be called {shown(name)}: a name is not empty, and "#" with digits is an id'
            )
    except Invalid as bad:
        raise gathered(bad.under("name")) from None
    return name


def _place_in(name: str) -> int | None:
    return int(name[1:19]) if name[0] == "#" and name.isascii() and name[1:].isdigit() else None


def _entries(scene: Scene) -> list[tuple[Any, Origin]]:
    lists = scene.entities
    return [(entry, Origin(file, f"/entities/{index}")) for file, each in lists for index, entry in enumerate(each)]


def _is_instance(entry: Any) -> bool:
    return isinstance(entry, Mapping) and "prefab" in entry


def _needs_root(entries: list[tuple[Any, Origin]]) -> bool:
    """An inner instance's root cannot be the outer one's too, unless that is no more than a variant of it."""
    return not entries or (_is_instance(entries[0][0]) and (len(entries) > 1 or entries[0][0].get("name") is not None))


def _nested(core: Core, part: Part, name: str | None, start: int) -> Part:
    """A part of an inner instance, as one of the outer prefab."""

    def shifted(reference: Any) -> Any:
        return Inner(reference.index + start) if type(reference) is Inner else reference

    return part._replace(
        suffix=None if name is None or part.suffix is None else f".{name}{part.suffix}",
        group=f".{name or f'#{start}'}{part.group}",
        components=with_references(core, part.components, shifted) if part.looks_inward else part.components,
    )


def _extend(prefab: Prefab, parts: list[Part]) -> None:
    for part in parts:
        if part.suffix in prefab.places:
            raise Invalid(f"there is already an entity called {shown(part.suffix[1:])}, and names are unique", "name")
        if part.suffix is not None:
            prefab.places[part.suffix] = len(prefab.parts)
        prefab.parts.append(part)


def _tied(core: Core, prefab: Prefab, part: Part, added: int) -> Part:
    """Names that the prefab lacks are left for whatever holds it. An id counts its entities, as in a scene."""
    found = []

    def inward(reference: Any) -> Any:
        if type(reference) is Inner or not reference:
            return reference
        place = _place_in(reference)
        index = prefab.find(reference) if place is None else place + added
        if index is None:
            return reference
        if index >= len(prefab.parts):
            raise Invalid(f"there is no entity {shown(reference)} in this prefab")
        found.append(index)
        return Inner(index)

    components = with_references(core, part.components, inward)
    return part._replace(components=components, looks_inward=part.looks_inward or bool(found))


def _refusal(code: str, origin: Origin, message: str) -> SparklightError:
    return coded(code, [Problem(f"{origin.path}/prefab", message, file=origin.file)])
