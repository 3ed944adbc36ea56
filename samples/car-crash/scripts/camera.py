"""A camera that keeps its place beside the car. The `view` action changes the place."""

import sparklight as sl

# Ahead of the car, above it and to its right.
VIEWS = (sl.Vec3(-8, 2.5, 0), sl.Vec3(7.5, 0.6, 7.5), sl.Vec3(-3.5, 2.1, 8), sl.Vec3(-7, 4.1, 10))


@sl.component
class Viewer:
    view: int = 0


@sl.system(on_start=True)
def follow_car(world: sl.World) -> None:
    """The camera's heading is level, and lags behind the car's, so that a tumble does not whirl the picture."""
    follow = sl.CameraFollow(target=world.entity("Car"), chase=True, offset=VIEWS[0], look_offset=(1, 0.9, 0))
    world.entity("Camera")[sl.CameraFollow] = follow


@sl.system
def change_view(world: sl.World) -> None:
    if world.pressed("view"):
        camera = world.entity("Camera")
        camera[Viewer].view = (camera[Viewer].view + 1) % len(VIEWS)
        camera[sl.CameraFollow].offset = VIEWS[camera[Viewer].view]
