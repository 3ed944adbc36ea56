"""One thing to play: a scenario or a replay, perhaps only in part. A batch file lists several."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sparklight.errors import SparklightError
from sparklight.files import resolve
from sparklight.reading import read_lines
from sparklight.scenario.discovery import REPLAY_SUFFIX
from sparklight.scenario.document import load_scenario
from sparklight.storage import Replay, factories
from sparklight.world.commands import SCENE_ARGUMENTS
from sparklight.world.game_folder import scene_at
from sparklight.world.loading import relative
from sparklight.world.scene import Scene, read_scene, scene_from
from sparklight.writing import write_or_refuse


class Entry(NamedTuple):
    file: Path
    frame_limit: int | None = None
    step_limit: int | None = None

    @property
    def is_replay(self) -> bool:
        return self.file.name.lower().endswith(REPLAY_SUFFIX)

    def name(self) -> str:
        """Raises if a scenario cannot be read. A replay's ends in `.replay`, so that it is never a scenario's."""
        if not self.is_replay:
            return load_scenario(self.file).name
        return (self.file.parent.name if self.file.stem == "run" else self.file.stem) + REPLAY_SUFFIX

    def folders(self) -> tuple[Path, ...]:
        """Those that hold its game's files, as far as they can be told without running it."""
        found = [self.file if self.is_replay else self.file.parent]
        with suppress(SparklightError):  # It is reported when it is played.
            if self.is_replay:
                game = Replay(self.file).game
                found += [] if game.kind else [game.folder, *(resolve(game.folder, each).parent for each in game.seals)]
                found += folders_of_scene(game.scene, game.folder) if game.scene else []
                found += [resolve(game.folder, game.assets)] if game.assets else []
            else:
                scenario, base = load_scenario(self.file), self.file.parent
                found += [resolve(base, each) for each in (scenario.goldens, scenario.assets) if each]
                found += [factories.split(base, scenario.simulation)[0].parent] if scenario.simulation else []
                named = [
                    getattr(step, SCENE_ARGUMENTS[step.do]) for step in scenario.steps if step.do in SCENE_ARGUMENTS
                ]
                found += folders_of_scene(scenario.scene, base, named) if scenario.scene else []
        return outermost(found)


def folders_of_scene(scene: object, base: Path, others: Sequence[str] = ()) -> list[Path]:
    """With those of its prefabs, and of `others`, which are scene files from its folder."""
    first = read_scene(scene_at(resolve(base, scene))) if isinstance(scene, str) else scene_from(scene, base)
    folder = Path(first.file).parent if first.file else base
    scenes, waiting, seen = [first], [*(resolve(folder, each) for each in others), *_prefabs_of(first, folder)], set()
    while waiting:
        if (real := os.path.realpath(file := waiting.pop())) not in seen:
            seen.add(real)
            with suppress(SparklightError):
                scenes.append(read_scene(file))
                waiting += _prefabs_of(scenes[-1], folder)
    return [each for read in scenes for each in _own_folders(read)]


def _prefabs_of(scene: Scene, folder: Path) -> list[Path]:
    named = (
        (Path(file).parent if file else folder, entry["prefab"])
        for file, entries in scene.entities
        for entry in entries
        if isinstance(entry, dict) and isinstance(entry.get("prefab"), str)
    )
    return [resolve(*each) for each in dict.fromkeys(named)]


def _own_folders(scene: Scene) -> list[Path]:
    files = [*scene.scripts, *(Path(each) for each in (scene.file, *scene.sources.values()) if each)]
    files += [Path(file) for file, _ in scene.entities if file]
    return [scene.assets, *scene.inherited_assets, *(each.parent for each in files)]


def outermost(paths: Sequence[Path]) -> tuple[Path, ...]:
    unique = list(dict.fromkeys(paths))
    return tuple(each for each in unique if not any(other in each.parents for other in unique))


def read_batch(file: Path) -> list[Entry]:
    """A line is a path from the file's folder, and perhaps a number of frames. `#` starts a comment line."""
    entries = []
    for _, line in read_lines(file, "E_SCENARIO_IO"):
        if not line.startswith("#"):
            limited = re.fullmatch(r"(.*?)\s+([0-9]{1,18})", line)
            path, limit = (limited[1], int(limited[2])) if limited else (line, None)
            entries.append(Entry(resolve(file.parent, path.strip('"')), limit))
    if not entries:
        raise SparklightError("E_SCENARIO_IO", f"{file} lists nothing to run")
    return entries


def write_batch(entries: Sequence[Entry], file: Path) -> None:
    paths = (relative(each.file, file.parent) for each in entries)
    lines = (
        f"{'./' * path.startswith('#')}{path}{'' if each.frame_limit is None else f' {each.frame_limit}'}\n"
        for path, each in zip(paths, entries, strict=True)
    )
    write_or_refuse(file, os.fsencode("".join(lines)))
