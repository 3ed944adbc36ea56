"""Two cars race for three laps. The rules read each player's actions alike, wherever that player sits."""

import math
from enum import Enum, auto

import sparklight as sl

from . import hud
from .cars import Car, Tyre, crash, drive  # noqa: F401
from .hud import greet  # noqa: F401
from .laps import Gate, Progress, count_gates, standing  # noqa: F401

COUNTDOWN = 3


class Phase(Enum):
    STARTING = auto()
    RACING = auto()
    FINISHED = auto()


@sl.resource
class Race:
    laps: int = 3
    phase: Phase = Phase.STARTING
    starts_at: float = 0.0
    count: int = 0  # The countdown's number.
    winner: int | None = None


@sl.resource
class Match:
    """It lasts through rematches."""

    red_wins: int = 0
    blue_wins: int = 0


def finish(world: sl.World, winner: int) -> None:
    race, match = world.resource(Race), world.resource(Match)
    race.phase, race.winner = Phase.FINISHED, winner
    match.red_wins += winner == 0
    match.blue_wins += winner == 1
    for _, car in world.query(Car):
        car.driven = False
    world.emit("won", f"Car{winner}", player=winner)
    hud.show_ending(world, winner, world.time - race.starts_at, (match.red_wins, match.blue_wins))


@sl.system(on_start=True)
def begin(world: sl.World) -> None:
    """A resource outlives `load_scene`, so each race starts it again."""
    race, match = world.resource(Race), world.resource(Match)
    race.phase, race.starts_at, race.count, race.winner = Phase.STARTING, world.time + COUNTDOWN, 0, None
    if (match.red_wins + match.blue_wins) % 2:  # They take turns on the inside of the grid.
        red, blue = (transform for _, _, transform in world.query(Car, sl.Transform))
        red.position, blue.position = blue.position, red.position


@sl.system
def count_down(world: sl.World) -> None:
    race = world.resource(Race)
    if race.phase is not Phase.STARTING:
        return
    count = math.ceil(race.starts_at - world.time - world.dt / 2)
    if count != race.count:
        race.count = count
        hud.show_count(world, count)
    if count == 0:
        race.phase = Phase.RACING
        for _, car, progress in world.query(Car, Progress):
            car.driven, progress.lap_began = True, world.time


@sl.system(after_physics=True)
def judge(world: sl.World) -> None:
    race = world.resource(Race)
    if race.phase is not Phase.RACING:
        return
    cars = [entity for entity, _ in world.query(Car)]
    for car in cars:
        count_gates(world, car)
    leader = max(cars, key=lambda car: standing(world, car))
    is_over = leader[Progress].laps >= race.laps
    if is_over or world.frame % hud.PERIOD == 0:
        for car in cars:
            hud.show_progress(world, car, race.laps, leads=car == leader)
    if is_over:
        finish(world, leader[Car].player)


@sl.system
def rematch(world: sl.World) -> None:
    if world.resource(Race).phase is Phase.FINISHED and any(world.pressed("rematch", player) for player in (0, 1)):
        world.load_scene("main.scene.json")
