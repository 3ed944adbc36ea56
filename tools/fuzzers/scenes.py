"""Scene files, with the prefabs that they place."""

import json
import shutil
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

import sparklight as sl
from fuzzers.mutations import Vocabulary, as_saved, example_of
from fuzzers.reader import Reader, examples_in_docs, json_files, put_to_work
from sparklight.harness.fuzz import generated
from sparklight.world.schema import scene_schema

MOST_ENTITIES = 14


def generated_world(seed: int, frames: int) -> sl.World:
    return next(islice(generated(seed, 1), frames, None))


def load_and_use(file: Path) -> None:
    world = sl.World.load(file)
    put_to_work(world)
    try:
        world.restore(sl.Snapshot.from_bytes(bytes(world.snapshot())))
    except sl.SparklightError as error:
        raise AssertionError(f"the world refuses its own snapshot: {error}") from None


class Scenes(Reader):
    file_name = "samples/platformer/scenes/fuzzed.scene.json"

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        for asset in self.samples.glob("*/assets/*"):
            if not (copy := self.samples / "platformer" / "assets" / asset.name).exists():
                shutil.copy(asset, copy)

    @cached_property
    def scenes(self) -> list[Any]:
        """The platformer's are whole. The other samples' lose the scripts and the files that only they can find."""
        found = [each for each in examples_in_docs() if isinstance(each, dict) and "entities" in each]
        found += json_files(self.samples, "platformer/*/*.prefab.json").values()
        for file, scene in json_files(self.samples, "*/scenes/[!f]*.scene.json").items():
            found.append(scene if file.parent == self.file.parent else _without_scripts(scene))
        return [{"assets": "../assets"} | scene for scene in found]

    @cached_property
    def inventions(self) -> list[Any]:
        return list(islice(_invented(Random(0)), 300))

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary([*self.scenes, *self.inventions])

    def make(self, dice: Random) -> bytes:
        scene = dice.choice(self.scenes) if dice.random() < 0.6 else next(_invented(dice))
        entities = scene.get("entities", [])
        start = dice.randrange(max(1, len(entities) - MOST_ENTITIES))
        scene = self.vocabulary.changed(dice, scene | {"entities": entities[start : start + MOST_ENTITIES]})
        return as_saved(dice, json.dumps(scene, indent=1))

    def use(self) -> None:
        load_and_use(self.file)


def _components(dimensions: int) -> dict[str, Any]:
    entry = SCHEMA["$defs"][f"in{dimensions}d"]["properties"]["entities"]["items"]["else"]
    components: dict[str, Any] = entry["properties"]["components"]["properties"]
    return components


def _without_scripts(scene: dict[str, Any]) -> dict[str, Any]:
    known = _components(scene.get("dimensions", 2))
    entities = [
        each | {"components": {name: fields for name, fields in each["components"].items() if name in known}}
        for each in scene.get("entities", ())
        if "prefab" not in each
    ]
    kept = {key: value for key, value in scene.items() if key not in ("scripts", "extends", "resources")}
    return kept | {"entities": entities}


def _invented(dice: Random) -> Iterator[dict[str, Any]]:
    """Small scenes of a floor, two bodies that touch, and components that are made from the schema."""
    while True:
        dimensions = dice.choice((2, 3))
        known = _components(dimensions)
        floor = {"Collider": {"shape": "box", "size": [9, 1, 9][:dimensions]}}
        entities: list[Any] = [{"components": floor}]
        for name, height in (("x", 0.9), ("y", 1.5)):
            solid = example_of(dice, known["Collider"], SCHEMA) if name == "x" else floor["Collider"]
            components = {"Transform": {"position": [0, height, 0][:dimensions]}, "Body": {}, "Collider": solid}
            entities.append({"name": name, "components": components})
        name = dice.choice(list(known))
        fields = example_of(dice, known[name], SCHEMA)
        if name == "Joint" or dice.random() < 0.3:
            entities.append({"components": {name: fields}})
        else:
            entities[dice.choice((1, 2))]["components"][name] = fields
        scene = {"version": 1, "dimensions": dimensions, "assets": "../assets", "entities": entities}
        settings = SCHEMA["properties"] | SCHEMA["$defs"][f"in{dimensions}d"]["properties"]
        key = dice.choice(("step_hz", "gravity", "units_per_meter", "substeps", "view", "ui", "camera", "input"))
        yield scene | {key: example_of(dice, settings[key], SCHEMA)}


SCHEMA = scene_schema()
