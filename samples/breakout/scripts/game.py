"""Breakout. Physics bounces the ball; the rules only keep it at speed and away from the horizontal."""

from enum import Enum, auto

import sparklight as sl
from sparklight import dmath

from .hud import obey, show_ending  # noqa: F401

BALL_SPEED = 10.0
LEAST_SLOPE = 0.45  # A flatter ball would take an age to cross the field.
SERVE_OFFSET = sl.Vec2(0, 0.55)
KEY_SPEED = 13.0
PADDLE_SPEED = 18.0
PADDLE_REACH = 5.75
LIVES = 3


class Phase(Enum):
    SERVING = auto()
    PLAYING = auto()
    WON = auto()
    LOST = auto()


@sl.resource
class Game:
    phase: Phase = Phase.SERVING
    score: int = 0
    lives: int = LIVES


@sl.component
class Paddle:
    target_x: float = 0.0  # Keys move this, and so may a pointer or a bot. The paddle chases it.


@sl.component
class Brick:
    points: int = 1


def clamp(value: float, limit: float) -> float:
    return -limit if value < -limit else limit if value > limit else value


def launch(ball: sl.Entity, x: float, y: float) -> None:
    """Sends the ball that way at its one speed, with its tail behind it."""
    least = LEAST_SLOPE * abs(x)
    if abs(y) <= least:
        y = least if y > 0 else -least
    heading = dmath.atan2(y, x)
    ball[sl.Body].velocity = sl.Vec2(dmath.cos(heading), dmath.sin(heading)) * BALL_SPEED
    ball[sl.Transform].rotation = heading


def finish(world: sl.World, phase: Phase) -> None:
    world.resource(Game).phase = phase
    ball = world.entity("Ball")
    ball[sl.Body].enabled = False
    ball[sl.Sprite].visible = False
    show_ending(world, won=phase is Phase.WON)


def break_brick(world: sl.World, brick: sl.Entity) -> None:
    game = world.resource(Game)
    game.score += brick[Brick].points
    world.ui["Score"].text = str(game.score)
    world.burst(world.entity("Ball"), brick[sl.Transform].position, 8, color=brick[sl.Sprite].color)
    world.play_sound("brick.wav", pitch=0.8 + brick[Brick].points / 10, target=brick)
    world.emit("brick_broken", brick)
    world.remove(brick)
    if not world.query(Brick):
        world.entity("Paddle")[sl.Animation].clip = "cheer"
        finish(world, Phase.WON)


def lose_life(world: sl.World) -> None:
    game = world.resource(Game)
    game.lives -= 1
    game.phase = Phase.SERVING
    world.ui["Lives"].count = game.lives
    world.play_sound("hurt.wav")
    if game.lives == 0:
        finish(world, Phase.LOST)


@sl.system(on_start=True)
def begin(world: sl.World) -> None:
    """A resource outlives `load_scene`, so each game starts it again."""
    game = world.resource(Game)
    game.phase, game.score, game.lives = Phase.SERVING, 0, LIVES


@sl.system
def move_paddle(world: sl.World) -> None:
    """By velocity, not by position, so that a moving paddle gives the ball a push."""
    for _, paddle, transform, body in world.query(Paddle, sl.Transform, sl.Body):
        wish = world.mouse.point.x if world.action("mouse_dx") else paddle.target_x
        paddle.target_x = clamp(wish + world.action("move_x") * KEY_SPEED * world.dt, PADDLE_REACH)
        body.velocity = (clamp((paddle.target_x - transform.position.x) / world.dt, PADDLE_SPEED), 0)


@sl.system(after_physics=True)
def serve(world: sl.World) -> None:
    game = world.resource(Game)
    if game.phase is not Phase.SERVING:
        return
    ball = world.entity("Ball")
    ball[sl.Transform].position = world.entity("Paddle")[sl.Transform].position + SERVE_OFFSET
    ball[sl.Body].velocity = (0, 0)
    if world.pressed("serve"):
        game.phase = Phase.PLAYING
        world.ui["Hint"].visible = False
        launch(ball, world.random.of(ball).range(-0.8, 0.8), 1)


@sl.system(after_physics=True)
def handle_hits(world: sl.World) -> None:
    for hit in world.events("collision_begin", "Ball"):
        ball, other = world.entity("Ball"), hit.other("Ball")
        if other is None or world.resource(Game).phase is not Phase.PLAYING:
            continue
        x, y = ball[sl.Body].velocity
        if Paddle in other and ball[sl.Transform].position.y > other[sl.Transform].position.y:
            # A glancing blow still saves the ball, and a little chance keeps a rally from repeating for ever.
            x, y = x + world.random.of(ball).range(-0.5, 0.5), abs(y)
            other[sl.Animation].clip = "bump"
        launch(ball, x, y)
        if Brick in other:
            break_brick(world, other)
        else:
            world.play_sound("bounce.wav", target=ball)
    if world.events("sensor_enter", "Pit"):
        lose_life(world)
