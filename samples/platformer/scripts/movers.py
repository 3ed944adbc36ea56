"""What moves by itself: the raft, the slime and the clouds."""

import sparklight as sl

from .hud import show_frame

SKY_EDGE = 12.0  # Out of sight, where a cloud goes round to the other side.


@sl.component
class Patrol:
    start: sl.Vec2
    end: sl.Vec2
    speed: float = 1.0
    pause: float = 0.0  # Seconds of rest at each end.
    leaves_at: float = 0.0


@sl.component
class Slime:
    """It wobbles, and faces the way it goes."""


@sl.component
class Cloud:
    speed: float


@sl.system
def patrol(world: sl.World) -> None:
    """By velocity, so that a character who stands on it is carried."""
    for _, route, transform, body in world.query(Patrol, sl.Transform, sl.Body):
        if (route.end - transform.position).length() < route.speed * world.dt:
            route.start, route.end = route.end, route.start
            route.leaves_at = world.time + route.pause
        speed = 0 if world.time < route.leaves_at else route.speed
        body.velocity = (route.end - transform.position).normalized() * speed


@sl.system(every=8)
def wobble(world: sl.World) -> None:
    for _, _, body, sprite in world.query(Slime, sl.Body, sl.Sprite):
        sprite.flip_x = body.velocity.x < 0
        show_frame(sprite, world.frame // 8 % 4)


@sl.system
def drift(world: sl.World) -> None:
    for _, cloud, transform in world.query(Cloud, sl.Transform):
        x, y = transform.position
        transform.position = (-SKY_EDGE if x > SKY_EDGE else x + cloud.speed * world.dt, y)
