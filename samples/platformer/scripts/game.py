"""A fox gathers a level's coins against the clock. A hazard costs a life, and sends the fox back to the start."""

import sparklight as sl

from . import menus
from .hero import Hero
from .levels import Level, record_time

LIVES = 3


@sl.resource
class Game:
    coins: int = 0
    lives: int = LIVES
    started_at: float = 0.0


@sl.component
class Coin:
    """Gather them all to win."""


@sl.component
class Hazard:
    """Its sensor hurts the hero."""


@sl.component
class Slime:
    """It faces the way that its tween takes it."""


def show_tally(world: sl.World) -> None:
    game = world.resource(Game)
    world.ui["Lives"].count = game.lives
    world.ui["Coins"].text = f"{game.coins}/{game.coins + len(world.query(Coin))}"


def win(world: sl.World, hero: sl.Entity) -> None:
    hero[Hero].in_control, hero[Hero].cheering = False, True
    ((_, level),) = world.query(Level)
    seconds = round(world.time - world.resource(Game).started_at, 1)
    remark = ": your best!" if record_time(world, level.number, seconds) else ""
    menus.announce(world, "You win!", f"{seconds:.1f} seconds{remark}", level.number + 1)
    world.play_sound("win.wav")
    world.log("victory")


def lose(world: sl.World, hero: sl.Entity) -> None:
    hero[Hero].in_control = False
    menus.announce(world, "Game over", f"Coins left: {len(world.query(Coin))}", None)
    world.play_sound("lose.wav")
    world.log("game over")


def collect(world: sl.World, hero: sl.Entity, coin: sl.Entity) -> None:
    game = world.resource(Game)
    game.coins += 1
    world.burst(coin, coin[sl.Transform].position, 12)
    world.play_sound("coin.wav", pitch=1 + game.coins / 24, target=coin)
    world.emit("collected", coin)
    world.remove(coin)
    if not world.query(Coin):
        win(world, hero)


def hurt(world: sl.World, hero: sl.Entity, hazard: sl.Entity) -> None:
    game = world.resource(Game)
    game.lives -= 1
    world.burst(hero, hero[sl.Transform].position, 24, color="#f0587a", speed=(2, 5))
    world.play_sound("hurt.wav", target=hero)
    world.emit("hurt", hero, by=hazard.name)
    world.tween(hero, "Sprite/color", "#ffffff", 0.8, start="#ff404060")
    hero[sl.Transform].position = hero[Hero].home
    hero[sl.Character].velocity = (0, 0)
    if game.lives == 0:
        lose(world, hero)


@sl.system(on_start=True)
def begin_level(world: sl.World) -> None:
    """A resource outlives a change of level, so each level starts it again."""
    if world.query(Level):
        game = world.resource(Game)
        game.coins, game.lives, game.started_at = 0, LIVES, world.time
        show_tally(world)


@sl.system(after_physics=True)
def touch(world: sl.World) -> None:
    for hero, state in world.query(Hero):
        for event in world.events("sensor_enter", hero):
            other = event.other(hero)
            if other is None or not state.in_control:
                continue
            if Coin in other:
                collect(world, hero, other)
            elif Hazard in other:
                hurt(world, hero, other)
            show_tally(world)


@sl.system(every=6)
def show_clock(world: sl.World) -> None:
    if any(hero.in_control for _, hero in world.query(Hero)):
        minutes, seconds = divmod(int(world.time - world.resource(Game).started_at), 60)
        world.ui["Clock"].text = f"{minutes}:{seconds:02}"


@sl.system
def turn_slimes(world: sl.World) -> None:
    for slime, _, sprite in world.query(Slime, sl.Sprite):
        if world.events("turn", slime):
            sprite.flip_x = not sprite.flip_x
