"""A fox gathers six coins. A hazard costs a life, and sends the fox back to the start."""

import sparklight as sl

from . import hud
from .hero import Hero


@sl.resource
class Game:
    coins: int = 0
    lives: int = 3


@sl.component
class Coin:
    """Gather them all to win."""


@sl.component
class Hazard:
    """Its sensor hurts the hero."""


def finish(world: sl.World, hero: sl.Entity, *, won: bool) -> None:
    hero[Hero].in_control = False
    hero[Hero].cheering = won
    hud.show_ending(world, won=won)


def collect(world: sl.World, hero: sl.Entity, coin: sl.Entity) -> None:
    game = world.resource(Game)
    game.coins += 1
    hud.show_score(world, game.coins)
    world.emit("collected", coin)
    world.remove(coin)
    if not world.query(Coin):
        finish(world, hero, won=True)


def hurt(world: sl.World, hero: sl.Entity, hazard: sl.Entity) -> None:
    game = world.resource(Game)
    game.lives -= 1
    hud.show_lives(world, game.lives)
    world.emit("hurt", hero, by=hazard.name)
    hero[sl.Transform].position = hero[Hero].home
    hero[sl.Character].velocity = (0, 0)
    if game.lives == 0:
        finish(world, hero, won=False)


@sl.system(after_physics=True)
def touch(world: sl.World) -> None:
    hero = world.entity("Hero")
    for event in world.events("sensor_enter", hero):
        other = event.other(hero)
        if other is None or not hero[Hero].in_control:
            continue
        if Coin in other:
            collect(world, hero, other)
        elif Hazard in other:
            hurt(world, hero, other)


@sl.system(every=6)
def spin_coins(world: sl.World) -> None:
    for coin, _, sprite in world.query(Coin, sl.Sprite):
        hud.show_frame(sprite, (world.frame // 6 + int(coin[sl.Transform].position.x)) % 8)
