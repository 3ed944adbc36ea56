"""Times `render_frame` on rotated, blended, textured sprites: `python benchmarks/sprites.py`."""

import math
import random
import statistics
import tempfile
import time
from pathlib import Path

from PIL import Image

import sparklight as sl

WIDTH, HEIGHT = 640, 360


def scattered_sprites(folder: Path, count: int, side: int, texture_filter: str) -> sl.World:
    """Every sprite is wholly in view and every texel is translucent, so that no work can be skipped."""
    dice = random.Random(0)
    Image.frombytes("RGBA", (side, side), bytes(dice.randint(1, 254) for _ in range(4 * side * side))).save(
        folder / "noise.png"
    )
    reach = [(extent - side * math.sqrt(2)) / 2 for extent in (WIDTH, HEIGHT)]
    entities = [
        {
            "components": {
                "Transform": {"position": [dice.uniform(-far, far) for far in reach], "rotation": dice.uniform(-3, 3)},
                "Sprite": {"texture": "noise.png", "size": [side, side], "filter": texture_filter},
            }
        }
        for _ in range(count)
    ]
    return sl.World({"version": 1, "camera": {"zoom": 1}, "entities": entities}, base_dir=folder)


def measure(count: int = 1000, side: int = 32, texture_filter: str = "nearest") -> float:
    """The median milliseconds a frame."""
    seconds = []
    with tempfile.TemporaryDirectory() as folder:
        world = scattered_sprites(Path(folder), count, side, texture_filter)
        for _ in range(51):
            start = time.perf_counter()
            sl.render_frame(world, WIDTH, HEIGHT)
            seconds.append(time.perf_counter() - start)
    return 1000 * statistics.median(seconds)


if __name__ == "__main__":
    print(f"{WIDTH}x{HEIGHT}, {sl.build_info()['simd']}")
    for count, side, texture_filter in [(1000, 32, "nearest"), (1000, 32, "linear"), (10_000, 16, "nearest")]:
        print(f"{count:6} sprites of {side}x{side}, {texture_filter:7} {measure(count, side, texture_filter):6.2f} ms")
