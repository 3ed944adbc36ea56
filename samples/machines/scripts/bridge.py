"""Drive over the bridge to the flag. The corner shows the seconds taken."""

import sparklight as sl

from . import hud


@sl.component
class Axle:
    top_speed: float = 9.0  # Radians a second.


@sl.resource
class Trip:
    over: bool = False


@sl.system(on_start=True)
def explain(world: sl.World) -> None:
    world.ui["Hint"].text = "← → drive"


@sl.system
def drive(world: sl.World) -> None:
    """A motor that is asked for no speed is a brake."""
    throttle = 0 if world.resource(Trip).over else world.action("drive")
    for _, axle, joint in world.query(Axle, sl.Joint):
        assert joint.motor is not None
        joint.motor.speed = -throttle * axle.top_speed  # Clockwise rolls to the right.


@sl.system(after_physics=True)
def judge(world: sl.World) -> None:
    trip = world.resource(Trip)
    if trip.over:
        return
    hud.show_score(world, int(world.time))
    for event in world.events("sensor_enter", "Car"):
        trip.over = True
        hud.show_ending(world, won=event.involves("Finish"))
