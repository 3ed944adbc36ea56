"""Whole random matches of built-in pilots, for tests and digests."""

from sparklight._dmath.float_mode import DefaultFloatMode
from sparklight.arena.config import MatchConfig, Player, Start
from sparklight.arena.ruleset import Ruleset
from sparklight.arena.tables import BUILT_INS
from sparklight.world._random import Random

# Small, quick and violent, so that a few seconds reach every rule.
_RANGES: dict[str, tuple[float, float]] = {
    "tick_cap": (1000, 4000),
    "arena_radius": (300, 1500),
    "outside_damage": (5, 100),
    "start_radius": (40, 400),
    "max_speed": (150, 2000),
    "cycles_per_tick": (30, 2000),
    "min_decision_ticks": (3, 20),
    "ship_radius": (8, 25),
    "ship_hull": (10, 100),
    "ship_reaction_mass": (20, 1000),
    "max_thrust_accel": (10, 200),
    "max_turn_accel": (3, 30),
    "heat_capacity": (10, 100),
    "rounds": (5, 60),
    "gun_ticks": (20, 200),
    "beam_range": (30, 400),
    "launch_ticks": (100, 900),
    "missile_thrust_accel": (80, 600),
    "missile_ticks": (500, 3000),
    "light_speed": (2000, 60_000),
    "scan_ticks": (20, 200),
    "passive_range": (500, 4000),
    "contact_ticks": (200, 3000),
    "radio_loss": (0, 0.6),
}
_ARGS: dict[str, tuple[float, float]] = {
    "on_ticks": (1, 300),
    "off_ticks": (0, 300),
    "range": (0, 400),
    "missiles": (-2, 5),
    "ping_ticks": (-200, 900),
}


def random_config(seed: int) -> MatchConfig:
    """The same on every machine."""
    random, defaults = Random(seed), Ruleset()
    with DefaultFloatMode():
        rules = {name: type(getattr(defaults, name))(random.range(*span)) for name, span in _RANGES.items()}
        players = [_player(random, rules["start_radius"]) for _ in range(2 + random.below(4))]
    return MatchConfig(players, random.u64(), defaults.changed(rules))


def _player(random: Random, spread: float) -> Player:
    def vector(most: float) -> list[float]:
        return [random.range(-most, most) for _ in range(3)]

    builtin = "gunner" if random.chance(0.4) else list(BUILT_INS)[random.below(len(BUILT_INS))]
    args = [random.range(*_ARGS.get(name, (-1, 1))) for name in BUILT_INS[builtin]]
    start, position = Start(), vector(spread)
    if random.chance(0.6):  # Those that meet at the origin collide there.
        velocity = [-each / 2 for each in position] if random.chance(0.6) else vector(100)
        start = Start(position=position, velocity=velocity, facing=vector(1), spin=vector(2))
    return Player(builtin=builtin, args=args, team=random.below(3) if random.chance(0.7) else None, start=start)
