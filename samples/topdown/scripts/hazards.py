"""Things that hurt: some patrol, some come and go, and some just lie there."""

import sparklight as sl

from .hud import show_frame


@sl.component
class Hazard:
    """Its sensor hurts the hero."""


@sl.component
class Patrol:
    start: sl.Vec2
    end: sl.Vec2
    speed: float = 1.5


@sl.component
class Trap:
    period: float = 2.4  # Seconds. The spikes are up for the first half.
    raised: bool = True


@sl.system
def patrol(world: sl.World) -> None:
    for entity, route, transform, body in world.query(Patrol, sl.Transform, sl.Body):
        if (route.end - transform.position).length() < route.speed * world.dt:
            route.start, route.end = route.end, route.start
        body.velocity = (route.end - transform.position).normalized() * route.speed
        entity[sl.Sprite].flip_x = body.velocity.x < 0
        show_frame(entity[sl.Sprite], world.frame // 8 % 4)


@sl.system
def work_traps(world: sl.World) -> None:
    for _, trap, collider, sprite in world.query(Trap, sl.Collider, sl.Sprite):
        raised = world.time % trap.period < trap.period / 2
        if raised != trap.raised:
            # A sensor that is switched on reports whoever already stands in it.
            trap.raised = collider.enabled = raised
            show_frame(sprite, 1 if raised else 0)
