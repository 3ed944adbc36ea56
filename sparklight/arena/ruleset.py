"""Every number of the game. Units are metres, seconds, kilograms and radians; a tick is a millisecond."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from typing import Any, Self

from sparklight._state.problems import shown
from sparklight.errors import SparklightError

TICK_HZ = 1000
MOST_TICKS = 10_000_000
MOST_MISSILES = 16


def _rule(default: float, doc: str, low: float = 0, high: float = 1_000_000) -> Any:
    return field(default=default, metadata={"doc": doc, "bounds": (low, high)})


@dataclass(frozen=True, kw_only=True)
class Ruleset:
    tick_cap: int = _rule(120_000, "The match is a draw after this many ticks.", 1, MOST_TICKS)
    arena_radius: float = _rule(3500.0, "Beyond this distance from the origin, hulls wear away.", 1)
    outside_damage: float = _rule(10.0, "Hull lost each second out there.")
    start_radius: float = _rule(1600.0, "Teams start this far from the origin.")
    max_speed: float = _rule(2000.0, "No ship or missile goes faster.", 1, 100_000)

    cycles_per_tick: int = _rule(2000, "Each so many cycles of a decision delay the next by a tick.", 1, 10**9)
    cycle_limit: int = _rule(2_000_000, "A pilot that uses more in one decision is halted.", 1, 10**9)
    min_decision_ticks: int = _rule(10, "The shortest wait between decisions.", 1)
    memory_pages: int = _rule(64, "The most memory of an instance, in pages of 64 KiB.", 1, 256)

    ship_radius: float = _rule(8.0, "Ships and missiles are spheres.", 0.01)
    ship_hull: float = _rule(100.0, "A ship is destroyed when its hull reaches 0.", 0.001)
    ship_dry_mass: float = _rule(8000.0, "With an empty tank.", 0.001)
    ship_reaction_mass: float = _rule(4000.0, "In the tank at the start.")
    exhaust_speed: float = _rule(8000.0, "Thrust uses mass × acceleration ÷ this, in kg/s.", 1, 10**9)
    max_thrust_accel: float = _rule(40.0, "A ship's acceleration at full forward thrust.")
    side_thrust: float = _rule(0.6, "The share of that which it has sideways and backwards.", 0, 1)
    max_turn_accel: float = _rule(3.0, "A ship's angular acceleration about each axis at full torque.")
    max_spin: float = _rule(8.0, "Nothing turns faster.", 0, 100)
    restitution: float = _rule(0.4, "Of collisions.", 0, 1)
    collision_damage: float = _rule(0.8, "Hull lost for each m/s by which a collision changes the velocity.")

    heat_capacity: float = _rule(100.0, "At this heat, the gun and the beam stop.", 0.001)
    cooling: float = _rule(10.0, "Heat shed each second.")
    thrust_heat: float = _rule(8.0, "Heat each second at full thrust.")

    rounds: int = _rule(400, "In a ship's magazine.", 0, 10_000)
    round_speed: float = _rule(600.0, "Added to the ship's velocity.")
    round_damage: float = _rule(2.5, "Of a hit.")
    round_heat: float = _rule(2.0, "Of a shot.")
    round_spread: float = _rule(0.004, "The most that a shot strays along each axis, for each metre.", 0, 1)
    round_ticks: int = _rule(3000, "A round's life.", 1)
    gun_ticks: int = _rule(125, "Between shots.", 1)
    gun_arc: float = _rule(
        0.85, "The gun fires only if the cosine between the aim and the nose is this or more.", -1, 1
    )

    beam_range: float = _rule(450.0, "The beam points any way, and arrives at once.", 0.001)
    beam_radius: float = _rule(3.0, "It strikes the first thing that it passes this near to.")
    beam_damage: float = _rule(20.0, "Each second, point-blank. It falls evenly to half at the beam's range.")
    beam_heat: float = _rule(30.0, "Each second.")

    missiles: int = _rule(6, "That a ship carries.", 0, MOST_MISSILES)
    launch_ticks: int = _rule(1200, "Between launches.", 1)
    launch_speed: float = _rule(40.0, "Along the nose, added to the ship's velocity.")
    missile_radius: float = _rule(2.0, "Of its sphere.", 0.01)
    missile_hull: float = _rule(6.5, "One that is shot down does not explode.", 0.001)
    missile_dry_mass: float = _rule(100.0, "With an empty tank.", 0.001)
    missile_reaction_mass: float = _rule(20.0, "In the tank at launch.")
    missile_thrust_accel: float = _rule(80.0, "At full forward thrust.")
    missile_turn_accel: float = _rule(12.0, "At full torque.")
    missile_ticks: int = _rule(20_000, "A missile's life.", 1)
    fuse_radius: float = _rule(10.0, "A missile explodes this near to an enemy ship's surface.")
    blast_radius: float = _rule(60.0, "A blast's damage falls evenly to 0 at this distance from a surface.", 0.001)
    blast_damage: float = _rule(24.0, "At the blast's centre. It spares no friend.")

    light_speed: float = _rule(30_000.0, "Of sensor returns and radio.", 1, 10**9)
    scan_ticks: int = _rule(100, "Between passive scans.", 1)
    passive_range: float = _rule(3500.0, "A scan reaches this × √signature.")
    cold_signature: float = _rule(0.1, "A ship's signature is this + throttle + heat ÷ `heat_capacity`.", 0, 100)
    missile_signature: float = _rule(0.2, "Scales a missile's signature, and its echo's.", 0, 100)
    missile_sensors: float = _rule(0.6, "Scales the reach of a missile's scans and pings.", 0, 100)
    ping_range: float = _rule(6000.0, "A ping reaches a ship this far away.")
    ping_ticks: int = _rule(250, "Between pings.", 1)
    ping_exposure: float = _rule(2.0, "Others sense a ping's sender as if with this × its reach.", 0, 100)
    fix_share: float = _rule(0.5, "Within this share of a sensor's reach, a contact is a fix.", 0, 1)
    track_share: float = _rule(0.25, "Within this share, it is a track.", 0, 1)
    bearing_error: float = _rule(0.03, "A bearing's most error along each axis.", 0, 1)
    fix_error: float = _rule(0.015, "A fix's, in position and in velocity a second, for each metre of range.", 0, 1)
    track_error: float = _rule(0.001, "A track's, likewise.", 0, 1)
    contact_hold_ticks: int = _rule(600, "A contact gives way to a worse one that is this much newer.")
    contact_ticks: int = _rule(4000, "A contact is forgotten at this age.", 1)

    radio_range: float = _rule(5000.0, "A message reaches the ships and missiles of the team within this.")
    radio_ticks: int = _rule(100, "Between messages.", 1)
    radio_loss: float = _rule(0.15, "The chance that a receiver misses one.", 0, 1)

    def __post_init__(self) -> None:
        for rule in fields(self):
            value, (low, high) = getattr(self, rule.name), rule.metadata["bounds"]
            is_number = isinstance(value, int | float) and not isinstance(value, bool) and low <= value <= high
            if not is_number or (rule.type is int and value != int(value)):
                wanted = f"{'a whole' if rule.type is int else 'a'} number from {low:,} to {high:,}"
                message = f"ruleset.{rule.name} must be {wanted}, and not {shown(value)}"
                raise SparklightError("E_BAD_VALUE", message, f"/ruleset/{rule.name}")
            object.__setattr__(self, rule.name, int(value) if rule.type is int else value + 0.0)

    def changed(self, values: Mapping[str, Any]) -> Self:
        for key in values:
            if key not in vars(self):
                raise unknown_rule(f"ruleset.{key}")
        return replace(self, **values)


def unknown_rule(key: str) -> SparklightError:
    """There are too many to list, so it names the nearest, however far that is."""
    word = key.rpartition(".")[2][:100].casefold()
    [nearest] = get_close_matches(word, [rule.name for rule in fields(Ruleset)], n=1, cutoff=0)
    return SparklightError("E_BAD_VALUE", f'unknown key {shown(key)} (did you mean "ruleset.{nearest}"?)')
