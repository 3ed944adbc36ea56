"""Sparks: bodies with no collider, which fly out, fall and are removed."""

import sparklight as sl

LIFETIME = 0.7


@sl.component
class Spark:
    expires: float


def burst(world: sl.World, position: sl.Vec2, color: str) -> None:
    dice = world.random.stream(0)
    for _ in range(6):
        world.spawn(
            None,
            [
                Spark(expires=world.time + LIFETIME),
                sl.Transform(position=position),
                sl.Body(velocity=dice.unit_vec2() * dice.range(2, 4), angular_velocity=dice.range(-8, 8)),
                sl.Sprite(texture="spark.png", size=(0.5, 0.5), color=color, filter="linear", layer=1),
            ],
        )


@sl.system(every=6)
def clear_sparks(world: sl.World) -> None:
    for entity, spark in world.query(Spark):
        if world.time > spark.expires:
            world.remove(entity)
