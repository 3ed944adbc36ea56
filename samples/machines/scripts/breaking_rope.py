"""Pour marbles into the basket until its rope breaks. The dial shows the rope's load, and the corner the marbles."""

import math

import sparklight as sl
from sparklight import dmath

from . import hud

COLORS = ("#ff6485", "#ffdc5a", "#7ce078", "#62c6ff", "#e59bff")
HOOK = sl.Vec2(0, 1.3)  # Where the rope meets the basket, from the basket's origin.


@sl.resource
class Hopper:
    poured: int = 0
    ready_at: float = 0.0
    interval: float = 0.75


@sl.system(on_start=True)
def explain(world: sl.World) -> None:
    world.ui["Hint"].text = "Hold Space: pour"


@sl.system
def pour(world: sl.World) -> None:
    hopper = world.resource(Hopper)
    if not world.action("pour") or world.time < hopper.ready_at:
        return
    hopper.poured += 1
    hopper.ready_at = world.time + hopper.interval
    hud.show_score(world, hopper.poured)
    world.play_sound("bounce.wav", pitch=1 + hopper.poured / 12)
    mouth = world.entity("Hopper")[sl.Transform].position + sl.Vec2(world.random.stream(0).range(-0.4, 0.4), -0.4)
    world.spawn(
        None,
        [
            sl.Transform(position=mouth),
            sl.Body(angular_damping=1),
            sl.Collider(shape="circle", radius=0.3, mass=0.3),
            sl.Sprite(texture="marble.png", size=(0.75, 0.75), color=COLORS[hopper.poured % 5], filter="linear"),
        ],
    )


@sl.system(after_physics=True)
def show_rope(world: sl.World) -> None:
    """A joint is not drawn, so a sprite is stretched between its ends."""
    cord = world.entity("Cord")
    if world.events("joint_break"):
        cord[sl.Sprite].visible = False
        hud.show_ending(world, won=True)
    for _, rope in world.query(sl.Joint):
        hook = rope.a[sl.Transform].position + HOOK
        span = rope.anchor_b - hook
        cord[sl.Transform].position = hook + span / 2
        cord[sl.Transform].rotation = dmath.atan2(-span.x, span.y)
        cord[sl.Sprite].size = (0.09, span.length())
        assert rope.break_force is not None
        world.entity("Needle")[sl.Transform].rotation = -math.pi * rope.reaction_force.length() / rope.break_force
