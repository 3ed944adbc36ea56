"""Loads the Tiled maps of a folder, and compares them with what Tiled says of them.

    python tools/tiled_check.py FOLDER

The folder's `expected.json` has, for each map's path, its `width`, `height`, `tile_width`, `tile_height`, total of
`objects`, and `layers`: each a `name`, a `kind`, and its count of `nonempty_tiles` or `objects`. A picture
`<map>.reference.png`, from `tmxrasterizer --no-smoothing`, is compared with the map's tile layers.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

import sparklight as sl

# Tiled blends with premultiplied alpha, and rounds a layer's opacity in its own way.
MOST_DIFFERENCE = 2


def counts_of(world: sl.World) -> dict[str, Any]:
    objects, layers = [each.layer for _, each in world.query(sl.MapObject)], []
    (_, whole), *rest = world.query(sl.MapLayer)
    for entity, layer in rest:
        layers.append({"name": layer.name, "kind": layer.kind})
        if layer.kind == "tiles":
            layers[-1]["nonempty_tiles"] = int(np.count_nonzero(entity[sl.TileMap].rows))
        elif layer.kind == "objects":
            layers[-1]["objects"] = objects.count(entity)
    sizes = dict(zip(("width", "height", "tile_width", "tile_height"), (*whole.size, *whole.tile_size), strict=True))
    return sizes | {"layers": layers, "objects": len(objects)}


def difference(world: sl.World, reference: Path) -> np.ndarray:
    """Of each pixel, in its channel that differs most."""
    for entity, _ in world.query(sl.MapObject):
        world.remove(entity)
    for _, tile_map in world.query(sl.TileMap):
        tile_map.parallax = (1, 1)
    with Image.open(reference) as image:
        backdrop = Image.new("RGBA", image.size, world.get("/background")[:7])
        expected = np.asarray(Image.alpha_composite(backdrop, image.convert("RGBA")))
    return np.abs(sl.render_frame(world, *backdrop.size).pixels.astype(int) - expected).max(axis=2)


def check(file: Path, expected: dict[str, Any]) -> tuple[bool, str]:
    world = sl.World.load(file)
    found = counts_of(world)
    if wrong := [
        f"{key} is {found.get(key)}, not {value}" for key, value in expected.items() if found.get(key) != value
    ]:
        return False, "; ".join(wrong)
    if warnings := sl.render_frame(world, 64, 64, camera={"zoom": 1e-3}).warnings:
        return False, warnings[0]
    reference = file.with_suffix(".reference.png")
    if not reference.exists():
        return True, "counts match"
    errors = difference(world, reference)
    summary = f"counts match; {np.count_nonzero(errors):,} of {errors.size:,} pixels differ, by at most {errors.max()}"
    return errors.max() <= MOST_DIFFERENCE, summary


def main(arguments: list[str]) -> int:
    if len(arguments) != 1 or not (listing := Path(arguments[0], "expected.json")).is_file():
        print(__doc__, file=sys.stderr)
        return 2
    failures = 0
    for name, expected in json.loads(listing.read_text("utf-8")).items():
        try:
            passed, summary = check(listing.parent / name, expected)
        except sl.SparklightError as error:
            passed, summary = False, f"{error.code}: {error.message}"
        print(f"{'PASS' if passed else 'FAIL'} {name}: {summary}")
        failures += not passed
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
