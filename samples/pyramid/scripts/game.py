"""Aim the cannon, and topple the pyramid with three balls. The board counts the crates that have left their place."""

import sparklight as sl

from . import hud

TINTS = ("#ffffff", "#ffe9c9", "#f2dcc8", "#fff3b8")
UP = sl.Vec3(0, 1, 0)
VERDICT_DELAY = 3.0  # Seconds after a shot, for the crates to land.
SMOKE = sl.Emitter(shape="sphere", color="#fff4dc", size=0.7, end_size=0, lifetime=(0.4, 0.9), speed=(1, 6), spread=0.6)


@sl.component
class Crate:
    home: sl.Vec3 = sl.Vec3()
    toppled: bool = False


@sl.component
class Cannon:
    yaw: float = 0.0  # From +x, towards −z.
    pitch: float = 0.1
    turn_speed: float = 0.4
    muzzle_speed: float = 22.0
    balls: int = 3
    fired_at: float = 0.0


@sl.resource
class Game:
    levels: int = 6
    toppled: int = 0
    goal: int = 60
    over: bool = False


@sl.system(on_start=True)
def stack_crates(world: sl.World) -> None:
    levels, dice = world.resource(Game).levels, world.random.stream(0)
    floor = world.entity("Plinth")[sl.Transform].position + UP * 0.25
    for level in range(levels):
        side = levels - level
        for place in range(side * side):
            row, column = divmod(place, side)
            home = floor + sl.Vec3(1.04 * (row - (side - 1) / 2), level + 0.5, 1.04 * (column - (side - 1) / 2))
            world.spawn(
                f"Crate{level}_{place}",
                [
                    sl.Transform(position=home),
                    sl.Body(),
                    sl.Collider(shape="box", size=(1, 1, 1), mass=5, friction=0.5),
                    sl.Mesh(texture="crate.png", color=TINTS[dice.below(len(TINTS))]),
                    Crate(home),
                ],
            )


@sl.system
def aim(world: sl.World) -> None:
    """The barrel rides on the carriage, so it only has to tilt."""
    carriage = world.entity("Cannon")
    cannon = carriage[Cannon]
    turn = cannon.turn_speed * world.dt
    cannon.yaw = min(max(cannon.yaw - turn * world.action("aim_x"), -0.8), 0.8)
    cannon.pitch = min(max(cannon.pitch + turn * world.action("aim_y"), 0), 0.8)
    carriage[sl.Transform].rotation = sl.Quat.from_axis_angle(UP, cannon.yaw)
    world.entity("Barrel")[sl.Parent].rotation = sl.Quat.from_axis_angle((0, 0, 1), cannon.pitch)


@sl.system
def fire(world: sl.World) -> None:
    cannon = world.entity("Cannon")[Cannon]
    if not world.pressed("fire") or not cannon.balls or world.resource(Game).over:
        return
    world.remove(world.entity(f"Spare{cannon.balls}"))
    cannon.balls -= 1
    cannon.fired_at = world.time
    barrel = world.entity("Barrel")[sl.Transform]
    ahead = barrel.rotation * sl.Vec3(1, 0, 0)
    world.spawn(
        f"Ball{3 - cannon.balls}",
        [
            sl.Transform(position=barrel.position + ahead * 1.6),
            sl.Body(velocity=ahead * cannon.muzzle_speed, angular_velocity=(2, 0, -6), angular_damping=1, bullet=True),
            sl.Collider(shape="sphere", radius=0.6, mass=200),
            sl.Mesh(texture="ball.png"),
        ],
    )
    world.burst(SMOKE, barrel.position + ahead * 1.8, 14, direction=ahead)
    world.play_sound("bang.wav")


@sl.system(after_physics=True, every=5)
def judge(world: sl.World) -> None:
    game, cannon = world.resource(Game), world.entity("Cannon")[Cannon]
    for _, crate, transform in world.query(Crate, sl.Transform):
        if not crate.toppled and (transform.position - crate.home).length() > 0.8:
            crate.toppled = True
            game.toppled += 1
            hud.show_score(world, game.toppled)
    is_won = game.toppled >= game.goal
    if not game.over and world.time > cannon.fired_at + VERDICT_DELAY and (is_won or not cannon.balls):
        game.over = True
        hud.show_ending(world, won=is_won)
