"""The player's cursor, which sends the scout about and digs through rock."""

import sparklight as sl

from .ants import HEAP_RADIUS
from .parts import Colony, Heap, Scout, position_of

CURSOR_SPEED, SCOUT_SPEED = 24.0, 13.0
DIGGING_COSTS = 50
HALF_MEADOW = sl.Vec2(40, 22.5)
FAR_ZOOM, NEAR_ZOOM = 8, 32


def within_meadow(point: sl.Vec2, margin: sl.Vec2) -> sl.Vec2:
    room = HALF_MEADOW - margin
    return sl.Vec2(max(-room.x, min(point.x, room.x)), max(-room.y, min(point.y, room.y)))


@sl.system
def point(world: sl.World) -> None:
    cursor = world.entity("Cursor")[sl.Transform]
    place = world.mouse.point if world.mouse.movement != (0, 0) else cursor.position
    place += sl.Vec2(world.action("move_x"), world.action("move_y")) * (CURSOR_SPEED * world.dt)
    if world.pressed("next"):
        heaps = world.query(Heap, sl.Transform).by_distance(position_of(world, "Scout"))
        place = next((transform.position for _, heap, transform in heaps if not heap.known), place)
    cursor.position = within_meadow(place, sl.Vec2(0.5, 0.5))


@sl.system
def zoom(world: sl.World) -> None:
    if world.pressed("zoom"):
        scale = NEAR_ZOOM if world.get("/camera/zoom") == FAR_ZOOM else FAR_ZOOM
        center = within_meadow(position_of(world, "Cursor"), HALF_MEADOW * (FAR_ZOOM / scale))
        world.patch("/camera", {"zoom": scale, "position": center})


@sl.system
def dig(world: sl.World) -> None:
    if world.action("dig"):
        tiles, colony = world.tile_map("Meadow"), world.resource(Colony)
        cell = tiles.cell_at(position_of(world, "Cursor"))
        if tiles[cell] == "#" and colony.store >= DIGGING_COSTS:
            tiles[cell] = "."
            colony.store -= DIGGING_COSTS


@sl.system
def explore(world: sl.World) -> None:
    """The route is no state: asking for it again from the same cell costs next to nothing."""
    entity, grid = world.entity("Scout"), world.nav_grid("Meadow")
    scout, transform = entity[Scout], entity[sl.Transform]
    if world.pressed("send"):
        scout.target = position_of(world, "Cursor")
    route = None if scout.target is None else grid.route(transform.position, scout.target)
    if route is None or len(route.points) == 1:
        scout.target = None
        return
    heading = (route.points[1] - transform.position).normalized()
    transform.position += heading * (SCOUT_SPEED * world.dt / grid.cost_at(transform.position))
    transform.rotation = heading.angle()
    for found in world.spatial_grid(Heap).within(entity, HEAP_RADIUS):
        if not found[Heap].known:
            found[Heap].known = True
            world.emit("heap_found", found)
