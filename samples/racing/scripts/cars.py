"""How a car handles. Its tyres take away only so much sideways speed in a step, and what is left is a skid."""

import sparklight as sl

ROAD_LAYER = 2
ROAD_REACH = sl.Collider(shape="circle", radius=1.6)  # From the road's middle line to the far side of a kerb.
ENGINE = 9.5  # This and the next four are accelerations.
REVERSE = 6.0
BRAKES = 18.0
GRIP = 18.0
LOOSE_GRIP = 9.0  # On grass, or with the handbrake on.
ROAD_DRAG, GRASS_DRAG, HANDBRAKE_DRAG = 0.9, 2.6, 0.7  # The share of its speed lost a second.
TURN_RATE = 2.9
FULL_TURN_SPEED = 3.0  # A slower car turns less, and one that stands not at all.
STEERING_RESPONSE = 12.0
SKID_SPEED = 0.9
SPARKS = sl.Emitter(
    texture="spark.png", color="#ffd04f", size=0.45, end_size=0, lifetime=(0.2, 0.45), speed=(2, 6), layer=4
)


@sl.component
class Car:
    player: int
    driven: bool = False  # It heeds its player only between the start and the finish.
    skidding: bool = False
    on_grass: bool = False


@sl.component
class Tyre:
    """Its emitter marks the ground while the car that it rides on skids."""


def clamp(value: float, limit: float) -> float:
    return -limit if value < -limit else limit if value > limit else value


def show_traction(world: sl.World, entity: sl.Entity, car: Car) -> None:
    entity[sl.Emitter].rate = 30 if car.on_grass else 0
    for _, _, parent, marks in world.query(Tyre, sl.Parent, sl.Emitter):
        if parent.entity == entity:
            marks.rate = 60 if car.skidding else 0


@sl.system
def drive(world: sl.World) -> None:
    dt = world.dt
    for entity, car, transform, body in world.query(Car, sl.Transform, sl.Body):
        throttle = clamp(world.action("throttle", car.player), 1)
        steer = clamp(world.action("steer", car.player), 1)
        handbrake = world.action("handbrake", car.player) != 0
        ahead = sl.Vec2.from_angle(transform.rotation)
        left = ahead.perpendicular()
        speed, slip = body.velocity.dot(ahead), body.velocity.dot(left)
        entity[sl.Sound].pitch = 0.7 + abs(speed) / 9 + abs(throttle) / 4
        if not car.driven:
            throttle, steer, handbrake = 0, 0, True
        off_road = not world.overlap_shape(ROAD_REACH, transform.position, mask=ROAD_LAYER)

        push = BRAKES if throttle * speed < 0 else ENGINE if throttle > 0 else REVERSE
        drag = (GRASS_DRAG if off_road else ROAD_DRAG) + HANDBRAKE_DRAG * handbrake
        speed += (throttle * push - drag * speed) * dt
        slip -= clamp(slip, (LOOSE_GRIP if off_road or handbrake else GRIP) * dt)
        body.velocity = ahead * speed + left * slip
        turn = -steer * TURN_RATE * clamp(speed / FULL_TURN_SPEED, 1)
        body.angular_velocity += (turn - body.angular_velocity) * STEERING_RESPONSE * dt

        skidding = abs(slip) > SKID_SPEED or (handbrake and abs(speed) > FULL_TURN_SPEED)
        on_grass = off_road and abs(speed) > 1
        if skidding and not car.skidding and not off_road:
            world.play_sound("skid.wav", gain=0.3, target=entity)
        if (skidding, on_grass) != (car.skidding, car.on_grass):
            car.skidding, car.on_grass = skidding, on_grass
            show_traction(world, entity, car)


@sl.system(after_physics=True)
def crash(world: sl.World) -> None:
    for hit in world.events("collision_begin"):
        pair = [world.entity(hit.fields[side]) for side in "ab"]
        cars, speed = sum(Car in each for each in pair), hit.fields["speed"]
        if not cars or speed < 1:
            continue
        gain, point = min(1, speed / 6), hit.fields["point"]
        if cars == 1 and all(sl.Body in each for each in pair):  # A cone or a loose tyre.
            world.play_sound("bounce.wav", gain=gain, position=point)
        else:
            world.play_sound("crash.wav", gain=gain, position=point)
            world.burst(SPARKS, point, 12)
