"""Times `render_frame` on rotated, blended, textured sprites: `python benchmarks/sprites.py`. Exit 1 on a miss.

The peer is pygame-ce, which rotates each sprite and then draws them all with `fblits`.
"""

import math
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pygame
from PIL import Image
from targets import Scoreboard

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


def pygame_painter(world: sl.World, folder: Path) -> Callable[[], object]:
    screen = pygame.Surface((WIDTH, HEIGHT))
    image = pygame.image.load(folder / "noise.png").convert(pygame.Surface((1, 1), pygame.SRCALPHA))
    centres = (world.column(sl.Transform, "position") * (1, -1) + (WIDTH / 2, HEIGHT / 2)).tolist()
    angles = [math.degrees(angle) for angle in world.column(sl.Transform, "rotation")]
    turn = pygame.transform.rotate
    corners = [
        (angle, turn(image, angle).get_rect(center=at).topleft) for angle, at in zip(angles, centres, strict=True)
    ]

    def paint() -> None:
        screen.fill(0)
        screen.fblits([(turn(image, angle), corner) for angle, corner in corners])

    return paint


def measure(count: int, side: int, texture_filter: str) -> tuple[float, float]:
    """The median milliseconds a frame, here and in pygame, from interleaved rounds."""
    with tempfile.TemporaryDirectory() as folder:
        world = scattered_sprites(Path(folder), count, side, texture_filter)
        painters = (lambda: sl.render_frame(world, WIDTH, HEIGHT), pygame_painter(world, Path(folder)))
        seconds: tuple[list[float], ...] = ([], [])
        for _ in range(31):
            for paint, times in zip(painters, seconds, strict=True):
                start = time.thread_time()
                paint()
                times.append(time.thread_time() - start)
    return 1000 * statistics.median(seconds[0]), 1000 * statistics.median(seconds[1])


def main() -> None:
    board = Scoreboard()
    print(f"{WIDTH}×{HEIGHT}, {sl.build_info()['simd']}")
    board.at_most("1,000 sprites of 32×32, in ms", measure(1000, 32, "nearest")[0], 4)
    print(f"the same with the linear filter: {measure(1000, 32, 'linear')[0]:.2f} ms")
    ours, theirs = measure(10_000, 16, "nearest")
    board.at_least("10,000 of 16×16, times pygame's speed", theirs / ours, 4, f"{ours:.1f} and {theirs:.1f} ms")
    board.exit()


if __name__ == "__main__":
    main()
