"""Aim the cannon, and throw three acrobats through the wall. The corner counts the bricks that they knock down."""

import math

import sparklight as sl

from . import hud
from .wall import Brick, build_wall

SHIRTS = ("#8f55e8", "#ffd04f", "#3aa0f0")
SPINS = ((0, 2, 1), (0, -3, -3), (3, 5, 0))  # In the barrel's frame.
UP, RIGHT = sl.Vec3(0, 1, 0), sl.Vec3(0, 0, 1)
SETTLING_TIME = 4.0  # Seconds from a throw until it is judged.


@sl.component
class Cannon:
    yaw: float = 0.0  # From +x, towards −z.
    pitch: float = 0.2
    turn_speed: float = 0.5
    muzzle_speed: float = 17.0
    reload_time: float = 0.25
    thrown: int = 0
    ready_at: float = 0.0


@sl.resource
class Game:
    fallen: int = 0
    goal: int = 70
    over: bool = False


@sl.system(on_start=True)
def set_up(world: sl.World) -> None:
    build_wall(world)


@sl.system
def aim(world: sl.World) -> None:
    """The barrel rides on the turntable, so it only has to tilt. Its own +y points out of the muzzle."""
    turntable = world.entity("Cannon")
    cannon = turntable[Cannon]
    turn = cannon.turn_speed * world.dt
    cannon.yaw = min(max(cannon.yaw - turn * world.action("aim_x"), -0.6), 0.6)
    cannon.pitch = min(max(cannon.pitch + turn * world.action("aim_y"), 0), 0.9)
    turntable[sl.Transform].rotation = sl.Quat.from_axis_angle(UP, cannon.yaw)
    world.entity("Barrel")[sl.Parent].rotation = sl.Quat.from_axis_angle(RIGHT, cannon.pitch - math.pi / 2)


@sl.system
def throw(world: sl.World) -> None:
    cannon = world.entity("Cannon")[Cannon]
    if not world.pressed("throw") or cannon.thrown == len(SHIRTS) or world.time < cannon.ready_at:
        return
    barrel = world.entity("Barrel")[sl.Transform]
    ahead = barrel.rotation * UP
    acrobat = sl.ragdoll(
        world,
        f"Acrobat{cannon.thrown + 1}",
        height=2,
        mass=90,
        position=barrel.position + ahead,
        rotation=barrel.rotation * sl.Quat.from_axis_angle(UP, math.pi / 2),  # Head first, and face down.
        velocity=ahead * cannon.muzzle_speed,
        angular_velocity=barrel.rotation * SPINS[cannon.thrown],
        color=SHIRTS[cannon.thrown],
    )
    flail(world, acrobat, barrel.rotation * RIGHT)
    world.play_sound("bang.wav")
    cannon.thrown += 1
    cannon.ready_at = world.time + cannon.reload_time


def flail(world: sl.World, acrobat: sl.Ragdoll, right: sl.Vec3) -> None:
    """Flings the limbs outward, each by a different amount."""
    dice = world.random.of(acrobat.parts["head"])
    for side, outward in (("left", -right), ("right", right)):
        for limb, speed in (("forearm", 6), ("shin", 2.5)):
            acrobat.parts[f"{side}_{limb}"][sl.Body].velocity += (outward + dice.unit_vec3() * 0.5) * speed


@sl.system(after_physics=True, every=5)
def judge(world: sl.World) -> None:
    game, cannon = world.resource(Game), world.entity("Cannon")[Cannon]
    for _, brick, transform in world.query(Brick, sl.Transform):
        if not brick.fallen and (transform.position - brick.home).length() > 0.4:
            brick.fallen = True
            game.fallen += 1
    hud.show_score(world, game.fallen)
    is_won = game.fallen >= game.goal
    if not game.over and world.time > cannon.ready_at + SETTLING_TIME and (is_won or cannon.thrown == len(SHIRTS)):
        game.over = True
        hud.show_ending(world, won=is_won)
