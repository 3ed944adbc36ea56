"""Where the ships begin."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sparklight import dmath
from sparklight.arena.config import MatchConfig
from sparklight.world._random import Random

Vector = Sequence[float]
_STRAY = 0.6  # How far a team strays from its even place, so that nobody knows where the others start.
_SHIP_GAP = 8  # In radii, between team-mates.


class Pose(NamedTuple):
    position: Vector
    velocity: Vector
    rotation: Vector
    spin: Vector


def _unit(a: Vector) -> list[float]:
    size = dmath.sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2] + (a[3] * a[3] if a[3:] else 0))
    return [each / size for each in a]


def _direction(random: Random) -> list[float]:
    height, angle = random.range(-1, 1), random.angle()
    radius = dmath.sqrt(1 - height * height)
    return [radius * dmath.cos(angle), height, radius * dmath.sin(angle)]


def _rotation(facing: Vector) -> list[float]:
    """The shortest turn that takes +x there."""
    x, y, z = _unit(facing)
    return [0, 1, 0, 0] if x < -1 + 1e-12 else _unit([0, 0 - z, y, 1 + x])


def poses(config: MatchConfig) -> Iterator[Pose]:
    """They follow from the seed and the order of the players, and not from who those are."""
    random, teams, rules = Random(config.seed), config.teams, config.ruleset
    first, homes, team_count = random.angle(), [], max(teams) + 1
    for team in range(team_count):
        angle, stray = first + 6.283185307179586 * team / team_count, _direction(random)
        even = (dmath.cos(angle), 0, dmath.sin(angle))
        homes.append(_unit([a + b * _STRAY * min(1, 2 / team_count) for a, b in zip(even, stray, strict=True)]))
    for index, player in enumerate(config.players):
        x, y, z = (each * rules.start_radius for each in homes[teams[index]])
        rise, facing = teams[:index].count(teams[index]) * _SHIP_GAP * rules.ship_radius, _direction(random)
        start = player.start
        rotation = _rotation(start.facing or ((1, 0, 0) if start.position else facing))
        yield Pose(start.position or (x, y + rise, z), start.velocity, rotation, start.spin)
