"""A fox gathers the gems in a vault. A hazard costs a life, and sends the fox back to the start."""

from enum import Enum, auto

import sparklight as sl

from .hazards import Hazard
from .hud import obey, show_ending  # noqa: F401

LIVES = 3
OUCH = sl.Emitter(
    texture="spark.png", color="#f0587a", size=0.5, end_size=0, lifetime=(0.3, 0.6), speed=(2, 5), layer=3
)


class Phase(Enum):
    PLAYING = auto()
    WON = auto()
    LOST = auto()


@sl.resource
class Game:
    phase: Phase = Phase.PLAYING
    gems: int = 0
    lives: int = LIVES


@sl.component
class Hero:
    home: sl.Vec2
    speed: float = 4.5


@sl.component
class Gem:
    """Gather them all to win."""


def collect(world: sl.World, gem: sl.Entity) -> None:
    game = world.resource(Game)
    game.gems += 1
    world.ui["Gems"].text = f"{game.gems}/{game.gems + len(world.query(Gem)) - 1}"
    world.burst(gem, gem[sl.Transform].position, 12, color=gem[sl.Sprite].color)
    world.play_sound("coin.wav", pitch=1 + game.gems / 24, target=gem)
    world.emit("collected", gem)
    world.remove(gem)
    if not world.query(Gem):
        game.phase = Phase.WON
        show_ending(world, won=True)


def hurt(world: sl.World, hero: sl.Entity, hazard: sl.Entity) -> None:
    game = world.resource(Game)
    game.lives -= 1
    world.ui["Lives"].count = game.lives
    world.burst(OUCH, hero[sl.Transform].position, 24)
    world.play_sound("hurt.wav", target=hero)
    world.emit("hurt", hero, by=hazard.name)
    hero[sl.Transform].position = hero[Hero].home
    if game.lives == 0:
        game.phase = Phase.LOST
        show_ending(world, won=False)


@sl.system(on_start=True)
def begin(world: sl.World) -> None:
    """A resource outlives `load_scene`, so each game starts it again."""
    game = world.resource(Game)
    game.phase, game.gems, game.lives = Phase.PLAYING, 0, LIVES


@sl.system
def walk(world: sl.World) -> None:
    hero = world.entity("Hero")
    direction = sl.Vec2(world.action("move_x"), world.action("move_y"))
    if world.resource(Game).phase is not Phase.PLAYING:
        direction = sl.Vec2(0, 0)
    # A diagonal is no faster, while a stick pushed halfway is slower.
    hero[sl.Body].velocity = direction / max(1, direction.length()) * hero[Hero].speed


@sl.system(after_physics=True)
def touch(world: sl.World) -> None:
    hero = world.entity("Hero")
    for event in world.events("sensor_enter", hero):
        other = event.other(hero)
        if other is None or world.resource(Game).phase is not Phase.PLAYING:
            continue
        if Gem in other:
            collect(world, other)
        elif Hazard in other:
            hurt(world, hero, other)
            break  # Two traps at once cost one life.


@sl.system(after_physics=True)
def animate_hero(world: sl.World) -> None:
    hero = world.entity("Hero")
    sprite, velocity = hero[sl.Sprite], hero[sl.Body].velocity
    if abs(velocity.x) > 0.1:
        sprite.flip_x = velocity.x < 0
    is_won = world.resource(Game).phase is Phase.WON
    hero[sl.Animation].clip = "cheer" if is_won else "run" if velocity.length() > 0.1 else "stand"
