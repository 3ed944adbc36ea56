"""The built-in cases of what games are made of. Their hashes are pinned, so a new feature gets a new case."""

from collections.abc import Iterator

from sparklight.harness.case import Regions
from sparklight.harness.pictures import FRAMES, filmed
from sparklight.harness.stages import Json, placed, played, shapes, yard
from sparklight.world import World
from sparklight.world._random import Random

_CURVES = ("quad", "cubic", "quart", "sine", "expo", "circ", "back", "elastic", "bounce")
_MAZE = ["#..............#", "#..##...,,.#...#", "#...#...,,.#...#", "#.......===....#", "#/.......##....#", "#" * 16]
_TILES = {
    "#": {"solid": True},
    ",": {"cost": 3},
    "=": {"collider": {"one_way": True}},
    "/": {"collider": {"shape": "polygon", "points": [[-0.5, -0.5], [0.5, -0.5], [-0.5, 0.5]]}},
}


def animated(dimensions: int, threads: int) -> Iterator[Regions]:
    """A lift carries a crate and a fountain between rows of tweens. The camera flies in, and then follows it."""
    world = yard(dimensions, threads, view=[161, 91])

    def at(x: float, y: float, z: float = 0) -> list[float]:
        return [x, y, z][:dimensions]

    look: Json = {"Sprite": {"size": [0.3, 0.3]}} if dimensions == 2 else {"Mesh": {"shape": "sphere", "radius": 0.2}}
    for index, ease in enumerate(f"{way}_{curve}" for curve in _CURVES for way in ("in", "out", "in_out")):
        bead = world.spawn(None, {"Transform": {"position": at(index / 4 - 3, 0.5, -1)}, **look})
        world.tween(bead, "Transform/position/1", 2.5, 0.7 + index / 32, ease=ease)
    turned = 0.3 if dimensions == 2 else [0, 0.6, 0, 0.8]
    rise = {"Transform/position": [[0, at(0, 0.5)], [0.8, at(1, 2, 0.5), "in_out_sine"]]}
    sway = {"Transform/position/0": [[0, 1], [0.5, -1]], "Transform/rotation": [[0.4, turned]]}
    clips = {"rise": {"tracks": rise, "mode": "once", "next": "sway"}, "sway": {"tracks": sway, "mode": "once"}}
    spray = {"rate": 200, "lifetime": [0.2, 0.9], "speed": [1, 4], "spread": 0.7, "spin": [-3, 3], "drag": 0.4}
    spray |= {"acceleration": at(0.5, -6), "area": at(1, 0.1, 1), "end_color": "#ff800040", "variety": 0.5}
    lift = {"Body": {"type": "kinematic"}, "Animation": {"clips": clips, "clip": "rise", "fade": 0.3}, "Emitter": spray}
    world.spawn("Lift", placed(at(0, 0.5), {"shape": "box", "size": at(3, 0.2, 3)}, **lift))
    world.spawn("Crate", placed(at(0, 1), shapes(dimensions)[1], Body={}, **look))
    flight = {"points": [at(-3, 4, 9), at(2, 3, 8), at(1, 2, 7)], "speed": 9}
    world.spawn("Camera", {"CameraPath": flight, "CameraFollow": {"target": "Crate", "smoothing": 0.2}})

    def stir(frame: int) -> None:
        if frame == 0:
            world.start_timer(0.55, "ring")
        if frame in (0, FRAMES):
            world.set("/entities/Lift/Emitter/rate", 0 if frame else spray["rate"])

    return filmed(world, stir)


def maze(threads: int) -> Iterator[World]:
    """Walkers cross a map that is dug away under some bodies."""
    world, dice = World({"version": 1}, seed=7, threads=threads), Random(3)
    world.spawn("Maze", {"Transform": {"position": [-8, 3]}, "TileMap": {"rows": _MAZE, "tiles": _TILES}})
    for index, shape in enumerate(shapes(2) * 2):
        world.spawn(None, placed([1.3 * index - 6.4, 4], shape, Body={"angular_damping": 3}))
    walkers = [world.spawn(None, {"Transform": {"position": [dice.range(-7, 7), 2.5]}}) for _ in range(12)]

    def stir(frame: int) -> None:
        if frame in (60, 120):
            world.tile_map("Maze").fill((3 if frame == 60 else 9, 1), (3, 4), None)
        if frame >= 300 or frame % 3:
            return
        grid, crowd = world.nav_grid("Maze"), world.spatial_grid(walkers)
        goal = grid.center((1 + frame // 25, 3))
        for walker in walkers:
            path = f"/entities/#{walker.id}/Transform/position"
            here = world.get(path)
            stride = grid.flow_field(goal).direction(here) * (0.2 / (1 + len(crowd.within(walker, 0.5))))
            world.set(path, [here[0] + stride.x, here[1] + stride.y])
        route = grid.route((6.5, -1.5), goal)
        world.set("/resources/route", route and [list(cell) for cell in route.cells])

    return played(world, stir)


def menu(threads: int) -> Iterator[Regions]:
    """Keys and the mouse work a menu that grows."""
    buttons = [
        {"text": text, "action": "pick", "value": n, "size": 9} for n, text in enumerate(("Été", "Ζωή", "Мир"), 1)
    ]
    panel = {"name": "Panel", "anchor": "center", "padding": 3, "gap": 1.5, "radius": 5, "background": "#37306bc0"}
    words = {"name": "Words", "text": "", "width": 45, "size": 8, "outline": "#000"}
    ui = [panel | {"align": "stretch", "children": buttons}, words, {"anchor": "bottom", "value": 0.3, "height": 4}]
    world = World({"version": 1, "view": [161, 91], "ui": ui}, seed=7, threads=threads)
    world.spawn("Sign", {"Transform": {"position": [2.5, 0], "rotation": 0.4}, "Text": {"text": "Go ★", "size": 0.6}})

    def stir(frame: int) -> None:
        if frame < FRAMES:
            pointer = {"mouse_x": 80, "mouse_y": frame * 0.9} if frame >= 50 else {}
            world.patch("/input", {"ui_down": int(frame % 8 == 0), "ui_accept": int(frame % 13 < 2), **pointer})
            world.patch("/ui", {"Words": {"text": "to and fro " * (frame // 20)}, "Panel": {"width": 55 + frame / 7}})

    return filmed(world, stir)
