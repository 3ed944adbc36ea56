"""The kernel's state: tables of rows. The hash, snapshots, their validation and dumps all walk these."""

from sparklight.arena import abi
from sparklight.arena.ruleset import MOST_MISSILES, MOST_TICKS
from sparklight.arena.structs import LARGE, Field, Struct

MOST_PLAYERS = 8
MOST_ENTITIES = MOST_PLAYERS * (1 + MOST_MISSILES)
MOST_SIGNALS = 2048  # On their way, for each player, so that none can crowd out another's.
THROTTLE_STEPS, AIM_STEPS = 100, 4096

KINDS = (None, "ship", "missile")
TIERS = (None, "bearing", "fix", "track")
OUTCOMES = ("running", "win", "draw")
FAULTS = (None, "rubbish", "trap", "cycles", "stack", "memory")  # All but the first two halt a pilot.
EVENTS = ("hit", "blast", "collision", "launched", "detonated", "destroyed", "expired", "fault", "ended")

_TICKS, _COUNT, _UNIT = (0, 3 * MOST_TICKS), (0, LARGE), (-2, 2)
_ANY = (0, 2.0**64)


def _whole(name: str, bounds: tuple[float, float] | str = _TICKS) -> Field:
    return Field(name, "i64", bounds=bounds)


def _small(name: str, bounds: tuple[float, float] | str = _TICKS, length: int = 1) -> Field:
    return Field(name, "i32", "", length, bounds)


def _real(name: str, length: int = 1, bounds: tuple[float, float] = (-LARGE, LARGE)) -> Field:
    return Field(name, "f64", "", length, bounds)


EXACT_RULES = abi.rules_struct("ExactRules", "i64", "f64")
CLOCK = Struct(
    "Clock",
    "`frame` goes on after the end, and `tick` does not. `chain` is the hash of the frame before.",
    _whole("frame", _COUNT),
    _whole("tick", (0, MOST_TICKS)),
    _whole("outcome", (0, len(OUTCOMES) - 1)),
    _whole("winner", (-1, MOST_PLAYERS - 1)),
    *(Field(name, "u64", bounds=_ANY) for name in ("seed", "rules_hash", "chain")),
)
PLAYER = Struct("Player", "", _whole("team", (0, MOST_PLAYERS - 1)), _whole("signals", (-LARGE, LARGE)))
ENTITY = Struct(
    "Entity",
    "A ship or a missile. Ships come first, in the players' order, and no row is ever removed.",
    *(_whole(name, _TICKS) for name in ("decided", "next_decision", "decisions")),
    _whole("last_cycles", (0, 10**9)),
    _whole("total_cycles", (0, 2.0**62)),
    _whole("fault", (0, len(FAULTS) - 1)),
    _whole("rubbish"),
    _whole("kind", (abi.SHIP, abi.MISSILE)),
    _whole("player", "players"),
    _whole("team", (0, MOST_PLAYERS - 1)),
    _whole("alive", (0, 1)),
    _whole("born"),
    _real("position", 3),
    _real("velocity", 3),
    _real("rotation", 4, _UNIT),
    _real("spin", 3),
    *(_real(name, 1, _COUNT) for name in ("reaction_mass", "heat", "throttle", "beam_length")),
    _real("beam_direction", 3, _UNIT),
    _real("hull"),
    *(_whole(name) for name in ("rounds", "missiles", "gun_ready", "launch_ready", "ping_ready", "radio_ready")),
    Field("random", "u64", bounds=_ANY),
)
ROUND = Struct("Round", "", _whole("shooter", "entities"), _whole("ends"), _real("position", 3), _real("velocity", 3))
EVENT = Struct(
    "Event",
    "Of the last tick.",
    _whole("kind", (0, len(EVENTS) - 1)),
    _whole("subject", "entities"),
    _whole("other", "entities"),
    _real("amount"),
)
STEP = Struct(
    "Step",
    "A command, rounded.",
    _small("ticks", (0, MOST_TICKS)),
    _small("actions", (0, 31)),
    _small("thrust", (-THROTTLE_STEPS, THROTTLE_STEPS), 3),
    _small("torque", (-THROTTLE_STEPS, THROTTLE_STEPS), 3),
    _small("aim", (-AIM_STEPS, AIM_STEPS), 3),
)
PROGRAM = Struct(
    "Program",
    "A decision as the kernel takes it, and as a replay holds it. Each entity has its latest.",
    _small("count", (0, abi.MOST_COMMANDS)),
    _small("cycles", (0, 10**9)),
    _small("fault", (0, len(FAULTS) - 1)),
    _small("sleep", (0, MOST_TICKS)),
    _small("send", (0, 1)),
    Field("words", "u32", length=abi.MESSAGE_WORDS),
    Field("steps", STEP, length=abi.MOST_COMMANDS),
)
KNOWLEDGE = Struct(
    "Knowledge",
    "What has reached each entity. `subjects` are what its contacts really are.",
    _small("message_count", (0, abi.MOST_MESSAGES)),
    _small("contact_count", (0, abi.MOST_CONTACTS)),
    Field("messages", abi.MESSAGE, length=abi.MOST_MESSAGES),
    Field("contacts", abi.CONTACT, length=abi.MOST_CONTACTS),
    _small("subjects", "entities", abi.MOST_CONTACTS),
)
SIGNAL = Struct(
    "Signal",
    "A contact on its way, or with no tier a message. The queue is in order of arrival, and then of sending.",
    _small("arrives"),
    _small("receiver", "entities"),
    _small("subject", "entities"),
    _small("payer", "players"),
    Field("contact", abi.CONTACT),
    Field("message", abi.MESSAGE),
)

# Each with its most rows. Causes come before their effects, for `diff`.
TABLES = {
    "players": (PLAYER, MOST_PLAYERS),
    "programs": (PROGRAM, MOST_ENTITIES),
    "entities": (ENTITY, MOST_ENTITIES),
    "rounds": (ROUND, MOST_PLAYERS * 10_000),
    "signals": (SIGNAL, MOST_PLAYERS * MOST_SIGNALS),
    "knowledge": (KNOWLEDGE, MOST_ENTITIES),
    "events": (EVENT, 200_000),
    "clock": (CLOCK, 1),
}

# With their arguments' defaults.
BUILT_INS: dict[str, dict[str, float]] = {
    "idle": {},
    "constant-thrust": {"throttle": 1},
    "pulse": {"throttle": 1, "on_ticks": 200, "off_ticks": 800},
    "spinner": {"x": 0.2, "y": 0.5, "z": 1},
    "gunner": {"range": 500, "missiles": 0, "ping_ticks": 500},
    "pinger": {"ping_ticks": 250},
}
