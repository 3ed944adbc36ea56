"""What there is to show. All that a ship did not know is left out here, so that no picture of it can be drawn."""

from collections.abc import Iterator
from typing import NamedTuple

from sparklight._state.quaternions import Quat
from sparklight._state.vectors import Vec3
from sparklight.arena.match import Match
from sparklight.arena.readings import Json, Result
from sparklight.arena.ruleset import TICK_HZ, Ruleset


class Craft(NamedTuple):
    """A ship or a missile."""

    name: str
    player: int
    team: int
    is_ship: bool
    is_alive: bool
    position: Vec3
    velocity: Vec3
    rotation: Quat
    thrust: Vec3  # In the world. Its length is the throttle.
    beam: Vec3 | None  # From the craft to the beam's end.
    pinged: int | None  # The tick of its last ping.
    hull: float
    gauges: tuple[float, float, float]  # Hull, heat and fuel, each from 0 to 1.
    rounds: int
    missiles: int
    fault: str | None


class Round(NamedTuple):
    team: int
    position: Vec3
    velocity: Vec3


class Contact(NamedTuple):
    """As its pilot was told of it, and so with no name."""

    label: str
    tier: str
    kind: str | None
    is_friend: bool
    tick: int
    bearing: Vec3
    position: Vec3 | None
    velocity: Vec3
    error: float
    hull: float | None


class Happening(NamedTuple):
    tick: int
    kind: str
    craft: Craft
    by: str | None


class Glimpse(NamedTuple):
    tick: int
    crafts: dict[str, Craft]
    rounds: list[Round]
    contacts: list[Contact]
    messages: list[Json]

    @property
    def ships(self) -> list[Craft]:
        return [each for each in self.crafts.values() if each.is_ship]


class Moment(NamedTuple):
    """`time` goes on a little after the last tick, so that the last blast can fade."""

    time: int
    now: Glimpse
    past: list[Glimpse]  # Of the last few seconds, oldest first.
    happenings: list[Happening]  # Likewise.
    rules: Ruleset
    knower: str | None
    result: Result | None

    def age(self, tick: int) -> float:
        return (self.time - tick) / TICK_HZ

    def trail(self, name: str) -> list[tuple[int, Vec3]]:
        places = ((each.tick, each.crafts.get(name)) for each in (*self.past, self.now))
        return [(tick, craft.position) for tick, craft in places if craft and craft.is_alive]

    def sensed_from(self, contact: Contact) -> Vec3:
        """Where the knower was when that was so."""
        own = [(each.tick, craft) for each in (*self.past, self.now) for craft in each.crafts.values()]
        tick, craft = min(own, key=lambda each: abs(each[0] - contact.tick))
        return craft.position + craft.velocity * ((contact.tick - tick) / TICK_HZ)


def glimpse_of(match: Match, knower: str | None, earlier: Json | None = None) -> Glimpse:
    """`earlier` has the last tick's entities, which tell which way each thrusts. Without it, no round is read."""
    rows, rules, flying = match.entities(), match.config.ruleset, match.state()["rounds"] if earlier else []
    earlier = earlier or {}
    if knower is None:
        shown = {name: row for name, row in rows.items() if row["alive"] or row["kind"] == "ship"}
        crafts = {name: _craft(name, row, rules, earlier.get(name)) for name, row in shown.items()}
        rounds = [
            Round(rows[each["shooter"]]["team"], Vec3(*each["position"]), Vec3(*each["velocity"])) for each in flying
        ]
        return Glimpse(match.tick, crafts, rounds, [], [])
    if knower not in rows:
        return Glimpse(match.tick, {}, [], [], [])
    own = _craft(knower, rows[knower], rules, earlier.get(knower))
    if own.beam is not None:  # Where it stops would tell of a hit.
        own = own._replace(beam=Vec3(*rows[knower]["beam_direction"]) * rules.beam_range)
    known = match.knowledge(knower) if own.is_alive else {"contacts": [], "messages": []}
    return Glimpse(match.tick, {knower: own}, [], list(map(_contact, known["contacts"])), known["messages"])


def happenings_of(match: Match, knower: str | None) -> Iterator[Happening]:
    """Of the last tick. A ship knows of none but its own end."""
    rows = match.entities()
    for event in match.events():
        is_own_end = event.target == knower and event.kind in ("destroyed", "detonated")
        if event.target is not None and (knower is None or is_own_end):
            craft = _craft(event.target, rows[event.target], match.config.ruleset)
            yield Happening(match.tick, event.kind, craft, None if knower else event.fields.get("by"))


def _craft(name: str, row: Json, rules: Ruleset, earlier: Json | None = None) -> Craft:
    is_ship, velocity = row["kind"] == "ship", Vec3(*row["velocity"])
    push = velocity - earlier["velocity"] if earlier and row["alive"] else Vec3()
    hull = rules.ship_hull if is_ship else rules.missile_hull
    tank = rules.ship_reaction_mass if is_ship else rules.missile_reaction_mass
    return Craft(
        name,
        row["player"],
        row["team"],
        is_ship,
        row["alive"],
        Vec3(*row["position"]),
        velocity,
        Quat(*row["rotation"]),
        push.normalized() * row["throttle"],
        Vec3(*row["beam_direction"]) * row["beam_length"] if row["beam_length"] else None,
        row["ping_ready"] - rules.ping_ticks if row["ping_ready"] else None,
        row["hull"],
        (_share(row["hull"], hull), _share(row["heat"], rules.heat_capacity), _share(row["reaction_mass"], tank)),
        row["rounds"],
        row["missiles"],
        row["fault"],
    )


def _share(part: float, whole: float) -> float:
    return min(max(part / whole, 0), 1) if whole else 0


def _contact(row: Json) -> Contact:
    return Contact(
        f"{row['id']:08x}"[:4],
        row["tier"],
        row["kind"],
        row["friend"],
        row["tick"],
        Vec3(*row["bearing"]),
        row["position"] and Vec3(*row["position"]),
        Vec3(*row["velocity"] or ()),
        row["error"] or 0,
        row["hull"],
    )
