"""Reads a scene and those that it extends into one, and checks what can be checked without a world."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sparklight._state.layouts import MAX_ENTITIES
from sparklight._state.problems import Invalid, Problem, coded, gathered, shown, unknown
from sparklight._state.values import to_dict, to_integer, to_list, to_text
from sparklight.errors import SparklightError
from sparklight.files import resolve
from sparklight.game import features
from sparklight.game.controls.bindings import checked_binding
from sparklight.game.feature import named
from sparklight.jsonfile import MAX_DEPTH, pointer, read_json
from sparklight.world.dimensions import SETTING_KEYS

IGNORED_KEYS = ("$schema", "description")
MERGED_KEYS = ("camera", "input", "resources")
ENTITY_KEYS = ("name", "components", "description")
INSTANCE_KEYS = ("prefab", "name", "position", "rotation", "components", "description")


class OwnAssets(dict[str, Any]):
    """The content of a scene whose files lie in its own folder, whatever `assets` its relatives give."""


@dataclass
class Scene:
    """Its values are still to be checked against a world's layouts, which adds to `problems`."""

    assets: Path
    file: str | None = None
    dimensions: int = 2
    inherited_assets: list[Path] = field(default_factory=list)  # Where its bases' files are, if not in `assets`.
    scripts: tuple[Path, ...] = ()
    values: dict[str, Any] = field(default_factory=lambda: {key: {} for key in MERGED_KEYS})
    entities: list[tuple[str | None, Any]] = field(default_factory=list)  # Each file's list, with the file's name.
    problems: list[Problem] = field(default_factory=list)
    sources: dict[str, str | None] = field(default_factory=dict)  # The file that gave each key, by pointer.

    def locate(self, problem: Problem) -> Problem:
        """The problem, with the file whose value it is about."""
        parts = problem.path.split("/")
        source = self.sources.get("/".join(parts[:3]), self.sources.get("/".join(parts[:2]), self.file))
        return problem._replace(file=source)


def read_scene(file: Path) -> Scene:
    return scene_from(read_content(file), file.parent, file)


def read_content(file: Path) -> Any:
    """A scene's JSON, from a file of any kind that can stand for one."""
    reader = features.READERS.get(file.suffix.lower())
    return named(reader)(file) if reader else read_json(file, "E_SCENE_IO", "E_SCENE_SCHEMA")


def scene_from(content: Any, folder: Path, file: Path | None = None) -> Scene:
    """Raises at once only if the rest could not be judged: the scripts, the dimensions or the size are unknown."""
    scene = Scene(assets=folder, file=_name(file))
    ancestry = _ancestry(content, folder, file)
    for each_content, each_folder, each_file in reversed(ancestry):
        _merge(scene, each_content, each_folder, _name(each_file))
    has_key = any("assets" in each for each, _, _ in ancestry)
    homes = (home for each, home, _ in ancestry if not has_key or isinstance(each, OwnAssets))
    scene.inherited_assets = [home for home in homes if home != scene.assets]
    if any(problem.path.startswith(("/scripts", "/extends", "/dimensions")) for problem in scene.problems):
        raise coded("E_SCENE_SCHEMA", scene.problems)
    if (count := sum(len(entities) for _, entities in scene.entities)) > MAX_ENTITIES:
        message = f"the scene has {count:,} entities, and a world holds at most {MAX_ENTITIES:,}"
        raise coded("E_LIMIT", [Problem("/entities", message, file=scene.file)])
    return scene


def _name(file: Path | None) -> str | None:
    return None if file is None else str(file)


def _ancestry(content: Any, folder: Path, file: Path | None) -> list[tuple[Mapping[str, Any], Path, Path | None]]:
    """The scene, then the one that it extends, and so on."""
    chain: list[tuple[Mapping[str, Any], Path, Path | None]] = []
    while True:
        if not isinstance(content, Mapping):
            advice = "; to read a file, use World.load" if file is None and isinstance(content, str | Path) else ""
            message = f"a scene is an object, not {shown(content)}{advice}"
            raise coded("E_SCENE_SCHEMA", [Problem("", message, file=_name(file))])
        if {"steps", "name"} <= content.keys():
            raise coded("E_SCENE_SCHEMA", [Problem("", "it is a scenario, and a scene is wanted", file=_name(file))])
        chain.append((content, folder, file))
        if not isinstance(content.get("extends"), str | os.PathLike):
            return chain
        base = resolve(folder, os.fspath(content["extends"]))
        if any(base == earlier for _, _, earlier in chain):
            message = f"the scenes extend one another in a circle, through {base.name}"
            raise coded("E_SCENE_SCHEMA", [Problem("/extends", message, file=_name(file))])
        if len(chain) == MAX_DEPTH:
            raise SparklightError("E_LIMIT", f"{file}: a chain of scenes is at most {MAX_DEPTH} long", "/extends")
        content, folder, file = read_content(base), base.parent, base


def _merge(scene: Scene, content: Mapping[str, Any], folder: Path, file: str | None) -> None:
    problems = [] if "version" in content else [Problem("/version", "it is required, and must be 1")]
    for key, value in content.items():
        try:
            if key not in KEYS:
                raise Invalid(unknown("key", key, KEYS))
            _take(scene, key, value, folder, file)
        except Invalid as bad:
            problems += bad.under(key)
    scene.problems += [problem._replace(file=file) for problem in problems]


def _take(scene: Scene, key: str, value: Any, folder: Path, file: str | None) -> None:
    if key in MERGED_KEYS:
        given = _each(to_dict(value), checked_binding) if key == "input" else to_dict(value)
        scene.values[key] |= given
        scene.sources |= {pointer(key, name): file for name in given}
    elif key == "entities":
        scene.entities.append((file, to_list(value)))
    elif key == "scripts":
        texts = _each(dict(enumerate(to_list(value))), _path_text)
        scene.scripts = tuple(dict.fromkeys(resolve(folder, text) for text in texts.values()))
    elif key == "assets":
        scene.assets = resolve(folder, _path_text(value))
    elif key == "extends":
        _path_text(value)
    elif key == "version":
        if isinstance(value, bool) or not isinstance(value, int | float) or value != 1:
            raise Invalid(f"this engine reads scenes of version 1, not {shown(value)}")
    elif key == "dimensions":
        scene.dimensions, scene.sources[pointer(key)] = to_integer(value, 2, 3), file
    elif key not in IGNORED_KEYS:
        scene.values[key], scene.sources[pointer(key)] = value, file


def _each(values: dict[Any, Any], convert: Callable[[Any], Any]) -> dict[Any, Any]:
    converted, problems = {}, list[Problem]()
    for key, value in values.items():
        try:
            converted[key] = convert(value)
        except Invalid as bad:
            problems += bad.under(key)
    if problems:
        raise gathered(problems)
    return converted


def _path_text(value: Any) -> str:
    return to_text(os.fspath(value) if isinstance(value, os.PathLike) else value)


KEYS = (
    "version",
    "extends",
    "dimensions",
    *SETTING_KEYS,
    "background",
    *features.KEYS,
    "assets",
    "scripts",
    *MERGED_KEYS,
    "entities",
    *IGNORED_KEYS,
)
