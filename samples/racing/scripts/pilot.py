"""A driver for tests and demonstrations. The scene does not load it, and it changes nothing in the world."""

import sparklight as sl

LOOK_AHEAD = 2.0  # Metres, at a standstill.
LOOK_AHEAD_SECONDS = 0.15


def point_ahead(road: list[sl.Vec2], position: sl.Vec2, distance: float) -> sl.Vec2:
    """The first point of the road's middle line, from the nearest on, that is so far away."""
    nearest = min(range(len(road)), key=lambda index: position.distance_to(road[index]))
    return next(point for point in road[nearest + 1 :] + road if position.distance_to(point) >= distance)


def controls(world: sl.World, player: int) -> dict[str, float]:
    """That player's actions for the next step, in steps of a half."""
    car = world.entity(f"Car{player}")
    position, velocity = car[sl.Transform].position, car[sl.Body].velocity
    ahead = sl.Vec2.from_angle(car[sl.Transform].rotation)
    road = [sl.Vec2(*point) for point in world.get("/entities/Road/Collider/points")]
    target = point_ahead(road, position, LOOK_AHEAD + LOOK_AHEAD_SECONDS * velocity.length())
    bearing = ahead.angle_to(target - position)
    steer = max(-2, min(2, round(-4 * bearing))) / 2

    # With its nose to a barrier, it backs away until it points nearer to the road.
    speed = velocity.dot(ahead)
    hit = world.raycast(position, ahead, 1.6 if speed < -0.1 else 0.9, mask=1, ignore=[car])
    if hit and sl.Body not in hit.entity and speed < 1:
        return {"throttle": -1.0, "steer": 0.0 - steer}
    return {"throttle": 0.0 if abs(bearing) > 0.7 and speed > 6 else 1.0, "steer": steer}
