"""A fox gathers the gems in a vault. A hazard costs a life, and sends the fox back to the start."""

from enum import Enum, auto

import sparklight as sl

from . import hud
from .hazards import Hazard

STANDING, FIRST_STEP, CHEERING = 0, 1, 6  # Frames of fox.png.


class Phase(Enum):
    PLAYING = auto()
    WON = auto()
    LOST = auto()


@sl.resource
class Game:
    phase: Phase = Phase.PLAYING
    gems: int = 0
    lives: int = 3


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
    hud.show_score(world, game.gems)
    world.emit("collected", gem)
    world.remove(gem)
    if not world.query(Gem):
        game.phase = Phase.WON
        hud.show_ending(world, won=True)


def hurt(world: sl.World, hero: sl.Entity, hazard: sl.Entity) -> None:
    game = world.resource(Game)
    game.lives -= 1
    hud.show_lives(world, game.lives)
    world.emit("hurt", hero, by=hazard.name)
    hero[sl.Transform].position = hero[Hero].home
    if game.lives == 0:
        game.phase = Phase.LOST
        hud.show_ending(world, won=False)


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
    if world.resource(Game).phase is Phase.WON:
        hud.show_frame(sprite, CHEERING)
    else:
        hud.show_frame(sprite, FIRST_STEP + world.frame // 5 % 4 if velocity.length() > 0.1 else STANDING)


@sl.system(every=10)
def sparkle(world: sl.World) -> None:
    for index, (_, _, sprite) in enumerate(world.query(Gem, sl.Sprite)):
        hud.show_frame(sprite, (world.frame // 10 + index) % 4)
