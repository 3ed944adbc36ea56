"""Let the ball go, and knock down half the tower. The corner counts the fallen crates."""

import sparklight as sl

from . import hud

FALL = 0.5  # A crate this far below its start has toppled.


@sl.component
class Crate:
    start_height: float = 0.0
    toppled: bool = False


@sl.resource
class Wreckage:
    released: bool = False
    toppled: int = 0
    goal: int = 10


@sl.system(on_start=True)
def explain(world: sl.World) -> None:
    world.ui["Hint"].text = "Space: let go"


@sl.system(on_start=True)
def measure_tower(world: sl.World) -> None:
    for _, crate, transform in world.query(Crate, sl.Transform):
        crate.start_height = transform.position.y


@sl.system
def release(world: sl.World) -> None:
    wreckage = world.resource(Wreckage)
    if world.pressed("release") and not wreckage.released:
        wreckage.released = True
        world.remove(world.entity("Latch"))


@sl.system(after_physics=True, every=5)
def count_toppled(world: sl.World) -> None:
    wreckage = world.resource(Wreckage)
    for _, crate, transform in world.query(Crate, sl.Transform):
        if not crate.toppled and transform.position.y < crate.start_height - FALL:
            crate.toppled = True
            wreckage.toppled += 1
            hud.show_score(world, wreckage.toppled)
            world.play_sound("crash.wav", gain=0.4, position=transform.position)
            if wreckage.toppled == wreckage.goal:
                hud.show_ending(world, won=True)
