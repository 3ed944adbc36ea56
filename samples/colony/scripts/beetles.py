"""Beetles eat ants, and ants bite back. There are few, so they go one at a time."""

import sparklight as sl

from .parts import Ant, Beetle, Colony

SPEED = 2.0
SIGHT, REACH = 9.0, 1.0
MEALS_A_SECOND = 12


@sl.system
def hunt(world: sl.World) -> None:
    crowd, grid = world.spatial_grid(Ant), world.nav_grid("Meadow")
    # Those lower in the picture come later, and so are drawn over the others.
    for rank, (entity, beetle, transform) in enumerate(world.query(Beetle, sl.Transform).by_position("-y")):
        entity[sl.Sprite].layer = 2 + rank
        mob = crowd.within(entity, REACH)
        if mob and world.random.of(entity).chance(MEALS_A_SECOND * world.dt):
            world.remove(mob[0])
            world.resource(Colony).died += 1
        beetle.health -= len(mob)
        if beetle.health <= 0:
            world.emit("beetle_beaten", entity)
            world.remove(entity)
        elif prey := crowd.nearest(entity, SIGHT):
            chase(grid, transform, prey[sl.Transform].position, world.dt)


def chase(grid: sl.NavGrid, transform: sl.Transform, prey: sl.Vec2, dt: float) -> None:
    facing = sl.Vec2.from_angle(transform.rotation)
    transform.rotation += 3 * dt * facing.angle_to(prey - transform.position)
    ahead = transform.position + facing * (SPEED * dt)
    if grid.cost_at(ahead):
        transform.position = ahead
