"""Three seats to watch from. The `view` action moves on to the next."""

import sparklight as sl

# Where the camera stands, and what it looks at: behind the cannon, beside the wall, and where the acrobats land.
VIEWS = (
    (sl.Vec3(-13.6, 2.8, 6), sl.Vec3(-3, 2.1, 0)),
    (sl.Vec3(4.4, 1.1, 7.2), sl.Vec3(-0.5, 2.2, 0)),
    (sl.Vec3(19.5, 2.6, 2.5), sl.Vec3(6, 0.5, -0.5)),
)


@sl.component
class Viewer:
    view: int = 0


@sl.system
def watch(world: sl.World) -> None:
    viewer = world.entity("Camera")[Viewer]
    if world.pressed("view"):
        viewer.view = (viewer.view + 1) % len(VIEWS)
    position, target = VIEWS[viewer.view]
    world.patch("/camera", {"position": position, "target": target})
