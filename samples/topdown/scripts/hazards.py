"""Things that hurt: some patrol, some come and go, and some just lie there."""

import sparklight as sl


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


@sl.system
def work_traps(world: sl.World) -> None:
    for entity, trap, collider, animation in world.query(Trap, sl.Collider, sl.Animation):
        raised = world.time % trap.period < trap.period / 2
        if raised != trap.raised:
            # A sensor that is switched on reports whoever already stands in it.
            trap.raised = collider.enabled = raised
            animation.clip = "up" if raised else "down"
            if raised:
                world.play_sound("spikes.wav", gain=0.15, target=entity)
