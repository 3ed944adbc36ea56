"""Jump the ramp, and wreck all that you can. The corner counts what has been knocked over or torn off."""

import sparklight as sl

from . import hud
from .cars import build_car
from .junk import UP, Junk, build_junk


@sl.resource
class Game:
    start: sl.Vec3 = sl.Vec3(-50, 0.75, 0)
    wrecked: int = 0
    parts_lost: int = 0
    goal: int = 15
    time_limit: float = 30.0
    over: bool = False


@sl.system(on_start=True)
def set_up(world: sl.World) -> None:
    build_car(world, "Car", sl.Transform(position=world.resource(Game).start), "#3aa0f0")
    across = sl.Transform(position=(40, 0.75, 0.4), rotation=sl.Quat.from_axis_angle(UP, 1.9))
    parked = build_car(world, "Parked", across, "#f0486a")[sl.Vehicle]
    parked.use_actions, parked.handbrake = False, 1
    build_junk(world)


@sl.system(after_physics=True)
def judge(world: sl.World) -> None:
    game = world.resource(Game)
    game.parts_lost += sum(event.target != "Prop" for event in world.events("joint_break"))
    for _, junk, transform in world.query(Junk, sl.Transform):
        if not junk.wrecked and (transform.position - junk.home).length() > 0.7:
            junk.wrecked = True
            game.wrecked += 1
            world.play_sound("crash.wav", gain=0.5, position=transform.position)
    score = game.wrecked + game.parts_lost
    hud.show_score(world, score)

    car = world.entity("Car")
    is_won = score >= game.goal and car[sl.Body].velocity.length() < 0.5
    if not game.over and (is_won or world.time > game.time_limit):
        game.over = True
        hud.show_ending(world, won=is_won)
