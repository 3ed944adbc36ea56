"""The built-in cases of physics. Their hashes are pinned, so a new feature gets a new case."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any

from sparklight.world import World
from sparklight.world.ragdolls import ragdoll

Json = dict[str, Any]

# Each case is stirred at the start of this many frames, and may then come to rest, which keeps the pins cheap.
PERIOD = 1100


def placed(position: Sequence[float], collider: Json | list[Json], **others: Any) -> Json:
    return {"Transform": {"position": position}, "Collider": collider, **others}


def yard(dimensions: int, threads: int, systems: Sequence[Any] = (), **settings: Any) -> World:
    """A floor with walls."""
    world = World({"version": 1, "dimensions": dimensions, **settings}, seed=7, threads=threads, systems=systems)
    slabs = [([0, -1, 0], [44, 2, 44])]
    for side in (-21, 21):
        slabs += [([side, 10, 0], [2, 20, 44]), ([0, 10, side], [44, 20, 2])][: dimensions - 1]
    for position, size in slabs:
        world.spawn(None, placed(position[:dimensions], {"shape": "box", "size": size[:dimensions]}))
    return world


def played(world: World, stir: Callable[[int], None]) -> Iterator[World]:
    for frame in count():
        stir(frame % PERIOD)
        world.step()
        yield world


def shapes(dimensions: int) -> list[Any]:
    ball = {"shape": "circle" if dimensions == 2 else "sphere", "radius": 0.4, "restitution": 0.5}
    brick = {"shape": "box", "size": [1, 0.4, 0.6][:dimensions]}
    concave = {"shape": "polygon", "points": [[-0.5, -0.4], [0.5, -0.4], [0.4, 0.5], [0, 0], [-0.4, 0.5]]}
    hull = {"shape": "hull", "points": [[-0.5, 0, -0.4], [0.5, 0, -0.4], [0, 0, 0.6], [0, 0.7, 0], [0.1, -0.4, 0]]}
    compound = [brick, ball | {"offset": [0.3, 0.4, 0][:dimensions]}]
    return [ball, brick, {"shape": "capsule", "radius": 0.25, "length": 0.6}, [concave, hull][dimensions - 2], compound]


def pile(dimensions: int, threads: int) -> Iterator[World]:
    """A bullet hits a pyramid, while every shape and joint falls on rough ground and a character walks."""
    world = yard(dimensions, threads)

    def at(x: float, y: float, z: float = 0) -> list[float]:
        return [x, y, z][:dimensions]

    damped = {"linear_damping": 0.3, "angular_damping": 2}
    for row in range(8):
        for column in range(8 - row):
            crate = {"shape": "box", "size": at(1, 1, 1)}
            world.spawn(None, placed(at(column + row / 2, row + 0.5), crate, Body=damped))
    chain = {"shape": "chain", "points": [[-5, 1.5], [-2, 0.2], [0, 0.6], [2, 0.1], [5, 1]]}
    hills = {"shape": "heightfield", "size": [10, 1, 8], "heights": [[1, 0.2, 0.6, 1], [0.8, 0, 0.3, 0.7]] * 2}
    world.spawn(None, placed(at(-10, 0), [chain, hills][dimensions - 2]))
    for index, shape in enumerate(shapes(dimensions) * 3):
        position = at(-14 + index % 6 * 1.5, 3 + index // 6 * 1.5, index / 16)
        world.spawn(f"Piece{index}", placed(position, shape, Body=damped))
    for index, kind in enumerate(["revolute", "prismatic", "distance", "weld", "wheel", "ball"][: dimensions + 3]):
        world.spawn(None, {"Joint": {"type": kind, "a": f"Piece{2 * index}", "b": f"Piece{2 * index + 1}"}})
    world.spawn("Zone", placed(at(3, 1), {"shape": "box", "size": at(6, 2, 4), "sensor": True}))
    world.spawn("Shot", placed(at(18, 1), shapes(dimensions)[0] | {"density": 20}, Body=damped | {"bullet": True}))
    world.spawn("Walker", placed(at(12, 1), shapes(dimensions)[2], Character={}))

    def stir(frame: int) -> None:
        if frame == 30:
            world.patch(
                "/entities/Shot", {"Transform": {"position": at(18, 2.5, 0.2)}, "Body": {"velocity": at(-70, 1)}}
            )
        if frame in (0, 120, 240):
            world.set("/entities/Walker/Character/velocity", at(frame / 40 - 3 if frame < 240 else 0, 2))

    return played(world, stir)


def crowd(dimensions: int, threads: int) -> Iterator[World]:
    """A heap of 200 bodies, some in pairs. With fewer than 128 awake, a step would use only one thread."""
    world, kinds = yard(dimensions, threads), shapes(dimensions)
    for index in range(200):
        row, place = divmod(index, 25)
        x, z = (place - 12, 0) if dimensions == 2 else (place % 5, place // 5)
        position = [1.3 * x + row / 16, 0.6 + 1.2 * row, 1.3 * z][:dimensions]
        world.spawn(f"Piece{index}", placed(position, kinds[index % 7 % 5], Body={"angular_damping": 4}))
        if place % 5 == 1 and row % 2:
            world.spawn(None, {"Joint": {"type": "revolute", "a": f"Piece{index - 1}", "b": f"Piece{index}"}})

    def stir(frame: int) -> None:
        if frame == 60:
            world.set("/entities/Piece12/Body/velocity", [25, 10, 20][:dimensions])

    return played(world, stir)


def ragdolls(threads: int) -> Iterator[World]:
    """Two figures are thrown through a wall."""
    world = yard(3, threads)
    for index in range(12):
        brick = {"shape": "box", "size": [0.4, 0.5, 1], "mass": 5}
        world.spawn(None, placed([3, 0.25 + index // 3 / 2, index % 3 - 1], brick, Body={}))
    figures = [ragdoll(world, f"Figure{n}", position=(-2 * n, 0.3, n / 4), velocity=(8, 2, 0)) for n in range(2)]

    def stir(frame: int) -> None:
        if frame == 200:
            for figure in figures:
                world.set(f"/entities/#{figure.parts['head'].id}/Body/velocity", [-20, 30, 5])

    return played(world, stir)


def vehicle(threads: int) -> Iterator[World]:
    """A car takes a ramp, hits crates, skids, reverses and parks."""
    world = yard(3, threads)
    ramp = [[x, y, z] for x, y in ((-4, 0), (0, 0), (0, 0.7)) for z in (-2, 2)]
    world.spawn(None, placed([-5, 0, 0], {"shape": "hull", "points": ramp}))
    for index in range(6):
        crate = {"shape": "box", "size": [1, 1, 1], "mass": 20}
        world.spawn(None, placed([2, 0.5 + index // 3, index % 3 - 1], crate, Body={}))
    chassis = {"shape": "box", "size": [4, 1, 2], "mass": 1000}
    world.spawn("Car", placed([-17, 0.9, 0], chassis, Body={}, Vehicle={}))
    controls = {0: (1, 0, 0, 0), 180: (1, 1, 0, 0), 230: (0, 1, 0, 1), 290: (-1, -0.5, 0, 0), 420: (0, 0, 1, 1)}

    def stir(frame: int) -> None:
        if frame in controls:
            for action, value in zip(("throttle", "steer", "brake", "handbrake"), controls[frame], strict=True):
                world.set_action(action, value)

    return played(world, stir)
