"""The built-in cases of rendered pixels."""

from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from sparklight.harness.case import Regions
from sparklight.harness.stages import Json, placed, played, shapes, yard
from sparklight.render import render_frame
from sparklight.world import World

FRAMES = 100
_COLORS = ("#f0587a", "#ffd04f90", "#3f7dd9", "#58c08ac8", "#ffffff")
_CAMERAS = {2: {"position": [0, 2], "zoom": 17}, 3: {"position": [3, 4, 7], "target": [0, 1, 0]}}
_LIGHTS = [
    {"type": "ambient", "color": "#c9d8ff", "ground_color": "#c2bd94", "intensity": 0.4},
    {"type": "directional", "direction": [-0.5, -0.7, -0.3]},
    {"type": "point", "color": "#ff9040", "intensity": 3, "offset": [1, 3, 2]},
]


def plain(dimensions: int, threads: int) -> Iterator[Regions]:
    return filmed(_still_life(dimensions, threads, {}))


def textured(dimensions: int, threads: int) -> Iterator[Regions]:
    from PIL import Image

    texels = bytes(value for n in range(256) for value in (n, n * 37 % 256, n // 16 * 16, 255 if n % 5 else 120))
    with TemporaryDirectory() as folder:
        Image.frombytes("RGBA", (16, 16), texels).save(Path(folder, "weave.png"))
        yield from filmed(_still_life(dimensions, threads, {"texture": "weave.png"}, assets=folder))


def _still_life(dimensions: int, threads: int, surface: Json, **settings: str) -> World:
    world = yard(dimensions, threads, camera=_CAMERAS[dimensions], **settings)
    for index, shape in enumerate(shapes(dimensions)[:4] * 2):
        look = surface | {"color": _COLORS[index % 5], "filter": "linear" if index % 2 else "nearest"}
        sprite = look | {"shape": "rect" if index % 4 else "circle", "size": [1.3, 1.1], "flip_x": index > 4}
        body = {"angular_velocity": 3 if dimensions == 2 else [1, 2, 3], "angular_damping": 2}
        drawn = {"Sprite": sprite} if dimensions == 2 else {"Mesh": look}
        position = [index * 0.7 - 2.5, 1 + index % 3 * 1.2, index % 2][:dimensions]
        world.spawn(None, placed(position, shape, Body=body, **drawn))
    if dimensions == 3:
        floor = {"shape": "cylinder", "radius": 6, "length": 0.02, "color": "#8a9488"}  # White would saturate.
        world.spawn(None, {"Mesh": surface | floor, "Light": _LIGHTS})
    return world


def filmed(world: World, stir: Callable[[int], None] = lambda frame: None) -> Iterator[Regions]:
    """Takes a picture at frame 1 and at every fifth, and seldom after the end. Some have the debug drawing."""
    for _ in played(world, stir):
        hashes = world.region_hashes() if world.frame <= FRAMES else {"state": world.hash()}
        if world.frame == 1 or world.frame % (5 if world.frame <= FRAMES else 1000) == 0:
            hashes["pixels"] = render_frame(world, 161, 91, debug=world.frame % 15 == 0, ui=True).hash
        yield Regions(hashes)
