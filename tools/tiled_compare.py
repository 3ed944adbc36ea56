"""Draws random maps with Sparklight and with Tiled, and compares the pictures.

    python tools/tiled_compare.py FOLDER [COUNT]

It needs `tiled` and `tmxrasterizer` on the path. Each map is loaded as written here, and again as Tiled saves it in
JSON. The files stay in FOLDER, one folder for each seed.
"""

import base64
import gzip
import os
import struct
import subprocess
import sys
import zlib
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from PIL import Image

import sparklight as sl

MOST_DIFFERENCE = 6  # Tiled rounds premultiplied colours, once for a tint and once for each layer.
CHUNK = 16
ANCHORS = (
    "unspecified",
    "topleft",
    "top",
    "topright",
    "left",
    "center",
    "right",
    "bottomleft",
    "bottom",
    "bottomright",
)


def tag(element: str, *children: str, **attributes: Any) -> str:
    pairs = "".join(f' {key}="{value}"' for key, value in attributes.items() if value is not None)
    return f"<{element}{pairs}>{''.join(children)}</{element}>\n"


class RandomMap:
    def __init__(self, folder: Path, seed: int) -> None:
        self.folder, self.dice = folder, Random(seed)
        self.cell = self.dice.choice((4, 6, 8)), self.dice.choice((4, 6, 8))
        self.is_infinite = self.dice.random() < 0.3
        self.size = (2 * CHUNK, CHUNK) if self.is_infinite else (self.dice.randint(3, 12), self.dice.randint(3, 12))
        self.encoding = self.dice.choice(("xml", "csv", "base64", "zlib", "gzip"))
        self.tiles: dict[int, tuple[int, int]] = {}  # Their sizes, by number.
        self.count = 0

    def fresh(self) -> int:
        self.count += 1
        return self.count

    def maybe(self, value: Any, chance: float = 0.3) -> Any:
        return value if self.dice.random() < chance else None

    def image(self, width: int, height: int, has_key: bool = False) -> str:
        name = f"art/{self.fresh()}.png"
        pixels = np.frombuffer(self.dice.randbytes(4 * width * height), np.uint8).reshape(height, width, 4).copy()
        is_hole = pixels[..., 3] < 60
        pixels[..., 3] = 255
        pixels[is_hole] = (255, 0, 255, 255) if has_key else 0
        Image.fromarray(pixels).save(self.folder / name)
        return tag("image", source=name, width=width, height=height, trans="ff00ff" if has_key else None)

    def tileset(self) -> str:
        dice, first = self.dice, max(self.tiles, default=0) + 1
        width, height = self.maybe((dice.randint(2, 14), dice.randint(2, 14))) or self.cell
        margin, spacing, columns = dice.randint(0, 2), dice.randint(0, 2), dice.randint(1, 3)
        keys: dict[str, Any] = {"tilewidth": width, "tileheight": height}
        if dice.random() < 0.6:
            sizes = dict.fromkeys(range(2 * columns), (width, height))
            sides = (2 * margin + n * (side + spacing) - spacing for n, side in ((columns, width), (2, height)))
            parts, images = [self.image(*sides, has_key=dice.random() < 0.3)], dict.fromkeys(sizes, "")
            keys |= {"margin": margin, "spacing": spacing}
            keys |= self.maybe({"columns": columns, "tilecount": len(sizes)}, 0.7) or {}
        else:
            sizes = {n: self.maybe((dice.randint(2, 14), dice.randint(2, 14)), 0.7) or self.cell for n in (0, 1, 4, 9)}
            parts, images = [], {tile: self.image(*size) for tile, size in sizes.items()}
        for tile, size in sizes.items():
            frame = dice.choice([each for each in sizes if sizes[each] == size])
            animation = self.maybe(tag("animation", tag("frame", tileid=frame, duration=100)))
            parts.append(tag("tile", images[tile], animation or "", id=tile))
            self.tiles[first + tile] = size
        parts.append(self.maybe(tag("tileoffset", x=dice.randint(-5, 5), y=dice.randint(-5, 5))) or "")
        keys["objectalignment"] = self.maybe(dice.choice(ANCHORS), 0.5)
        if dice.random() < 0.5:
            return tag("tileset", *parts, firstgid=first, **keys)
        (self.folder / f"{first}.tsx").write_text(tag("tileset", *parts, **keys))
        return tag("tileset", firstgid=first, source=f"{first}.tsx")

    def cells(self, count: int) -> str:
        dice = self.dice
        cells = [self.maybe(dice.choice(list(self.tiles)) | dice.getrandbits(3) << 29, 0.5) or 0 for _ in range(count)]
        if self.encoding in ("xml", "csv"):
            return ",".join(map(str, cells)) if self.encoding == "csv" else "".join(tag("tile", gid=n) for n in cells)
        packed = struct.pack(f"<{count}I", *cells)
        packed = {"zlib": zlib.compress(packed), "gzip": gzip.compress(packed)}.get(self.encoding, packed)
        return base64.b64encode(packed).decode()

    def data(self) -> str:
        parts = [self.cells(self.size[0] * self.size[1])]
        if self.is_infinite:
            parts = [tag("chunk", self.cells(CHUNK**2), x=x, y=-CHUNK, width=CHUNK, height=CHUNK) for x in (-CHUNK, 0)]
        encoding = {"xml": None, "csv": "csv"}.get(self.encoding, "base64")
        return tag("data", *parts, encoding=encoding, compression=self.encoding if "z" in self.encoding else None)

    def tile_object(self) -> str:
        """Whole stretches and quarter turns leave no doubt which texel a pixel shows."""
        dice, number = self.dice, self.dice.choice(list(self.tiles))
        width, height = (2 * side * dice.randint(1, 2) for side in self.tiles[number])
        keys = {"gid": number | dice.getrandbits(2) << 30, "width": width, "height": height}
        keys |= {"rotation": self.maybe(dice.choice((90, 180, -90))), "visible": self.maybe(0, 0.1)}
        x, y = (dice.randint(0, count * side) for count, side in zip(self.size, self.cell, strict=True))
        return tag("object", id=self.fresh(), x=x, y=y, **keys)

    def layer(self, depth: int) -> str:
        dice = self.dice
        keys = {"id": self.fresh(), "name": dice.choice("abc"), "visible": self.maybe(0, 0.1)}
        keys |= {"opacity": self.maybe(0.6), "tintcolor": self.maybe(f"#{dice.getrandbits(24):06x}")}
        keys |= self.maybe({"offsetx": dice.randint(-9, 9), "offsety": dice.randint(-9, 9)}, 0.5) or {}
        match dice.choice(("tiles", "tiles", "objects", "image", "group")[: 4 + (depth < 2)]):
            case "tiles":
                return tag("layer", self.data(), width=self.size[0], height=self.size[1], **keys)
            case "objects":
                objects = [self.tile_object() for _ in range(6)]
                return tag("objectgroup", *objects, draworder=self.maybe("index"), **keys)
            case "image":
                image = self.image(dice.randint(3, 12), dice.randint(3, 12))
                return tag("imagelayer", image, repeatx=self.maybe(1), repeaty=self.maybe(1), **keys)
        return tag("group", self.layer(depth + 1), self.layer(depth + 1), **keys)

    def write(self) -> Path:
        """The last layer has one white dot, which shows where Tiled put the origin."""
        (self.folder / "art").mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (1, 1), "white").save(self.folder / "art/dot.png")
        parts = [self.tileset() for _ in range(self.dice.randint(1, 3))]
        parts.append(tag("layer", self.data(), id=self.fresh(), width=self.size[0], height=self.size[1]))
        parts += [self.layer(0) for _ in range(3)]
        offset = {"offsetx": 0, "offsety": -1}  # Tiled ignores an image layer's offsety unless it has both.
        parts.append(tag("imagelayer", tag("image", source="art/dot.png"), id=self.fresh(), name="Origin", **offset))
        keys = dict(zip(("width", "height", "tilewidth", "tileheight"), (*self.size, *self.cell), strict=True))
        order = self.dice.choice(("right-down", "right-up", "left-down", "left-up"))
        text = tag("map", *parts, orientation="orthogonal", renderorder=order, infinite=int(self.is_infinite), **keys)
        (self.folder / "map.tmx").write_text(text)
        return self.folder / "map.tmx"


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, capture_output=True, env=os.environ | {"QT_QPA_PLATFORM": "offscreen"})


def tileds_picture(file: Path, *options: str) -> Image.Image:
    run("tmxrasterizer", "--no-smoothing", *options, file, file.with_name("tiled.png"))
    with Image.open(file.with_name("tiled.png")) as image:
        return image.convert("RGBA")


def wrong_pixels(file: Path) -> list[int]:
    """How many there are from the XML, and from the JSON."""
    top, left = np.argwhere(np.asarray(tileds_picture(file, "--show-layer", "Origin"))[..., 3])[0].tolist()
    picture, counts = tileds_picture(file, "--advance-animations", "1"), []
    run("tiled", "--export-map", "json", file, file.with_suffix(".tmj"))
    for each in (file, file.with_suffix(".tmj")):
        world = sl.World.load(each)
        zoom = world.get("/camera/zoom")
        position = [(picture.width / 2 - left) / zoom, (top + 1 - picture.height / 2) / zoom]
        frame = sl.render_frame(world, *picture.size, camera={"position": position})
        frame.save(file.with_name("sparklight.png"))
        expected = Image.alpha_composite(Image.new("RGBA", picture.size, world.get("/background")[:7]), picture)
        errors = np.abs(frame.pixels.astype(int) - np.asarray(expected)).max(axis=2)
        counts.append(int(np.count_nonzero(errors > MOST_DIFFERENCE)))
    return counts


def main(arguments: list[str]) -> int:
    if len(arguments) not in (1, 2) or (not arguments[-1].isdigit() and len(arguments) == 2):
        print(__doc__, file=sys.stderr)
        return 2
    count, failures = int(arguments[1]) if len(arguments) == 2 else 100, 0
    for seed in range(count):
        file = RandomMap(Path(arguments[0], str(seed)), seed).write()
        if any(wrong := wrong_pixels(file)):
            print(f"FAIL {file}: {wrong[0]:,} pixels differ, and {wrong[1]:,} from its JSON")
            failures += 1
    print(f"{count - failures} of {count} maps match")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
