"""Ten thousand ants, a column at a time. All of them walk in every frame, but only a quarter think."""

import numpy as np
from numpy.typing import NDArray

import sparklight as sl
from sparklight import dmath

from .parts import MOST_ANTS, Ant, Colony, Heap, position_of

SHARES = 4
SPEED = 7.0
LIFE = (25, 55)  # Seconds.
NEST_RADIUS, HEAP_RADIUS, ELBOW_ROOM = 2.5, 2.0, 0.4
MOST_BIRTHS = 12  # In a frame.
EMPTY, LADEN = (0, 0, 32, 20), (32, 0, 32, 20)


def hatch(world: sl.World, position: sl.Vec2, life: float) -> sl.Entity:
    sprite = sl.Sprite(texture="ant.png", region=EMPTY, size=(0.48, 0.3), filter="linear", layer=1)
    return world.spawn(None, [sl.Transform(position=position), sprite, Ant(world.time + life)])


def known_heaps(world: sl.World) -> NDArray[np.int64]:
    return world.ids(Heap)[world.column(Heap, "known")]


@sl.system(on_start=True)
def swarm(world: sl.World) -> None:
    dice = sl.Random(2024)  # The game opens on the same picture whatever the world's seed.
    grid, nest = world.nav_grid("Meadow"), position_of(world, "Nest")
    homeward, placed = grid.flow_field(nest), 0
    while placed < MOST_ANTS:
        offset = dice.unit_vec2() * dice.range(0, 20)
        position = nest + sl.Vec2(1.5 * offset.x, offset.y)
        if homeward.distance(position) is not None:
            hatch(world, position, dice.range(0, LIFE[1]))
            placed += 1


@sl.system
def steer(world: sl.World) -> None:
    ants, grid = world.query(Ant).staggered(SHARES).ids(), world.nav_grid("Meadow")
    at, laden = world.column(sl.Transform, "position", ants), world.column(Ant, "laden", ants)
    to_nest = grid.flow_field(position_of(world, "Nest"))
    to_food = grid.flow_field(world.column(sl.Transform, "position", known_heaps(world)))
    wish = np.where(laden[:, None], to_nest.directions(at), to_food.directions(at))

    crowd = world.spatial_grid(Ant)
    nearest = crowd.nearest_rows(ELBOW_ROOM, around=ants)
    away = dmath.normalize(at - crowd.positions.take(nearest, axis=0)) * (nearest >= 0)[:, None]
    whim = world.random.of_each(ants).unit_vec2()

    heading = dmath.normalize(world.column(Ant, "velocity", ants) / SPEED + 0.55 * wish + 0.45 * away + 0.3 * whim)
    speed = SPEED / np.maximum(grid.costs_at(at), 1)
    world.set_column(Ant, "velocity", heading * speed[:, None], ants)
    world.set_column(sl.Transform, "rotation", dmath.atan2(heading[:, 1], heading[:, 0]), ants)


@sl.system(after_physics=True)
def walk(world: sl.World) -> None:
    """No ant moves until the beetles have looked too, so that one spatial grid serves both."""
    ants = world.ids(Ant)
    at = world.column(sl.Transform, "position", ants)
    ahead = (at + world.column(Ant, "velocity") * world.dt).astype(np.float32)  # As it will be stored.
    stopped = np.flatnonzero(world.nav_grid("Meadow").costs_at(ahead) == 0)
    ahead[stopped] = at[stopped]
    world.set_column(sl.Transform, "position", ahead, ants)
    world.set_column(Ant, "velocity", np.zeros((len(stopped), 2)), ants[stopped])


def load(world: sl.World, ants: NDArray[np.int64], laden: bool) -> None:
    world.set_column(Ant, "laden", np.full(len(ants), laden), ants)
    world.set_column(sl.Sprite, "region", np.full((len(ants), 4), LADEN if laden else EMPTY), ants)


@sl.system(after_physics=True)
def forage(world: sl.World) -> None:
    ants = world.query(Ant).staggered(SHARES).ids()
    laden = world.column(Ant, "laden", ants)
    carriers, seekers = ants[laden], ants[~laden]

    home = carriers[world.spatial_grid(["Nest"]).counts(NEST_RADIUS, around=carriers) > 0]
    load(world, home, False)
    world.resource(Colony).store += len(home)

    heaps = world.spatial_grid(known_heaps(world))
    reached = heaps.nearest_rows(HEAP_RADIUS, around=seekers)
    for row, entity in enumerate(world.entities(heaps.ids)):
        takers = seekers[reached == row][: entity[Heap].crumbs]
        load(world, takers, True)
        entity[Heap].crumbs -= len(takers)
        if entity[Heap].crumbs == 0:
            world.emit("heap_eaten", entity)
            world.remove(entity)


@sl.system(after_physics=True)
def grow_old(world: sl.World) -> None:
    dead = world.entities(world.ids(Ant)[world.column(Ant, "dies_at") <= world.time])
    for ant in dead:
        world.remove(ant)
    world.resource(Colony).died += len(dead)


@sl.system(after_physics=True)
def breed(world: sl.World) -> None:
    """Each new ant costs a crumb."""
    colony, nest, dice = world.resource(Colony), position_of(world, "Nest"), world.random.stream(0)
    living = len(world.query(Ant))
    births = min(MOST_ANTS - living, MOST_BIRTHS, colony.store)
    for _ in range(births):
        hatch(world, nest + dice.unit_vec2() * dice.range(0, NEST_RADIUS), dice.range(*LIFE))
    colony.ants, colony.born, colony.store = living + births, colony.born + births, colony.store - births
